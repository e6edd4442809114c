import decimal
import subprocess
from decimal import Decimal
from fractions import Fraction
from importlib.metadata import version

import numpy as np
import pytest

import ordergate
from servers import BIN

GOOD = {"symbol": "XJFL9", "qty": 1, "price": 8000, "account": 10}


def test_prices_arrive_exactly_whatever_the_decimal_context(gateway):
    prices = ["8000.07", Decimal("8000.0700000000"), 8000.07, np.float64(8000.07), np.float32(8000.07)]
    with decimal.localcontext(prec=2):
        for price in [*prices, 8000, np.int64(8000), Decimal("8E+3")]:
            gateway.buy("XJFL9", np.int32(2), price, account=np.uint64(10)).wait()
    assert [str(row["price"]) for row in gateway.orders()] == ["8000.07"] * 5 + ["8000"] * 3


def test_price_between_ticks_is_refused_not_rounded(gateway):
    with pytest.raises(ordergate.Rejected) as raised:
        gateway.buy("XJFL9", 1, 8000.005, account=10).wait()
    assert raised.value.reject.name == "bad_price"


def test_wrong_arguments_are_named_and_send_nothing(gateway):
    too_fine = [0.1 + 0.2, 1e-7, "1.0000001", Decimal("1e-999999999"), Decimal("8000." + "0" * 40 + "1")]
    no_number = [float("nan"), float("inf"), np.float32("nan"), Decimal("sNaN"), "", "1e3", "1_0", " 1", "\u0661"]
    wrong = {
        ValueError: {
            "price": [*too_fine, *no_number, 2**31, Decimal("1e999999999")],
            "qty": [0, -1, 65536, np.int64(65537)],
            "account": [-1, 10_000_000],
            "symbol": ["X" * 41, "台指", "TXFA7\0"],
            "clordid": ["x" * 17, "a\tb"],
            "usrdef": ["x" * 17],
            "sub_account": ["x" * 11],
            "tif": ["GTC"],
            "session": ["night"],
            "position_effect": ["", "OC"],
            "valid_ms": [-1, 2**32],
        },
        TypeError: {
            "price": [True, np.True_, None, Fraction(1, 3), b"1", 1j],
            "qty": [True, np.True_, 1.0, "1", Decimal(1), None],
            "account": ["10", False],
            "symbol": [None],
            "clordid": [7],
            "time_in_force": ["IOC"],
        },
    }
    for error, arguments in wrong.items():
        for name, values in arguments.items():
            for value in values:
                with pytest.raises(error, match=name):
                    gateway.buy(**{**GOOD, name: value})
    order = gateway.buy(**GOOD).wait()
    for arguments, error in ({}, TypeError), ({"by": 1, "to": 1}, TypeError), ({"by": -1}, ValueError):
        with pytest.raises(error, match="by"):
            order.reduce(**arguments)
    for timeout in -1, float("nan"):
        with pytest.raises(ValueError, match="timeout"):
            order.wait(timeout)
    assert order.wait(float("inf")) is order
    assert [report.order for report in gateway.reports(0)] == [order]


def test_password_comes_from_the_environment_and_is_never_shown(site, monkeypatch):
    monkeypatch.delenv("OMS_PASSWORD", raising=False)
    with pytest.raises(ValueError, match="OMS_PASSWORD"):
        ordergate.Client(site.address, "demo")
    monkeypatch.setenv("OMS_PASSWORD", "demo")
    with ordergate.Client(site.address, "demo") as gateway:
        assert repr(gateway) == f"<Client demo at {site.address}: up>"
    for password, error in ("secret", ordergate.LinkDown), (b"secret", TypeError), ("secret\udc80", ValueError):
        with pytest.raises(error, match="password") as raised:
            ordergate.Client(site.address, "demo", password)
        assert "secret" not in repr(raised.value)


def test_version_is_the_programs():
    assert version("ordergate") in subprocess.check_output([BIN / "oms-gateway", "--version"], text=True).split()
