// How dump shows reference data, limits, settlements and a risk admin's controls.
#include <gmock/gmock.h>

#include "core/journal/reference_records.hpp"
#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using namespace journal;
using oms::Limit;
using testing::ElementsAre;
using testing::StartsWith;

Price price(std::string_view text) { return Price::parse(text).value(); }

std::string numbers(std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) bytes += bytes_of(value);
  return bytes;
}

class DumpReference : public testing::Test {
 protected:
  // The lines after the Day's own two, from this column on. The time ends at column 28.
  std::vector<std::string> lines(std::size_t column = 28) {
    const std::string output = analyse({"dump", day_.save()}).output;
    std::vector<std::string> result;
    for (const std::string_view line : split(trimmed(output), '\n')) result.emplace_back(line.substr(column));
    return {result.begin() + 2, result.end()};
  }

  Day day_;
  LogBuilder& log_ = day_.log;
};

TEST_F(DumpReference, Instrument_ShowsItsLadderMarginAndHours) {
  // The first step ends at 9 millionths, so that its bytes hold a tab.
  log_.add(InstrumentEntry{.reference = price("0.5"),
                           .limit_down = price("0.1"),
                           .limit_up = price("2300"),
                           .tick = price("10"),
                           .multiplier = 50,
                           .weight = 250'000,
                           .largest_order = {200},
                           .largest_market_order = {10},
                           .market = Market::Options,
                           .decimals = 3,
                           .flags = kListed | InstrumentEntry::kPut | InstrumentEntry::kHasMargin,
                           .last_day = TradeDate{20270120},
                           .opens = {31'500, 54'000},
                           .closes = {49'500, 104'400},
                           .last_day_close = 48'600,
                           .margin = {25, 43'025}},
           "TXO23000M7\tTXO\t" + numbers({9, 1, 10'000'000, 100'000, 50'000'000, 500'000}));
  log_.add(InstrumentEntry{.tick = price("1"), .flags = InstrumentEntry::kRestricted}, "TXFA7\t\t");
  EXPECT_THAT(lines(),
              ElementsAre("instrument symbol=TXO23000M7 market=o decimals=3 multiplier=50 "
                          "tick=0.000001<0.000009,0.1<10,0.5<50,10 reference_price=0.5 limit_down=0.1 limit_up=2300 "
                          "largest_order=200 largest_market_order=10 group=TXO weight=0.25 margin_long=25 "
                          "margin_short=43025 day_session=08:45:00-13:45:00 after_hours=15:00:00-05:00:00+1 "
                          "last_day=20270120 last_day_close=13:30:00 flags=listed,put",
                          "instrument symbol=TXFA7 decimals=0 multiplier=0 tick=1 reference_price=0 limit_down=0 "
                          "limit_up=0 largest_order=0 largest_market_order=0 weight=0 flags=restricted"));
}

TEST_F(DumpReference, AccountsUsersAndSessions_AreShownWithoutThePasswordMark) {
  log_.add(ReferenceMark{.basis = Basis::Nothing}, "(start)");
  log_.add(AccountEntry{AccountId{10}, 77, '2', kListed | AccountEntry::kRestricted});
  log_.add(UserEntry{123'456, 63}, "ann");
  log_.add(RightEntry{AccountId{10}, 1}, "ann").add(RightEntry{AccountId{11}, 0}, "ann");
  log_.add(FixSessionEntry{FixKey{7}, AccountId{10}, kListed}, "DESK1\tann");
  log_.add(ReferenceMark{.ends = 1}, "risk");
  EXPECT_THAT(lines(),
              ElementsAre("reference mark=begin basis=nothing by=(start)",
                          "account account=10 account_flag=2 fcm_id=77 flags=listed,restricted",
                          "user user=ann flags=listed,trader,risk-admin,drop-copy,cancel-on-disconnect,all-accounts",
                          "right action=grant user=ann account=10", "right action=revoke user=ann account=11",
                          "fix-session fix_session=7 comp_id=DESK1 user=ann account=10 flags=listed",
                          "reference mark=end basis=in-force by=risk"));
}

TEST_F(DumpReference, LimitsEntry_ReadsAsTheLimitsOfTheFirstReleaseDo) {
  log_.add(Limits{}, "risk\nrisk.max_order_qty=9\nrisk.price_collar_percent=2.5\n");
  log_.add(LimitsEntry{.given = 0b1001}, "risk\t\t" + numbers({9, 2'500'000}));
  log_.add(LimitsEntry{.given = 1 << raw(Limit::CollarTicks)}, "risk\tTXFA7\t" + numbers({3}));
  log_.add(LimitsEntry{AccountId{10}, 1 << raw(Limit::Margin)}, "risk\t\t" + numbers({oms::kUnlimited}));
  log_.add(LimitsEntry{AccountId{10}, 1 << raw(Limit::Position)}, "risk\tTXFA7\t" + numbers({0}));
  log_.add(LimitsEntry{.given = 1 << raw(Limit::MessageRate), .is_user = 1}, "risk\tann\t" + numbers({50}));
  log_.add(LimitsEntry{AccountId{11}}, "risk\t\t");
  const char* defaults = R"(limits by=risk limits="risk.max_order_qty=9;risk.price_collar_percent=2.5")";
  EXPECT_THAT(lines(),
              ElementsAre(defaults, defaults, R"(limits by=risk limits="instrument.TXFA7.price_collar_min_ticks=3")",
                          R"(limits by=risk limits="account.10.max_margin=unlimited")",
                          R"(limits by=risk limits="account.10.TXFA7.max_position=0")",
                          R"(limits by=risk limits="user.ann.max_messages_per_second=50")",
                          R"(limits by=risk limits="account.11=none")"));
}

TEST_F(DumpReference, OverridesAndSettlements_NameTheirSubject) {
  log_.add(LimitOverride{.value = 1'500'000, .account = AccountId{10}, .limit = Limit::Collar}, "risk\tTXFA7");
  log_.add(LimitOverride{.value = -1, .limit = Limit::MessageRate, .is_user = 1}, "risk\tann");
  log_.add(LimitOverride{.value = 4, .limit = Limit{200}}, "risk\t");
  log_.add(Settlement{.lots = -3, .account = AccountId{10}}, "TXFA7");
  EXPECT_THAT(lines(),
              ElementsAre("limit-override account=10 symbol=TXFA7 limit=price_collar_percent value=1.5 by=risk",
                          "limit-override user=ann limit=max_messages_per_second value=clear by=risk",
                          "limit-override limit=200 value=4 by=risk", "settlement account=10 symbol=TXFA7 lots=-3"));
}

TEST_F(DumpReference, Control_NamesWhatItsScopeMeans_AndIsPartOfItsOrdersStory) {
  log_.add(Control{.action = Action::Halt, .scope = Scope::User}, "risk\tann");
  log_.add(Control{.action = Action::Halt, .scope = Scope::Instrument}, "risk\tTXFA7");
  log_.add(Control{.account = AccountId{10}, .action = Action::CloseOnly, .scope = Scope::Account}, "risk\t");
  log_.add(Control{.account = AccountId{10}, .action = Action::CancelAll, .scope = Scope::Product}, "risk\tTXF");
  log_.add(Control{.action = Action::CancelAll, .scope = Scope::Order, .order_number = *OrderNumber::parse("A0007")},
           "risk\t");
  const std::string of_order = "control action=cancel-all scope=order ordno=A0007 by=risk";
  EXPECT_THAT(lines(), ElementsAre("control action=halt scope=user user=ann by=risk",
                                   "control action=halt scope=symbol symbol=TXFA7 by=risk",
                                   "control action=close-only scope=account account=10 by=risk",
                                   "control action=cancel-all scope=product product=TXF account=10 by=risk", of_order));
  EXPECT_EQ(analyse({"dump", day_.save(), "--order", "A0007"}).output.substr(28), of_order + '\n');
}

TEST_F(DumpReference, Entry_HasTheTimeOfItsMark_AndTheOthersTheirOwn) {
  log_.add(ReferenceMark{Day::kStart + 1s}).add(AccountEntry{}).add(ReferenceMark{Day::kStart + 2s, 1});
  log_.add(LimitOverride{Day::kStart + 3s}).add(Settlement{Day::kStart + 4s});
  EXPECT_THAT(lines(17), ElementsAre(StartsWith("01.000000Z reference "), StartsWith("01.000000Z account "),
                                     StartsWith("02.000000Z reference "), StartsWith("03.000000Z limit-override "),
                                     StartsWith("04.000000Z settlement ")));
}

}  // namespace
}  // namespace ordergate::test
