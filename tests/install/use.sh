#!/usr/bin/env bash
# use.sh PREFIX: tries everything that is installed there, from an empty folder, with PREFIX/bin on PATH.
set -euo pipefail
prefix=$1
data=$prefix/share/ordergate
servers=()
trap 'kill "${servers[@]}" 2>/dev/null && wait || true' EXIT

fail() {
  echo "install test, in $prefix: $*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: the pattern is for all that the command prints.
expect() {
  local wanted=$1 pattern=$2 output status=0
  shift 2
  output=$("$@" 2>&1) || status=$?
  # shellcheck disable=SC2053
  [[ $status == "$wanted" && $output == $pattern ]] ||
    fail "$* should give status $wanted and '$pattern', but gave $status and: $output"
}

# What Tab offers for the last word, on one line.
completions() {
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/$1"
  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
  _ordergate "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
  echo "${COMPREPLY[*]}"
}

# start PROGRAM ARGUMENT...: sets `address`.
start() {
  local deadline=$((SECONDS + 60))
  "$@" --set listen=127.0.0.1:0 >"$1.txt" 2>&1 &
  servers+=($!)
  until address=$(grep -s -m 1 '^ready' "$1.txt"); do
    { kill -0 $! && ((SECONDS < deadline)); } || fail "$1 did not get ready: $(<"$1.txt")"
    sleep 0.05
  done
  address=${address##* }
}

try_programs() {
  local program version
  version=$(oms-gateway --version)
  for program in oms-{analyser,client,demo,exchange,gateway,probe,web}; do
    expect 0 "$prefix/bin/$program" command -v "$program"
    expect 0 "$program [0-9]*.${version##*.}" "$program" --version
    expect 0 "*Usage: $program*Examples:*  $program*" "$program" --help
    expect 0 --version completions "$program" --vers
    [[ $("$program" --no-such-flag 2>&1 >/dev/null | wc -l) == 1 ]] || fail "$program's error is not one line"
  done
  expect 0 --follow completions oms-analyser dump --fol
  expect 0 'classic csv' completions oms-analyser logs --format c
  expect 0 jitter completions oms-probe ji
  for program in exchange gateway; do
    expect 1 "oms-$program: *--config FILE, such as the example $data/config/$program.yaml" "oms-$program"
  done
  expect 0 '*password: (hidden)*' oms-gateway --check --config "$data/config/gateway.yaml"
  expect 0 '*oms-demo*' cat "$prefix/share/doc/ordergate/docs/install.md"
  expect 0 '*ETCD_NAME=*AmbientCapabilities=*' cat "$data"/deploy/pair/{etcd.default,move-address.conf}
}

try_library() {
  local gateway steps
  # The headers include the standard library and each other, and nothing else.
  expect 1 '' grep -rE '#include (<[^>]*[./]|"[^o])' "$prefix/include"
  expect 0 '*' cmake -S "$data/client/example" -B example -G Ninja "-DCMAKE_PREFIX_PATH=$prefix"
  expect 0 "*ordergate_DIR:PATH=$prefix/*" cat example/CMakeCache.txt
  expect 0 '*' cmake --build example
  expect 0 '' g++ -shared -o whole.so -Wl,-z,defs,--whole-archive "$prefix/lib/libordergate-client.a" \
    -Wl,--no-whole-archive -lcrypto
  expect 0 '' g++ -std=c++20 -x c++ - -o with-tls "-I$prefix/include" "-L$prefix/lib" -lordergate-client-tls \
    -lordergate-client -lssl -lcrypto <<<$'#include <ordergate/client/tls.hpp>\nint main() { ordergate::client::load_tls(); }'
  expect 0 '' ./with-tls

  start oms-exchange --config "$data/config/exchange.yaml"
  start oms-gateway --config "$data/config/gateway.yaml" --set "exchange.lines.0.address=$address" \
    --set "shm.listen=install-test-$$" --set capacity.orders=1000
  export OMS_PASSWORD=demo
  steps='* accepted at 23000: 0 filled, 2 open* repriced at 23001*'
  for gateway in "$address" "shm:install-test-$$"; do
    expect 0 "$steps repriced at 23002* cancelled at 23002: 0 filled, 0 open" example/strategy "$gateway" demo
  done
  expect 0 '*accepted=1*' oms-client -a "$address" -u demo \
    <<<$'set TwfNew Symbol=TXFA7|Side=S|Pri=23001|Qty=1|IvacNo=11\nsend TwfNew 1 offer\nwait'
  expect 0 "$steps cancelled at 23002: 1 filled, 0 open" example/strategy "$address" demo
  OMS_PASSWORD=wrong expect 1 'strategy: cannot log on *' example/strategy "$address" demo
  kill "${servers[@]}"
  wait
  servers=()
}

try_live_demo() {
  local deadline=$((SECONDS + 60)) page console
  oms-demo --live >live.txt 2>&1 &
  servers+=($!)
  until grep -qs '^Ctrl-C' live.txt; do
    { kill -0 $! && ((SECONDS < deadline)); } || fail "oms-demo --live did not get ready: $(<live.txt)"
    sleep 0.05
  done
  page=$(grep -o 'http://.*' live.txt)
  console=(bash -c "$(sed -n 's/^To trade yourself: //p' live.txt)")
  expect 0 '*<title>Ordergate*Chart.js*export function nowScreen*' curl -sf --noproxy '*' "$page"{,chart.min.js,screens/now.js}
  until [[ $(OMS_PASSWORD=demo "${console[@]}" <<<'fills last=2') == *'2 fills' ]]; do
    ((SECONDS < deadline)) || fail "oms-demo --live has no traffic"
    sleep 0.2
  done
  kill $!
  wait $! || true
  servers=()
  expect 7 '' curl -s --noproxy '*' "$page"
  OMS_PASSWORD=demo expect 1 '*refused*' "${console[@]}" </dev/null
  rm -r ordergate-demo.*
}

try_programs
try_library
try_live_demo
expect 0 "*T2-T1, us*block 50%*busy 50%*inline 50%*g5*10,000*s3*one per*T2-T0, us*The report is $PWD/*/report.html*" oms-demo
expect 0 '*Against offered load: inline*' grep -o 'Against offered load: inline' "$PWD"/ordergate-demo.*/report.html
