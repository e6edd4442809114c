#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to CMake: -DORDERGATE_WERROR=ON.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

deploy/install-packages.sh
cmake --preset release -DORDERGATE_TESTS=ON "$@"
cmake --build --preset release -j "$(nproc)"
status=0
ctest --preset release -j "$(nproc)" || status=$?

# GoogleTest prints the reason for a skip on the line after it, and a script on the same line.
echo
sed -n -e '/: Skipped$/{n;p;}' -e 's/^Skipped: //p' build/Testing/Temporary/LastTest.log | sort | uniq -c | sort -rn |
  sed -E 's/^ *([0-9]+) /Skipped \1: each /'
echo "The page in a browser, the Python package and the installation have commands of their own:"
echo "tests/web/run.sh, tests/python/run.sh and tests/install/run.sh. .ci/run runs all, with the sanitizers too."
exit "$status"
