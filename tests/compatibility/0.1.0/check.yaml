listen: "127.0.0.1:6601"
log_dir: logs
broker: 8610
lock_memory: false
core:
  wait: block
  cpu: any
  mode: threaded
  keep_warm: true
receive:
  wait: block
  cpu: any
capacity:
  orders: 2000000
order_numbers:
  prefix: A
exchange:
  on_reset: expire
  lines:
    - address: "127.0.0.1:9000"
      fcm_id: 279
      session_id: 50
      password: (hidden)
      market: futures
      session: day
      ap_code: 4
      cm_id: 279
      long_symbols: false
queue:
  size: 10000
  expiry_ms: 5000
journal:
  sync_ms: 100
  ring_mb: 16
  ring_dir: /dev/shm
trading_day:
  roll: "14:30"
  zone: Asia/Taipei
risk:
  max_order_qty: 10000
  max_order_value: 10000000000000
  max_position: 1000000000
  price_collar_percent: 50
  max_open_value: 100000000000000000
  max_open_orders: 10000000
  max_messages_per_second: 10000000
instruments:
  - symbol: XJFL9
    decimals: 2
    tick: 0.01
    multiplier: 20000
    reference_price: 8000
    limit_down: 1
    limit_up: 100000
    market: futures
    restricted: false
  - symbol: TXFA7
    decimals: 0
    tick: 1
    multiplier: 200
    reference_price: 23000
    limit_down: 20700
    limit_up: 25300
    market: futures
    restricted: false
  - symbol: MXFA7
    decimals: 0
    tick: 1
    multiplier: 50
    reference_price: 23000
    limit_down: 20700
    limit_up: 25300
    market: futures
    restricted: false
accounts:
  - id: 10
    flag: 1
  - id: 11
    flag: 1
  - id: 1234567
    flag: 1
fix:
  comp_id: ORDERGATE
  sessions:
    - comp_id: DEMO
      user: demo
      account: 10
users:
  - name: demo
    verifier: (hidden)
    roles:
      - trader
      - risk_admin
    accounts: all
    cancel_on_disconnect: false
clients:
  max_connections: 500
  buffer_mb: 16
  heartbeat_ms: 5000
  logon_timeout_ms: 5000
