import os
import queue
import subprocess
import sys
import textwrap

import pytest

import ordergate
from servers import PATIENCE_S, Site


@pytest.fixture
def site(request, tmp_path):
    marker = request.node.get_closest_marker("settings")
    with Site(tmp_path, *(marker.args if marker else ())) as started:
        yield started


@pytest.fixture
def gateway(site):
    with ordergate.Client(site.address, "demo", "demo", timeout=PATIENCE_S) as client:
        yield client


@pytest.fixture
def other(site):
    """A second session of the same user."""
    with ordergate.Client(site.address, "demo", "demo", timeout=PATIENCE_S) as client:
        yield client


@pytest.fixture
def links(gateway):
    """Gives the gateway's next change of link, as (link, reason)."""
    changes = queue.Queue()
    gateway.on_link(lambda *change: changes.put(change))
    return changes.get


@pytest.fixture
def script(site):
    """Starts a Python program that has `ordergate` and `ADDRESS`."""
    started = []

    def start(code):
        program = f"import ordergate\nADDRESS = {site.address!r}\n{textwrap.dedent(code)}"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {**os.environ, "OMS_PASSWORD": "demo"}
        started.append(subprocess.Popen([sys.executable, "-u", "-c", program], env=environment, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
