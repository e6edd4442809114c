# oms-exchange playing TAIFEX's week, with today's contracts. See docs/simulator.md.
#   oms-exchange --config config/taifex/exchange.yaml
# It keeps Taipei's hours. To trade at any hour of any day, add --set always_open=true.

listen: 127.0.0.1:9000

# P08, P09 and P11 are written here, relative to the current folder.
product_files: taifex-files

trading_day:
  zone: Asia/Taipei
  closed: [saturday, sunday, 2027-01-01] # add the holidays that TAIFEX publishes for the year
  roll: "07:00" # only with always_open: the lines are dropped and the orders forgotten

systems: { day: "07:30-18:30", after_hours: "14:30-06:30" }

lines:
  - { fcm_id: 279, session_id: 50, password: 9999, market: futures, session: day }
  - { fcm_id: 279, session_id: 51, password: 9999, market: futures, session: after_hours }
  - { fcm_id: 279, session_id: 60, password: 9999, market: options, session: day }
  - { fcm_id: 279, session_id: 61, password: 9999, market: options, session: after_hours }

# For the symbols that begin so. The keys are those of the gateway's section of this name.
products:
  TXF: # the TAIEX future
    decimals: 0
    tick: 1
    multiplier: 200
    largest_order: 100
    largest_market_order: 10
    hours: &index_hours { day: "08:30-13:45", after_hours: "14:50-05:00", last_day_close: "13:30" }
  # Its mini and its micro.
  MXF: { decimals: 0, tick: 1, multiplier: 50, largest_order: 100, largest_market_order: 10, hours: *index_hours }
  TMF: { decimals: 0, tick: 1, multiplier: 10, largest_order: 100, largest_market_order: 10, hours: *index_hours }
  TXO: # the TAIEX option
    market: options
    decimals: 1
    ticks:
      - { below: 10, tick: 0.1 }
      - { below: 50, tick: 0.5 }
      - { below: 500, tick: 1 }
      - { below: 1000, tick: 5 }
      - { tick: 10 }
    multiplier: 50
    largest_order: 200
    largest_market_order: 10
    hours: *index_hours
  CDF: # a stock future
    decimals: 2
    ticks:
      - { below: 10, tick: 0.01 }
      - { below: 50, tick: 0.05 }
      - { below: 100, tick: 0.1 }
      - { below: 500, tick: 0.5 }
      - { below: 1000, tick: 1 }
      - { tick: 5 }
    multiplier: 2000
    largest_order: 499
    largest_market_order: 10
    hours: { day: "08:30-13:45", last_day_close: "13:30" }

# The nearest months on the day that the simulator starts. An option's reference_price is that of the index.
contracts:
  TXF: { months: 3, reference_price: 23000, limit_percent: 10 }
  MXF: { months: 3, reference_price: 23000, limit_percent: 10 }
  TMF: { months: 3, reference_price: 23000, limit_percent: 10 }
  TXO: { months: 2, reference_price: 23000, limit_percent: 10, strikes: { step: 100, each_side: 20 } }
  CDF: { months: 2, reference_price: 1000, limit_percent: 10, kind: stock }
