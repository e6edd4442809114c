#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to CMake: -DORDERGATE_WERROR=ON.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

deploy/install-packages.sh
cmake --preset release -DORDERGATE_TESTS=ON "$@"
cmake --build --preset release -j "$(nproc)"
ctest --preset release -j "$(nproc)"
