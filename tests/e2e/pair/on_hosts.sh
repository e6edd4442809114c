#!/usr/bin/env bash
# on_hosts.sh PROGRAM: runs it in new network and mount namespaces, as the router between three hosts: a, b and w.
# Host number N is 10.9.N.2, and the router is 10.9.0.1. They all go when the program ends.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [[ ${1-} != --inside ]]; then
  unshare=(unshare --net --mount)
  ((EUID == 0)) || unshare+=(--map-root-user)
  if ! type etcd ip nft >/dev/null 2>&1 || ! "${unshare[@]}" true; then
    echo "Skipped: needs user namespaces, and Debian's packages etcd-server, iproute2 and nftables"
    exit 77
  fi
  exec "${unshare[@]}" "$0" --inside "$@"
fi
shift

mount -t tmpfs tmpfs /run
ip link set lo up
ip address add 10.9.0.1/32 dev lo
echo 1 >/proc/sys/net/ipv4/ip_forward
number=1
for host in a b w; do
  ip netns add "$host"
  ip link add "to-$host" type veth peer name eth0 netns "$host"
  ip address add "10.9.$number.1/24" dev "to-$host"
  ip link set "to-$host" up
  ip -n "$host" address add "10.9.$number.2/24" dev eth0
  ip -n "$host" link set lo up
  ip -n "$host" link set eth0 up
  ip -n "$host" route add default via "10.9.$number.1"
  number=$((number + 1))
done
nft 'add table ip faults; add chain ip faults between { type filter hook prerouting priority 0; }'
exec "$@"
