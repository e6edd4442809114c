"""Runs the application's callbacks on a thread of their own, so that one may block, send or wait."""

import inspect
import logging
import threading
from collections.abc import Callable

from ordergate._backlog import CAPACITY, Backlog

_log = logging.getLogger("ordergate")


class Callbacks:
    """Used under the session's lock, except for `join`. The lock is not held while a callback runs."""

    def __init__(self, changed: threading.Condition) -> None:
        self._changed = changed
        self._listeners: dict[str, tuple[Callable[..., object], ...]] = {}
        self._due: Backlog[tuple[tuple[Callable[..., object], ...], tuple[object, ...]]] = Backlog()
        self._ended = False
        self._thread: threading.Thread | None = None

    def register(self, topic: str, callback: Callable[..., object]) -> None:
        if not callable(callback) or inspect.iscoroutinefunction(callback):
            raise TypeError(f"the callback is {callback!r}, but must be a function that is not async")
        self._listeners[topic] = (*self._listeners.get(topic, ()), callback)
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="ordergate-callbacks", daemon=True)
            self._thread.start()

    def tell(self, topic: str, *arguments: object) -> None:
        if listeners := self._listeners.get(topic):
            self._due.add((listeners, arguments))

    def end(self) -> None:
        self._ended = True
        self._listeners.clear()

    def join(self, timeout: float | None) -> None:
        if self._thread is not None and self._thread is not threading.current_thread():
            self._thread.join(timeout)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._due or self._ended)
                if not self._due:
                    return
                dropped = self._due.take_dropped()
                listeners, arguments = self._due.take()
            if dropped:
                _log.error("the callbacks fell %d reports behind, and missed %d; make them quicker", CAPACITY, dropped)
            for callback in listeners:
                try:
                    callback(*arguments)
                except BaseException:  # even SystemExit, which would end this thread without a word
                    _log.exception("the callback %r raised; it stays registered", callback)
