# oms-gateway as a broker would set it up, on loopback, against config/taifex/exchange.yaml. See docs/reference-data.md.
# Start the exchange first and from the same folder, because it writes the product files.
#   oms-gateway --config config/taifex/gateway.yaml
# It keeps Taipei's hours. Beside an exchange with always_open, add, in bash:
#   --set=products.{TXF,MXF,TMF,TXO,CDF}.hours={}
# Then log on with `oms-client -u desk` and the password demo. `instruments product=TXF` lists the symbols.

listen: 127.0.0.1:6601
log_dir: taifex-logs
broker: F027000

product_files: taifex-files # P08, P09 and P11: symbols, decimals, multipliers, prices, limits and last days
accounts_file: accounts.csv # beside this file

trading_day:
  zone: Asia/Taipei
  roll: "07:00"
  closed: [saturday, sunday, 2027-01-01] # add the holidays that TAIFEX publishes for the year

exchange:
  lines:
    - { address: 127.0.0.1:9000, fcm_id: 279, session_id: 50, password: 9999, market: futures, session: day }
    - { address: 127.0.0.1:9000, fcm_id: 279, session_id: 51, password: 9999, market: futures, session: after_hours }
    - { address: 127.0.0.1:9000, fcm_id: 279, session_id: 60, password: 9999, market: options, session: day }
    - { address: 127.0.0.1:9000, fcm_id: 279, session_id: 61, password: 9999, market: options, session: after_hours }

# What the files lack. The margins and largest orders are examples: TAIFEX changes them often.
products:
  TXF: # the TAIEX future
    tick: 1
    largest_order: 100
    margin: 322000
    hours: &index_hours { day: "08:30-13:45", after_hours: "14:50-05:00", last_day_close: "13:30" }
  # Four minis or twenty micros count as one TXF.
  MXF: { tick: 1, largest_order: 100, margin: 80500, group: TXF, weight: 0.25, hours: *index_hours }
  TMF: { tick: 1, largest_order: 100, margin: 16100, group: TXF, weight: 0.05, hours: *index_hours }
  TXO: # the TAIEX option
    ticks:
      - { below: 10, tick: 0.1 }
      - { below: 50, tick: 0.5 }
      - { below: 500, tick: 1 }
      - { below: 1000, tick: 5 }
      - { tick: 10 }
    largest_order: 200
    margin: { a: 81000, b: 41000 }
    underlying: TXF # its nearest month
    risk: { price_collar_percent: 50, price_collar_min_ticks: 50 }
    hours: *index_hours
  CDF: # a stock future
    ticks:
      - { below: 10, tick: 0.01 }
      - { below: 50, tick: 0.05 }
      - { below: 100, tick: 0.1 }
      - { below: 500, tick: 0.5 }
      - { below: 1000, tick: 1 }
      - { tick: 5 }
    largest_order: 499
    margin: 13.5%
    hours: { day: "08:30-13:45", last_day_close: "13:30" }

# For an account whose row in accounts.csv leaves the cell empty.
risk:
  max_order_qty: 50
  max_order_value: 250000000
  max_position: 100
  max_group_position: 100
  max_margin: 10000000
  price_collar_percent: 5
  max_open_orders: 500
  max_messages_per_second: 200

fix:
  listen: 127.0.0.1:6602
  sessions:
    - { comp_id: ALGO, user: algo, account: 2000001 }
    - { comp_id: BACKOFFICE, user: backoffice }

# Every password is `demo`. While one is, the gateway listens on loopback only; see `oms-gateway passwd`.
users:
  - name: desk
    verifier: SCRAM-SHA-256$4096:K2tGcVYyWVpwT1ZLMWllWW8wNzZXRzc4$o7jYhGBOYTLnVJLVmdwxUjn1de/uBJDt4uthUpvnFak=:3DbLaumhGSnO6Yshghxn+HuRZXnjo4cs+9qIIUQGySY=
    roles: trader
    accounts: [1000001, 1000002, 1000003]
  - name: algo
    verifier: SCRAM-SHA-256$4096:ejhnamh0MDFuMXVpRU9FcHJVWGdveW1a$CO2/VZ7RJ8Db6bgEilATYg8c9ci6Efeb2t+qqnGWLsU=:goibk1n+XUBN8UyyGXgReuPMR66e6a9tbiFCiecRzxA=
    roles: trader
    accounts: [2000001]
    cancel_on_disconnect: true
    risk: { max_messages_per_second: 2000 }
  - name: risk
    verifier: SCRAM-SHA-256$4096:SEdRdHJRa25kTzhOVittczIra2FVUFcr$emE0/nerpI58PBWDFoUVwQbl/EJexrwp2qUeMwzkEd0=:QxoUO3TZiA8P0USNo/DWElHOuUH6VsNiAUKkkXJtGRY=
    roles: risk_admin
    accounts: all
  - name: backoffice
    verifier: SCRAM-SHA-256$4096:UFBabGZ4bndwd1J0VFp2MFBhTnkreUdC$6iAg8w/UEJQlnbUXE6eVAmpP/NQcAZorPKZ1LYpSMh8=:IsVLYquzdFWhFih5+V1naBFfRwth4LDKAJ+28E1nBTE=
    roles: drop_copy
    accounts: all
