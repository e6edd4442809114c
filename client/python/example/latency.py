"""Trades for two seconds, and then plots the latency of its own orders from the gateway's log.

OMS_PASSWORD=demo python client/python/example/latency.py localhost:6601 demo logs latency.png
"""

import secrets
import sys
import time

import matplotlib.pyplot as plt

import ordergate

if len(sys.argv) != 5:
    sys.exit("usage: latency.py ADDRESS USER LOG_DIR PICTURE, with the password in OMS_PASSWORD")
address, user, log_dir, picture = sys.argv[1:]
group = secrets.token_hex(4)  # the log groups requests by what comes before the colon of their clordid

with ordergate.Client(address, user) as gateway:
    for n in range(500):
        bid = gateway.buy("TXFA7", qty=1, price=23000, account=10, clordid=f"{group}:{n}").wait()
        time.sleep(0.002)
        gateway.sell("TXFA7", qty=1, price=23000, account=11, clordid=f"{group}:{n}").wait()
        time.sleep(0.002)
    print(repr(bid), gateway.positions(symbol="TXFA7"), sep="\n")

# The log's file follows the gateway by a moment, so the last few orders may not be in it yet.
requests = ordergate.read_requests(log_dir, group=group)
seconds = (requests["time"] - requests["time"].min()).dt.total_seconds()
micros = requests.set_index(seconds)[["T1-T0", "T2-T1", "T3-T2"]].astype(float) / 1000
print(micros.describe(percentiles=[0.5, 0.99]).round(1))

figure, (over_time, by_share) = plt.subplots(1, 2, figsize=(11, 4), sharey=True, layout="constrained")
micros.plot(ax=over_time, style=".", markersize=3, logy=True, ylabel="µs", xlabel="seconds")
micros.quantile([n / 1000 for n in range(1001)]).plot(ax=by_share, logy=True, xlabel="share of the orders")
figure.savefig(picture)
print(f"{len(requests)} orders are drawn in {picture}")
