import queue
import shutil
import socket

import pytest

import ordergate
from servers import PATIENCE_S, TOMORROW


def connect_elsewhere(site, *settings, **options):
    """Starts the gateway where the first client can't find it, and logs on there."""
    site.start_gateway("listen=127.0.0.1:0", *settings, **options)
    return ordergate.Client(site.gateway.address, "demo", "demo")


def test_restart_resumes_the_session_with_the_missed_fill(site, gateway, links):
    order = gateway.buy("TXFA7", 3, 23000, account=10).wait()
    site.gateway.kill()
    assert links()[0] == gateway.link == "down"
    for call in order.cancel, gateway.positions, lambda: gateway.buy("TXFA7", 1, 23000, account=10):
        with pytest.raises(ordergate.LinkDown, match="the link is down"):
            call()
    with pytest.raises(ordergate.Timeout, match="not connected"):
        gateway.wait_until_up(0)

    with connect_elsewhere(site) as other:
        other.sell("TXFA7", 1, 23000, account=11).wait_done()
    site.gateway.stop()
    site.start_gateway()
    gateway.wait_until_up()
    assert links() == ("up", "resumed session 1")
    assert (order.cancel().wait().state, order.filled, len(order.fills)) == ("cancelled", 1, 1)


def test_list_of_addresses_resumes_the_session_at_the_other(site):
    with socket.socket() as reserved:  # bound but not listening, so it refuses connections as a standby does
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        standby = f"127.0.0.1:{reserved.getsockname()[1]}"
        with ordergate.Client(f"{standby}, {site.address}", "demo", "demo") as gateway:
            order = gateway.buy("TXFA7", 3, 23000, account=10).wait()
            changes = queue.Queue()
            gateway.on_link(lambda *change: changes.put(change))
            site.gateway.stop()
            site.start_gateway(f"listen={standby}")
            while (change := changes.get(timeout=PATIENCE_S))[0] != "up":
                assert change[0] == "down"
            assert change == ("up", "resumed session 1")
            assert order.cancel().wait().state == "cancelled"


def test_roll_carries_an_order_and_its_old_serial_hits_nothing(site, gateway, links):
    finished = gateway.buy("TXFA7", 1, 22000, account=10).wait()
    carried = gateway.buy("TXFA7", 3, 23000, account=10).wait()
    finished.cancel().wait()
    site.gateway.stop()
    site.start_gateway(zone=TOMORROW)
    assert [links()[0], links()[0]] == ["down", "up"]

    new = gateway.buy("TXFA7", 1, 22000, account=10).wait()
    serials = [(row["ordno"], row["inisno"]) for row in gateway.orders()]
    assert serials == [(carried.ordno, 1), (new.ordno, 2)]  # the two serials now name other orders
    with pytest.raises(ordergate.Rejected, match="finished"):
        finished.cancel().wait()

    gateway.sell("TXFA7", 1, 23000, account=11).wait_done()
    assert (carried.cancel().wait().state, carried.filled, len(carried.fills)) == ("cancelled", 1, 1)
    assert [row["ordno"] for row in gateway.orders(state="open")] == [new.ordno]
    assert (new.state, finished.filled) == ("working", 0)


def test_carried_orders_show_what_happened_before_the_client_was_back(site, gateway, links):
    orders = [gateway.buy("TXFA7", 2, 23000, account=10).wait() for _ in range(3)]
    site.gateway.stop()
    with connect_elsewhere(site, zone=TOMORROW) as other:
        other.sell("TXFA7", 3, 23000, account=11).wait_done()
        other.command("cancel", orders[2].ordno)
    site.gateway.stop()
    site.start_gateway(zone=TOMORROW)
    assert [links()[0], links()[0]] == ["down", "up"]
    assert [(order.state, order.filled) for order in orders] == [("filled", 2), ("partly-filled", 1), ("cancelled", 0)]


def test_order_that_may_have_traded_overnight_does_not_pass_for_cancelled(site, gateway):
    order = gateway.buy("TXFA7", 1, 23000, account=10).wait()
    site.gateway.stop()
    site.exchange.kill()
    site.start_exchange()
    site.start_gateway(zone=TOMORROW)
    with pytest.raises(ordergate.OutcomeUnknown, match="may have traded") as raised:
        order.wait_done()
    assert (raised.value.reject.name, order.state) == ("fate_unknown", "cancelled")


def test_twin_with_the_same_number_and_serial_is_not_taken_for_ours(site, gateway, links):
    ours, absent = (gateway.buy("TXFA7", 1, 23000, account=10).wait() for _ in range(2))
    site.gateway.stop()
    site.exchange.kill()
    shutil.rmtree(site.logs)
    site.start_exchange()
    with connect_elsewhere(site) as other:
        assert other.buy("TXFA7", 1, 23000, account=10).wait().ordno == ours.ordno
    site.gateway.stop()
    site.start_gateway()
    assert [links()[0], links()[0]] == ["down", "up"]

    assert ours.state == absent.state == "unknown"
    for call in ours.cancel, ours.wait_done:
        with pytest.raises(ordergate.OutcomeUnknown, match="may have traded"):
            call()
    assert [row["state"] for row in gateway.orders()] == ["working"]


def test_requests_in_flight_when_the_session_is_lost_have_an_unknown_outcome(site, gateway):
    resting = gateway.buy("TXFA7", 1, 22000, account=10).wait()
    site.gateway.freeze()
    order, change = gateway.buy("TXFA7", 1, 23000, account=10), resting.reprice(22001)
    site.gateway.kill()
    site.start_gateway(zone=TOMORROW)
    for request in order, change:
        with pytest.raises(ordergate.OutcomeUnknown) as raised:
            request.wait()
        assert raised.value.reject.name == "outcome_unknown"
    gateway.wait_until_up()
    assert (order.state, resting.state, resting.price) == ("unknown", "working", 22000)


def test_user_who_is_removed_is_closed_for_good(site, gateway):
    order = gateway.buy("TXFA7", 1, 22000, account=10).wait()
    site.gateway.stop()
    site.start_gateway("users.0.name=ann", "fix.sessions.0.user=ann", zone=TOMORROW)
    with pytest.raises(ordergate.LinkDown, match="the gateway ended the session"):
        order.wait_done()
    assert gateway.link == "closed"


@pytest.mark.settings("clients.heartbeat_ms=60000")
def test_gateway_that_reads_nothing_makes_a_send_busy_and_loses_no_order(site, gateway):
    gateway._session._timeout = 0.05  # only now, so that the logon had its time
    site.gateway.freeze()
    orders = []
    with pytest.raises(ordergate.Busy, match="was not sent"):
        orders.extend(gateway.buy("XJFL9", 1, 8000, account=10) for _ in range(70_000))
    site.gateway.thaw()
    gateway._session._timeout = None
    orders.append(gateway.buy("XJFL9", 1, 8000, account=10))
    assert {order.wait().state for order in orders} == {"working"}
    assert gateway.positions()[0]["open_buy"] == len(orders)
