// A real etcd for each test, and a client of the test's own with which it looks at the keys.
#pragma once

#include <gmock/gmock.h>

#include "gateway/cluster/etcd/etcd.hpp"
#include "tests/support/etcd_server.hpp"

namespace ordergate::gateway {

inline std::string dead_url() { return "http://127.0.0.1:" + std::to_string(test::free_port()); }

class EtcdFixture : public testing::Test {
 protected:
  void SetUp() override {
    if (!test::EtcdServer::is_installed()) GTEST_SKIP() << "needs Debian's package etcd-server";
    server.emplace();
  }

  ClusterConfig node(const std::string& pair, const std::string& name = "a") const {
    return {.name = pair, .node = name, .etcd = {server->url()}};
  }

  Etcd::Outcome transact(const Etcd::Transaction& transaction) const {
    Etcd etcd(node("test"), {test::Process::kPatience, std::size_t{16} << 20U});
    return etcd.transact(transaction, monotonic_now() + test::Process::kPatience);
  }
  void put(const std::string& key, const std::string& value) const { transact({.puts = {{key, value}}}); }
  void remove(const std::string& key) const { transact({.deletions = {key}}); }
  std::string get(const std::string& key) const {
    const Etcd::Outcome outcome = transact({.read_prefix = key});
    return outcome.entries.empty() ? "(absent)" : outcome.entries.front().value;
  }
  std::int64_t store_revision() const { return transact({.read_prefix = "none"}).revision; }

  std::optional<test::EtcdServer> server;
};

}  // namespace ordergate::gateway
