#!/usr/bin/env bash
# Checks the Python package, installs it from this checkout and from its git URL, and tests both installations.
# It needs the programs in build/bin, or in ORDERGATE_BIN. Arguments go to pytest. See docs/development.md.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."

export ORDERGATE_BIN=${ORDERGATE_BIN:-$PWD/build/bin}
if [[ ! -x $ORDERGATE_BIN/oms-gateway ]]; then
  echo "There is no $ORDERGATE_BIN/oms-gateway. Build the programs first, as with .ci/run release." >&2
  exit 1
fi
deploy/install-packages.sh clang-tidy-19 git python3-dev python3-venv

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONPYCACHEPREFIX=$scratch/pycache PIP_DISABLE_PIP_VERSION_CHECK=1 CCACHE_NOHASHDIR=1
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
tools=$scratch/full/bin

step() { echo "--- at $SECONDS s: $*"; }

# Both builds have the same paths from the root of their sources, so the second finds the first's objects in ccache.
install_into() {
  "$scratch/$1/bin/pip" install --quiet --config-settings=cmake.define.ORDERGATE_WERROR=ON \
    --config-settings=build-dir=../../build/python "$2"
}

step "tools"
/usr/bin/python3 -m venv "$scratch/full"
/usr/bin/python3 -m venv "$scratch/bare"
"$tools/pip" install --quiet --no-compile -r tests/python/requirements.txt

step "ruff and mypy"
sources=(client/python tests/python tests/bench/python_bench.py)
"$tools/ruff" check --no-cache --config client/python/pyproject.toml "${sources[@]}"
"$tools/ruff" format --check --no-cache --config client/python/pyproject.toml "${sources[@]}"
"$tools/mypy" --strict --cache-dir "$scratch/mypy" client/python/{src/ordergate,example} tests/python/servers.py \
  tests/bench/python_bench.py

step "pip install from the checkout"
rm -rf build/python
CCACHE_BASEDIR=$PWD install_into full "./client/python[plot]"

step "pip install from the git URL, and trading without pandas"
TMPDIR=$scratch CCACHE_BASEDIR=$scratch install_into bare \
  "git+file://$PWD@$(git rev-parse HEAD)#subdirectory=client/python"
"$scratch/bare/bin/python" tests/python/without_pandas.py

# As one unit, like .ci/tidy, since most of the time goes into pybind11's headers.
step "clang-tidy, beside pytest"
printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' client/python/native/*.cpp >"$scratch/unit.cc"
read -r -a includes <<<"$("$tools/python" -m pybind11 --includes)"
clang-tidy-19 --quiet --config-file=.clang-tidy "$scratch/unit.cc" -- -std=c++20 -w -iquote . \
  "${includes[@]/#-I/-isystem}" >"$scratch/tidy.txt" 2>&1 &
tidy=$!
status=0
"$tools/pytest" -q -p no:cacheprovider --basetemp "$scratch/pytest" tests/python "$@" || status=1
if ! wait "$tidy"; then
  cat "$scratch/tidy.txt"
  status=1
fi
exit "$status"
