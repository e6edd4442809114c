import signal
import socket
from pathlib import Path

import pytest

import ordergate
from servers import eventually


def sessions(gateway):
    return [row["session"] for row in gateway.command("status").tables[1]]


def test_failed_logon_says_why():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"cannot connect to {address}: Connection refused"):
            ordergate.Client(address, "demo", "demo")
        unused.listen()
        with pytest.raises(ordergate.LinkDown, match=r"no answer within 0\.05 s"):
            ordergate.Client(address, "demo", "demo", timeout=0.05)
    with pytest.raises(ordergate.LinkDown, match="not HOST:PORT"):
        ordergate.Client("nonsense", "demo", "demo")


@pytest.mark.settings("clients.heartbeat_ms=400", "users.0.cancel_on_disconnect=true")
def test_session_outlives_a_computation_that_keeps_the_gil(script, gateway):
    computing = script("""
        import ctypes
        gateway = ordergate.Client(ADDRESS, "demo")
        order = gateway.buy("TXFA7", 1, 23000, account=10).wait()
        print("ready")
        ctypes.PyDLL(None).getchar()  # PyDLL doesn't release the GIL
        print(order.reprice(23001).wait().state)
    """)
    assert computing.stdout.readline() == "ready\n"
    # A session that fell silent later is dropped for it, so the first has been without the GIL for long enough.
    silent = script("gateway = ordergate.Client(ADDRESS, 'demo'); print('ready'); input()")
    assert silent.stdout.readline() == "ready\n"
    silent.send_signal(signal.SIGSTOP)
    eventually(lambda: 3 not in sessions(gateway))
    assert computing.communicate("\n") == ("working\n", "")


@pytest.mark.settings("clients.heartbeat_ms=3600000")
def test_order_does_not_wait_for_the_sleeping_thread(gateway):
    assert [gateway.buy("TXFA7", 1, 23000, account=10).wait().ordno for _ in range(2)] == ["A0000", "A0001"]


@pytest.mark.parametrize(
    "call",
    [
        "ordergate.Client(ADDRESS, 'demo')",
        "gateway.buy('TXFA7', 1, 23000, account=10).wait()",
        "next(gateway.reports())",
        "gateway.positions()",
    ],
)
def test_ctrl_c_ends_a_wait_and_the_client_goes_on(site, script, call):
    waiting = script(f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gateway = ordergate.Client(ADDRESS, "demo", timeout=None)
        print("ready")
        input()
        try:
            print("waiting")
            {call}
        except KeyboardInterrupt:
            print("interrupted")
        print(gateway.buy("MXFA7", 1, 23000, account=10).wait().state, gateway.orders(last=1)[0]["symbol"])
    """)
    assert waiting.stdout.readline() == "ready\n"
    site.gateway.freeze()
    print(file=waiting.stdin, flush=True)
    assert waiting.stdout.readline() == "waiting\n"
    eventually(lambda: ") S " in Path(f"/proc/{waiting.pid}/stat").read_text())
    waiting.send_signal(signal.SIGINT)
    assert waiting.stdout.readline() == "interrupted\n"
    site.gateway.thaw()
    assert waiting.communicate() == ("working MXFA7\n", "")


def test_exit_without_close_is_clean_and_loses_no_order(script, gateway):
    leaving = script("""
        gateway = ordergate.Client(ADDRESS, "demo")
        gateway.on_report(lambda report: report.clordid == "999" and print(report.state))
        for n in range(1000):
            gateway.buy("TXFA7", 1, 23000, account=10, clordid=str(n))
    """)
    assert (*leaving.communicate(), leaving.returncode) == ("working\n", "", 0)
    assert len(gateway.orders()) == 1000


def test_child_of_a_fork_cannot_use_or_harm_the_session(script):
    forking = script("""
        import os, sys
        gateway = ordergate.Client(ADDRESS, "demo")
        gateway.on_link(lambda link, reason: print(link))
        order = gateway.buy("TXFA7", 1, 23000, account=10).wait()
        if os.fork() == 0:
            for call in order.cancel, order.wait_done, gateway.positions:
                try:
                    call()
                except ordergate.LinkDown as error:
                    print("parent process" in str(error))
            gateway.close()
            print(len(ordergate.Client(ADDRESS, "demo").orders()))
            sys.exit()
        print(os.wait()[1], order.cancel().wait().state)
    """)
    assert forking.communicate()[0].split() == ["True", "True", "True", "1", "0", "cancelled", "closed"]


def test_client_that_is_dropped_logs_out(site, gateway):
    dropped = ordergate.Client(site.address, "demo", "demo")
    order = dropped.buy("TXFA7", 1, 23000, account=10).wait()
    assert sessions(gateway) == [1, 2]
    with pytest.warns(ResourceWarning, match="never closed"):
        del dropped
    with pytest.raises(ordergate.LinkDown, match="garbage-collected"):
        order.wait_done()
    eventually(lambda: sessions(gateway) == [1])


def test_close_collects_the_answers_and_then_refuses_all_use(gateway):
    order = gateway.buy("TXFA7", 1, 23000, account=10)
    gateway.close()
    gateway.close()
    assert (gateway.link, order.wait().state) == ("closed", "working")
    calls = order.cancel, order.wait_done, gateway.positions, gateway.wait_until_up, lambda: gateway.on_report(print)
    for call in *calls, lambda: gateway.sell("TXFA7", 1, 23000, account=10):
        with pytest.raises(ordergate.LinkDown, match="the client was closed"):
            call()


def test_close_leaves_an_unanswered_order_unknown(site, gateway, links):
    site.gateway.freeze()
    order = gateway.buy("TXFA7", 1, 23000, account=10)
    site.gateway.kill()
    assert links()[0] == "down"
    gateway.close()
    with pytest.raises(ordergate.OutcomeUnknown, match="closed before the answer"):
        order.wait()
