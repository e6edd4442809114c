// The promise, held against the real simulator's ledger: nothing lost, nothing twice, and the positions right.
#pragma once

#include <gmock/gmock.h>

#include <set>

#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {

// Account 10 only buys and account 11 only sells, so each lot that the ledger shows as traded moves both.
inline void expect_agreement_with_ledger(Rig& rig, Trader& trader, std::size_t requests) {
  trader.await_all_answers();
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1, 7000)).state, OrderState::Working);  // behind every earlier report
  const std::string positions = trader.command("positions").rows;
  rig.exchange->stop();

  std::set<std::string> at_exchange;
  std::int64_t traded = 0;
  for (const auto& row : rig.ledger()) {
    if (row.at("exec_type") != "0") continue;
    EXPECT_TRUE(at_exchange.insert(row.at("ordno")).second) << row.at("ordno") << " reached the exchange twice";
    traded += std::stoll(row.at("filled"));
  }
  std::set<std::string> accepted;
  std::int64_t lots_heard = 0;
  for (const client::Report& report : trader.heard) {
    if (report.event == EventKind::Accepted) accepted.emplace(report.order_number.view());
    EXPECT_NE(report.reject, RejectCode::OutcomeUnknown);
    lots_heard += report.fill_qty.lots;
  }
  EXPECT_EQ(trader.answers.size(), requests + 1);
  EXPECT_TRUE(accepted == at_exchange) << accepted.size() << " accepted, " << at_exchange.size() << " at the exchange";
  EXPECT_GT(traded, 0);
  EXPECT_EQ(lots_heard, 2 * traded);
  EXPECT_THAT(positions, testing::HasSubstr("10\tXJFL9\t" + std::to_string(traded) + "\t"));
  EXPECT_THAT(positions, testing::HasSubstr("11\tXJFL9\t-" + std::to_string(traded) + "\t"));
}

}  // namespace ordergate::test
