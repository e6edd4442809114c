"""The gateway takes one command at a time, so those of several threads wait their turn here."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from ordergate._errors import CommandFailed, Error, LinkDown, OutcomeUnknown
from ordergate._rows import Answer, to_answer


@dataclass(eq=False)
class Command:
    line: str
    pages: list[str] = field(default_factory=list)
    outcome: str | Error | None = None  # the closing line, or why there is none

    def answer(self) -> Answer:
        if isinstance(self.outcome, Error):
            raise self.outcome
        assert self.outcome is not None
        return to_answer("".join(self.pages), self.outcome)


class CommandQueue:
    """Used under the session's lock."""

    def __init__(self, send: Callable[[str], int]) -> None:
        self._send = send  # gives the command's id, or a negative number if it wasn't taken
        self._waiting: deque[Command] = deque()
        self._open: dict[int, Command] = {}

    def add(self, line: str) -> Command:
        command = Command(line)
        if line.lower().split()[:1] == ["halt"]:  # the gateway takes it at any time, and it must not wait
            self._start(command)
        else:
            self._waiting.append(command)
            self._start_next()
        return command

    def withdraw(self, command: Command) -> bool:
        """Returns whether it was still unsent."""
        if command not in self._waiting:
            return False
        self._waiting.remove(command)
        return True

    def on_rows(self, command_id: int, lines: str) -> None:
        if command := self._open.get(command_id):
            command.pages.append(lines)

    def on_done(self, command_id: int, failed: bool, text: str) -> None:
        if command := self._open.pop(command_id, None):
            command.outcome = CommandFailed(text) if failed else text
        self._start_next()

    def on_link_lost(self, reason: str) -> None:
        for command in self._open.values():
            command.outcome = OutcomeUnknown(f"'{command.line}' may have run, but its answer was lost: {reason}")
        for command in self._waiting:
            command.outcome = LinkDown(f"'{command.line}' was not sent: {reason}")
        self._open.clear()
        self._waiting.clear()

    def _start_next(self) -> None:
        while self._waiting and not self._open:
            self._start(self._waiting.popleft())

    def _start(self, command: Command) -> None:
        command_id = self._send(command.line)
        if command_id > 0:
            self._open[command_id] = command
        else:
            command.outcome = LinkDown(f"'{command.line}' was not sent: the link is down, or too many halts are open")
