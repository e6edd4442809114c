from typing import Any, Literal, TypeAlias, TypedDict, type_check_only

BUSY: int
LINK_DOWN: int

@type_check_only
class ReportFields(TypedDict):
    id: int  # 0 unless the request is this client's
    is_answer: bool
    t0: int
    event: str
    request: str
    state: str
    serial: int
    ordno: str
    account: int
    user: str
    symbol: str
    side: str
    price: str
    qty: int
    open: int
    filled: int
    fill_qty: int
    fill_price: str
    legs: list[tuple[str, str, str]]
    reject: tuple[int, str, str, int, int] | None
    exchange_status: int
    clordid: str
    usrdef: str
    trade_date: int
    time: int
    exchange_time: int

# The second member is the generation: the count of the sessions that the client has had before.
Event: TypeAlias = (
    tuple[Literal["report"], int, ReportFields]
    | tuple[Literal["rows"], int, int, str]
    | tuple[Literal["done"], int, int, bool, str]
    | tuple[Literal["link"], int, Literal["up", "down", "closed"], str]
)

# The name, the kind, and then either the numbers and which of them are empty, or the codes and their texts.
Column: TypeAlias = tuple[str, Literal["integer", "price", "time", "date", "text"], Any, Any]

class SharedClient:
    def __init__(
        self, address: str, user: str, password: str, follow: bool, ca: bytes, certificate: bytes, key: bytes, /
    ) -> None: ...
    def submit(
        self,
        generation: int,
        symbol: str,
        side: str,
        qty: int,
        price_type: str,
        price: int,
        account: int,
        time_in_force: str,
        position_effect: str,
        session: str,
        clordid: str,
        usrdef: str,
        sub_account: str,
        valid_ms: int,
        /,
    ) -> int: ...
    def change(
        self,
        generation: int,
        serial: int,
        clordid: str,
        usrdef: str,
        kind: str,
        qty: int,
        price_type: str,
        price: int,
        time_in_force: str,
        /,
    ) -> int: ...
    def command(self, generation: int, line: str, /) -> int: ...
    def take(self, most: int, /) -> list[Event]: ...
    def stop(self) -> None: ...

def read_fills(
    logs: list[bytes],
    accounts: list[str],
    users: list[str],
    symbols: list[str],
    start: str,
    end: str,
    trade_dates: str,
    zone: str,
    /,
) -> tuple[list[Column], list[str]]: ...

read_orders = read_fills

def read_requests(
    log: bytes, forms: list[str], groups: list[str], users: list[str], start: str, end: str, zone: str, /
) -> tuple[list[Column], list[str]]: ...
