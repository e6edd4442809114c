"""One logon: the native client, the thread that applies its events, and the lock under which all state changes.

The native client's own thread keeps the link alive without the GIL. The thread here runs none of the application's
code, so orders stay up to date whatever a callback does. Neither refers to the Client, which can thus be collected.
"""

from __future__ import annotations

import atexit
import os
import threading
import time
import warnings
from collections.abc import Callable
from typing import Literal

from ordergate import _arguments as check
from ordergate import _native
from ordergate._backlog import CAPACITY, Backlog
from ordergate._callbacks import Callbacks
from ordergate._commands import CommandQueue
from ordergate._errors import Busy, LinkDown, ReportsLost, Timeout
from ordergate._orders import Change, Order
from ordergate._reports import Reject, Report
from ordergate._rows import Answer
from ordergate._tracker import OrderTracker

_EVENTS_PER_TURN = 64  # few, because an order can't be sent while they are being applied
_BUSY_RETRY_S = 0.01
_PATIENCE_AT_CLOSE_S = 5.0
_TOO_LATE = Reject(200, "too_late", "the order is finished")

_running: set[Session] = set()


class Session:
    def __init__(
        self,
        address: str,
        user: str,
        password: str,
        follow: bool,
        timeout: float | None,
        tls_files: tuple[bytes, bytes, bytes],
    ) -> None:
        self.changed = threading.Condition()
        self.link: Literal["up", "down", "closed"] = "down"
        try:
            self.native = _native.SharedClient(address, user, password, follow, *tls_files)
        except RuntimeError as error:
            raise LinkDown(str(error)) from None
        self._timeout = timeout
        self._reason = "logging on"  # for the link's state
        self._reason_to_close = ""
        self._was_up = False
        self._connected = False  # the link is up only when, besides, the orders have been found again
        self._generation = 0
        self._unread: Backlog[Report] = Backlog()
        self._callbacks = Callbacks(self.changed)
        self._commands = CommandQueue(lambda line: self.native.command(self._generation, line))
        self._tracker = OrderTracker(user, self._deliver)
        self._thread = threading.Thread(target=self._run, name="ordergate-reports", daemon=True)
        _running.add(self)
        try:
            self._thread.start()
            with self.changed:
                if not self.changed.wait_for(lambda: self._was_up or self.link == "closed", timeout):
                    raise LinkDown(f"cannot log on to {address}: no answer within {timeout:g} s")
            if not self._was_up:
                raise LinkDown(self._reason)
        except BaseException:
            self.native.stop()
            raise

    def submit(self, order: Order, write: Callable[[int], int]) -> Order:
        with self.changed:
            self._send(order, write)
        return order

    def change(
        self,
        change: Change,
        kind: str,
        qty: int = 0,
        price_type: str = check.UNSTATED,
        price: int = 0,
        time_in_force: str = check.UNSTATED,
    ) -> Change:
        order = change._order

        # The serial is read together with the generation, so the native client refuses one that has just gone stale.
        def write(generation: int) -> int:
            if not order._serial:
                return _native.LINK_DOWN
            return self.native.change(
                generation, order._serial, order._clordid, order._usrdef, kind, qty, price_type, price, time_in_force
            )

        with self.changed:
            self._require_up()
            self.wait(lambda: order._state != "pending", self._timeout, change, "was not sent: the order has no report")
            if order._state == "unknown":
                order._raise_if_failed()
            if order.done and not order._serial:
                change._reject, change._answered = _TOO_LATE, True
            else:
                self._send(change, write)
        return change

    def command(self, line: str) -> Answer:
        with self.changed:
            if not self._connected:
                self._require_up()
            command = self._commands.add(line)
            try:
                self.changed.wait_for(lambda: command.outcome is not None, self._timeout)
            finally:
                unsent = self._commands.withdraw(command)
            if command.outcome is None:
                fate = "was not sent, as another command is still running" if unsent else "may still run"
                raise Timeout(f"'{line}' has no answer after {self._timeout:g} s, and {fate}")
        return command.answer()

    def next_report(self, timeout: float | None) -> Report | None:
        with self.changed:
            self.changed.wait_for(lambda: self._unread or self.link == "closed", timeout)
            if dropped := self._unread.take_dropped():
                raise ReportsLost(
                    f"{dropped:,} reports were dropped, since only {CAPACITY:,} are kept unread; "
                    "call reports() again for the rest",
                    dropped,
                )
            return self._unread.take() if self._unread else None

    def register(self, topic: str, callback: Callable[..., object]) -> None:
        with self.changed:
            if self.link == "closed":
                self._require_up()
            self._callbacks.register(topic, callback)

    def wait(self, is_over: Callable[[], bool], timeout: float | None, subject: object, complaint: str) -> None:
        timeout = check.seconds(timeout)
        with self.changed:
            if not self.changed.wait_for(lambda: is_over() or self.link == "closed", timeout):
                raise Timeout(f"after {timeout:g} s, {subject} {complaint}")
            if not is_over():
                raise LinkDown(f"{subject} {complaint}, and the link is closed: {self._reason}")

    def close(self, patience_with_callbacks: float | None = None) -> None:
        try:
            with self.changed:
                self.changed.wait_for(
                    lambda: self.link != "up" or not self._tracker.awaits_answers, _PATIENCE_AT_CLOSE_S
                )
        finally:
            self.native.stop()
        self._thread.join()
        self._callbacks.join(patience_with_callbacks)

    def abandon(self) -> None:
        """The garbage collector may call this on any thread and under any lock, so it takes none and doesn't wait."""
        if self.link != "closed":
            self._reason_to_close = "the Client was garbage-collected; keep a reference to it"
            self.native.stop()
            warnings.warn("an ordergate.Client was never closed", ResourceWarning, stacklevel=1)

    def leave_to_parent(self) -> None:
        """In the child of a fork the threads are gone, and one of them may have held the lock."""
        self.changed = threading.Condition()
        self._unread = Backlog()
        self._connected = False
        self.link, self._reason = "closed", "the Client belongs to the parent process; make another after the fork"

    def _require_up(self) -> None:
        if self.link != "up":
            raise LinkDown(f"the link is {self.link}: {self._reason}")

    def _send(self, request: Order | Change, write: Callable[[int], int]) -> None:
        began = time.monotonic()
        while True:
            self._require_up()
            request_id = write(self._generation)
            if request_id > 0:
                self._tracker.on_sent(request_id, request)
                return
            if request_id == _native.LINK_DOWN:
                raise LinkDown(f"{request} was not sent: the link has just gone down")
            if self._timeout is not None and time.monotonic() - began >= self._timeout:
                raise Busy(f"{request} was not sent: the gateway has taken no request for {self._timeout:g} s")
            self.changed.wait(_BUSY_RETRY_S)

    def _run(self) -> None:
        try:
            while events := self.native.take(_EVENTS_PER_TURN):
                with self.changed:
                    for event in events:
                        self._apply(event)
                    self.changed.notify_all()
        finally:
            self.native.stop()
            with self.changed:
                if self.link != "closed":  # the traceback is printed, and no wait may hang
                    self._on_link("closed", "the thread that applies the reports has failed")
                self.changed.notify_all()
            _running.discard(self)

    def _apply(self, event: _native.Event) -> None:
        if event[1] > self._generation:
            self._generation = event[1]
            self._tracker.on_new_session()
        if event[0] == "report":
            self._tracker.on_report(event[2])
        elif event[0] == "rows":
            self._commands.on_rows(event[2], event[3])
        elif event[0] == "done":
            self._commands.on_done(event[2], event[3], event[4])
        else:
            self._on_link(event[2], event[3])
        if self._connected and self.link == "down" and self._tracker.find_orders(self._commands):
            self._was_up = True
            self._set_link("up")

    def _on_link(self, link: Literal["up", "down", "closed"], reason: str) -> None:
        self._connected = link == "up"
        self._reason = self._reason_to_close or reason
        if link == "up":
            return
        self._commands.on_link_lost(self._reason)
        if link == "closed":
            self._tracker.on_closed()
        self._set_link(link)
        if link == "closed":
            self._callbacks.end()

    def _set_link(self, link: Literal["up", "down", "closed"]) -> None:
        if link != self.link:
            self.link = link
            self._callbacks.tell("link", link, self._reason)

    def _deliver(self, report: Report) -> None:
        self._unread.add(report)
        self._callbacks.tell("report", report)


# A thread that is still inside the extension when the interpreter ends would abort the process.
@atexit.register
def _close_all() -> None:
    for session in tuple(_running):
        session.close(_PATIENCE_AT_CLOSE_S)


def _leave_all_to_parent() -> None:
    while _running:
        _running.pop().leave_to_parent()


os.register_at_fork(after_in_child=_leave_all_to_parent)
