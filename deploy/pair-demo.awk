# The last screen of pair-demo.sh, from the new primary's orders, audit and positions, and the exchange's ledger and
# trades. `total` is the client's last line, and `wanted` the size of its burst. The exit status is 1 if they disagree.

function cell(name) { return $column[name] }

function show(label, value, note) { printf "  %-38s %7s%s\n", label, value, note == "" ? "" : "   " note }

function demand(label, value, right) {
  show(label, value + 0, (value == right ? "" : "WRONG: ") "must be " right)
  if (value != right) failed = 1
}

function of_client(name) { return match(total, name "=[0-9]+") ? substr(total, RSTART + length(name) + 1) + 0 : -1 }

function ms_of_day(time) { return ((substr(time, 12, 2) * 60 + substr(time, 15, 2)) * 60 + substr(time, 18, 9)) * 1000 }

FNR == 1 {
  for (i = 1; i <= NF; ++i) column[$i] = i
  next
}

FILENAME == "orders.csv" {
  ++logged
  clordid[cell("ordno")] = cell("clordid")
  if (cell("state") != "rejected") live[cell("ordno")] = 1
}

FILENAME == "audit.csv" && cell("kind") == "in-doubt" { in_doubt[cell("ordno")] = 1 }

FILENAME == "positions.csv" { ours[cell("account")] = cell("position") }

# An order that was sent again under another number would still have its ClOrdId.
FILENAME == "ledger.csv" && cell("exec_type") == "0" {
  ordno = cell("ordno")
  if (!(ordno in live)) ++unknown
  if (seen[ordno in clordid ? clordid[ordno] : ordno]++) ++twice
  arrived[ordno] = 1
  now = ms_of_day(cell("time"))
  pause = (now - before + 86400000) % 86400000
  if (at_exchange++ && pause > gap) gap = pause
  before = now
}

FILENAME == "ledger.trades.csv" { theirs[cell("account")] += cell("side") == "B" ? cell("qty") : -cell("qty") }

END {
  for (ordno in live) if (!(ordno in arrived)) ++missing
  for (ordno in in_doubt) ordno in arrived ? ++found : ++never_arrived

  print "\nOrders"
  demand("sent by the client", of_client("sent"), wanted)
  show("at the exchange", at_exchange + 0)
  demand("accepted, as the client was told", of_client("accepted"), at_exchange + 0)
  demand("rejected, as the client was told", of_client("rejected"), wanted - at_exchange)
  demand("at the exchange twice", twice, 0)
  demand("unknown to the new primary", unknown, 0)
  demand("in its book, but not at the exchange", missing, 0)

  print "\nIn flight at the kill"
  show("had reached the exchange", found + 0, "the new primary learnt of them from the replay")
  show("had reached only the standby", never_arrived + 0, "rejected as never_arrived, and not sent again")
  show("had not reached the standby", wanted - logged, "rejected as not_received, and not sent again")

  print "\nPositions in XJFL9, in the new primary's log and at the exchange"
  for (account = 10; account <= 11; ++account) {
    is_same = ours[account] + 0 == theirs[account] + 0 && theirs[account] != 0
    show("account " account, ours[account] + 0, sprintf("%d%s", theirs[account], is_same ? "" : "   WRONG"))
    if (!is_same) failed = 1
  }

  printf "\nThe longest gap between two orders at the exchange was %.2f s.\n", gap / 1000
  if (!failed) print "No order was lost, and none was sent twice."
  exit failed
}
