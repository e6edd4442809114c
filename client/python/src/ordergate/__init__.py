"""Trade through an Ordergate gateway, and read its logs into pandas. The manual is docs/python.md."""

from ordergate._client import Client
from ordergate._errors import (
    Busy,
    CommandFailed,
    Error,
    LinkDown,
    LogError,
    LogWarning,
    OutcomeUnknown,
    Rejected,
    ReportsLost,
    Timeout,
)
from ordergate._logs import read_fills, read_orders, read_requests
from ordergate._orders import Change, Order
from ordergate._reports import Fill, Leg, Reject, Report
from ordergate._rows import Answer

__all__ = [
    "Answer",
    "Busy",
    "Change",
    "Client",
    "CommandFailed",
    "Error",
    "Fill",
    "Leg",
    "LinkDown",
    "LogError",
    "LogWarning",
    "Order",
    "OutcomeUnknown",
    "Reject",
    "Rejected",
    "Report",
    "ReportsLost",
    "Timeout",
    "read_fills",
    "read_orders",
    "read_requests",
]

# Tracebacks then show the names that are promised.
for _error in Error, *Error.__subclasses__():
    _error.__module__ = __name__
