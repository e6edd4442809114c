"""Builds a pandas frame from the extension's columns. No number passes through a float."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ordergate._native import Column


def to_frame(columns: list[Column], zone: str, categories: tuple[str, ...]) -> pd.DataFrame:
    arrays: dict[str, Any] = {}
    for name, kind, values, details in columns:
        if kind == "integer":
            arrays[name] = pd.arrays.IntegerArray(values, details)
        elif kind == "price":
            arrays[name] = pd.Series(_convert_each(values, details, _to_decimal, "object"), dtype=object)
        elif kind == "date":
            arrays[name] = _convert_each(values, details, _to_date, "datetime64[ns]")
        elif kind == "time":
            arrays[name] = _to_times(values, details, zone)
        elif name in categories:
            arrays[name] = _to_categories(values, details)
        else:
            arrays[name] = pd.array(details, dtype="string").take(values, allow_fill=True)
    return pd.DataFrame(arrays, copy=False)


def _convert_each(
    numbers: NDArray[np.int64], is_empty: NDArray[np.bool_], convert: Callable[[int], object], dtype: str
) -> NDArray[Any]:
    """Converts each distinct number once. An empty cell has the code -1, which finds the None at the end."""
    codes, distinct = pd.arrays.IntegerArray(numbers, is_empty).factorize()
    return np.array([*(convert(int(number)) for number in distinct), None], dtype=dtype).take(codes)


def _to_decimal(millionths: int) -> Decimal:
    """From text, which is exact whatever the precision of the decimal context."""
    whole, fraction = divmod(abs(millionths), 1_000_000)
    return Decimal(f"{'-' if millionths < 0 else ''}{whole}.{fraction:06}".rstrip("0"))


def _to_date(yyyymmdd: int) -> date:
    return date.fromisoformat(str(yyyymmdd))


def _to_times(nanoseconds: NDArray[np.int64], is_empty: NDArray[np.bool_], zone: str) -> pd.DatetimeIndex:
    times = nanoseconds.view("datetime64[ns]")
    times[is_empty] = np.datetime64("NaT")
    return pd.DatetimeIndex(times, tz="UTC").tz_convert(datetime.now().astimezone().tzinfo if zone == "local" else zone)


def _to_categories(codes: NDArray[np.int32], texts: list[str]) -> pd.Categorical[str]:
    places, distinct = pd.factorize(pd.Index(texts, dtype="string"))
    if len(distinct) < len(texts):
        codes = np.append(places, -1)[codes]
    return pd.Categorical.from_codes(codes, distinct)
