"""The class through which an application trades."""

import os
import weakref
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal, Self, SupportsIndex, TypedDict, TypeVar, Unpack

from ordergate import _arguments as check
from ordergate._orders import Order
from ordergate._reports import Report
from ordergate._rows import Answer, Row
from ordergate._session import Session

OnReport = TypeVar("OnReport", bound=Callable[[Report], object])
OnLink = TypeVar("OnLink", bound=Callable[[str, str], object])
File = str | os.PathLike[str]
Word = str | SupportsIndex | Decimal | float


class Terms(TypedDict, total=False):
    tif: Literal["ROD", "IOC", "FOK"] | None
    position_effect: Literal["O", "C", "D", "A", "7", "9"]
    session: Literal["day", "after_hours"] | None
    clordid: str
    usrdef: str
    sub_account: str
    valid_ms: SupportsIndex


class Client:
    """A session with a gateway, which stays alive, reconnects and resumes by itself. Any thread may use it.

    `address` is HOST:PORT, tls:HOST:PORT or shm:NAME; for a pair of gateways, a list of those with commas between.

    Without `password`, it is taken from OMS_PASSWORD. With `follow`, the reports of other sessions on the user's
    accounts come too. `timeout` is how many seconds the logon, a command or a send may take; None is for ever. Under
    TLS, `ca` holds who may have signed the gateway's certificate, if not those that the system trusts; `certificate`
    and `key` are for a gateway that asks for one.
    """

    def __init__(
        self,
        address: str,
        user: str,
        password: str | None = None,
        *,
        follow: bool = False,
        timeout: float | None = 30,
        ca: File = "",
        certificate: File = "",
        key: File = "",
    ) -> None:
        if password is None:
            password = os.environ.get("OMS_PASSWORD")
        if password is None:
            raise ValueError("there is no password; pass password=, or set OMS_PASSWORD")
        if not isinstance(password, str):
            raise TypeError(f"password is of type {type(password).__name__}, but must be text")
        try:
            password.encode()
        except UnicodeEncodeError:  # whose message, like the extension's, would show it
            raise ValueError("the password is not valid UTF-8") from None
        self._address = check.text("address", address, 1200)
        self._user = check.text("user", user, 255)
        tls_files = (os.fsencode(ca), os.fsencode(certificate), os.fsencode(key))
        self._session = Session(address, user, password, bool(follow), check.seconds(timeout), tls_files)
        weakref.finalize(self, self._session.abandon).atexit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Client {self._user} at {self._address}: {self.link}>"

    def close(self) -> None:
        """Waits up to 5 s for outstanding answers, logs out, and lets the callbacks finish. Open orders stay open."""
        self._session.close()

    @property
    def link(self) -> Literal["up", "down", "closed"]:
        """While it is 'down', the client is connecting again."""
        return self._session.link

    def wait_until_up(self, timeout: float | None = None) -> None:
        """Waits until the link is up, by when the orders are up to date."""
        self._session.wait(lambda: self.link == "up", timeout, self._address, "is not connected")

    def buy(
        self, symbol: str, qty: SupportsIndex, price: check.Price, *, account: SupportsIndex, **terms: Unpack[Terms]
    ) -> Order:
        """Sends an order, and returns it without waiting for the answer.

        `price` is a Decimal, text or a number; or 'market' or 'protected'. The other terms are `tif` ('ROD', or 'IOC'
        for a market order), `position_effect` ('O'), `session`, `clordid`, `usrdef`, `sub_account` and `valid_ms`.
        """
        return self._order("buy", symbol, qty, price, account, **terms)

    def sell(
        self, symbol: str, qty: SupportsIndex, price: check.Price, *, account: SupportsIndex, **terms: Unpack[Terms]
    ) -> Order:
        """Sends an order to sell. See `buy`."""
        return self._order("sell", symbol, qty, price, account, **terms)

    def reports(self, timeout: float | None = None) -> Iterator[Report]:
        """Gives each report since the logon once. Ends when none has come for `timeout` s, or the client is closed."""
        seconds = check.seconds(timeout)
        return iter(lambda: self._session.next_report(seconds), None)

    def on_report(self, callback: OnReport) -> OnReport:
        """Has `callback(report)` called for every report from now on. It can be used as a decorator."""
        self._session.register("report", callback)
        return callback

    def on_link(self, callback: OnLink) -> OnLink:
        """Has `callback(link, reason)` called whenever `link` changes. It can be used as a decorator."""
        self._session.register("link", callback)
        return callback

    def command(self, line: str, /, *words: Word, **filters: Word | None) -> Answer:
        """Runs one of the gateway's commands: `command("halt user", name)`, `command("limits", account=10)`.

        `line` is sent as it is. Each further argument must be one word, so pass there whatever comes from outside.
        """
        return self._session.command(check.command_line(line, words, filters))

    def positions(self, *, account: SupportsIndex | None = None, symbol: str | None = None) -> list[Row]:
        """A row for each account and instrument, with its position and open lots."""
        return self.command("positions", account=account, symbol=symbol).rows

    def orders(
        self,
        *,
        state: str | None = None,
        account: SupportsIndex | None = None,
        symbol: str | None = None,
        user: str | None = None,
        last: SupportsIndex | None = None,
    ) -> list[Row]:
        """A row for each of the day's orders on the user's accounts. `state` may also be 'open'."""
        return self.command("orders", state=state, account=account, symbol=symbol, user=user, last=last).rows

    def fills(
        self,
        *,
        account: SupportsIndex | None = None,
        symbol: str | None = None,
        user: str | None = None,
        last: SupportsIndex | None = None,
    ) -> list[Row]:
        """A row for each of the day's fills on the user's accounts, and for each leg of a combination's."""
        return self.command("fills", account=account, symbol=symbol, user=user, last=last).rows

    def _order(
        self,
        side: str,
        symbol: str,
        qty: SupportsIndex,
        price: check.Price,
        account: SupportsIndex,
        *,
        tif: str | None = None,
        position_effect: str = "O",
        session: str | None = None,
        clordid: str = "",
        usrdef: str = "",
        sub_account: str = "",
        valid_ms: SupportsIndex = 0,
    ) -> Order:
        price_type, millionths, limit = check.price_terms(price)
        lots = check.integer("qty", qty, 1, check.MAX_QTY)
        account_id = check.integer("account", account, 0, check.MAX_ACCOUNT)
        if tif is None:
            tif = "IOC" if limit is None else "ROD"
        fields = (
            check.text("symbol", symbol, 40),
            "B" if side == "buy" else "S",
            lots,
            price_type,
            millionths,
            account_id,
            check.letter("tif", tif, check.TIMES_IN_FORCE),
            check.letter("position_effect", position_effect, check.POSITION_EFFECTS),
            check.letter("session", session, check.SESSIONS),
            check.text("clordid", clordid, 16),
            check.text("usrdef", usrdef, 16),
            check.text("sub_account", sub_account, 10),
            check.integer("valid_ms", valid_ms, 0, 2**32 - 1),
        )
        order = Order(self._session, symbol, side, lots, limit, account_id, clordid, usrdef)
        return self._session.submit(order, lambda generation: self._session.native.submit(generation, *fields))
