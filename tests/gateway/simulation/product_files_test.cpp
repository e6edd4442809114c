// When the exchange's product files are taken, what happens while they are stale or cut off, and a contract's end.
#include <fmt/core.h>

#include "tests/gateway/simulation/rig/follower.hpp"
#include "tests/gateway/simulation/week_scenario.hpp"

namespace ordergate::simulation {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr int kByDay = 20;
constexpr int kAfterHours = 21;

class FilesInAWeek : public WeekScenario {
 protected:
  // On Monday at 09:00, with files from 07:30. TXFA7's last day is Wednesday.
  void SetUp() override {
    for (const int system : {kByDay, kAfterHours}) issue(system, 23000, january(4, 7h + 30min));
    begin(Knows::Hours, {.gateway = {"instruments=[]", "product_files=" + folder_.path().string(),
                                     "products.TXF.tick=1", "products.TXF.multiplier=200"}});
  }
  void TearDown() override { EXPECT_TRUE(Follower(world()).agrees()); }

  // P08 and P11 of one system. `cut_bytes` are missing from the end of P08.
  void issue(int system, int reference_price, WallTime time, std::size_t cut_bytes = 0) {
    std::string p08;
    std::string p11;
    for (const auto& [symbol, last_day] : contracts) {
      p08 += fmt::format("{0:10}{1}{2:09} 20261001{3}{4:09}IN00000001{3}0010{5:87}\n", symbol, last_day / 100, 0,
                         last_day, reference_price, "");
      p11 += fmt::format("{:10}0101{:09}0101{:09}\n", symbol, 25300, 20700);
    }
    p08.resize(p08.size() - cut_bytes);
    for (const auto& [code, bytes] : {std::pair("P08", p08), {"P11", p11}}) {
      const std::filesystem::path path = folder_ / fmt::format("{}.{}", code, system);
      test::write_file(path, bytes);
      last_write_time(path, std::chrono::file_clock::from_sys(time));
    }
  }
  void issue_now(int system, int reference_price, std::size_t cut_bytes = 0) {
    issue(system, reference_price, world().wall(), cut_bytes);
  }

  std::int32_t reference_price() {
    const gateway::ReferenceData& reference = world().state().reference();
    const oms::InstrumentIndex index = reference.directory.find_instrument(kNextMonth).value();
    return reference.limits.instruments[raw(index)].reference.scaled(0).value();
  }
  const gateway::ReferenceMeters& meters() { return world().gateway().channels().meters.reference; }

  std::map<std::string, int> contracts{{"TXFA7", 2027'01'06}, {"TXFB7", 2027'02'17}};

