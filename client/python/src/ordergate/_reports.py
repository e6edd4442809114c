"""What the gateway tells of requests and orders, as values that never change."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ordergate._native import ReportFields
    from ordergate._orders import Order

_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Reject:
    """Why a request had no effect, or an order expired. docs/risk.md lists the codes and names."""

    code: int
    name: str
    text: str
    limit: int = 0
    actual: int = 0


@dataclass(frozen=True, slots=True)
class Leg:
    """What a combination's fill traded in one of its two instruments."""

    symbol: str
    side: str
    price: Decimal


@dataclass(frozen=True, slots=True)
class Fill:
    """One trade of an order. Times are in UTC. `legs` is empty unless the order is a combination."""

    qty: int
    price: Decimal
    time: datetime | None
    exchange_time: datetime | None
    legs: tuple[Leg, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """Something happened to a request or an order. The state and the lots are the order's, after the event."""

    event: str
    request: str
    is_answer: bool
    order: Order | None = field(repr=False, compare=False)
    ordno: str
    state: str | None
    account: int
    user: str
    symbol: str
    side: str
    price: Decimal | None
    qty: int
    open: int
    filled: int
    fill: Fill | None
    reject: Reject | None
    exchange_status: int
    clordid: str
    usrdef: str
    trade_date: date | None
    time: datetime | None


def to_report(fields: ReportFields, order: Order | None) -> Report:
    time = _to_time(fields["time"])
    fill = None
    if fields["fill_qty"]:
        legs = tuple(Leg(symbol, side, Decimal(price)) for symbol, side, price in fields["legs"])
        fill = Fill(fields["fill_qty"], Decimal(fields["fill_price"]), time, _to_time(fields["exchange_time"]), legs)
    day = fields["trade_date"]
    return Report(
        event=fields["event"],
        request=fields["request"],
        is_answer=fields["is_answer"],
        order=order,
        ordno=fields["ordno"],
        state=fields["state"] or None,
        account=fields["account"],
        user=fields["user"],
        symbol=fields["symbol"],
        side=fields["side"],
        price=Decimal(fields["price"]) if fields["price"] else None,
        qty=fields["qty"],
        open=fields["open"],
        filled=fields["filled"],
        fill=fill,
        reject=Reject(*fields["reject"]) if fields["reject"] else None,
        exchange_status=fields["exchange_status"],
        clordid=fields["clordid"],
        usrdef=fields["usrdef"],
        trade_date=date(day // 10_000, day // 100 % 100, day % 100) if day else None,
        time=time,
    )


def _to_time(nanoseconds: int) -> datetime | None:
    return _UNIX_EPOCH + timedelta(microseconds=nanoseconds // 1000) if nanoseconds else None
