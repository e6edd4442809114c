// What a risk admin does on a bad day: cancels with a count, the halt of a symbol, close-only, and `instruments`.
#include "tests/gateway/simulation/live_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RiskAdmin : public LiveScenario {
 protected:
  // With the users risk and bob.
  void begin() {
    LiveScenario::begin({.gateway = {"users.1=" + user("risk", "roles: risk_admin, accounts: all"),
                                     "users.2=" + user("bob", "roles: trader, accounts: [10]")}});
  }
  std::string as_admin(std::string_view line) { return command_as(log_on("risk"), line); }
  std::vector<std::string> controls() { return texts_of(journal::RecordType::Control); }
};

TEST_F(RiskAdmin, CancelAll_TakesOnlyWhatItsFiltersName_AndCountsIt) {
  begin();
  for (const std::uint32_t account : {10U, 11U, 1234567U}) {
    for (const char* symbol : {"TXFA7", "TXFB7", "MXFA7"}) place(of(account, buy()), symbol);
  }
  EXPECT_EQ(as_admin("cancel all account=10 symbol=TXFB7"), "cancelled 1 order");
  EXPECT_EQ(as_admin("cancel all account=11 product=TXF"), "cancelled 2 orders");
  EXPECT_EQ(as_admin("cancel all product=TXF"), "cancelled 3 orders");
  EXPECT_EQ(as_admin("cancel all account=10"), "cancelled 1 order");
  EXPECT_TRUE(command("orders state=open").ends_with("2 orders"));
  EXPECT_EQ(as_admin("cancel all symbol=MXFA7"), "cancelled 2 orders");
  EXPECT_EQ(as_admin("cancel all symbol=MXFA7"), "cancelled 0 orders");
  EXPECT_THAT(controls(), ElementsAre("risk\tTXFB7", "risk\tTXF", "risk\tTXF", "risk\t", "risk\tMXFA7", "risk\tMXFA7"));
  const OrderNumber later = place(buy(), "TXFB7").order_number;
  kill_and_restart();
  EXPECT_TRUE(is_open(later));
}

TEST_F(RiskAdmin, CancelOfOneOrder_TakesAnyonesAndNoOther) {
  begin();
  Trader& bob = log_on("bob");
  for (int i = 0; i < 3; ++i) place_as(bob, buy());
  EXPECT_EQ(as_admin("cancel A0001"), "cancelled 1 order");
  serve(bob);
  EXPECT_EQ(bob.heard.back().second.event, EventKind::Cancelled);
  EXPECT_TRUE(order("A0000")->open && !order("A0001")->open && order("A0002")->open);
  EXPECT_EQ(as_admin("cancel A0001"), "order A0001 is cancelled already");
  EXPECT_EQ(as_admin("cancel A0009"), "your accounts have no order A0009");
  EXPECT_THAT(controls(), ElementsAre("risk\t"));
  EXPECT_EQ(logged<journal::Control>().at(0).order_number.view(), "A0001");
}

TEST_F(RiskAdmin, CancelWhileTheLineIsDown_SaysSo_AndStandsAcrossARestart) {
  begin();
  const OrderNumber covered = place(buy()).order_number;
  const OrderNumber other = place(buy(), "MXFA7").order_number;
  world().unreachable[0] = true;
  world().cut_lines();
  EXPECT_THAT(command("cancel all product=TXF"), HasSubstr("cancelled 0 orders; 1 still being cancelled"));
  world().unreachable[0] = false;
  kill_and_restart();
  EXPECT_FALSE(is_open(covered));
  EXPECT_TRUE(is_open(other));
}

