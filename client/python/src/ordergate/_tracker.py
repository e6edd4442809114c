"""Applies reports to this client's orders, and finds the orders again when the gateway begins a new session.

A new session voids every serial, and the roll gives serials and order numbers out again. So the open orders go adrift,
and each is looked up by its number. No report can be placed until that is over, so reports are held back meanwhile.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from ordergate._commands import Command, CommandQueue
from ordergate._errors import CommandFailed
from ordergate._orders import FATE_UNKNOWN, OUTCOME_UNKNOWN, Change, Order
from ordergate._reports import Reject, Report, to_report
from ordergate._rows import Answer

if TYPE_CHECKING:
    from ordergate._native import ReportFields

_NOT_FOUND = Reject(
    501, OUTCOME_UNKNOWN, "the gateway's new session doesn't have the order, which may have traded; see read_orders()"
)
_EXPIRED_UNSEEN = Reject(414, FATE_UNKNOWN, "the exchange's run ended unseen, so the order may have traded")
_CLOSED = Reject(501, OUTCOME_UNKNOWN, "the client was closed before the answer came; check with orders()")


class OrderTracker:
    """Used under the session's lock."""

    def __init__(self, user: str, deliver: Callable[[Report], None]) -> None:
        self._user = user
        self._deliver = deliver
        self._unanswered: dict[int, Order | Change] = {}  # by request id
        self._open: dict[int, Order] = {}  # by serial
        # A finished order can still get reports, and even be reinstated, but need not be kept for that.
        self._finished: WeakValueDictionary[int, Order] = WeakValueDictionary()
        self._adrift: deque[Order] = deque()
        self._look_up: Command | None = None
        self._expired_unseen: set[int] | None = None  # serials; asked for before the orders themselves
        self._held: list[ReportFields] = []

    @property
    def awaits_answers(self) -> bool:
        return bool(self._unanswered)

    def on_sent(self, request_id: int, request: Order | Change) -> None:
        self._unanswered[request_id] = request
        if isinstance(request, Change):
            request._order._unanswered += 1

    def on_report(self, fields: ReportFields) -> None:
        if self._adrift:
            self._held.append(fields)
        else:
            self._apply(fields)

    def on_new_session(self) -> None:
        self._release_held()
        for order in (*self._open.values(), *self._finished.values()):
            order._serial = 0
        self._adrift.extend(self._open.values())
        self._open.clear()
        self._finished.clear()
        self._look_up = self._expired_unseen = None

    def on_closed(self) -> None:
        self._release_held()
        for request in self._unanswered.values():
            self._answer(request, _CLOSED)
        self._unanswered.clear()

    def find_orders(self, commands: CommandQueue) -> bool:
        """Takes the next step in looking up the orders that are adrift. Returns whether none is left."""
        command = self._look_up
        if command is not None and command.outcome is not None:
            self._look_up = None
            if isinstance(command.outcome, str | CommandFailed):  # or else the link was lost, and it is asked again
                self._learn(command.answer() if isinstance(command.outcome, str) else Answer([], ""))
        if not self._adrift:
            self._release_held()
        elif self._look_up is None:
            line = "orders state=unknown" if self._expired_unseen is None else f"order {self._adrift[0]._ordno}"
            self._look_up = commands.add(line)
        return not self._adrift

    def _learn(self, answer: Answer) -> None:
        if self._expired_unseen is None:
            self._expired_unseen = {row["inisno"] for row in answer.rows}
            return
        order = self._adrift.popleft()
        if not answer.rows or not self._tells_of(order, answer):
            order._reject = _NOT_FOUND
            order._state = "unknown"
            return
        row = answer.rows[0]
        order._reject = _EXPIRED_UNSEEN if row["inisno"] in self._expired_unseen else None
        price = row["price"] if isinstance(row["price"], Decimal) else None
        self._update(order, row["inisno"], row["state"], price, row["open"], row["filled"])

    def _tells_of(self, order: Order, story: Answer) -> bool:
        """A carried order has no stamps. One that has them is ours only if its T0 is."""
        row = story.rows[0]
        listed = [row[column] for column in ("user", "account", "symbol", "side", "qty", "clordid", "trade_date")]
        ours = [self._user, order._account, order._symbol, order._side, order._qty, order._clordid, order._trade_date]
        stamps = {step["step"]: step["stamp"] for step in story.tables[1] if step["request"] == row["inisno"]}
        return listed == ours and ("T1" not in stamps or stamps.get("T0") == order._t0)

    def _release_held(self) -> None:
        held, self._held = self._held, []
        for fields in held:
            self._apply(fields)

    def _apply(self, fields: ReportFields) -> None:
        serial = fields["serial"]
        request = self._unanswered.get(fields["id"])
        if request is None:
            order = self._open.get(serial) or self._finished.get(serial)
        else:
            order = request._order if isinstance(request, Change) else request
        report = to_report(fields, order)

        if order is not None and serial and report.state is not None:
            if report.fill is not None:
                order._fills.append(report.fill)
            order._ordno = report.ordno
            order._trade_date = report.trade_date
            if report.event == "expired":
                order._reject = report.reject
            elif report.open:
                order._reject = None  # it may have been reinstated
            if report.filled >= order._filled:  # a report that was held back may be older than the look-up
                self._update(order, serial, report.state, report.price, report.open, report.filled)
        if request is not None and report.is_answer:
            del self._unanswered[fields["id"]]
            if isinstance(request, Order):
                request._t0 = fields["t0"]
            self._answer(request, report.reject)
        self._deliver(report)

    def _update(self, order: Order, serial: int, state: str, price: Decimal | None, open: int, filled: int) -> None:
        order._serial, order._price, order._open, order._filled = serial, price, open, filled
        order._state = state  # last, for a thread that reads it without the lock
        if order.done:
            self._open.pop(serial, None)
            self._finished[serial] = order
        else:
            self._open[serial] = order

    @staticmethod
    def _answer(request: Order | Change, reject: Reject | None) -> None:
        if isinstance(request, Change):
            request._reject = reject
            request._answered = True
            request._order._unanswered -= 1
            return
        request._unanswered -= 1
        if reject is None:
            return
        request._reject = reject
        if reject.name == OUTCOME_UNKNOWN:
            request._state = "unknown"
        elif not request.done:
            request._open = 0
            request._state = "rejected"
