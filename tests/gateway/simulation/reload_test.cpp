// `reload` adds, changes and drops instruments and accounts, whole or not at all, and logs only the difference.
#include "tests/gateway/simulation/live_scenario.hpp"

namespace ordergate::simulation {
namespace {

using journal::RecordType;
using testing::ElementsAre;
using testing::HasSubstr;

class LiveReload : public LiveScenario {
 protected:
  // An override that adds so many accounts, from 100000 on, each with the same cell of opening positions.
  std::string more_accounts(int count, const std::string& positions = "") {
    std::string rows = "id,positions\n";
    for (int i = 0; i < count; ++i) rows += std::to_string(100'000 + i) + ',' + positions + '\n';
    test::write_file(folder_ / "accounts.csv", rows);
    return "accounts_file=" + (folder_ / "accounts.csv").string();
  }
  std::size_t accounts() { return world().state().directory().accounts().size(); }

  // Sends `reload`, and steps until some of its entries are in the log.
  void begin_reload() {
    const std::uint64_t end = world().gateway().channels().meters.core.log_end.get();
    world().trader().command("reload");
    world().trader().send(kAll);
    while (world().gateway().channels().meters.core.log_end.get() < end + 10'000) {
      world().step_receiver();
      world().step_service();
    }
  }

 private:
  test::TempDir folder_;
};

TEST_F(LiveReload, NewInstrumentAndAccount_TradeAtOnce_FromTheOpeningPosition) {
  begin({.exchange = {"instruments.TXFC7={decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300}"}});
  EXPECT_EQ(place(buy(), "TXFC7").reject, RejectCode::UnknownSymbol);
  EXPECT_EQ(place(of(12, buy())).reject, RejectCode::UnknownAccount);
  EXPECT_EQ(reload({"instruments.4=" + instrument("TXFC7"),
                    "accounts.3={id: 12, positions: {TXFC7: 7}, risk: {max_position: 9}}"}),
            "instruments: 1 added (TXFC7); accounts: 1 added (12)");
  EXPECT_EQ(place(of(12, buy(3)), "TXFC7").reject, RejectCode::MaxPosition);
  EXPECT_EQ(place(of(12, buy(2)), "TXFC7").event, EventKind::Accepted);
  world().trade_from_outside(Side::Sell, 2, 23000, "TXFC7");
  EXPECT_EQ(reload(), "nothing changed");
  EXPECT_EQ(position_of(world().state(), AccountId{12}, "TXFC7"), 9);
  kill_and_restart();
  EXPECT_EQ(position_of(world().state(), AccountId{12}, "TXFC7"), 9);
  roll();
  EXPECT_EQ(position_of(world().state(), AccountId{12}, "TXFC7"), 9);
}

TEST_F(LiveReload, AccountThatComesBack_HasItsOpeningPosition) {
  begin();
  EXPECT_EQ(reload({"accounts.2.id=12"}), "accounts: 1 added (12), 1 dropped (1234567)");
  EXPECT_EQ(place(of(1234567, buy())).reject, RejectCode::AccountRestricted);
  EXPECT_EQ(reload({"accounts.3={id: 1234567, positions: {TXFA7: -4}}"}), "accounts: 1 added (1234567)");
  EXPECT_EQ(position_of(world().state(), AccountId{1234567}), -4);
  EXPECT_EQ(place(of(1234567, buy())).event, EventKind::Accepted);
}

TEST_F(LiveReload, WhatHasOrdersOrAPosition_CanBeRestricted_ButNotDropped) {
  begin();
  go_long(2);
  const OrderNumber resting = place(sell(), "MXFA7").order_number;
  EXPECT_THAT(reload({"accounts.0.id=12"}), HasSubstr("account 10 has a position in TXFA7, so the account can't be"));
  EXPECT_THAT(reload({"accounts.0.id=10", "instruments.2.symbol=MXFB7"}),
              HasSubstr("account 11 has open orders in MXFA7, so the symbol can't be dropped"));
  EXPECT_THAT(reload({"instruments.2.symbol=MXFA7", "instruments.2.decimals=1"}), HasSubstr("decimals can't change"));
  EXPECT_EQ(texts_of(RecordType::ReferenceMark).size(), 2U);

  EXPECT_EQ(reload({"instruments.2.decimals=0", "instruments.2.restricted=true", "accounts.0.restricted=true"}),
            "instruments: 1 changed (MXFA7); accounts: 1 changed (10)");
  EXPECT_EQ(place(buy()).reject, RejectCode::AccountRestricted);
  EXPECT_EQ(place(sell(), "MXFA7").reject, RejectCode::Restricted);
  EXPECT_EQ(cancel(resting), EventKind::Cancelled);
  EXPECT_EQ(reload({"instruments.2.symbol=MXFB7"}), "instruments: 1 added (MXFB7), 1 dropped (MXFA7)");
  EXPECT_EQ(place(sell(), "MXFA7").reject, RejectCode::UnknownSymbol);
}

TEST_F(LiveReload, Log_HoldsOnlyWhatChanged_WithItsAuthor) {
  begin();
  const std::size_t limits = texts_of(RecordType::LimitsEntry).size();
  EXPECT_EQ(reload({"instruments.1.reference_price=23100", "accounts.1.risk.max_order_qty=3"}),
            "instruments: 1 changed (TXFA7); limits: 1 changed (account 11)");
  EXPECT_THAT(texts_of(RecordType::ReferenceMark), ElementsAre("(start)", "(start)", "demo", "demo"));
  const auto instruments = logged<journal::InstrumentEntry>();
  ASSERT_EQ(instruments.size(), 4U + 1);
  EXPECT_EQ(instruments.back().reference, Price::from_scaled(23100, 0));
  EXPECT_EQ(texts_of(RecordType::LimitsEntry).size(), limits + 1);
  EXPECT_EQ(texts_of(RecordType::AccountEntry).size(), 3U);
  EXPECT_EQ(texts_of(RecordType::UserEntry).size(), 1U);
  EXPECT_EQ(place(sell(4)).reject, RejectCode::MaxOrderQty);
}

TEST_F(LiveReload, ReorderedEntries_ChangeNothing_AtAReloadOrARestart) {
  const std::string bob = user("bob", "roles: trader, accounts: [11]");
  const std::string demo = user("demo", "roles: [trader, risk_admin], accounts: all");
  begin({.gateway = {"instruments=[" + instrument("TXFA7") + ", " + instrument("MXFA7") + ']',
                     "users=[" + demo + ", " + bob + ']'}});
  go_long(2);
  EXPECT_EQ(reload({"instruments=[" + instrument("MXFA7") + ", " + instrument("TXFA7") + ']',
                    "accounts=[{id: 1234567}, {id: 11}, {id: 10}]", "users=[" + bob + ", " + demo + ']'}),
            "nothing changed");
  kill_and_restart();
  EXPECT_EQ(texts_of(RecordType::ReferenceMark).size(), 2U);
  EXPECT_EQ(position_of(world().state(), kBuyer), 2);
  Trader& guest = log_on("bob");
  EXPECT_EQ(place_as(guest, buy()).reject, RejectCode::UnknownAccount);
  EXPECT_EQ(place_as(guest, sell()).event, EventKind::Accepted);
}

TEST_F(LiveReload, ChangeLargerThanTheRing_GoesThrough) {
  begin({.ring_bytes = std::size_t{128} << 10U});
  const std::uint64_t before = file_size(world().gateway().file().path());
  EXPECT_EQ(reload({more_accounts(3000, "{TXFA7: 2}")}),
            "accounts: 3000 added (100000, 100001, 100002, 100003, 100004, ...)");
  EXPECT_GT(file_size(world().gateway().file().path()) - before, world().config.journal.ring_bytes);
  EXPECT_EQ(position_of(world().state(), AccountId{102'999}), 2);
  EXPECT_EQ(place(of(102'999, buy())).event, EventKind::Accepted);
}

TEST_F(LiveReload, OrderAndHaltInTheMiddle_AreNotKeptWaiting) {
  begin();
  edit({more_accounts(1000, "{TXFA7: 2}")});
  begin_reload();
  ask(buy());
  world().trader().command("halt account 11");
  world().trader().send(kAll);
  for (int turn = 0; turn < 4; ++turn) {
    world().step_receiver();
    world().step_core();
    world().step_service();
  }
  EXPECT_EQ(accounts(), 3U);
  EXPECT_EQ(world().state().book().orders().size(), 1U);
  EXPECT_EQ(world().state().stops().in_force().size(), 1U);
  world().settle();
  EXPECT_EQ(accounts(), 1003U);
}

TEST_F(LiveReload, KillInTheMiddle_LeavesNothingOfIt) {
  begin();
  const OrderNumber resting = place(buy()).order_number;
  edit({more_accounts(16'000)});
  begin_reload();
  ASSERT_EQ(accounts(), 3U);
  world().kill();
  world().config.source.overrides.pop_back();
  restart();
  EXPECT_GT(texts_of(RecordType::AccountEntry).size(), 100U);
  EXPECT_EQ(accounts(), 3U);
  EXPECT_EQ(reload({"accounts.3.id=12"}), "accounts: 1 added (12)");
  EXPECT_EQ(accounts(), 4U);
  EXPECT_EQ(cancel(resting), EventKind::Cancelled);
}

TEST_F(LiveReload, MoreThanTheSpareRoom_TakesARestart) {
  begin();
  EXPECT_EQ(reload({more_accounts(gateway::StateShape::kSpare.accounts + 1)}),
            "nothing was reloaded: so many more accounts take a restart");
  EXPECT_EQ(place(of(120'000, buy())).reject, RejectCode::UnknownAccount);
  kill_and_restart();
  EXPECT_EQ(place(of(120'000, buy())).event, EventKind::Accepted);
}

TEST_F(LiveReload, MoreOpeningPositionsThanTheSpareRoom_TakeARestart) {
  begin();
  EXPECT_EQ(reload({more_accounts(10'100, "\"{XJFL9: 1, TXFA7: 2, MXFA7: 3}\"")}),
            "nothing was reloaded: so many more positions take a restart");
  EXPECT_EQ(accounts(), 3U);
}

TEST_F(LiveReload, StuckDisk_EndsItWithNothingChanged_AndTheNextOneWorks) {
  begin();
  world().disk_works = false;
  EXPECT_EQ(reload({more_accounts(16'000)}), "nothing was reloaded: the log has no room to record the limits");
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
  world().disk_works = true;
  EXPECT_EQ(reload({more_accounts(1)}), "accounts: 1 added (100000)");
  kill_and_restart();
  EXPECT_EQ(accounts(), 4U);
}

TEST_F(LiveReload, BareLimitsOfALargeBook_ListsOnlyThePlacesThatSetOne) {
  const test::TempDir folder;
  std::string rows = "symbol,decimals,tick,multiplier,reference_price,limit_down,limit_up\n";
  for (int i = 0; i < 5000; ++i) rows += "TXO" + std::to_string(10'000 + i) + "A7,0,1,50,100,1,200\n";
  test::write_file(folder / "instruments.csv", rows);
  begin();
  EXPECT_THAT(reload({more_accounts(2000), "instruments_file=" + (folder / "instruments.csv").string()}),
              HasSubstr("instruments: 5000 added"));
  command("limit account=100007 max_order_qty=77");
  const std::string answer = command("limits");
  EXPECT_EQ(std::ranges::count(answer, '\n'), 7) << answer;
  EXPECT_THAT(answer, HasSubstr("\n100007\t*\t77\t"));
  EXPECT_THAT(answer, HasSubstr("give account= or symbol= for the rest"));

  reload({"products.TXO.risk.max_order_qty=9"});
  const std::string by_product = command("limits");
  EXPECT_EQ(std::ranges::count(by_product, '\n'), 8) << by_product;
  EXPECT_THAT(by_product, HasSubstr("\n*\tTXO*(5000)\t9\t"));
}

}  // namespace
}  // namespace ordergate::simulation