TEST_F(RiskAdmin, HaltOfASymbol_CancelsAndRefusesOnlyThere_AcrossARestartAndARoll) {
  begin();
  const OrderNumber covered = place(buy()).order_number;
  const OrderNumber other = place(buy(), "TXFB7").order_number;
  EXPECT_THAT(as_admin("halt symbol TXFA7"), HasSubstr("halted symbol TXFA7"));
  EXPECT_FALSE(is_open(covered));
  EXPECT_EQ(place(buy()).reject, RejectCode::Halted);
  kill_and_restart();
  EXPECT_EQ(place(buy()).reject, RejectCode::Halted);
  roll();
  EXPECT_EQ(place(buy()).reject, RejectCode::Halted);
  EXPECT_TRUE(is_open(other));
  EXPECT_THAT(controls(), ElementsAre("risk\tTXFA7"));
  EXPECT_EQ(command("resume symbol TXFA7"), "resumed symbol TXFA7");
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
}

TEST_F(RiskAdmin, CloseOnly_CountsWorkingOrders_AcrossARestartAndARoll) {
  begin();
  go_long(3);
  EXPECT_THAT(as_admin("close-only account 10"), HasSubstr("account 10 may only close"));
  EXPECT_EQ(place(buy()).reject, RejectCode::CloseOnly);
  EXPECT_EQ(place(of(10, sell(2))).event, EventKind::Accepted);
  kill_and_restart();
  EXPECT_EQ(place(of(10, sell(2))).reject, RejectCode::CloseOnly);
  roll();
  EXPECT_EQ(place(of(10, sell(2))).reject, RejectCode::CloseOnly);
  EXPECT_EQ(place(of(10, sell(1))).event, EventKind::Accepted);
  EXPECT_EQ(place(sell(9)).event, EventKind::Accepted);
  EXPECT_THAT(controls(), ElementsAre("risk\t"));

  command("halt account 10");
  EXPECT_THAT(command("resume account 10"), HasSubstr("close-only until it is resumed once more"));
  EXPECT_EQ(place(buy(1, 22'000)).reject, RejectCode::CloseOnly);
  EXPECT_EQ(command("resume account 10"), "resumed account 10");
  EXPECT_EQ(place(buy(1, 22'000)).event, EventKind::Accepted);
}

TEST_F(RiskAdmin, TraderOrWrongFilter_IsRefused) {
  begin();
  Trader& bob = log_on("bob");
  place_as(bob, buy());
  for (const char* line : {"cancel A0000", "cancel all account=10", "halt symbol TXFA7", "close-only account 10"}) {
    EXPECT_THAT(command_as(bob, line), HasSubstr("needs the risk_admin role")) << line;
  }
  EXPECT_THAT(command("cancel all product=ZZZ"), HasSubstr("there is no product 'ZZZ'"));
  EXPECT_THAT(command("cancel all product=TXF symbol=TXFA7"), HasSubstr("not both"));
  EXPECT_THAT(command("close-only symbol TXFA7"), HasSubstr("usage: close-only account"));
  EXPECT_THAT(command("instruments state=asleep"), HasSubstr("is not one of: open, halted"));
  EXPECT_TRUE(controls().empty());
}

TEST_F(RiskAdmin, Instruments_ListsWhatItsFiltersName) {
  begin();
  reload({"instruments.0.symbol=XJFA7", "instruments.2.group=TXF", "instruments.2.restricted=true"});
  command("halt symbol TXFB7");
  const auto symbols = [&](const std::string& filters) {
    std::istringstream rows(command("instruments " + filters));
    std::string found;
    for (std::string row; std::getline(rows, row);) {
      if (row.find('\t') == 5) found += row.substr(0, 5) + ' ';
    }
    return found;
  };
  EXPECT_EQ(symbols(""), "XJFL9 TXFA7 MXFA7 TXFB7 XJFA7 ");
  EXPECT_EQ(symbols("product=TXF"), "TXFA7 TXFB7 ");
  EXPECT_EQ(symbols("group=TXF last=2"), "MXFA7 TXFB7 ");
  EXPECT_EQ(symbols("symbol=xj state=open"), "XJFA7 ");
  EXPECT_EQ(symbols("state=halted") + symbols("state=restricted") + symbols("state=dropped"), "TXFB7 MXFA7 XJFL9 ");
  EXPECT_EQ(command("instruments market=options"), "0 instruments");
}

}  // namespace
}  // namespace ordergate::simulation
