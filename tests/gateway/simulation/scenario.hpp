// The fixture for one mishap at a chosen moment. Each test ends with the audit of the whole promise.
#pragma once

#include <gmock/gmock.h>

#include "tests/gateway/simulation/rig/audit.hpp"

namespace ordergate::simulation {

class Scenario : public testing::Test {
 protected:
  void create(const simulation::Setup& setup) { world_.emplace(setup); }
  void begin(const simulation::Setup& setup = {}) { world_.emplace(setup).await_trading(); }
  void TearDown() override {
    if (audits_) {
      EXPECT_EQ(audit(world()), "");
    }
  }
  void skip_audit() { audits_ = false; }

  World& world() { return world_.value(); }
  const Asked& ask(const auto& request) { return world().trader().ask(request); }
  const client::Report& answer_to(const auto& request) { return world().await_answer(ask(request)); }
  std::string command(std::string_view line) { return world().command(line); }
  std::size_t at_exchange() { return world().exchange.ledger().size(); }
  const oms::Order* order(std::string_view number) { return world().state().book().find(*OrderNumber::parse(number)); }
  bool halted() { return world().state().halts().everything.halted; }

  void restart() {
    world().start();
    world().pass(1ms);
    world().await_trading();
  }

  template <class Record>
  std::vector<Record> logged() {
    std::vector<Record> records;
    world().read_log([&](const journal::Record& record) {
      if (record.type == Record::kType) records.push_back(record.as<Record>());
    });
    return records;
  }

 private:
  std::optional<World> world_;
  bool audits_ = true;
};

}  // namespace ordergate::simulation
