"""Reads the gateway's logs into pandas frames, with the analyser's own code."""

from __future__ import annotations

import importlib.util
import os
import warnings
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from ordergate import _arguments as check
from ordergate import _native
from ordergate._errors import LogError, LogWarning

if TYPE_CHECKING:
    import pandas as pd

Path: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str] | None
Accounts: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | None
Time: TypeAlias = str | datetime | date | time | None
TradeDates: TypeAlias = str | date | tuple[str | date | None, str | date | None] | None

# These have few values however long the log is, so a million rows of them cost little as categories.
_REQUEST_CATEGORIES = ("group", "state", "form", "kind", "user", "disposition", "result", "reject", "log")


def read_requests(
    log: Path,
    *,
    form: Names = None,
    group: Names = None,
    user: Names = None,
    start: Time = None,
    end: Time = None,
    zone: str = "UTC",
) -> pd.DataFrame:
    """A row for each request of one log, with its stamps and its spans in whole nanoseconds.

    `log` is a log file, a day's folder, or the gateway's log_dir, which means its latest day. `end` is left out.
    Times are read and given in `zone`.
    """
    filters = _names("form", form), _names("group", group), _names("user", user)
    times = _time("start", start), _time("end", end), check.text("zone", zone, 100)
    return _read(lambda: _native.read_requests(os.fsencode(log), *filters, *times), zone, _REQUEST_CATEGORIES)


def read_orders(
    logs: Path | Iterable[Path],
    *,
    account: Accounts = None,
    user: Names = None,
    symbol: Names = None,
    trade_date: TradeDates = None,
    start: Time = None,
    end: Time = None,
    zone: str = "UTC",
) -> pd.DataFrame:
    """A row for each order, as its last event left it. The arguments are those of `read_fills`."""
    query = _query(logs, account, user, symbol, trade_date, start, end, zone)
    return _read(lambda: _native.read_orders(*query), zone)


def read_fills(
    logs: Path | Iterable[Path],
    *,
    account: Accounts = None,
    user: Names = None,
    symbol: Names = None,
    trade_date: TradeDates = None,
    start: Time = None,
    end: Time = None,
    zone: str = "UTC",
) -> pd.DataFrame:
    """A row for each fill, and for each leg of a combination's.

    `logs` are log files, days' folders or log_dirs. `trade_date` is a date, a pair of the first and the last, or
    'all'. `end` is left out. Times are read and given in `zone`.
    """
    query = _query(logs, account, user, symbol, trade_date, start, end, zone)
    return _read(lambda: _native.read_fills(*query), zone)


def _read(
    gather: Callable[[], tuple[list[_native.Column], list[str]]], zone: str, categories: tuple[str, ...] = ()
) -> pd.DataFrame:
    if importlib.util.find_spec("pandas") is None:
        raise ImportError(
            'reading logs needs the extra "pandas": in a clone, run pip install "./client/python[pandas]"',
            name="pandas",
        )
    from ordergate._frames import to_frame

    try:
        columns, notes = gather()
    except (RuntimeError, ValueError) as error:
        raise LogError(str(error)) from None
    for note in notes:
        warnings.warn(note, LogWarning, stacklevel=3)
    return to_frame(columns, zone, categories)


def _query(
    logs: Path | Iterable[Path],
    account: Accounts,
    user: Names,
    symbol: Names,
    trade_date: TradeDates,
    start: Time,
    end: Time,
    zone: str,
) -> tuple[list[bytes], list[str], list[str], list[str], str, str, str, str]:
    paths = [os.fsencode(log) for log in ([logs] if isinstance(logs, str | os.PathLike) else logs)]
    if not paths:
        raise ValueError("logs is empty; name the gateway's log_dir, a day's folder or a log file")
    accounts = [str(check.integer("account", each, 0, check.MAX_ACCOUNT)) for each in _several("account", account)]
    times = _time("start", start), _time("end", end), _trade_dates(trade_date), check.text("zone", zone, 100)
    return paths, accounts, _names("user", user), _names("symbol", symbol), *times


def _several(name: str, value: object) -> list[Any]:
    if value is None:
        return []
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:  # which the analyser would take for no filter at all
        raise ValueError(f"{name} is empty; name at least one, or pass None for all")
    return values


def _names(name: str, value: Names) -> list[str]:
    return [check.text(name, each, 255) for each in _several(name, value)]


def _time(name: str, value: Time) -> str:
    if isinstance(value, datetime | time):
        return value.isoformat()
    if isinstance(value, date):
        return f"{value.isoformat()}T00:00"
    if value is None or isinstance(value, str):
        return value or ""
    raise TypeError(f"{name} is {value!r}, but must be a datetime, or text such as '2027-01-04 09:30'")


def _trade_dates(value: TradeDates) -> str:
    if isinstance(value, tuple) and len(value) == 2:
        return "all" if value == (None, None) else "..".join(map(_trade_dates, value))
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if value is None or isinstance(value, str):
        return value or ""
    raise TypeError(f"trade_date is {value!r}, but must be a date, text such as '2027-01-04', (first, last) or 'all'")
