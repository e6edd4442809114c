#!/usr/bin/env bash
# Kills the primary of a pair in the middle of a burst, and checks the new primary's log against the exchange's ledger.
set -euo pipefail

usage() {
  cat <<'END'
Usage: deploy/pair-demo.sh [--bin FOLDER]

Starts etcd, a simulated exchange and a pair of gateways on free loopback ports, sends orders that trade with each
other, and kills the primary among them. Then it holds the exchange's ledger against the new primary's log, and fails
if an order was lost or sent twice. It keeps its logs in a new folder under TMPDIR, or /tmp.

Options:
  --bin FOLDER   Use the programs there. Without it, this script installs what is missing and builds them
  -h,--help      Print this and exit
END
}

root=$(dirname "$(dirname "$(realpath "$0")")")
orders=3000     # one a millisecond
kill_after=1000 # of them at the exchange
started=()      # the processes that are running, the latest first

fail() {
  echo "pair-demo: $*" >&2
  exit 1
}

# stop PID [SIGNAL]
stop() {
  local pid rest=()
  {
    kill "-${2:-TERM}" "$1" || true
    timeout 15 tail --pid "$1" -s 0.02 -f /dev/null || kill -KILL "$1" || true
    wait "$1" || true
  } >/dev/null 2>&1
  for pid in "${started[@]}"; do [[ $pid == "$1" ]] || rest+=("$pid"); done
  started=("${rest[@]}")
}

