#!/usr/bin/env bash
# Installs what is missing, builds the programs, and runs oms-demo: a benchmark in three modes.
# It passes on --full and --live.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

if [[ $# != 0 && $* != --full && $* != --live ]]; then
  echo "demo: this script takes only --full or --live. It builds Ordergate, and runs oms-demo with that." >&2
  exit 1
fi
deploy/install-packages.sh
cmake --preset release --log-level=WARNING
cmake --build --preset release --target programs -j "$(nproc)"
exec build/bin/oms-demo "$@"
