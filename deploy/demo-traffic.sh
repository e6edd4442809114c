#!/usr/bin/env bash
# demo-traffic.sh CLIENT ADDRESS: the traffic of `oms-demo --live`, about ten orders a second until it is ended.
# The user algo quotes, and the user desk trades with it. Positions wander but stay within config/taifex's limits.
set -euo pipefail
client=("$1" -a "$2")
export OMS_PASSWORD=demo

# Each product's nearest month. Every price is a whole number of ticks from the reference price.
declare -A symbol price tick=([TXF]=1 [MXF]=1 [TMF]=1 [CDF]=5) position=()
products=(TXF TXF MXF MXF TMF CDF)
for product in "${!tick[@]}"; do
  row=$("${client[@]}" -u desk <<<"instruments product=$product state=open" | grep -m 1 "^$product")
  read -r "symbol[$product]" _ _ _ "price[$product]" _ <<<"$row"
done

exec {desk}> >("${client[@]}" -u desk) {algo}> >("${client[@]}" -u algo)
# At the end of its input, each console waits for its answers and logs out.
trap 'exit 0' TERM
echo 'lf 0' >&"$desk"
echo 'lf 0' >&"$algo"

# order DESCRIPTOR ACCOUNT PRODUCT SIDE LOTS TICKS_FROM_REFERENCE
order() {
  echo "set TwfNew IvacNo=$2|Symbol=${symbol[$3]}|Side=$4|Qty=$5|Pri=$((price[$3] + $6 * tick[$3]))" >&"$1"
  echo 'send TwfNew' >&"$1"
}

for ((round = 1; ; ++round)); do
  product=${products[RANDOM % ${#products[@]}]}
  account=1000002 lots=$((1 + RANDOM % 5)) most=12
  if ((RANDOM % 3 == 0)); then account=1000001 lots=1 most=2; fi
  held=${position[$account$product]:-0}
  if ((held + lots <= most && (held - lots < -most || RANDOM % 2))); then side=B other=S; else side=S other=B lots=$((-lots)); fi
  position[$account$product]=$((held + lots))
  ticks=$((RANDOM % 7 - 3))
  order "$algo" 2000001 "$product" "$other" "${lots#-}" "$ticks"
  order "$desk" "$account" "$product" "$side" "${lots#-}" "$ticks"

  if ((round % 4 == 0)); then order "$desk" 1000002 "$product" B $((1 + RANDOM % 9)) $((-5 - RANDOM % 4)); fi  # rests
  if ((round % 25 == 0)); then order "$desk" 1000001 TXF B 20 -10; fi                                          # too large
  if ((round % 100 == 0)); then echo 'cancel all' >&"$desk" && echo 'cancel all' >&"$algo"; fi
  sleep "0.$((10 + RANDOM % 25))"
done
