#!/usr/bin/env bash
# check.sh TREE: prints each place where a source tree breaks the include table, lets a protocol into the engine,
# or has a stray entry at its top.
set -euo pipefail
cd "$1"

# What each folder may include besides itself. It may also include whatever those may. Tests may include anything.
declare -A may_include=(
  [core/base]=""
  [core/oms]="core/base"
  [core/protocol]="core/base"
  [core/platform]="core/base"
  [core/journal]="core/oms core/platform"
  [gateway/config]="core/journal core/protocol"
  [gateway/channels]="gateway/config"
  [gateway/state]="gateway/config"
  [gateway/engine]="gateway/state gateway/channels"
  [gateway/net]="gateway/channels"
  [gateway/history]="gateway/state"
  [gateway/venue/tmp]="gateway/engine gateway/net"
  [gateway/access/native]="gateway/engine gateway/net gateway/history"
  [gateway/access/fix]="gateway/engine gateway/net gateway/history"
  [gateway/access/rc]="gateway/engine gateway/net gateway/history"
  [gateway/admin]="gateway/engine gateway/history"
  [gateway/cluster]="gateway/state gateway/net"
  [gateway/app]="gateway/venue/tmp gateway/access/native gateway/access/fix gateway/access/rc gateway/admin gateway/cluster"
  [exchange-sim]="core/protocol core/platform"
  [client]="core/protocol core/platform"
  [client/web]="client"
  [client/python]="client analyser"
  [analyser]="gateway/history"
)
without_wire_types="gateway/state gateway/engine"
without_libraries="core/base core/oms"
top_level="analyser client config core deploy docs exchange-sim gateway tests CMakeLists.txt CMakePresets.json README.md"

status=0
complain() {
  echo "$*"
  status=1
}

is_among() { [[ " $2 " == *" $1 "* ]]; }

# Sets `folder` to the row of the table that a path belongs to.
folder_of() {
  [[ $1 =~ ^(client/(python|web))/ ]] && folder=${BASH_REMATCH[1]} && return
  [[ $1 =~ ^(core/|gateway/(access/|venue/)?)?[^/]+ ]]
  folder=${BASH_REMATCH[0]}
}

# reaches FROM TO
reaches() {
  local next
  [[ $1 == "$2" ]] && return
  for next in ${may_include[$1]}; do
    reaches "$next" "$2" && return
  done
  return 1
}

check_include() {
  local place=$1 bracket=$2 header=$3 from
  folder_of "${place%:*}" && from=$folder
  folder_of "$header"
  if [[ ! -v may_include[$from] ]]; then
    complain "$place: $from is not in the include table"
  elif [[ $header == *..* ]]; then
    complain "$place: name $header from the root"
  elif [[ $bracket == '"' || -v may_include[$folder] || $folder == tests ]]; then
    reaches "$from" "$folder" || complain "$place: $from may not include $header"
  elif is_among "$from" "$without_libraries" && [[ $header == *[./]* ]]; then
    complain "$place: $from may use only the standard library, not $header"
  fi
}

# In a git checkout, files that were never added are their owner's business.
entries() {
  if [[ -e .git ]]; then git ls-files | cut -d / -f 1 | sort -u; else printf '%s\n' *; fi
}

while read -r entry; do
  [[ $entry == .* ]] || is_among "$entry" "$top_level build logs" || complain "$entry does not belong at the top level"
done < <(entries)

pattern='^([^:]+:[0-9]+):[^"<]*(["<])([^">]+)'
includes=$(grep -rnE --include='*.[ch]pp' '^\s*#\s*include' core gateway exchange-sim client analyser)
while read -r line; do
  [[ $line =~ $pattern ]] && check_include "${BASH_REMATCH[@]:1}"
done <<<"$includes"

wire_type='\b(tmp|fix|native|rc)::|core/protocol/|_traffic\.hpp|\b(in|out)::(Tmp|Fix)'
for folder in $without_wire_types; do
  while read -r place; do
    complain "$place: $folder may name no type of a protocol"
  done < <(grep -rnE "$wire_type" "$folder" | cut -d : -f 1,2)
done
exit "$status"
