import csv
import decimal
import io
import os
import shutil
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest

import ordergate
from servers import BIN, ROOT, TOMORROW, Site, eventually

READERS = ordergate.read_requests, ordergate.read_orders, ordergate.read_fills
OLD = ROOT / "tests/compatibility/0.1.0"


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("day")) as site:
        with ordergate.Client(site.address, "demo", "demo") as gateway:
            bid = gateway.buy("XJFL9", 3, "8000.07", account=10, clordid="bids:1", usrdef="007", sub_account="s1")
            gateway.sell("XJFL9", 1, "market", account=11, clordid="asks:1", position_effect="C").wait()
            bid.cancel().wait()
            spread = gateway.sell("TXFA7/B7", 2, -12, account=11).wait()
            gateway.buy("TXFA7/B7", 2, -12, account=10).wait()
            spread.wait_done()
            gateway.buy("TXFA7", 20000, 23000, account=10)
        site.gateway.stop()
    return site.logs


def analyser_rows(*arguments):
    text = subprocess.check_output([BIN / "oms-analyser", *arguments, "--format", "csv"], text=True)
    return list(csv.DictReader(io.StringIO(text)))


def cells(frame, column):
    return ["" if pd.isna(value) else str(value) for value in frame[column]]


def test_fills(logs):
    with decimal.localcontext(prec=2):
        fills = ordergate.read_fills(logs, account=10)
    assert fills[["symbol", "side", "qty"]].to_numpy().tolist() == [
        ["XJFL9", "buy", 1],
        ["TXFA7", "sell", 2],
        ["TXFB7", "buy", 2],
    ]
    assert (repr(fills.price[0]), fills.price[2] - fills.price[1]) == ("Decimal('8000.07')", -12)
    assert fills.combination_price.tolist() == [None, Decimal(-12), Decimal(-12)]
    assert (fills.usrdef[0], fills.sub_account[0], cells(fills, "leg")) == ("007", "s1", ["", "1", "2"])
    dtypes = [str(fills[column].dtype) for column in ("qty", "time", "trade_date", "ordno")]
    assert dtypes == ["Int64", "datetime64[ns, UTC]", "datetime64[ns]", "string"]
    assert abs(fills.time[0] - pd.Timestamp.now("UTC")) < pd.Timedelta(hours=1)


def test_orders(logs):
    orders = ordergate.read_orders(str(logs))
    assert orders.state.tolist() == ["cancelled", "filled", "filled", "filled", "rejected"]
    assert orders.price.tolist() == [Decimal("8000.07"), None, -12, -12, 23000]
    assert (orders.filled.tolist(), orders.position_effect[1]) == ([1, 1, 2, 2, 0], "C")
    assert (orders.reject[4], orders.exchange_time[4], orders.ordno[4]) == ("max_order_qty", pd.NaT, pd.NA)


@pytest.mark.filterwarnings("ignore::ordergate.LogWarning")
@pytest.mark.parametrize("old", [None, "stopped", "killed"])
def test_frames_hold_the_analysers_figures_to_the_last_digit(logs, old):
    log = OLD / old / "omstw.log" if old else logs
    requests, rows = ordergate.read_requests(log), analyser_rows(log)
    for column in rows[0]:
        assert cells(requests, column) == [row[column] for row in rows], column
    assert requests.time.astype("int64").tolist() == [
        int(row["t1"] or row["dequeued"]) + int(row["utc_offset"]) for row in rows
    ]

    spans = {"T1-T0": "t0 t1", "T2-T1": "t1 t2", "T2-T0": "t0 t2", "T3-T2": "t2 t3", "core": "dequeued presend"}
    for span, marks in spans.items():
        first, last = marks.split()

        def length(row, first=first, last=last):
            two_clocks = first == "t0" and "1" in (row["other_clock"], row["coarse_t0"])
            return str(int(row[last]) - int(row[first])) if row[first] and row[last] and not two_clocks else ""

        assert (requests[span].dtype, cells(requests, span)) == ("Int64", [length(row) for row in rows])

    for command, read in ("orders", ordergate.read_orders), ("fills", ordergate.read_fills):
        frame, rows = read(log), analyser_rows(command, log)
        assert list(frame) == list(rows[0])
        for column in "ordno", "account", "qty", "price", "uniq_id":
            assert cells(frame, column) == [row[column] for row in rows]


@pytest.mark.filterwarnings("ignore::ordergate.LogWarning")
def test_span_from_another_clock_is_empty():
    requests = ordergate.read_requests(OLD / "stopped/omstw.log")
    apart = requests[((requests.other_clock == 1) | (requests.coarse_t0 == 1)) & requests.t2.notna()]
    assert len(apart) > 0
    assert apart[["t0", "T2-T1"]].notna().all(axis=None)
    assert apart[["T1-T0", "T2-T0", "T3-T0"]].isna().all(axis=None)


