from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

import ordergate
from servers import eventually


def lots(order):
    return order.state, order.filled, order.open


def test_order_rests_fills_and_is_cancelled(gateway, other):
    order = gateway.buy("TXFA7", qty=3, price="23000", account=10).wait()
    assert (order.ordno, order.price, order.done, *lots(order)) == ("A0000", 23000, False, "working", 0, 3)
    assert repr(order) == "<Order A0000 buy 3 TXFA7 @ 23000: working, 0 filled, 3 open>"

    other.sell("TXFA7", 1, 22990, account=11).wait()
    report = next(report for report in gateway.reports() if report.fill and report.order is order)
    assert lots(order) == ("partly-filled", 1, 2)
    assert order.fills == (report.fill,)
    assert (report.fill.qty, report.fill.price, report.fill.legs) == (1, Decimal(23000), ())
    assert abs(report.fill.time - datetime.now(UTC)) < timedelta(hours=1)

    assert order.cancel().wait() is order
    assert (order.done, order.reject, *lots(order)) == (True, None, "cancelled", 1, 0)


def test_fills_that_come_with_the_answer_count(gateway):
    for price in "8000.25", "8000.5":
        gateway.sell("XJFL9", 1, price, account=11).wait()
    order = gateway.buy("XJFL9", 2, 8001, account=10).wait_done()
    assert lots(order) == ("filled", 2, 0)
    assert [(fill.qty, fill.price) for fill in order.fills] == [(1, Decimal("8000.25")), (1, Decimal("8000.5"))]
    answer = next(report for report in gateway.reports() if report.order is order)
    assert (answer.is_answer, answer.event, answer.fill) == (True, "accepted", order.fills[0])


def test_market_order_takes_what_there_is(gateway):
    gateway.sell("TXFA7", 1, 23005, account=11).wait()
    order = gateway.buy("TXFA7", 3, "market", account=10).wait_done()
    assert (order.price, order.fills[0].price, *lots(order)) == (None, 23005, "cancelled", 1, 0)
    assert [(row["price"], row["tif"]) for row in gateway.orders(account=10)] == [("market", "IOC")]


def test_fill_or_kill_that_finds_nothing_is_cancelled(gateway):
    assert lots(gateway.buy("TXFA7", 3, 23000, account=10, tif="FOK").wait_done()) == ("cancelled", 0, 0)


@pytest.mark.parametrize("price", [-12, 0])
def test_combination_fills_on_both_legs(gateway, price):
    resting = gateway.sell("TXFA7/B7", 2, price, account=11).wait()
    assert resting.price == price
    (fill,) = gateway.buy("TXFA7/B7", 2, price, account=10).wait_done().fills
    near, far = fill.legs
    assert (near.symbol, near.side, far.symbol, far.side) == ("TXFA7", "sell", "TXFB7", "buy")
    assert (fill.qty, fill.price, far.price - near.price) == (2, price, price)


def test_reprice_and_reduce(gateway):
    order = gateway.buy("XJFL9", 10, 8000, account=10)
    assert order.reprice(7999.99).wait().price == Decimal("7999.99")
    assert order.reduce(by=3).wait().open == 7
    assert order.reduce(to=2).wait().open == 2
    assert (order.qty, gateway.orders()[0]["open"]) == (10, 2)
    gateway.sell("XJFL9", 2, 8010, account=11).wait()
    assert lots(order.reprice("market").wait().wait_done()) == ("filled", 2, 0)


def test_wait_covers_the_changes(gateway):
    order = gateway.buy("TXFA7", 1, 23000, account=10)
    order.cancel()
    assert order.wait().state == "cancelled"


def test_reject_is_raised_with_its_numbers(gateway):
    order = gateway.buy("TXFA7", 20000, 23000, account=10)
    for call in order.wait, order.wait_done:
        with pytest.raises(ordergate.Rejected, match="buy 20000 TXFA7 @ 23000: Qty 20000 is over") as raised:
            call()
        reject = raised.value.reject
        assert (reject.code, reject.name, reject.limit, reject.actual) == (305, "max_order_qty", 10000, 20000)
        assert raised.value.order is order
    assert (order.reject, *lots(order)) == (reject, "rejected", 0, 0)
    with pytest.raises(ordergate.Rejected, match="finished"):
        order.cancel().wait()


def test_rejected_change_leaves_the_order_as_it_was(gateway):
    order = gateway.buy("TXFA7", 2, 23000, account=10).wait()
    for change, name in (order.reprice(30000), "price_limit"), (order.reduce(to=5), "nothing_to_reduce"):
        with pytest.raises(ordergate.Rejected) as raised:
            change.wait()
        assert raised.value.reject.name == name
    assert (order.wait().price, order.reject, *lots(order)) == (23000, None, "working", 0, 2)
    order.cancel().wait()
    with pytest.raises(ordergate.Rejected) as raised:
        order.cancel().wait()
    assert (raised.value.reject.name, order.state) == ("too_late", "cancelled")


def test_order_follows_what_others_do_to_it(site, gateway, other):
    cancelled, expired = (gateway.buy("TXFA7", 1, 23000, account=10).wait() for _ in range(2))
    other.command("cancel", cancelled.ordno)
    site.exchange.kill()
    eventually(lambda: other.command("status").rows[0]["state"] != "up")
    other.command("expire", expired.ordno)
    assert (cancelled.wait_done().state, cancelled.reject) == ("cancelled", None)
    assert (expired.wait_done().state, expired.reject.name) == ("cancelled", "expired_by_admin")


def test_wait_times_out_and_can_be_repeated(site, gateway):
    site.exchange.freeze()
    order = gateway.buy("TXFA7", 1, 23000, account=10)
    with pytest.raises(ordergate.Timeout, match="buy 1 TXFA7 @ 23000 has no answer"):
        order.wait(0.01)
    assert order.state == "pending"
    site.exchange.thaw()
    assert order.wait().state == "working"
    with pytest.raises(TimeoutError, match="still open"):
        order.wait_done(0)


def test_threads_share_a_client(gateway):
    def trade(thread):
        for n in range(50):
            order = gateway.buy("TXFA7", thread + 1, 22000 + n, account=10, clordid=f"{thread}:{n}").wait()
            (row,) = gateway.command("order", order.ordno).rows
            assert (row["clordid"], row["qty"], row["price"]) == (f"{thread}:{n}", thread + 1, 22000 + n)
            order.cancel().wait()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(trade, range(6)))
    assert len(gateway.orders(state="cancelled")) == 300


def test_shared_memory(site):
    name = f"ordergate-test-{site.gateway.process.pid}"
    site.gateway.stop()
    site.start_gateway(f"shm.listen={name}")
    with ordergate.Client(f"shm:{name}", "demo", "demo") as gateway:
        orders = [gateway.buy("TXFA7", 1, 23000, account=10).wait() for _ in range(100)]
        assert gateway.sell("TXFA7", 100, 23000, account=11).wait_done().filled == 100
        assert {order.wait_done().state for order in orders} == {"filled"}
