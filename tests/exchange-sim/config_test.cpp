#include <gmock/gmock.h>

#include "tests/exchange-sim/broker.hpp"

namespace ordergate::sim {
namespace {

TEST(SimConfig, Mistake_IsNamedByFileLineAndKey) {
  const std::string line = "{fcm_id: 1, session_id: 1, password: 1";
  const std::string lines = "lines: [" + line + "}]\n";
  const std::string instrument = "instruments: {A: {decimals: 0, tick: 1, limit_down: 1, limit_up: 2";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"systems: {day: '07:30'}", "systems.day is '07:30', but must be two different 24-hour times"},
      {"systems: {day: 07:30-07:30}", "systems.day is"},
      {"systems: {night: 07:30-08:30}", "systems.night is not a known key"},
      {"trading_day: {roll: '24:00'}", "trading_day.roll is"},
      {"trading_day: {zone: Nowhere}", "trading_day.zone is"},
      {"trading_day: {closed: [2027-02-30]}", "trading_day.closed.0 is '2027-02-30', but must be a day of the week"},
      {"trading_day: {closed: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]}",
       "trading_day.closed must leave"},
      {"clock_offset_ms: 99999999999", "clock_offset_ms is"},
      {"locks: {logons: -1}", "locks.logons is"},
      {"bulletins: [{at: '13:00', text: x, type: R02}]", "bulletins.0.type is"},
      {"bulletins: [{at: '13:00', text: " + std::string(kMaxBulletinBytes + 1, 'x') + "}]", "bulletins.0.text must"},
      {"faults: {refuse_logon: 256}", "faults.refuse_logon is"},
      {"lines: [" + line + ", source: '127.0.0.1:0'}]", "lines.0.source must name the port"},
      {"lines: [" + line + "}, " + line + ", market: options}]",
       "lines.1 has the fcm_id and session_id of an earlier line on 127.0.0.1:9000"},
      {"lines: [" + line + "}, " + line + ", listen: '127.0.0.1:1'}]",
       "lines.1 has the fcm_id and session_id of an earlier line of the same market"},
      {"products: {A: {hours: {day: 08:30-13:45, last_day_close: '14:00'}}}\n" + lines,
       "products.A.hours.last_day_close must lie within"},
      {instrument + ", last_day: 20270120}}\n" + lines, "instruments.A.last_day is '20270120', but must be a date"},
      {instrument + ", last_day: 2027-01-20}}\n" + lines, "instruments.A.last_day needs a time"},
  };
  for (const auto& [yaml, error] : cases) {
    const Setting root = Setting::parse("# The mistake is on the next line.\n" + yaml, "x.yaml");
    EXPECT_THAT([&] { Config::read(root); },
                testing::ThrowsMessage<std::runtime_error>(testing::StartsWith("x.yaml:2: " + error)));
  }
}

TEST(SimConfig, TradesFile_IsBesideALedgerThatIsAnOrdinaryFile) {
  const test::TempDir folder;
  const std::string name = (folder / "a").string();
  EXPECT_EQ(Rig::config_with({}).trades, "");
  EXPECT_EQ(Rig::config_with({"ledger=" + name + ".csv"}).trades, name + ".trades.csv");
  EXPECT_EQ(Rig::config_with({"ledger=" + name}).trades, name + ".trades.csv");
  EXPECT_EQ(Rig::config_with({"ledger=" + name, "trades=b.csv"}).trades, "b.csv");
  EXPECT_EQ(Rig::config_with({"ledger=" + name, "trades="}).trades, "");
  EXPECT_EQ(Rig::config_with({"ledger=/dev/null"}).trades, "");
  EXPECT_EQ(Rig::config_with({"ledger=/dev/stdout"}).trades, "");
}

}  // namespace
}  // namespace ordergate::sim
