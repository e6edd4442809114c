"""Run in an environment that has only the package: trading works, and reading logs names the extra."""

import importlib.resources
import importlib.util
import tempfile
from pathlib import Path

import ordergate
from servers import Site

assert importlib.util.find_spec("pandas") is None
assert importlib.util.find_spec("numpy") is None
assert importlib.resources.files(ordergate).joinpath("py.typed").is_file()

with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
    with ordergate.Client(site.address, user="demo", password="demo") as gateway:
        offer = gateway.sell("TXFA7", qty=2, price="23000", account=11).wait()
        assert gateway.buy("TXFA7", qty=2, price="23000", account=10).wait_done().filled == 2
        offer.wait_done()
        assert {row["account"]: row["position"] for row in gateway.positions()} == {10: 2, 11: -2}
    for read in ordergate.read_requests, ordergate.read_orders, ordergate.read_fills:
        message = ""
        try:
            read(site.logs)
        except ImportError as error:
            message = str(error)
        assert 'pip install "./client/python[pandas]"' in message
