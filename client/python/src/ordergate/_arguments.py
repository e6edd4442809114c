"""Checks what the application passes, and turns it into the protocol's values. Nothing is rounded or cut to fit."""

import math
import numbers
import operator
import re
import threading
from collections.abc import Mapping
from decimal import Decimal
from typing import SupportsFloat, SupportsIndex, TypeAlias

# SupportsFloat lets in numpy's scalars.
Price: TypeAlias = Decimal | str | int | float | SupportsFloat

MAX_QTY = 65_535
MAX_ACCOUNT = 9_999_999
MAX_COMMAND = 1_014
UNSTATED = "\0"
TIMES_IN_FORCE = {"ROD": "R", "IOC": "I", "FOK": "F"}
SESSIONS = {None: UNSTATED, "day": "N", "after_hours": "A"}
POSITION_EFFECTS = {letter: letter for letter in "OCDA79"}

_MARKET_TYPES = {"market": "M", "protected": "m"}
_PLAIN_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)")
_MAX_PRICE = 2**31 - 1


def price_terms(price: Price) -> tuple[str, int, Decimal | None]:
    """The letter of the price's type, its millionths, and the price itself unless it is a market order's."""
    if isinstance(price, str) and price in _MARKET_TYPES:
        return _MARKET_TYPES[price], 0, None
    exact = _to_decimal(price)
    if not exact.is_finite() or exact.copy_abs() > _MAX_PRICE:
        raise ValueError(f"price is {price!r}, but must be a finite number within ±{_MAX_PRICE:,}")
    # The exponent is looked at first, because the ratio of 1e-999999999 would fill the memory.
    if not exact or exact.adjusted() >= -6:
        numerator, denominator = exact.as_integer_ratio()
        millionths, rest = divmod(numerator * 1_000_000, denominator)
        if rest == 0:
            return "L", millionths, exact
    raise ValueError(f"price {price!r} has more than 6 decimals; round it to the tick yourself, or use Decimal")


def _to_decimal(price: Price) -> Decimal:
    if isinstance(price, Decimal):
        return price
    if isinstance(price, str):
        if not _PLAIN_DECIMAL.fullmatch(price):
            raise ValueError(f"price is {price!r}, but must be a decimal such as '109.25', 'market' or 'protected'")
        return Decimal(price)
    if isinstance(price, numbers.Integral) and not isinstance(price, bool):
        return Decimal(int(price))
    if isinstance(price, numbers.Real) and not isinstance(price, numbers.Rational):
        return Decimal(str(price))
    raise TypeError(f"price is {price!r}, but must be a Decimal, text, an integer or a float")


def integer(name: str, value: SupportsIndex, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise TypeError(f"{name} is {value!r}, but must be an integer")
    if not least <= number <= most:
        raise ValueError(f"{name} is {number}, but must be from {least} to {most:,}")
    return number


def text(name: str, value: str, longest: int) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} is {value!r}, but must be text")
    if len(value) > longest or not (value.isascii() and value.isprintable()):
        raise ValueError(f"{name} is {value!r}, but must be at most {longest:,} characters of printable ASCII")
    return value


def letter(name: str, value: str | None, letters: Mapping[str, str] | Mapping[str | None, str]) -> str:
    for word, found in letters.items():
        if word == value:
            return found
    raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, letters))}")


def seconds(timeout: float | None) -> float | None:
    """None for a wait without end."""
    if timeout is None:
        return None
    if isinstance(timeout, bool) or not isinstance(timeout, numbers.Real):
        raise TypeError(f"timeout is {timeout!r}, but must be a number of seconds, or None")
    if math.isnan(timeout) or timeout < 0:
        raise ValueError(f"timeout is {timeout!r}, but must be 0 or more seconds, or None")
    return None if timeout > threading.TIMEOUT_MAX else float(timeout)


def command_line(line: str, words: tuple[object, ...], filters: Mapping[str, object]) -> str:
    """Each word and each filter's value stays one word, so that it can't change what the command means."""
    parts = [text("the command", line, MAX_COMMAND)]
    parts += (_word("a word of the command", word) for word in words)
    parts += (f"{_word('a keyword', key)}={_word(key, value)}" for key, value in filters.items() if value is not None)
    return text("the command", " ".join(parts), MAX_COMMAND)


def _word(name: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Decimal | numbers.Real):
        raise TypeError(f"{name} is {value!r}, but must be text or a number")
    word = text(name, f"{value:f}" if isinstance(value, Decimal) else str(value), MAX_COMMAND)
    if not word or " " in word or "=" in word:
        raise ValueError(f"{name} is {value!r}, but must be one word, without blanks or '='")
    return word
