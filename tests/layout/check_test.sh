#!/usr/bin/env bash
# check.sh passes a sound tree, and names each kind of violation when it is added to that tree.
set -euo pipefail
check=$(dirname "$(realpath "$0")")/check.sh
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"

mkdir -p core/{base,oms,journal,extra} gateway/{state,engine,net,access/{fix,native}} exchange-sim client/python analyser
echo '#include "core/oms/order.hpp"' >core/journal/sound.hpp
echo '#include <vector>' >core/base/sound.hpp
echo '#include "gateway/config/config.hpp"' >gateway/access/fix/sound.hpp
printf '#include "%s"\n' client/client.hpp analyser/input/selection.hpp >client/python/sound.hpp
"$check" .

# refused FILE CONTENT COMPLAINT
refused() {
  local output
  echo "$2" >"$1"
  if output=$("$check" .) || [[ $output != "$3" ]]; then
    echo "expected a failure with '$3', but got '$output'"
    exit 1
  fi
  rm "$1"
}

refused core/oms/a.hpp '#include "core/platform/clock.hpp"' 'core/oms/a.hpp:1: core/oms may not include core/platform/clock.hpp'
refused exchange-sim/a.cpp '#include <core/oms/book.hpp>' 'exchange-sim/a.cpp:1: exchange-sim may not include core/oms/book.hpp'
refused client/a.cpp ' # include "gateway/host.hpp"' 'client/a.cpp:1: client may not include gateway/host.hpp'
refused client/a.cpp '#include "analyser/input/selection.hpp"' 'client/a.cpp:1: client may not include analyser/input/selection.hpp'
refused client/a.cpp '#include "client/python/a.hpp"' 'client/a.cpp:1: client may not include client/python/a.hpp'
refused client/python/a.cpp '#include "gateway/net/a.hpp"' 'client/python/a.cpp:1: client/python may not include gateway/net/a.hpp'
refused gateway/net/a.cpp '#include "tests/support/hex.hpp"' 'gateway/net/a.cpp:1: gateway/net may not include tests/support/hex.hpp'
refused gateway/state/a.cpp '#include "gateway/engine/a.hpp"' 'gateway/state/a.cpp:1: gateway/state may not include gateway/engine/a.hpp'
refused gateway/access/fix/a.cpp '#include "gateway/access/native/a.hpp"' 'gateway/access/fix/a.cpp:1: gateway/access/fix may not include gateway/access/native/a.hpp'
refused gateway/engine/a.cpp 'if (status == tmp::status::kBusy) {' 'gateway/engine/a.cpp:1: gateway/engine may name no type of a protocol'
refused gateway/a.cpp '#include <vector>' 'gateway/a.cpp:1: gateway/a.cpp is not in the include table'
refused client/a.cpp '#include "client/../gateway/host.hpp"' 'client/a.cpp:1: name client/../gateway/host.hpp from the root'
refused core/base/a.cpp '#include <fmt/core.h>' 'core/base/a.cpp:1: core/base may use only the standard library, not fmt/core.h'
refused core/extra/a.cpp '#include <vector>' 'core/extra/a.cpp:1: core/extra is not in the include table'
refused notes.txt '' 'notes.txt does not belong at the top level'
