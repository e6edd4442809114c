# oms-exchange, the simulated exchange. It works as it is with config/gateway.yaml.
# Any key can be overridden with --set, as in --set lines.0.password=1234. See docs/simulator.md.

listen: 127.0.0.1:9000

# A CSV file that gets a row for every request. An existing ledger is appended to.
# ledger: ledger.csv

# At the roll, lines are dropped and orders are forgotten. The gateway must have the same values.
trading_day:
  roll: "14:30"
  zone: Asia/Taipei

lines:
  - fcm_id: 279
    session_id: 50
    password: 9999
    market: futures # or options
    session: day # or after_hours
    heartbeat_s: 30
    # faults: {flow_limit: 100} # for this line alone

instruments:
  # The limits are wide so that the benchmark script's Pri=8000 passes.
  XJFL9: { decimals: 2, tick: 0.01, limit_down: 1, limit_up: 100000 }
  TXFA7: { decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300 }
  MXFA7: { decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300 }
  # An option trades only on a line with market: options.
  # TXO23000A7: { market: options, decimals: 1, tick: 0.1, limit_down: 0.1, limit_up: 2500 }

# Trouble to rehearse with, on every line. 0 turns a fault off.
faults:
  seed: 1 # the same seed and the same traffic give the same faults
  delay_us: 0 # every report waits this long
  jitter_us: 0 # and up to this much longer
  bytes_per_second: 0 # in each direction
  split_bytes: 0 # write in pieces of at most this size
  stall_after: 0 # stop reading after this many requests of a logon,
  stall_ms: 1000 # for this long
  drop_after: 0 # hang up on this request of a logon, without answering it
  restart_logon_after: 0 # send L10 after this many requests of a logon
  withhold_percent: 0 # reports that come only through replay
  repeat_percent: 0 # reports that are sent twice
  flow_limit: 0 # messages a second
