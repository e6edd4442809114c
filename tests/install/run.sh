#!/usr/bin/env bash
# Clones the last commit, builds it, installs it both with `cmake --install` and from its .deb, removes the clone, and
# uses each installation as a newcomer would. It changes nothing outside a scratch folder. Arguments go to CMake.
set -euo pipefail
checkout=$(realpath "$(dirname "$(realpath "$0")")/../..")
"$checkout/deploy/install-packages.sh" curl git

scratch=$(mktemp -d -t ordergate-install.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch"

fail() {
  echo "install test: $*" >&2
  exit 1
}

quietly() {
  "$@" >"$scratch/output.txt" 2>&1 || { cat "$scratch/output.txt" && fail "failed: $*"; }
}

build_and_install() (
  git -c advice.detachedHead=false clone -q "file://$checkout" clone
  cd clone
  export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1  # relative paths, so that the checkout's cached objects fit
  quietly cmake --preset release -DORDERGATE_TESTS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,benchmark}=ON "$@"
  quietly cmake --build --preset release -j "$(nproc)"
  quietly cmake --install build --prefix "$scratch/prefix"
  umask 077  # the packager's umask must not reach the package
  quietly cmake --build --preset release --target package
  mv build/ordergate_*.deb "$scratch/ordergate.deb"
)

check_package() {
  local depends program library owner unit config
  depends=$(dpkg-deb --field ordergate.deb Depends)
  [[ $depends == *libjs-chart.js*tzdata* ]] || fail "the package does not depend on Chart.js and tzdata: $depends"
  [[ $(dpkg-deb --field ordergate.deb Suggests) == *etcd-server* ]] || fail "the package does not suggest etcd-server"
  for program in root/usr/bin/oms-{analyser,client,exchange,gateway,probe,web}; do
    for library in $(objdump -p "$program" | awk '$1 == "NEEDED" { print $2 }'); do
      owner=$(dpkg-query -S "*/$(gcc -print-multiarch)/$library" | cut -d : -f 1 | sed -n 1p)
      [[ " $depends" == *" $owner"* ]] || fail "$program needs $owner, but the package depends on $depends"
    done
  done
  diff root/DEBIAN/conffiles <(cd root && find etc -type f -printf '/%p\n' | sort) || fail "conffiles is not all of /etc"
  [[ -x root/DEBIAN/postinst && -e root/usr/lib/sysusers.d/ordergate.conf ]] || fail "the package makes no user"
  for unit in root/usr/lib/systemd/system/ordergate-{exchange,gateway}.service; do
    read -r program _ config _ < <(sed -n 's/^ExecStart=//p' "$unit")
    [[ -x root$program && -f root$config ]] || fail "$unit needs $program and $config"
  done
  config=$(sed -n 's/^EnvironmentFile=//p' root/usr/lib/systemd/system/ordergate-web.service)
  [[ -f root$config ]] || fail "ordergate-web.service needs $config"
}

# As nobody if we are root, from a copy of the script, since the checkout may be closed to that user.
use() {
  local as_user=() home
  home=$(mktemp -d -p "$scratch")
  if ((EUID == 0)); then
    chown 65534 "$home"
    as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  fi
  (cd "$home" && "${as_user[@]}" env -i "PATH=$1/bin:$PATH" "HOME=$home" "TMPDIR=$home" ../use.sh "$1")
}

echo "Building a clone of $(git -C "$checkout" log -1 --format='%h, %s')"
umask 022
build_and_install "$@"
rm -rf clone
install "$checkout/tests/install/use.sh" use.sh

echo "Using the installation, after moving it"
mv prefix 'moved prefix'
use "$scratch/moved prefix"

echo "Using the package"
dpkg-deb --raw-extract ordergate.deb root
check_package
use "$scratch/root/usr"
