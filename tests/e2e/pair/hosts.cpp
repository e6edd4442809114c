#include "tests/e2e/pair/hosts.hpp"

#include <poll.h>

#include "core/platform/socket.hpp"

namespace ordergate::test {
namespace {

using namespace std::chrono_literals;

constexpr std::array kNames{"a", "b", "w"};

Launch on(std::size_t host, Launch launch) {
  launch.arguments.insert(launch.arguments.begin(), {"ip", "netns", "exec", kNames.at(host)});
  return launch;
}

void run_or_throw(const std::vector<std::string>& arguments) {
  if (const Finished finished = run({arguments}); finished.status != 0) throw std::runtime_error(finished.errors);
}

// Empty if there is no prompt answer.
std::string metrics_at(const Address& address) try {
  const Descriptor socket = connect_to(address, 200ms);
  send_some(socket.get(), "GET /metrics HTTP/1.0\r\n\r\n");
  std::string text;
  std::array<char, 16384> space{};
  for (pollfd readable{socket.get(), POLLIN, 0}; ::poll(&readable, 1, 200) == 1;) {
    const auto count = receive_some(socket.get(), space);
    if (!count) return text;
    text.append(space.data(), *count);
  }
  return {};
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

// The exchange frees a dead connection's line after 6 s, and the test spends more logons than a real week would.
Hosts::Hosts(std::size_t order_capacity) : order_capacity_(order_capacity) {
  for (std::size_t host = 0; host < etcd.size(); ++host) start_etcd(host);
  rig.start_exchange({"listen=10.9.0.1:9000", "locks={logons: 0, disconnections: 0}", "lines.0.heartbeat_s=1"});
  for (const auto& member : etcd) member->await("serving client traffic");
}

void Hosts::start_etcd(std::size_t host) {
  const std::string url = "http://" + ip_of(host);
  etcd.at(host).reset();
  etcd.at(host) = std::make_unique<Process>(on(
      host, {{"etcd", std::string("--name=") + kNames.at(host), std::string("--data-dir=/run/etcd-") + kNames.at(host),
              "--listen-client-urls=" + url + ":2379", "--advertise-client-urls=" + url + ":2379",
              "--listen-peer-urls=" + url + ":2380", "--initial-advertise-peer-urls=" + url + ":2380",
              "--initial-cluster=a=http://10.9.1.2:2380,b=http://10.9.2.2:2380,w=http://10.9.3.2:2380",
              "--heartbeat-interval=50", "--election-timeout=500", "--pre-vote", "--logger=zap"}}));
}

void Hosts::start_gateway(std::size_t host) {
  const std::filesystem::path disk = rig.dir / kNames.at(host);
  create_directories(disk);
  write_file(disk / "secret", "only the two nodes know this\n");
  permissions(disk / "secret", std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  std::string urls;
  for (const std::size_t member : {host, kWitness, 1 - host}) urls += "'http://" + ip_of(member) + ":2379', ";
  const Sets sets{"listen=" + ip_of(host) + ":6601",
                  "metrics.listen=" + ip_of(host) + ":9100",
                  "log_dir=" + (disk / "logs").string(),
                  "journal.ring_dir=" + disk.string(),
                  "capacity.orders=" + std::to_string(order_capacity_),
                  "clients.heartbeat_ms=400",
                  "exchange.lines.0.address=10.9.0.1:9000",
                  "exchange.locks={logons: 0, disconnections: 0}",
                  add_user(0, "trader", "roles: [trader, risk_admin], accounts: all"),
                  "fix.sessions.0.user=trader",
                  std::string("cluster={name: north, node: ") + kNames.at(host) + ", listen: '" + ip_of(host) +
                      ":6610', secret_file: '" + (disk / "secret").string() + "', etcd: [" + urls + "]}"};
  gateways.at(host).reset();
  gateways.at(host) = std::make_unique<Process>(on(host, rig.gateway_launch(sets)));
}

void Hosts::lose_disk(std::size_t host) const { remove_all(rig.dir / kNames.at(host)); }

void Hosts::drop(const std::string& match) { run_or_throw({"nft", "add rule ip faults between " + match + " drop"}); }

void Hosts::mend_network() { run_or_throw({"nft", "flush chain ip faults between"}); }

std::string Hosts::state_of(std::size_t host) {
  const std::string metrics = metrics_at({ip_of(host), 9100});
  for (const char* state : {"waiting", "catching-up", "standby", "alone", "paired", "isolated"}) {
    if (metrics.find(std::string("cluster_state{state=\"") + state + "\"} 1") != std::string::npos) return state;
  }
  return {};
}

std::optional<std::size_t> Hosts::etcd_leader() {
  for (std::size_t host = 0; host < kNames.size(); ++host) {
    if (metrics_at({ip_of(host), 2379}).find("\netcd_server_is_leader 1") != std::string::npos) return host;
  }
  return std::nullopt;
}

}  // namespace ordergate::test
