#!/usr/bin/env bash
# Runs a simulator and a gateway, for the benchmark script or for the operator's page. CMake makes this file
# bin/oms-demo, in the build folder and in an installation alike, and it needs nothing but its neighbours there.
set -euo pipefail

usage() {
  cat <<'END'
Usage: oms-demo [--full | --live]

Starts a simulated exchange and a gateway on free loopback ports, sends them bursts and paced orders, and prints their
latencies side by side: with a core thread that sleeps (block), with one that spins (busy), and with one that spins and
also receives (inline). It needs no privileges. It keeps its logs and an HTML report, about 200 MB, in a new folder
under TMPDIR, or /tmp.

Options:
  --full      Also print what the client said and the whole tables, those of the cancels too
  --live      Instead, keep a broker's gateway trading, and serve the operator's page, until Ctrl-C
  -h,--help   Print this and exit
  --version   Print the version and exit

Examples:
  oms-demo
  oms-demo --live
  TMPDIR=. taskset -c 2,3 oms-demo    logs in this folder; the core on CPU 3, all else on CPU 2
END
}

bin=$(dirname "$(realpath "$0")")
data=$(dirname "$bin")/share/ordergate
free_port=(--set listen=127.0.0.1:0)
pinned=()
started=()  # the processes that are running, the latest first

fail() {
  echo "oms-demo: $*" >&2
  exit 1
}

# Fails if one of them does not stop cleanly.
stop_all() {
  local pid status=0
  for pid in "${started[@]}"; do
    kill "$pid" 2>/dev/null || true
    timeout 15 tail --pid "$pid" -s 0.05 -f /dev/null >/dev/null || kill -KILL "$pid"
    wait "$pid" || status=1
  done
  started=()
  return "$status"
}

clean_up() {
  trap '' INT TERM HUP PIPE
  stop_all || true
  rm -rf "$rings"
  echo "The logs are kept in $logs" >&2
}

# Sets `core_cpu` to the last CPU that we may use, and `pinned` to a command that runs another on the rest.
share_cpus() {
  local ranges range cpus=()
  IFS=, read -r -a ranges < <(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
  for range in "${ranges[@]}"; do
    mapfile -t -O "${#cpus[@]}" cpus < <(seq "${range%-*}" "${range#*-}")
  done
  core_cpu=any
  if ((${#cpus[@]} < 2)); then
    echo "There is one CPU, so a spinning core takes time from everything else: expect busy to be slow."
    return
  fi
  core_cpu=${cpus[-1]}
  unset 'cpus[-1]'
  pinned=(taskset -c "$(IFS=,; echo "${cpus[*]}")")
}

# start_server FOLDER PROGRAM ARGUMENT...: sets `address` from the line that the program prints when it is ready.
start_server() {
  local output=$1/$2.txt program=$2 deadline=$((SECONDS + 60))
  shift 2
  "${pinned[@]}" "$bin/$program" "$@" >"$output" 2>&1 &
  started=($! "${started[@]}")
  until address=$(grep -s -m 1 '^ready' "$output"); do
    if ! kill -0 "${started[0]}" 2>/dev/null || ((SECONDS > deadline)); then
      fail "$program did not get ready: $(tail -n 1 "$output")"
    fi
    sleep 0.05
  done
  address=${address##* }
}

# run_mode NAME WAIT MODE
run_mode() {
  local folder=$logs/$1 status=0 totals
  ! $full || echo
  echo "Running $1: core.wait=$2, core.mode=$3, core.cpu=$core_cpu"
  mkdir "$folder"
  start_server "$folder" oms-exchange --config "$data/config/exchange.yaml" "${free_port[@]}"
  start_server "$folder" oms-gateway --config "$data/config/gateway.yaml" "${free_port[@]}" \
    --set "exchange.lines.0.address=$address" --set "log_dir=$folder" --set "journal.ring_dir=$rings" \
    --set "core.wait=$2" --set "core.mode=$3" --set "core.cpu=$core_cpu" --set receive.wait=block

  # In the background, so that a signal is handled at once.
  OMS_PASSWORD=demo "${pinned[@]}" "$bin/oms-client" -a "$address" -u demo \
    <"$data/deploy/benchmark.txt" >"$folder/oms-client.txt" &
  started=($! "${started[@]}")
  wait $! || status=$?
  started=("${started[@]:1}")
  ! $full || cat "$folder/oms-client.txt"
  ((status == 0)) || fail "oms-client ended with status $status; see $folder/oms-client.txt"
  totals=$(grep '^total:' "$folder/oms-client.txt" | tail -n 1) || fail "oms-client printed no totals"
  [[ $totals == *' rejected=0 unanswered=0' ]] || fail "every request should have been accepted; $totals"
  stop_all || fail "a server did not stop cleanly; see $folder/oms-*.txt"
  $full || return 0
  echo
  "$bin/oms-analyser" "$folder"
}

# The example of config/taifex, without its hours.
run_live() {
  local gateway
  cd "$logs"
  # Ctrl-C must reach only this script, which stops the programs in their order.
  set -m
  start_server . oms-exchange --config "$data/config/taifex/exchange.yaml" "${free_port[@]}" --set always_open=true
  start_server . oms-gateway --config "$data/config/taifex/gateway.yaml" "${free_port[@]}" --set fix.listen=127.0.0.1:0 \
    --set=exchange.lines.{0,1,2,3}.address="$address" --set=products.{TXF,MXF,TMF,TXO,CDF}.hours={} \
    --set log_dir=logs --set "journal.ring_dir=$rings"
  gateway=$address
  start_server . oms-web --gateway "$gateway" --listen 127.0.0.1:0
  "$data/deploy/demo-traffic.sh" "$bin/oms-client" "$gateway" >/dev/null 2>traffic.txt &
  started=($! "${started[@]}")
  set +m
  cat <<END
The operator's page is at $address
Log on as risk, who may do everything, or as desk, a trader. The password is demo.
To trade yourself: $(printf %q "$bin/oms-client") -a $gateway -u desk
Ctrl-C stops everything.
END
  # The traffic may end, as when the page cuts its users off. The servers must not.
  wait -n "${started[@]:1}" || true
  fail "a server has ended; see $logs/oms-*.txt"
}

full=false live=false
case $* in
  '') ;;
  --full) full=true ;;
  --live) live=true ;;
  -h | --help) usage && exit ;;
  --version) echo "oms-demo @PROJECT_VERSION@" && exit ;;
  *) fail "it takes only --full or --live; see oms-demo --help" ;;
esac

logs=$(mktemp -d -t ordergate-demo.XXXXXX 2>&1) || fail "${logs#mktemp: }; set TMPDIR to a folder that you may write to"
rings=$(mktemp -d -p /dev/shm ordergate-demo.XXXXXX 2>&1) || fail "${rings#mktemp: }; the gateway needs a tmpfs there"
logs=$(realpath "$logs")
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP PIPE

! $live || run_live
share_cpus
run_mode block block threaded
run_mode busy busy threaded
run_mode inline busy inline
cd "$logs"
if $full; then
  printf '\n===== block (A) against busy (B) =====\n'
  "$bin/oms-analyser" compare block busy
fi
echo
"$bin/oms-analyser" block busy inline --form TwfNew --format brief
"$bin/oms-analyser" report block busy inline --form TwfNew >/dev/null
echo "The report is $PWD/report.html"
