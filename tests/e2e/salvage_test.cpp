// An operator meets a damaged log, today's or yesterday's, and runs the command that the refusal gives.
#include <gmock/gmock.h>

#include "core/journal/reader.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

enum class Damage : std::uint8_t { OneBit = 0x01, WholeByte = 0xFF };

// Account 10 buys 4 lots and then 3 from account 11, which is then halted. No order stays open.
void trade_and_halt(Rig& rig) {
  rig.start();
  Trader trader(rig);
  for (const std::uint16_t lots : std::array<std::uint16_t, 2>{4, 3}) {
    trader.ask(limit_order(Side::Sell, lots, 8000, 11));
    trader.ask(limit_order(Side::Buy, lots));
    trader.await_command("orders state=open", "0 orders");
  }
  ASSERT_FALSE(trader.command("halt account 11").failed);
  // The file must have whole records after those that the tests damage.
  await_true("the halt is in the file", [&] {
    for (journal::Reader reader(rig.log_file()); const auto record = reader.next();) {
      if (record->type == journal::RecordType::Control) return true;
    }
    return false;
  });
}

// The damage falls between the two trades, on the Request of the third order.
void damage(const fs::path& log, Damage damage) {
  journal::Reader reader(log);
  std::uint64_t offset = 0;
  for (int requests = 0; requests < 3;) {
    offset = reader.offset();
    if (reader.next().value().type == journal::RecordType::Request) ++requests;
  }
  std::string bytes = read_file(log);
  bytes[offset] = static_cast<char>(bytes[offset] ^ static_cast<char>(damage));
  write_file(log, bytes);
}

// The gateway is stopped, its log becomes that of an earlier day, and the exchange starts a new day.
fs::path end_the_day(Rig& rig) {
  rig.gateway->stop();
  fs::rename(rig.log_file().parent_path(), rig.log_dir() / "20200102");
  rig.start_exchange();
  return rig.log_file();
}

// Runs the advised command, in a folder without a configuration, and returns what it printed.
std::string follow_the_advice(const Rig& rig) {
  const std::string before = read_file(rig.log_file());
  const Finished refusal = run(rig.gateway_launch());
  EXPECT_EQ(refusal.status, 1);
  EXPECT_THAT(refusal.errors, AllOf(HasSubstr("is damaged at offset"), HasSubstr("would be lost")));
  EXPECT_TRUE(read_file(rig.log_file()) == before);

  const std::string arguments = refusal.errors.substr(refusal.errors.rfind(" salvage "));
  const Finished salvage = run({{"sh", "-c", "cd / && \"$0\"" + arguments, program("oms-gateway")}});
  EXPECT_EQ(salvage.status, 0) << salvage.errors;
  EXPECT_TRUE(read_file(rig.log_file().string() + ".damaged") == before);
  return salvage.output;
}

void expect_position_and_account_halt(Trader& trader, const std::string& lots) {
  EXPECT_THAT(trader.command("positions").rows,
              AllOf(HasSubstr("10\tXJFL9\t" + lots + "\t"), HasSubstr("11\tXJFL9\t-" + lots + "\t")));
  EXPECT_EQ(trader.ask(limit_order(Side::Sell, 1, 8000, 11)).reject, RejectCode::Halted);
}

TEST(Salvage, OneWrongBitInYesterdaysLog_PositionsAndHaltsCarryOver) {
  Rig rig;
  trade_and_halt(rig);
  const fs::path yesterday = end_the_day(rig);
  damage(yesterday, Damage::OneBit);
  EXPECT_THAT(follow_the_advice(rig), HasSubstr("No record of the file is lost"));

  rig.start_gateway();
  EXPECT_GT(rig.log_file(), yesterday);
  Trader trader(rig);
  expect_position_and_account_halt(trader, "7");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
}

TEST(Salvage, WorseDamageInYesterdaysLog_HaltsTheNewDay_AndTellsTheMissingLots) {
  Rig rig;
  trade_and_halt(rig);
  damage(end_the_day(rig), Damage::WholeByte);
  EXPECT_THAT(follow_the_advice(rig), AllOf(HasSubstr("account 10 XJFL9 +3\n"), HasSubstr("order A0002 traded 3,")));

  rig.start_gateway();
  Trader trader(rig);
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).reject, RejectCode::Halted);
  EXPECT_THAT(trader.command("resume").text, HasSubstr("still halted: account 11"));
  expect_position_and_account_halt(trader, "4");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
}

TEST(Salvage, OneWrongBitInTodaysLogOfAKilledRun_LosesNothing) {
  Rig rig;
  trade_and_halt(rig);
  rig.gateway.reset();
  damage(rig.log_file(), Damage::OneBit);
  EXPECT_THAT(follow_the_advice(rig), HasSubstr("Wrong bits repaired: 1."));

  rig.start_gateway();
  EXPECT_THAT(rig.gateway->errors(), Not(HasSubstr("power cut")));
  Trader trader(rig);
  expect_position_and_account_halt(trader, "7");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).order_number.view(), "A0004");
}

TEST(Salvage, WorseDamageInTodaysLog_TheReplayBringsBackTheFills_AndNoNumberIsReused) {
  for (const bool killed : {true, false}) {
    Rig rig;
    trade_and_halt(rig);
    if (!killed) rig.gateway->stop();
    rig.gateway.reset();
    damage(rig.log_file(), Damage::WholeByte);
    EXPECT_EQ(count_of("journal ring", follow_the_advice(rig)), killed ? 1U : 0U);

    rig.start_gateway();
    EXPECT_THAT(rig.gateway->errors(), AllOf(HasSubstr("power cut"), HasSubstr("adopted order A0002")));
    Trader trader(rig);
    EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).reject, RejectCode::Halted);
    trader.command("resume");
    expect_position_and_account_halt(trader, "7");
    EXPECT_GE(trader.ask(limit_order(Side::Buy, 1)).order_number.view(), "A16C8");  // past the first lease
  }
}

TEST(Salvage, BesideARunningGateway_IsRefused_AndASoundLogIsLeftAlone) {
  Rig rig;
  rig.start();
  Launch salvage = rig.gateway_launch();
  salvage.arguments.insert(salvage.arguments.begin() + 1, {"salvage", rig.log_file().parent_path()});
  const Finished beside = run(salvage);
  EXPECT_EQ(beside.status, 1);
  EXPECT_THAT(beside.errors, HasSubstr("is in use by the gateway"));

  rig.gateway->stop();
  const Finished after = run(salvage);
  EXPECT_EQ(after.status, 0);
  EXPECT_THAT(after.output, HasSubstr("is sound"));
  EXPECT_FALSE(fs::exists(rig.log_file().string() + ".damaged"));
}

}  // namespace
}  // namespace ordergate::test
