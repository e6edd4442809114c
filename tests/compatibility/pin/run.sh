#!/usr/bin/env bash
# Pins a release; see docs/development.md. Usage: tests/compatibility/pin/run.sh PROGRAMS
# PROGRAMS is build/bin of a checkout of the release, built with the `release` preset.
set -euo pipefail
programs=$(realpath "${1:?usage: $0 PROGRAMS}")
checkout=$programs/../..
cd "$(dirname "$(realpath "$0")")/../../.."

version=$("$programs/oms-gateway" --version)
folder=tests/compatibility/${version##* }
if [[ -e $folder ]]; then
  echo "$folder exists, and a release is pinned only once" >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/files"
cp "$checkout"/{config/{gateway,exchange}.yaml,deploy/benchmark.txt,client/example/strategy.cpp} \
  tests/compatibility/pin/{overrides,tour}.txt "$scratch/files"
g++ -std=c++20 -I "$checkout/build/include" "$scratch/files/strategy.cpp" \
  "$checkout/build/client/libordergate-client.a" -lcrypto -o "$scratch/strategy"

# A log names its host and its boot, so both are made up, in namespaces of our own. Its stamps are put years ahead,
# so that the tests always meet them as they would after a reboot.
echo 01234567-89ab-cdef-0123-456789abcdef >"$scratch/boot_id"
unshare --map-root-user --uts --mount --time --monotonic 100000000 --fork bash -es \
  "$scratch" "$programs" <<'END'
hostname example
mount --bind "$1/boot_id" /proc/sys/kernel/random/boot_id
build/bin/pin-release "$2" "$1/strategy" "$1/files"
END
mv "$scratch/files" "$folder"
