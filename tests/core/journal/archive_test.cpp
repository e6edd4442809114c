#include "core/journal/archive.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "core/journal/reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/log_builder.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Archive : public testing::Test {
 protected:
  Archive() {
    for (const std::uint32_t day : {20270104U, 20270105U, 20270106U})
      add_day(day, test::LogBuilder(day).add(Start{}).bytes());
  }

  void add_day(std::uint32_t day, const std::string& log) {
    create_directories(logs / std::to_string(day));
    test::write_file(logs / std::to_string(day) / kFileName, log);
    test::write_file(logs / std::to_string(day) / "gateway.log", "of " + std::to_string(day));
  }

  void run(std::uint32_t before, bool dry_run = false) {
    archive({logs, shelf, TradeDate{before}, dry_run}, [&](const std::string& line) { told += line + '\n'; });
  }

  static std::vector<std::string> entries(const fs::path& dir) {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(dir)) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }

  test::TempDir folder;
  fs::path logs = folder / "logs";
  fs::path shelf = folder / "archive";
  std::string told;
};

TEST_F(Archive, OldDays_MoveWhole_AndTheLatestStaysHoweverOld) {
  run(20270105);
  EXPECT_THAT(entries(logs), ElementsAre("20270105", "20270106"));
  run(20300101);
  EXPECT_THAT(entries(logs), ElementsAre("20270106"));
  EXPECT_THAT(entries(shelf), ElementsAre("20270104", "20270105"));
  EXPECT_EQ(test::read_file(shelf / "20270104/gateway.log"), "of 20270104");
}

TEST_F(Archive, LatestLogThatNoRunHasUsed_KeepsTheOneBeforeIt) {
  add_day(20270107, "ruined");
  add_day(20270108, test::LogBuilder(20270108).bytes());
  create_directories(logs / "20270109");
  run(20300101);
  EXPECT_THAT(entries(logs), ElementsAre("20270106", "20270107", "20270108", "20270109"));
}

TEST_F(Archive, DryRun_OnlyTells) {
  run(20300101, true);
  EXPECT_THAT(told, HasSubstr("would move " + (logs / "20270105").string()));
  EXPECT_EQ(entries(logs).size(), 3U);
  EXPECT_FALSE(exists(shelf));
}

TEST_F(Archive, ToAnotherFileSystem_CopiesAndThenRemoves) {
  shelf = "/dev/shm/ordergate-archive-test-" + std::to_string(::getpid());
  create_directories(shelf / "20270104.copying/left by a crash");
  const std::string log = test::read_file(logs / "20270104" / kFileName);
  run(20270105);
  EXPECT_THAT(entries(logs), ElementsAre("20270105", "20270106"));
  EXPECT_THAT(entries(shelf / "20270104"), ElementsAre("gateway.log", "omstw.log"));
  EXPECT_EQ(test::read_file(shelf / "20270104" / kFileName), log);
  remove_all(shelf);
}

TEST_F(Archive, DayThatIsThereAlready_IsRemovedOnlyIfItIsTheSame) {
  create_directories(shelf);
  for (const char* day : {"20270104", "20270105"}) copy(logs / day, shelf / day);
  test::write_file(shelf / "20270105/gateway.log", "of 20279999");
  EXPECT_THAT([&] { run(20300101); }, ThrowsMessage<std::runtime_error>(HasSubstr("exists, but is no copy of")));
  EXPECT_THAT(entries(logs), ElementsAre("20270105", "20270106"));
}

TEST_F(Archive, LinkToTheDay_IsNoCopyOfIt) {
  create_directories(shelf);
  create_directory_symlink(logs / "20270104", shelf / "20270104");
  EXPECT_THAT([&] { run(20300101); }, ThrowsMessage<std::runtime_error>(HasSubstr("is no copy of")));
  EXPECT_EQ(logs_in(logs).size(), 3U);
}

TEST_F(Archive, IntoTheLogDirOrOneOfItsDays_IsRefused) {
  for (const fs::path& place : {logs, logs / "", logs / "../logs", logs / "20270104/old"}) {
    shelf = place;
    EXPECT_THAT([&] { run(20300101); }, ThrowsMessage<std::runtime_error>(HasSubstr("a folder of its own"))) << place;
  }
  EXPECT_EQ(logs_in(logs).size(), 3U);
}

}  // namespace
}  // namespace ordergate::journal