def test_filters(logs):
    assert ordergate.read_requests(logs, group="bids").kind.tolist() == ["new", "cancel"]
    assert ordergate.read_requests(logs, group=["bids", "asks"], form="TwfNew", user="demo").request.tolist() == [1, 2]
    assert ordergate.read_fills([logs], account=[10, 11], symbol="TXFB7").side.tolist() == ["buy", "sell"]

    day = ordergate.read_orders(logs).trade_date[0]
    for dates in day, day.date(), f"{day:%Y-%m-%d}", (day, None), (date(2020, 1, 1), day), "all":
        assert len(ordergate.read_orders(logs, trade_date=dates)) == 5
    assert ordergate.read_orders(logs, trade_date=day + pd.Timedelta(days=1)).empty


@pytest.mark.parametrize("zone", ["Asia/Taipei", "+08:00", "local"])
def test_times_are_read_and_given_in_the_zone(logs, zone):
    times = ordergate.read_orders(logs, zone=zone).time
    assert times.tolist() == ordergate.read_orders(logs).time.tolist()
    assert zone == "local" or times[0].utcoffset() == pd.Timedelta(hours=8)
    cut = times[2].floor("us")
    for typed in cut.tz_convert("UTC"), cut.to_pydatetime().replace(tzinfo=None), f"{cut:%H:%M:%S.%f}", cut.time():
        assert ordergate.read_orders(logs, start=typed, zone=zone).time.tolist() == times[2:].tolist()
        assert ordergate.read_requests(logs, end=typed, zone=zone).request.tolist() == [1, 2, 3]


@pytest.mark.filterwarnings("ignore::ordergate.LogWarning")
@pytest.mark.parametrize("read", READERS)
def test_empty_frame_has_its_columns_and_dtypes(logs, read):
    empty = read(logs, end="2020-01-01T00:00") if read is ordergate.read_requests else read(logs, user="nobody")
    assert empty.empty
    assert empty.dtypes.map(str).to_dict() == read(logs).dtypes.map(str).to_dict()


def test_many_distinct_texts_keep_their_rows(site, gateway):
    groups = [f"g{n}" for n in range(17_000)] + ["g0", "g16999", "g1"]
    orders = [gateway.buy("XJFL9", 1, 8000, account=10, clordid=f"{group}:") for group in groups]
    gateway.close()
    site.gateway.stop()
    requests = ordergate.read_requests(site.logs)
    assert (requests.group.tolist(), requests.ordno.tolist()) == (groups, [order.ordno for order in orders])


def test_order_that_lived_through_a_roll_has_one_row(site, gateway, links):
    order = gateway.buy("TXFA7", 1, 23000, account=10).wait()
    site.gateway.stop()
    site.start_gateway(zone=TOMORROW)
    assert [links()[0], links()[0]] == ["down", "up"]
    order.cancel().wait()
    site.gateway.stop()
    assert ordergate.read_orders(site.logs, trade_date="all").state.tolist() == ["cancelled"]
    with pytest.warns(ordergate.LogWarning, match="latest of 2 trading days"):
        assert ordergate.read_requests(site.logs).kind.tolist() == ["cancel"]


@pytest.mark.filterwarnings("ignore::ordergate.LogWarning")
def test_log_of_a_running_gateway_can_be_read(site, gateway):
    gateway.buy("TXFA7", 1, 23000, account=10).wait()
    assert eventually(lambda: ordergate.read_orders(site.logs).ordno.tolist()) == ["A0000"]


@pytest.mark.parametrize("read", READERS)
def test_damage_is_a_warning_at_the_callers_line(logs, tmp_path, read):
    (log,) = Path(shutil.copytree(logs, tmp_path / os.fsdecode(b"caf\xe9"))).glob("*/omstw.log")
    with log.open("r+b") as file:
        file.seek(-3, os.SEEK_END)
        file.write(b"bad")
    with pytest.warns(ordergate.LogWarning, match="damaged|truncated") as caught:
        assert len(read(log)) >= 4
    assert caught[0].filename == __file__


@pytest.mark.parametrize("read", READERS)
def test_errors_carry_the_analysers_message(logs, tmp_path, read):
    for arguments, message in ({"zone": "Mars"}, "Mars"), ({"start": "noonish"}, "noonish"):
        with pytest.raises(ordergate.LogError, match=message):
            read(logs, **arguments)
    for path in tmp_path, tmp_path / "absent":
        with pytest.raises(ordergate.LogError, match=str(path)):
            read(path)
    with pytest.raises(ValueError, match="user is empty"):
        read(logs, user=[])
    with pytest.raises(TypeError, match="start"):
        read(logs, start=930)


def test_example_trades_and_plots(site, gateway):
    picture = site.folder / "latency.png"
    command = [sys.executable, ROOT / "client/python/example/latency.py", site.address, "demo", site.logs, picture]
    printed = subprocess.check_output(command, env={**os.environ, "OMS_PASSWORD": "demo"}, text=True)
    assert [row["position"] for row in gateway.positions()] == [500, -500]
    assert f"orders are drawn in {picture}" in printed
    assert picture.read_bytes().startswith(b"\x89PNG")
