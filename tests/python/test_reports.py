import queue
import threading

import pytest

import ordergate

KEPT = 100_000


def test_iterator_gives_each_report_once_and_ends_at_close(gateway):
    order = gateway.buy("TXFA7", 2, 23000, account=10, clordid="a:1", usrdef="note")
    order.reprice(23001)
    order.cancel().wait()
    first = next(gateway.reports())
    assert (first.request, first.ordno, first.symbol, first.side, first.account) == ("new", "A0000", "TXFA7", "buy", 10)
    assert (first.price, first.qty, first.clordid, first.usrdef, first.order) == (23000, 2, "a:1", "note", order)
    gateway.close()
    assert [(report.event, report.state) for report in gateway.reports()] == [
        ("repriced", "working"),
        ("cancelled", "cancelled"),
    ]


def test_follower_sees_other_sessions_and_does_not_take_their_reports_for_its_own(site, gateway):
    with ordergate.Client(site.address, "demo", "demo", follow=True) as follower:
        site.exchange.freeze()
        gateway.buy("TXFA7", 2, 22000, account=10)
        gateway.orders()
        own = follower.buy("MXFA7", 5, 22000, account=11)  # with the same request id
        site.exchange.thaw()
        own.wait()
        theirs, ours = follower.reports(0)
    assert (theirs.symbol, theirs.user, theirs.order, theirs.is_answer) == ("TXFA7", "demo", None, False)
    assert (ours.order, own.ordno, own.open) == (own, "A0001", 5)


def test_callback_may_send_wait_and_run_commands(gateway):
    hedges = queue.Queue()

    @gateway.on_report
    def hedge(report):
        if report.fill and report.account == 10:
            order = gateway.sell("MXFA7", 4 * report.fill.qty, report.fill.price, account=10).wait()
            hedges.put((order.state, gateway.positions(symbol="MXFA7")[0]["open_sell"]))

    gateway.sell("TXFA7", 2, 23000, account=11)
    gateway.buy("TXFA7", 2, 23000, account=10)
    assert hedges.get() == ("working", 8)


def test_callback_that_raises_is_logged_and_stops_nothing(gateway, caplog):
    seen = []
    gateway.on_report(lambda report: 1 / 0)
    gateway.on_report(lambda report: seen.append(report.event))
    gateway.buy("TXFA7", 1, 23000, account=10).cancel()
    gateway.close()
    assert seen == ["accepted", "cancelled"]
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError] * 2


def test_callback_may_close_the_client(gateway):
    gateway.on_report(lambda report: gateway.close())
    gateway.buy("TXFA7", 1, 23000, account=10)
    assert [report.event for report in gateway.reports()] == ["accepted"]
    assert gateway.link == "closed"


def test_async_callback_is_refused(gateway):
    async def callback(report):
        pass

    with pytest.raises(TypeError, match="async"):
        gateway.on_report(callback)


def test_reports_beyond_the_bound_are_dropped_aloud_while_orders_go_on(gateway, caplog):
    blocked, release, seen = threading.Event(), threading.Event(), []

    @gateway.on_report
    def block(report):
        blocked.set()
        release.wait()
        seen.append(report.clordid)

    try:
        gateway.buy("XJFL9", 1, 8000, account=10, clordid="first")
        blocked.wait()
        orders = [gateway.buy("XJFL9", 1, 8000, account=10, clordid=str(n)) for n in range(KEPT + 5)]
        assert {order.wait().state for order in orders} == {"working"}
    finally:
        release.set()
    gateway.close()

    kept = [str(n) for n in range(5, KEPT + 5)]
    with pytest.raises(ordergate.ReportsLost) as raised:
        next(gateway.reports())
    assert raised.value.count == 6
    assert [report.clordid for report in gateway.reports()] == kept
    assert seen == ["first", *kept]
    assert "missed 5;" in caplog.text
