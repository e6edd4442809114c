// The real simulator and gateway, with the shipped configuration, on free loopback ports and in a scratch folder.
#pragma once

#include <map>
#include <memory>

#include "core/base/time.hpp"
#include "tests/support/process.hpp"

namespace ordergate::test {

// Overrides, each "key=value" as --set takes it.
using Sets = std::vector<std::string>;
// CSV rows, each by column name.
using Rows = std::vector<std::map<std::string, std::string>>;

// Script lines: the benchmark's order, 33 lots of XJFL9 bought at 8000 for account 10.
inline const std::string kSetOrder =
    "set TwfNew BrkId=8610|Symbol=XJFL9|PosEff=O|Pri=8000|Qty=33|Side=B|IvacNo=10|TimeInForce=R\n";

// An override that adds user number `index`, from 1, whose password is "secret". `more` is "roles: ..., accounts: ...".
std::string add_user(int index, const std::string& name, const std::string& more);

// "06:30:05", in UTC.
std::string time_of_day(WallTime time);
// An override, for both servers.
std::string roll_at(WallTime time);

class Rig {
 public:
  Rig();

  // Both wait for the `ready` line. A server that is started again replaces, by SIGKILL, the one before.
  void start_exchange(const Sets& sets = {});
  void start_gateway(const Sets& sets = {});
  void start(const Sets& gateway_sets = {}, const Sets& exchange_sets = {});
  // Without waiting. `prefix` is a launcher such as taskset.
  void launch_gateway(const Sets& sets = {}, const std::vector<std::string>& prefix = {});
  Launch exchange_launch(const Sets& sets = {}) const;
  Launch gateway_launch(const Sets& sets = {}) const;

  // Overrides for a second line, 279/51.
  Sets second_gateway_line() const;
  static Sets second_exchange_line();

  // oms-client, as `demo` or as a user of add_user().
  Launch console_launch(const std::string& script, const std::string& user = "demo") const;
  Finished console(const std::string& script, const std::string& user = "demo") const;

  // What has reached the exchange. Complete once the exchange has been stopped, or is idle.
  Rows ledger() const;
  // What the analyser finds in the log. Complete once the gateway has been stopped.
  Rows requests() const;

  std::string address() const { return "127.0.0.1:" + std::to_string(gateway_port); }
  std::filesystem::path log_dir() const { return dir / "logs"; }
  std::filesystem::path log_file() const;  // of the latest day
  // Removes the journal ring of a killed gateway, as a power cut would.
  void lose_ring() const;

  TempDir dir;
  std::filesystem::path gateway_config;  // the shipped one, unless a test changes it
  bool keep_ledger = true;
  std::uint16_t gateway_port = free_port();
  std::uint16_t exchange_port = free_port();
  std::unique_ptr<Process> exchange;
  std::unique_ptr<Process> gateway;

 private:
  std::string roll_;  // half a day away, so that no test meets the end of the trading day by chance
};

}  // namespace ordergate::test
