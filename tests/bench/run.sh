#!/usr/bin/env bash
# Builds and runs the benchmarks; see docs/performance.md. Usage: tests/bench/run.sh [ROUNDS] [CASE...]
# ORDERGATE_BENCH_GATEWAY names another oms-gateway to measure, by its full path.
set -euo pipefail
cd "$(dirname "$0")/../.."
deploy/install-packages.sh valgrind
cmake --preset release >/dev/null
cmake --build build --target oms-bench
exec build/bin/oms-bench "$@"
