"""A real exchange and gateway on free loopback ports, for the Python package's tests, example and benchmark."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self, TypeVar
from zoneinfo import ZoneInfo

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("ORDERGATE_BIN", ROOT / "build/bin"))
PATIENCE_S = 60

# At any moment the second zone has a later date, so a gateway that is restarted in it begins a new day.
TODAY, TOMORROW = "Etc/GMT+12", "Etc/GMT-14"

Found = TypeVar("Found")


def eventually(look: Callable[[], Found | None]) -> Found:
    """For what announces itself in no other way, such as a line in a file."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


def far_roll(zone: str) -> list[str]:
    roll = datetime.now(ZoneInfo(zone)) + timedelta(hours=12)
    return [f"trading_day.zone={zone}", f"trading_day.roll={roll:%H:%M}"]


class Server:
    def __init__(self, name: str, folder: Path, settings: list[str]) -> None:
        output = folder / f"{name}.out"
        command = [str(BIN / f"oms-{name}"), "--config", str(ROOT / f"config/{name}.yaml")]
        with output.open("w") as file:
            self.process = subprocess.Popen(
                [*command, *(f"--set={setting}" for setting in settings)], cwd=folder, stdout=file, stderr=file
            )

        def ready() -> re.Match[str] | None:
            assert self.process.poll() is None, output.read_text()
            return re.search(r"^ready.* on (127\.0\.0\.1:\d+)", output.read_text(), re.MULTILINE)

        try:
            self.address = eventually(ready)[1]
        except BaseException:
            self.kill()
            raise

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def stop(self) -> None:
        self.process.terminate()
        assert self.process.wait(PATIENCE_S) == 0

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Site:
    """`settings` are the gateway's, as --set takes them."""

    def __init__(self, folder: Path, *settings: str) -> None:
        self.folder = folder
        self.logs = folder / "logs"
        self.address = "127.0.0.1:0"
        self._settings = settings
        self._started: list[Server] = []

    def __enter__(self) -> Self:
        try:
            self.start_exchange()
            self.start_gateway()
        except BaseException:
            self.__exit__()
            raise
        self.address = self.gateway.address
        return self

    def __exit__(self, *exception: object) -> None:
        for server in reversed(self._started):
            server.kill()

    def start_exchange(self) -> None:
        self.exchange = Server("exchange", self.folder, ["listen=127.0.0.1:0", *far_roll("UTC")])
        self._started.append(self.exchange)

    def start_gateway(self, *settings: str, zone: str = TODAY) -> None:
        own = [
            f"listen={self.address}",
            f"exchange.lines.0.address={self.exchange.address}",
            f"log_dir={self.logs}",
            f"journal.ring_dir={self.folder}",
        ]
        self.gateway = Server("gateway", self.folder, [*own, *far_roll(zone), *self._settings, *settings])
        self._started.append(self.gateway)
