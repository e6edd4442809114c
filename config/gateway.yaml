# oms-gateway. It works as it is with config/exchange.yaml, on loopback only.
# Any key can be overridden with --set, as in --set core.wait=busy. See docs/configuration.md.

listen: 127.0.0.1:6601
# shm: { listen: ordergate } # for `oms-client -a shm:ordergate` on this host
# tls: { listen: 127.0.0.1:6604, certificate: cert.pem, key: key.pem } # see docs/tls.md
# metrics: { listen: 127.0.0.1:9660 } # for Prometheus; see docs/operations.md
log_dir: logs
broker: "8610" # the BrkId that orders may carry
lock_memory: false # true needs `ulimit -l unlimited`

core:
  wait: block # busy spins, and wants a CPU to itself
  cpu: any # or a CPU's number, which may lie outside the taskset list
  mode: threaded # inline: this thread also receives, which saves the hand-off
receive:
  wait: block
  cpu: any
# stamps: { kernel: true } # also log when each order reached this host, and when it left

capacity:
  orders: 2000000 # in a trading day, finished ones included; about 135 bytes each
order_numbers:
  prefix: A # A0000 to Azzzz

exchange:
  # When the exchange starts afresh in mid-day: `expire` the open orders and go on, or `stop`
  # the line. Use stop, the default, with a real exchange.
  on_reset: expire
  lines:
    - address: 127.0.0.1:9000 # or a list, primary first
      # bind: 127.0.0.1:49003 # the source address and port that the exchange expects
      fcm_id: 279
      session_id: 50
      password: 9999 # or password_file: PATH, or password_env: VARIABLE
      market: futures # or options
      session: day # or after_hours
      ap_code: 4 # 6 for short reports

# Requests that the exchange's flow limit holds back. Cancels go first, and neither fill it nor expire.
queue:
  size: 10000
  expiry_ms: 5000

journal:
  sync_ms: 100 # a power cut can lose about this much of the log
  ring_mb: 16
  ring_dir: /dev/shm # a tmpfs

trading_day:
  roll: "07:00" # when no TAIFEX system runs
  zone: Asia/Taipei
  # closed: [saturday, sunday, 2027-01-01]

# Without hours a product is always open, as the benchmark needs. Give them for a real exchange; see docs/trading-week.md.
# products:
#   TXF: { hours: { day: "08:30-13:45", after_hours: "14:50-05:00", last_day_close: "13:30" } }
#   XJF: { hours: { day: "08:30-16:15", after_hours: "17:15-05:00" } }

# Wide enough for the benchmark: five million resting orders of 33 lots at 8000. Set your own; see docs/risk.md.
# A value is price x multiplier x lots.
risk:
  max_order_qty: 10000
  max_order_value: 10000000000000
  max_position: 1000000000
  price_collar_percent: 50
  max_open_value: 100000000000000000
  max_open_orders: 10000000
  max_messages_per_second: 10000000

instruments:
  - { symbol: XJFL9, decimals: 2, tick: 0.01, multiplier: 20000, reference_price: 8000, limit_down: 1, limit_up: 100000 }
  - { symbol: TXFA7, decimals: 0, tick: 1, multiplier: 200, reference_price: 23000, limit_down: 20700, limit_up: 25300 }
  - { symbol: MXFA7, decimals: 0, tick: 1, multiplier: 50, reference_price: 23000, limit_down: 20700, limit_up: 25300 }
  - { symbol: TXFB7, decimals: 0, tick: 1, multiplier: 200, reference_price: 23000, limit_down: 20700, limit_up: 25300 }
  # An option needs a line with market: options.
  # - { symbol: TXO23000A7, market: options, decimals: 1, tick: 0.1, multiplier: 50, reference_price: 400,
  #     limit_down: 0.1, limit_up: 2500, risk: { price_collar_percent: unlimited } }

accounts:
  - id: 10
  - id: 11
    # flag: 1 # TAIFEX's IvacNoFlag, for orders that give none
    # fcm_id: 280 # of its branch, if that is not the line's
    # positions: { TXFA7: -3 } # at the opening
    # risk: { max_open_orders: 100 }
    # instrument_risk: { TXFA7: { max_position: 20 } }
  - id: 1234567

# FIX 4.4; see docs/fix.md. A session logs on with its user's name and password.
fix:
  # listen: 127.0.0.1:6602
  # tls_listen: 127.0.0.1:6605
  comp_id: ORDERGATE
  sessions:
    - { comp_id: DEMO, user: demo, account: 10 } # the account is for orders that name none
    # With leg_groups: true, a session gets the legs of a spread as a repeating group; its engine needs a dictionary.

# f9omstw's client protocol; see docs/rc.md.
# rc:
#   listen: 127.0.0.1:6603

users:
  # The password is `demo`. While it is, the gateway listens on loopback only; change it with `oms-gateway passwd demo`.
  - name: demo
    verifier: SCRAM-SHA-256$4096:U2NaQXI4YUEvV252ZkNuRzl0VUw3cEhi$AIEA8XR2e2IyrFv55HmnMMPkag+FcsTXr8VjCe0UMu0=:rg4DECB/WD8DFPEi6lSfwDNOJ2ZXTxGCEDWO2+TV838=
    roles: [trader, risk_admin] # or drop_copy, which is read-only
    accounts: all # or a list
    cancel_on_disconnect: false