 private:
  test::TempDir folder_;
};

TEST_F(FilesInAWeek, NewFiles_AreTakenFiveMinutesBeforeASession_AndAtTheRoll) {
  go_to(4, 14h);
  issue_now(kAfterHours, 23100);
  go_to(4, 14h + 44min + 50s);
  EXPECT_EQ(reference_price(), 23000);
  world().pass(25s);
  EXPECT_EQ(reference_price(), 23100);
  EXPECT_THAT(world().operator_log(), HasSubstr("took the files of reference data; instruments: 2 changed"));

  go_to(5, 6h + 30min);
  issue_now(kByDay, 23200);
  go_to(5, 7h + 1min);
  EXPECT_EQ(reference_price(), 23200);
  contracts.emplace("TXFC7", 2027'03'17);
  issue_now(kByDay, 23300);
  go_to(5, 8h + 26min);
  EXPECT_EQ(reference_price(), 23300);
  EXPECT_TRUE(command("instruments state=open").ends_with("3 instruments"));
  EXPECT_THAT(world().operator_log(), Not(HasSubstr("stale")));
}

TEST_F(FilesInAWeek, StaleFiles_RaiseAnAlarmWhileTradingGoesOn_AndNewOnesAreTakenWhenTheyCome) {
  go_to(5, 8h + 24min);
  EXPECT_EQ(meters().stale_files.get(), 0U);
  go_to(5, 8h + 50min);
  EXPECT_EQ(meters().stale_files.get(), 2U);
  EXPECT_THAT(command("status"), HasSubstr("STALE PRODUCT FILES: P08.20, P11.20"));
  EXPECT_THAT(world().operator_log(), HasSubstr("stale product files: P08.20, P11.20"));
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
  issue_now(kByDay, 23100);
  world().pass(11s);
  EXPECT_EQ(reference_price(), 23100);
  EXPECT_EQ(meters().stale_files.get(), 0U);
  EXPECT_THAT(command("status"), Not(HasSubstr("STALE")));
}

TEST_F(FilesInAWeek, CutOffFileAtAReload_IsRefusedWithItsNameAndRecord) {
  issue_now(kByDay, 23100, 50);
  EXPECT_THAT(command("reload"),
              testing::AllOf(HasSubstr("nothing was reloaded"), HasSubstr("P08.20: record 2: the file is cut off")));
  EXPECT_EQ(reference_price(), 23000);
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
}

TEST_F(FilesInAWeek, CutOffFileBeforeASession_RaisesAnAlarm_UntilItIsWhole) {
  go_to(4, 14h);
  issue_now(kAfterHours, 23100, 50);
  go_to(4, 15h + 1min);
  EXPECT_THAT(world().operator_log(), HasSubstr("P08.21: record 2: the file is cut off"));
  EXPECT_THAT(command("status"), HasSubstr("THE LATEST FILES WERE REFUSED"));
  EXPECT_EQ(reference_price(), 23000);
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
  issue_now(kAfterHours, 23100);
  world().pass(11s);
  EXPECT_EQ(reference_price(), 23100);
  EXPECT_FALSE(meters().refused.get());
}

TEST_F(FilesInAWeek, CutOffFileAtARestartAndARoll_LeavesTheLogsData_AndOrdersCanBeCancelled) {
  const OrderNumber resting = place(buy(3)).order_number;
  world().trade_from_outside(Side::Sell, 1);
  issue_now(kByDay, 23100);
  command("reload");
  issue_now(kByDay, 23200, 50);
  world().kill();
  world().start();
  world().pass(5s);
  EXPECT_THAT(world().operator_log(), HasSubstr("trading goes on with the reference data in the log"));
  EXPECT_EQ(reference_price(), 23100);
  EXPECT_EQ(answer_to(client::Change{.order_number = resting, .kind = RequestKind::Cancel}).event,
            EventKind::Cancelled);

  go_to(5, 9h);
  EXPECT_TRUE(meters().refused.get());
  EXPECT_EQ(reference_price(), 23100);
  EXPECT_EQ(position(), 1);
  EXPECT_EQ(place(buy()).event, EventKind::Accepted);
}

TEST_F(FilesInAWeek, AfterItsLastDay_AContractIsSettled_AndMayLeaveTheFiles) {
  for (const std::string_view symbol : {kSymbol, kNextMonth}) {
    place(buy(3), symbol);
    world().trade_from_outside(Side::Sell, 3, 23000, symbol);
  }
  go_to(6, 13h + 20min);
  contracts.erase("TXFA7");
  for (const int system : {kByDay, kAfterHours}) issue_now(system, 23000);
  world().pass(11s);  // the files were stale, so these are taken although they drop a position
  EXPECT_EQ(meters().dropped_with_stake.get(), 1U);
  go_to(6, 13h + 44min);
  EXPECT_EQ(position(), 3);
  go_to(6, 13h + 47min);
  EXPECT_EQ(position(), 0);
  ASSERT_EQ(logged<journal::Settlement>().size(), 1U);
  EXPECT_EQ(logged<journal::Settlement>().front().lots, 3);
  EXPECT_EQ(meters().dropped_with_stake.get(), 0U);
  EXPECT_TRUE(Follower(world()).agrees());

  go_to(7, 7h + 1min);
  EXPECT_FALSE(world().state().directory().find_instrument(kSymbol));
  EXPECT_EQ(position_of(world().state(), kBuyer, kNextMonth), 3);
}

TEST_F(FilesInAWeek, LastDayWhileTheGatewayIsDown_IsSettledAtItsStart) {
  place(buy(3));
  world().trade_from_outside(Side::Sell, 3);
  contracts.erase("TXFA7");
  for (const int system : {kByDay, kAfterHours}) issue_now(system, 23000);
  EXPECT_THAT(command("reload"), HasSubstr("so the symbol can't be dropped"));
  world().stop();
  world().move_clock(january(8, 9h) - world().true_time());
  world().start();
  world().pass(5s);
  EXPECT_EQ(command("positions"), "0 positions");
  EXPECT_EQ(logged<journal::Settlement>().size(), 1U);
  EXPECT_EQ(meters().dropped_with_stake.get(), 0U);
}

}  // namespace
}  // namespace ordergate::simulation
