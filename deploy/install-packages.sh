#!/usr/bin/env bash
# Installs the Debian packages that the build needs, and any named as arguments, if they are missing.
set -euo pipefail

wanted=(
  ccache cmake dpkg-dev file g++ ninja-build openssl pkg-config tzdata
  libboost1.81-dev libcctz-dev libcli11-dev libconcurrentqueue-dev libcsv-dev libcurl4-openssl-dev libedit-dev
  libfmt-dev libjs-chart.js libspdlog-dev libssl-dev libsystemd-dev libyaml-cpp-dev nlohmann-json3-dev
  prometheus-cpp-dev
  libbenchmark-dev libgmock-dev libgtest-dev libquickfix-dev librapidcheck-dev
  "$@"
)

if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get, so nothing is installed. The build needs this system's equivalents of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  # Two releases of Boost can't be installed together, so one that is there stays.
  [[ $package == libboost* && -e /usr/include/boost/version.hpp ]] && continue
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null || ! sudo true; then
    echo "Packages are missing, and installing them takes root or sudo. As root, run:" \
      "apt-get update && apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo)
fi

# The tests want only the programs of Prometheus and etcd, but their packages would each start a server.
services=()
[[ " ${missing[*]} " == *" prometheus "* ]] && services+=(prometheus)
[[ " ${missing[*]} " == *" etcd-server "* ]] && services+=(etcd)
if ((${#services[@]} > 0)) && [[ -d /run/systemd/system ]]; then
  "${as_root[@]}" systemctl -q mask --runtime "${services[@]}"
  trap '"${as_root[@]}" sh -c "systemctl -q unmask --runtime ${services[*]}; systemctl -q disable ${services[*]}"' EXIT
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" "${apt[@]}" update
"${as_root[@]}" "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null
