from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import pytest

import ordergate
from servers import eventually


def test_rows_have_typed_values_and_ids_stay_text(gateway):
    assert gateway.positions() == gateway.orders() == gateway.fills() == []
    gateway.buy("XJFL9", 3, "8000.25", account=10, clordid="007").wait()
    gateway.sell("XJFL9", 1, 8000, account=11, clordid="-").wait()

    position = {"position": -1, "open_buy": 0, "open_sell": 0, "worst_long": -1, "worst_short": -1}
    assert gateway.positions(account=11) == [{"account": 11, "symbol": "XJFL9", **position}]
    first, second = gateway.orders()
    assert (first["ordno"], first["clordid"], second["clordid"], first["session"]) == ("A0000", "007", "-", "day")
    assert [type(first[column]) for column in ("qty", "price", "trade_date")] == [int, Decimal, date]
    (fill,) = gateway.fills(account=11, symbol="XJFL9", user="demo", last=1)
    assert (fill["side"], fill["qty"], fill["price"], fill["line"]) == ("sell", 1, Decimal("8000.25"), "279/50")
    assert fill["time"].utcoffset() is not None


def test_answer_has_every_table_and_the_closing_line(gateway):
    answer = gateway.command("limits", account=10, symbol="XJFL9")
    (of_symbol,), (of_account,) = answer.tables
    assert (of_symbol["tick"], of_symbol["max_order_qty"]) == (Decimal("0.01"), 10000)
    assert (of_account["max_open_value"], of_account["margin"], of_account["max_margin"]) == (10**17, None, "unlimited")
    assert answer.text == "your max_messages_per_second is 10000000"
    assert gateway.command("status").rows[0]["state"] == "up"


def test_long_answer_is_whole(gateway):
    orders = [gateway.buy("TXFA7", 1, 23000, account=10, clordid=str(n)) for n in range(3000)]
    assert [(row["ordno"], row["clordid"]) for row in gateway.orders()] == [(o.wait().ordno, o.clordid) for o in orders]


def test_refused_command_raises_with_the_gateways_words(gateway):
    with pytest.raises(ordergate.CommandFailed, match="account '99' is not one of your accounts"):
        gateway.positions(account=99)


def test_argument_cannot_add_words(gateway):
    order = gateway.buy("TXFA7", 1, 23000, account=10).wait()
    for text in "TXFA7 account=11", "", "a\nhalt", "account=11":
        with pytest.raises(ValueError, match="symbol"):
            gateway.positions(symbol=text)
        with pytest.raises(ValueError, match="word"):
            gateway.command("cancel all", text)
    with pytest.raises(TypeError, match="None"):
        gateway.command("halt", None)
    with pytest.raises(ValueError, match="keyword"):
        gateway.command("cancel all", **{"account=10 symbol": "TXFA7"})
    with pytest.raises(ValueError, match="1,014"):
        gateway.command("orders", symbol="x" * 1010)
    assert [row["ordno"] for row in gateway.orders(state="open")] == [order.ordno]


def test_halt_overtakes_a_command_that_is_running(site, gateway, other):
    order = gateway.buy("TXFA7", 1, 23000, account=10).wait()
    site.exchange.freeze()
    with ThreadPoolExecutor() as pool:
        cancel = pool.submit(gateway.command, "cancel", order.ordno)
        eventually(lambda: other.orders()[0]["pending"])
        assert gateway.command("halt account", 11).text.startswith("halted account 11")
        site.exchange.thaw()
        cancel.result()
    assert order.wait_done().state == "cancelled"


def test_command_that_times_out_does_not_answer_the_next(site, gateway):
    gateway._session._timeout = 0.05  # only now, so that the logon had its time
    site.gateway.freeze()
    with pytest.raises(ordergate.Timeout, match="may still run"):
        gateway.command("instruments")
    with pytest.raises(ordergate.Timeout, match="was not sent"):
        gateway.command("close-only account 10")
    site.gateway.thaw()
    gateway._session._timeout = None
    assert gateway.command("positions") == ordergate.Answer([], "0 positions")
    assert gateway.buy("TXFA7", 1, 23000, account=10).wait().state == "working"


def test_command_whose_link_is_lost_may_have_run(site, gateway):
    site.gateway.freeze()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(gateway.command, "halt")
        eventually(lambda: gateway._session._commands._open)
        site.gateway.kill()
        with pytest.raises(ordergate.OutcomeUnknown, match="'halt' may have run"):
            running.result()