stop_all() {
  while ((${#started[@]} > 0)); do stop "${started[0]}"; done
}

clean_up() {
  trap '' INT TERM HUP PIPE
  stop_all
  rm -rf "$memory"
  echo "The logs are kept in $logs" >&2
}

# start NAME COMMAND...: its output goes to NAME.txt.
start() {
  "${@:2}" >"$1.txt" 2>&1 &
  started=($! "${started[@]}")
}

# await PID NAME PATTERN: sets `found` to the first such line of NAME.txt. False if the process ends first.
await() {
  local deadline=$((SECONDS + 60))
  until found=$(grep -s -m 1 -E "$3" "$2.txt"); do
    kill -0 "$1" 2>/dev/null && ((SECONDS < deadline)) || return 1
    sleep 0.02
  done
}

expect() {
  await "$@" || fail "$2 never said '$3'; its last words were: $(tail -n 1 "$2.txt")"
}

# It lies below the ports that Linux gives to connections, so it stays free while a standby is not yet listening on it.
free_port() {
  local port
  while port=$((20000 + SRANDOM % 12000)) && grep -qs ":$(printf %04X "$port") " /proc/net/tcp{,6}; do :; done
  echo "$port"
}

# Its data is in memory, so that a busy disk can't cost the primary its lease.
start_etcd() {
  local peer
  etcd=http://127.0.0.1:$(free_port)
  peer=http://127.0.0.1:$(free_port)
  start etcd env -i "$(command -v etcd)" --name demo --data-dir "$state/etcd" --logger zap \
    --listen-client-urls "$etcd" --advertise-client-urls "$etcd" --listen-peer-urls "$peer" \
    --initial-advertise-peer-urls "$peer" --initial-cluster "demo=$peer" --heartbeat-interval 50 --election-timeout 500
  expect $! etcd 'serving client traffic'
}

# Its answers take 20 ms, so that some orders are always in flight.
start_exchange() {
  start exchange "$bin/oms-exchange" --config "$root/config/exchange.yaml" --set listen=127.0.0.1:0 \
    --set "ledger=$PWD/ledger.csv" --set faults.delay_us=20000
  expect $! exchange '^ready'
  exchange=${found##* }
}

# start_node NAME ADDRESS
start_node() {
  mkdir "$state/$1"
  start "$1" "$bin/oms-gateway" --config "$root/config/gateway.yaml" --set "listen=$2" --set "log_dir=$PWD/$1" \
    --set "journal.ring_dir=$state/$1" --set "exchange.lines.0.address=$exchange" --set capacity.orders=100000 \
    --set "cluster={name: demo, node: $1, listen: '127.0.0.1:0', etcd: '$etcd'}"
}

start_client() {
  cat >orders.script <<END
lf 0
set TwfNew Symbol=XJFL9|Side=B|Pri=8000|Qty=1|IvacNo=10
send TwfNew $orders/1 demo |Side=B,S|Qty=3,2|IvacNo=10,11
wait
END
  OMS_PASSWORD=demo "$bin/oms-client" -a "$1" -u demo <orders.script >client.txt 2>&1 &
  started=($! "${started[@]}")
}

# Sets `spoilt` if the machine stood still for so long that the kill did not meet a pair in the middle of its burst.
trade_and_kill() {
  local at_a at_b a b client
  spoilt=''
  start_etcd
  start_exchange
  at_a=127.0.0.1:$(free_port)
  at_b=127.0.0.1:$(free_port)
  start_node a "$at_a" && a=$!
  expect "$a" a '^ready'
  start_node b "$at_b" && b=$!
  expect "$b" b '^standby'
  echo "Node a is the primary, on $at_a, and node b its standby, on $at_b."

  echo "Sending $orders orders, one a millisecond: account 10 buys 3 lots, and account 11 sells 2."
  start_client "$at_a,$at_b" && client=$!
  while (($(wc -l <ledger.csv) <= kill_after)) && kill -0 "$client" 2>/dev/null; do sleep 0.01; done
  stop "$a" KILL
  ! grep -q 'is the primary of' b.txt || spoilt='node b had taken over before the kill'
  ! grep -q '^total:' client.txt || spoilt='the burst had ended before the kill'
  echo "Killed node a with SIGKILL."

  expect "$b" b '^ready|the pair has no primary'
  [[ $found == ready* ]] || spoilt='node b had fallen out of sync before the kill, and so may not take over'
  if [[ -z $spoilt ]]; then
    echo "Node b has taken over."
    wait "$client" || fail "oms-client ended with status $?: $(tail -n 1 client.txt)"
    await_fills
  fi
  stop_all
}

# The last fills may still be on their way when the last order is answered.
await_fills() {
  local deadline=$((SECONDS + 10))
  until (($("$bin/oms-analyser" fills b --format csv | wc -l) >= $(wc -l <ledger.trades.csv) || SECONDS > deadline)); do
    sleep 0.1
  done
}

check() {
  "$bin/oms-analyser" orders b --format csv >orders.csv
  "$bin/oms-analyser" positions b --format csv >positions.csv
  "$bin/oms-analyser" audit b --format csv >audit.csv
  awk -F , -v total="$(grep '^total:' client.txt)" -v wanted="$orders" -f "$root/deploy/pair-demo.awk" \
    orders.csv audit.csv positions.csv ledger.csv ledger.trades.csv
}

case ${1-} in
  '') (($# == 0)) || fail "it takes only --bin FOLDER; see --help" ;;
  --bin) (($# == 2)) || fail "--bin takes one folder, such as build/bin" ;;
  -h | --help) usage && exit ;;
  *) fail "it takes only --bin FOLDER; see --help" ;;
esac
if (($# == 0)); then
  "$root/deploy/install-packages.sh" etcd-server
  (cd "$root" && cmake --preset release --log-level=WARNING &&
    cmake --build --preset release --target programs -j "$(nproc)")
fi
bin=$(realpath -m "${2:-$root/build/bin}")
for program in oms-{analyser,client,exchange,gateway}; do
  [[ -x $bin/$program ]] || fail "there is no $program in $bin"
done
command -v etcd >/dev/null || fail "etcd is missing; it is in the package etcd-server"

logs=$(mktemp -d -t ordergate-pair.XXXXXX 2>&1) || fail "${logs#mktemp: }; set TMPDIR to a folder that you may write to"
memory=$(mktemp -d -p /dev/shm ordergate-pair.XXXXXX 2>&1) || fail "${memory#mktemp: }; the gateway needs a tmpfs there"
logs=$(realpath "$logs")
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP PIPE

for round in 1 2 3; do
  state=$memory/$round
  mkdir "$state" "$logs/$round"
  cd "$logs/$round"
  trade_and_kill
  [[ -n $spoilt ]] || break
  echo "This machine stood still: $spoilt."
done
[[ -z $spoilt ]] || fail "this machine is too busy to keep a pair in step"
check || fail "the check has failed"
