# oms-exchange, the simulated exchange. It works as it is with config/gateway.yaml.
# Any key can be overridden with --set, as in --set lines.0.password=1234. See docs/simulator.md.

listen: 127.0.0.1:9000

# A CSV file that gets a row for every request. An existing ledger is appended to.
# ledger: ledger.csv

# A CSV file that gets a row for each side of every trade. With a ledger, the default is a file beside it.
# trades: ledger.trades.csv

# Without `systems`, the exchange always runs. At the roll it drops the lines and forgets the orders.
trading_day:
  roll: "07:00"
  zone: Asia/Taipei
  # closed: [saturday, sunday, 2027-01-01] # for `systems` and `hours`

# As it stands, everything trades at all hours. These two keys give TAIFEX's week.
# systems: { day: "07:30-18:30", after_hours: "14:30-06:30" }
# products: # for the symbols that begin so
#   TXF: { hours: { day: "08:30-13:45", after_hours: "14:50-05:00", last_day_close: "13:30" } }

# A folder for TAIFEX's product files, P08, P09 and P11. config/taifex/exchange.yaml shows them with real products.
# product_files: taifex-files

# clock_offset_ms: 0 # the simulator's clock is the host's plus this
# clock_warning: false # true warns with status 200 of a MsgTime that is over 0.5 s off

# So many of each lock a line until the simulator is restarted. 0 turns one off.
# locks: { logons: 3, flow_excesses: 10, disconnections: 100 }

# bulletins:
#   - { at: "13:00", text: "The market closes in 45 minutes", type: R14 } # or R18

lines:
  - fcm_id: 279
    session_id: 50
    password: 9999
    market: futures # or options
    session: day # or after_hours
    heartbeat_s: 30
    # listen: 127.0.0.1:9001 # an address of its own, if a line of another system has the same ids
    # source: 127.0.0.1:49003 # the only address and port that it may connect from
    # faults: {flow_limit: 100} # for this line alone

instruments:
  # The limits are wide so that the benchmark script's Pri=8000 passes.
  XJFL9: { decimals: 2, tick: 0.01, limit_down: 1, limit_up: 100000 }
  TXFA7: { decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300 }
  MXFA7: { decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300 }
  TXFB7: { decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300 }
  # An instrument may have `hours` of its own, and a last trading day.
  # TXFC7: { decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300,
  #          last_day: 2027-02-17, hours: { day: "08:30-13:45" } }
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
  skip_single_replay: 0 # 1: a logon that misses exactly one report does not get it
  refuse_logon: 0 # refuse every logon with this status
