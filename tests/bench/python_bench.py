"""Measures the Python package against the C++ programs, as ratios within one run. See docs/python.md."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ordergate
from servers import BIN, Site

MAX_READ_RATIO = 3.0
MAX_LATENCY_RATIO = 1.3


def run_console(site: Site, *lines: str) -> None:
    script = ["lf 0", "set TwfNew Symbol=XJFL9|Side=B|Pri=8000|Qty=1|IvacNo=10", *lines, "wait", ""]
    subprocess.run(
        [BIN / "oms-client", "-a", site.address, "-u", "demo"],
        input="\n".join(script).encode(),
        env={**os.environ, "OMS_PASSWORD": "demo"},
        stdout=subprocess.DEVNULL,
        check=True,
    )


def send_from_python(site: Site, count: int, group: str) -> None:
    with ordergate.Client(site.address, "demo", "demo") as gateway:
        began = time.monotonic()
        for n in range(1, count + 1):
            time.sleep(max(0, began + n / 1000 - time.monotonic()))
            gateway.buy("XJFL9", 1, "8000", account=10, clordid=f"{group}:{n}")


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - began
    del result  # freeing a frame is no part of reading it
    return seconds


def judge(title: str, rounds: list[tuple[float, float]], most: float) -> bool:
    print(f"{title}\n  round      C++   Python  ratio")
    for number, (native, python) in enumerate(rounds, 1):
        print(f"  {number:5} {native:8.1f} {python:8.1f} {python / native:6.2f}")
    ratio = statistics.median(python / native for native, python in rounds)
    print(f"  median ratio {ratio:.2f}, target at most {most}: {'met' if ratio <= most else 'MISSED'}")
    return ratio <= most


def measure_latency(folder: Path, count: int, rounds: int, settings: list[str]) -> bool:
    with Site(folder, *settings) as site:
        for number in range(rounds):
            run_console(site, f"send TwfNew {count}/1 c{number}")
            send_from_python(site, count, f"p{number}")
        site.gateway.stop()
    spans = ordergate.read_requests(site.logs).groupby("group", observed=True)["T2-T0"]
    assert spans.count().tolist() == [count] * 2 * rounds
    micros = spans.median() / 1000
    medians = [(micros[f"c{number}"], micros[f"p{number}"]) for number in range(rounds)]
    return judge(f"Median T2-T0 in us, of {count:,} orders at one per ms", medians, MAX_LATENCY_RATIO)


def measure_reading(folder: Path, count: int, rounds: int) -> bool:
    with Site(folder) as site:
        run_console(site, "batch 64", f"send TwfNew {count} g")
        site.gateway.stop()
    assert ordergate.read_requests(site.logs)["T3-T2"].count() == count  # which also fills the page cache

    def table() -> None:
        subprocess.run([BIN / "oms-analyser", site.logs], capture_output=True, check=True)

    millis = [
        (1000 * seconds_of(table), 1000 * seconds_of(lambda: ordergate.read_requests(site.logs))) for _ in range(rounds)
    ]
    return judge(f"The percentile table and read_requests in ms, for {count:,} orders", millis, MAX_READ_RATIO)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--rounds", type=int, default=7, help="each has the C++ program, then Python")
    parser.add_argument("--paced", type=int, default=3000, help="orders in a round of the latency case")
    parser.add_argument("--logged", type=int, default=1_000_000, help="orders in the log that is read")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for the paced gateway")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        fast = measure_latency(Path(first), options.paced, options.rounds, options.set)
        reads_fast = measure_reading(Path(second), options.logged, options.rounds)
    return 0 if fast and reads_fast else 1


if __name__ == "__main__":
    raise SystemExit(main())
