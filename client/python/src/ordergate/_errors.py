"""The package's exceptions. An argument that is wrong in itself raises TypeError or ValueError instead."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ordergate._orders import Order
    from ordergate._reports import Reject


class Error(Exception):
    """The base of the package's exceptions."""


class Rejected(Error):
    """The gateway or the exchange refused an order or a change, which had no effect."""

    def __init__(self, message: str, reject: Reject, order: Order) -> None:
        super().__init__(message)
        self.reject = reject
        self.order = order


class OutcomeUnknown(Error):
    """The request may have taken effect. Look before you send it again. `order` is None for a command."""

    def __init__(self, message: str, reject: Reject | None = None, order: Order | None = None) -> None:
        super().__init__(message)
        self.reject = reject
        self.order = order


class LinkDown(Error, ConnectionError):
    """The logon failed, or the link is down or closed. The call has sent nothing."""


class Busy(Error):
    """The gateway took no more requests for the whole of the client's timeout. The call has sent nothing."""


class Timeout(Error, TimeoutError):
    """A wait ran out. What it waited for may still happen."""


class CommandFailed(Error):
    """The gateway refused a command."""


class ReportsLost(Error):
    """The `count` oldest unread reports were dropped to make room. Orders have missed nothing."""

    def __init__(self, message: str, count: int = 0) -> None:
        super().__init__(message)
        self.count = count


class LogError(Error):
    """A log can't be read, or a filter makes no sense."""


class LogWarning(UserWarning):
    """Something that the reader of a frame should know, such as that the log is damaged."""
