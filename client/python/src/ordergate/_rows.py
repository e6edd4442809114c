"""Turns the tables of a command's answer into rows of typed values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]

# A cell's type goes by its column, never by its looks: the order number 00123 is text.
_INTEGERS = """
    account bulletins cancelled capacity clock_warnings count decimals filled flow_limit inisno largest_order
    last_report margin margin_long margin_short max_margin max_open_orders max_open_value max_order_qty
    max_order_value max_position multiplier open open_buy open_orders open_sell open_value pending position
    price_collar_min_ticks qty report_number request requests_sent session stamp uniq_id unsent_bytes used worst_long
    worst_short
"""
_DECIMALS = """
    50% 90% 99% 99.9% group_long group_short limit_down limit_up max max_group_position price price_collar_percent
    reference_price tick time_us value weight
"""
_TYPES: dict[str, tuple[re.Pattern[str], Callable[[str], object]]] = {
    **dict.fromkeys(_INTEGERS.split(), (re.compile(r"-?\d+"), int)),
    **dict.fromkeys(_DECIMALS.split(), (re.compile(r"-?\d+(\.\d+)?"), Decimal)),
    **dict.fromkeys(("trade_date", "last_day"), (re.compile(r"\d{8}"), date.fromisoformat)),
    **dict.fromkeys(("time", "exchange_time"), (re.compile(r"\d{4}-.+"), datetime.fromisoformat)),
}


@dataclass(frozen=True, slots=True)
class Answer:
    """The answer to a command: its tables, each a list of rows, and its closing line."""

    tables: list[list[Row]]
    text: str

    @property
    def rows(self) -> list[Row]:
        """The first table, or no rows if there is none."""
        return self.tables[0] if self.tables else []


def to_answer(lines: str, text: str) -> Answer:
    tables: list[list[Row]] = []
    columns: list[str] = []
    for line in lines.split("\n"):
        if not line:
            columns = []
        elif not columns:
            columns = line.split("\t")
            tables.append([])
        else:
            cells = zip(columns, line.split("\t"), strict=False)
            tables[-1].append({column: _to_value(column, cell) for column, cell in cells})
    return Answer(tables, text)


def _to_value(column: str, cell: str) -> object:
    """In a typed column, a word such as 'unlimited' or 'market' stays as it is."""
    if column not in _TYPES:
        return cell
    if cell in ("", "-"):
        return None
    pattern, convert = _TYPES[column]
    return convert(cell) if pattern.fullmatch(cell) else cell
