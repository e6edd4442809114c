#!/usr/bin/env bash
# Installs what is missing, builds the programs, and runs oms-demo: a benchmark in three modes. It passes on --full.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

if [[ $# != 0 && $* != --full ]]; then
  echo "demo: this script takes only --full. It builds Ordergate, runs a benchmark and prints its latencies." >&2
  exit 1
fi
deploy/install-packages.sh
cmake --preset release --log-level=WARNING
cmake --build --preset release --target programs -j "$(nproc)"
exec build/bin/oms-demo "$@"
