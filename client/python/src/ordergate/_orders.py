"""An order and a change to it, as the application sees them. The tracker keeps them up to date."""

from __future__ import annotations

from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Literal, Self, SupportsIndex

from ordergate import _arguments as check
from ordergate._errors import OutcomeUnknown, Rejected
from ordergate._reports import Fill, Reject

if TYPE_CHECKING:
    from ordergate._session import Session

FINAL_STATES = frozenset({"filled", "cancelled", "rejected"})
OUTCOME_UNKNOWN = "outcome_unknown"
FATE_UNKNOWN = "fate_unknown"


class Order:
    """An order of this client, made by `Client.buy` or `Client.sell`. It follows the reports by itself."""

    def __init__(
        self,
        session: Session,
        symbol: str,
        side: str,
        qty: int,
        price: Decimal | None,
        account: int,
        clordid: str,
        usrdef: str,
    ) -> None:
        self._session = session
        self._symbol = symbol
        self._side = side
        self._qty = qty
        self._price = price
        self._account = account
        self._clordid = clordid
        self._usrdef = usrdef
        self._state = "pending"
        self._open = qty
        self._filled = 0
        self._fills: list[Fill] = []
        self._reject: Reject | None = None
        self._ordno = ""
        self._trade_date: date | None = None
        self._serial = 0  # 0 unless it is valid in the present session
        self._t0 = 0
        self._unanswered = 1  # its own request and its changes

    @property
    def symbol(self) -> str:
        return self._symbol

    @property
    def side(self) -> str:
        """'buy' or 'sell'."""
        return self._side

    @property
    def account(self) -> int:
        return self._account

    @property
    def clordid(self) -> str:
        return self._clordid

    @property
    def ordno(self) -> str:
        """The order number. It is empty until the first report, and if the gateway refused the order."""
        return self._ordno

    @property
    def price(self) -> Decimal | None:
        """The limit in force, or None for a market order."""
        return self._price

    @property
    def qty(self) -> int:
        """The lots that were ordered. A reduction lowers `open`, not this."""
        return self._qty

    @property
    def open(self) -> int:
        return self._open

    @property
    def filled(self) -> int:
        return self._filled

    @property
    def fills(self) -> tuple[Fill, ...]:
        return tuple(self._fills)

    @property
    def state(self) -> str:
        """'pending' before the first report, then the gateway's word for it; 'unknown' if track of it was lost."""
        return self._state

    @property
    def done(self) -> bool:
        """Whether it is filled, cancelled or rejected."""
        return self._state in FINAL_STATES

    @property
    def reject(self) -> Reject | None:
        """Why it was rejected, has expired, or is unknown."""
        return self._reject

    def wait(self, timeout: float | None = None) -> Self:
        """Waits until the order and its changes have been answered. Raises Rejected if the order itself was refused."""
        self._session.wait(lambda: not self._unanswered, timeout, self, "has no answer yet")
        self._raise_if_failed()
        return self

    def wait_done(self, timeout: float | None = None) -> Self:
        """Waits until the order is filled or cancelled. Raises Rejected if it was refused."""
        self._session.wait(lambda: self.done or self._state == "unknown", timeout, self, "is still open")
        self._raise_if_failed()
        return self

    def cancel(self) -> Change:
        """Sends a cancel. Like the other changes, it first waits for the order's first report, which names it."""
        return self._session.change(Change(self, "cancel"), "D")

    def reprice(self, price: check.Price, *, tif: Literal["ROD", "IOC", "FOK"] | None = None) -> Change:
        """Sends a new price. Without `tif`, a limit keeps the order's time in force, and a market price is IOC."""
        price_type, millionths, limit = check.price_terms(price)
        if tif is None:
            time_in_force = "I" if limit is None else check.UNSTATED
        else:
            time_in_force = check.letter("tif", tif, check.TIMES_IN_FORCE)
        return self._session.change(Change(self, "reprice"), "P", 0, price_type, millionths, time_in_force)

    def reduce(self, *, by: SupportsIndex | None = None, to: SupportsIndex | None = None) -> Change:
        """Removes lots: `by` so many, or `to` a total that includes the fills."""
        if by is not None and to is None:
            qty = -check.integer("by", by, 1, check.MAX_QTY)
        elif to is not None and by is None:
            qty = check.integer("to", to, 1, check.MAX_QTY)
        else:
            raise TypeError("reduce() takes either by= or to=")
        return self._session.change(Change(self, "reduce"), "C", qty)

    def __repr__(self) -> str:
        return f"<Order {self}: {self._state}, {self._filled} filled, {self._open} open>"

    def __str__(self) -> str:
        price = "market" if self._price is None else f"{self._price:f}"
        return f"{self._ordno} {self._side} {self._qty} {self._symbol} @ {price}".lstrip()

    def _raise_if_failed(self) -> None:
        with self._session.changed:
            reject = self._reject
            if reject is None:
                return
            if self._state == "unknown" or reject.name == FATE_UNKNOWN:
                raise OutcomeUnknown(f"{self}: {reject.text}", reject, self)
            if self._state == "rejected":
                raise Rejected(f"{self}: {reject.text}", reject, self)


class Change:
    """A cancel, reprice or reduction that has been sent."""

    def __init__(self, order: Order, kind: str) -> None:
        self._order = order
        self._kind = kind
        self._answered = False
        self._reject: Reject | None = None

    def wait(self, timeout: float | None = None) -> Order:
        """Waits for the answer, and returns the order. Raises Rejected if the change was refused."""
        self._order._session.wait(lambda: self._answered, timeout, self, "has no answer yet")
        if self._reject is None:
            return self._order
        error = OutcomeUnknown if self._reject.name == OUTCOME_UNKNOWN else Rejected
        raise error(f"{self}: {self._reject.text}", self._reject, self._order)

    def __repr__(self) -> str:
        outcome = self._reject.name if self._reject else "done" if self._answered else "pending"
        return f"<Change {self}: {outcome}>"

    def __str__(self) -> str:
        return f"{self._kind} {self._order}"
