// `fills --follow` and `--after`, on logs that grow, roll, and are repaired under them.
#include "analyser/books/feed.hpp"

#include <gmock/gmock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/journal/shared_end.hpp"
#include "tests/analyser/books/books_day.hpp"

namespace {
bool disk_fails = false;
}

// It stands in for the C library's in this program.
extern "C" int fdatasync(int file) {
  if (!disk_fails) return static_cast<int>(::syscall(SYS_fdatasync, file));
  errno = EIO;
  return -1;
}

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Feed : public testing::Test {
 protected:
  Launch launch(std::vector<std::string> arguments, const std::string& log = {}) const {
    arguments.insert(arguments.begin(),
                     {program("oms-analyser"), "fills", log.empty() ? logs.path().string() : log, "--format", "csv"});
    return {arguments};
  }

  static std::vector<std::string> column(const std::string& csv, std::size_t place) {
    std::vector<std::string> cells;
    for (const std::string_view line : split(trimmed(csv), '\n')) cells.emplace_back(split(line, ',').at(place));
    cells.erase(cells.begin());
    return cells;
  }
  static std::vector<std::string> lots(const std::string& csv) { return column(csv, 8); }
  std::vector<std::string> cursors() const { return column(run(launch({"--trade-date", "all"})).output, 23); }

  TempDir logs;
  BooksDay monday{logs.path()};
};

TEST_F(Feed, Follow_WaitsForTheWholeStep_AndGoesOnIntoTheNextLog) {
  monday.add({.lots = 1}).add({.lots = 2}).save(1);
  Process feed(launch({"--follow"}, monday.path));
  feed.await("TXFA7,buy,1,");
  EXPECT_THAT(lots(feed.output()), ElementsAre("1"));

  monday.add({.lots = 3}).save();
  BooksDay tuesday(logs.path(), 20270105, 20270104);
  write_file(logs / "draft", tuesday.add({.lots = 4}).log.bytes());
  fs::rename(logs / "draft", tuesday.path);
  feed.await("TXFA7,buy,4,");
  EXPECT_THAT(lots(feed.output()), ElementsAre("1", "2", "3", "4"));
}

TEST_F(Feed, FillThatCannotBeSynced_IsNotPrinted) {
  monday.add({}).save();
  disk_fails = true;
  testing::internal::CaptureStdout();
  EXPECT_THAT([&] { analyser::feed_fills({.logs = {logs.path()}}, {}); },
              testing::ThrowsMessage<std::system_error>(HasSubstr("cannot sync")));
  disk_fails = false;
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

TEST_F(Feed, AfterEachCursor_ComeExactlyTheRowsThatFollowIt) {
  monday.add({.lots = 1}).add({.lots = 2, .account = 11}).save();
  BooksDay(logs.path(), 20270105, 20270104).save();
  BooksDay(logs.path(), 20270106, 20270105).add({.lots = 3}).save();
  const std::vector<std::string> all = cursors();
  ASSERT_EQ(all.size(), 3U);
  EXPECT_THAT(lots(run(launch({"--after", all[0]})).output), ElementsAre("2", "3"));
  EXPECT_THAT(lots(run(launch({"--after", all[1], "--account", "10"})).output), ElementsAre("3"));
  EXPECT_THAT(lots(run(launch({"--after", all[2]})).output), ElementsAre());
  EXPECT_THAT(lots(run(launch({"--after", ""})).output), ElementsAre("1", "2", "3"));

  write_file(monday.path, "ruined");
  EXPECT_EQ(run(launch({"--after", all[2]})).status, 0) << "the days before the cursor are not opened";
}

TEST_F(Feed, CursorOfAFillThatTheLogNoLongerHas_IsRefused) {
  monday.add({.lots = 1}).add({.lots = 2}).save();
  const std::string last = cursors().back();
  write_file(monday.path, BooksDay(logs.path()).add({.lots = 1}).add({.lots = 5}).add({.lots = 6}).log.bytes());
  const Finished refusal = run(launch({"--after", last}));
  EXPECT_EQ(refusal.status, 2);
  EXPECT_EQ(refusal.output, "");
  EXPECT_THAT(refusal.errors, HasSubstr("does not have the cursor's fill"));
  EXPECT_THAT(run(launch({"--after", last.substr(1)})).errors, HasSubstr("is not a cursor"));
}

TEST_F(Feed, LogThatIsReplaced_IsReadOnFromTheLastRow_OrRefusedIfThatIsGone) {
  monday.add({.lots = 1}).save();
  Process feed(launch({"--follow"}));
  const auto replace_with = [&](const BooksDay& day) {
    write_file(logs / "draft", day.log.bytes());
    fs::rename(logs / "draft", monday.path);
  };
  feed.await("TXFA7,buy,1,");
  replace_with(monday.add({.lots = 2}));
  feed.await("TXFA7,buy,2,");
  replace_with(BooksDay(logs.path()).add({.lots = 1}).add({.lots = 7}));
  EXPECT_EQ(feed.wait(), 2);
  EXPECT_THAT(lots(feed.output()), ElementsAre("1", "2"));
}

TEST_F(Feed, ArchivedDay_IsNeverSkipped_AndIsReadFromTheArchive) {
  monday.add({.lots = 1}).save();
  BooksDay(logs.path(), 20270105, 20270104).add({.lots = 2}).save();
  BooksDay(logs.path(), 20270106, 20270105).add({.lots = 3}).save();
  const std::vector<std::string> all = cursors();
  const TempDir archive;
  const Launch with_archive = launch({archive.path(), "--after", all[0]});
  EXPECT_THAT(lots(run(with_archive).output), ElementsAre("2", "3")) << "while it is empty";
  copy(logs / "20270105", archive / "20270105");
  EXPECT_THAT(lots(run(with_archive).output), ElementsAre("2", "3")) << "while both have the day";
  remove_all(logs / "20270105");

  const Finished gap = run(launch({"--after", all[0]}));
  EXPECT_EQ(gap.status, 2);
  EXPECT_THAT(gap.errors, HasSubstr("follows the log of 2027-01-05, which is not there"));
  EXPECT_THAT(run(launch({"--after", all[1]})).errors, HasSubstr("name the archive too"));
  EXPECT_THAT(lots(run(with_archive).output), ElementsAre("2", "3"));
}

class FeedOfAPair : public Feed {
 protected:
  // All that has been added to the day so far is on both nodes, whether or not this one has saved it.
  static BooksDay& share(BooksDay& day) {
    journal::SharedEnd(day.path).set(day.log.bytes().size());
    return day;
  }

  std::vector<std::string> lots_so_far() const { return lots(run(launch({"--after", ""})).output); }
};

TEST_F(FeedOfAPair, Follow_PrintsNothingBeyondTheSharedEnd_WhichMayBeWrittenAgain) {
  share(monday.add({.lots = 1}));
  BooksDay rejoined = monday.save();
  monday.add({.lots = 2}).save();
  Process feed(launch({"--follow"}));
  feed.await("TXFA7,buy,1,");

  fs::resize_file(monday.path, rejoined.log.bytes().size());
  share(rejoined.add({.lots = 7})).save();
  feed.await("TXFA7,buy,7,");
  EXPECT_THAT(lots(feed.output()), ElementsAre("1", "7"));
}

TEST_F(FeedOfAPair, NextDay_WaitsUntilThisOneIsWhole_AndBothNodesHaveRolled) {
  share(monday.add({.lots = 1})).add({.lots = 2}).save();
  BooksDay tuesday(logs.path(), 20270105, 20270104);
  share(tuesday.add({.lots = 4})).save();
  EXPECT_THAT(lots_so_far(), ElementsAre("1")) << "the mark is short of the file";
  const Finished listing = run(launch({"--trade-date", "all"}));
  EXPECT_THAT(lots(listing.output), ElementsAre("1"));
  EXPECT_THAT(listing.errors, HasSubstr("later days are left out"));

  share(monday.add({.lots = 3}));
  EXPECT_THAT(lots_so_far(), ElementsAre("1", "2")) << "the file is short of the mark";
  monday.save();
  EXPECT_THAT(lots_so_far(), ElementsAre("1", "2", "3", "4"));
}

TEST_F(FeedOfAPair, NodeThatRolledAlone_IsFollowedInTheDayThatTheOtherWentOnWith) {
  share(monday.add({.lots = 1})).save();
  BooksDay tuesday(logs.path(), 20270105, 20270104);
  const journal::SharedEnd nothing_yet(tuesday.path);
  tuesday.add({.lots = 9}).save();
  Process feed(launch({"--follow", "--after", ""}));
  feed.await("TXFA7,buy,1,");
  share(monday.add({.lots = 2})).save();
  feed.await("TXFA7,buy,2,");
  EXPECT_THAT(lots(feed.output()), ElementsAre("1", "2"));
}

TEST_F(FeedOfAPair, DayThatIsMovedAway_IsReadOnInTheLogThatComesInItsPlace) {
  share(monday.add({.lots = 1})).add({.lots = 2}).save();
  Process feed(launch({"--follow"}));
  feed.await("TXFA7,buy,1,");
  fs::rename(monday.path.parent_path(), logs / "20270104.old");

  const TempDir other_node;
  BooksDay again(other_node.path());
  share(again).save();
  fs::rename(again.path.parent_path(), monday.path.parent_path());
  again.path = monday.path;
  share(again.add({.lots = 1}).add({.lots = 7})).save();
  feed.await("TXFA7,buy,7,");
  EXPECT_THAT(lots(feed.output()), ElementsAre("1", "7"));
}

TEST_F(FeedOfAPair, DayThatIsMovedAwayForGood_IsNotSkipped) {
  share(monday.add({.lots = 1})).add({.lots = 2}).save();
  Process feed(launch({"--follow"}));
  feed.await("TXFA7,buy,1,");
  fs::rename(monday.path.parent_path(), logs / "20270104.old");
  BooksDay tuesday(logs.path(), 20270105, 20270104);
  share(tuesday.add({.lots = 4})).save();
  EXPECT_EQ(feed.wait(), 2);
  EXPECT_THAT(feed.errors(), HasSubstr("has been moved away"));
  EXPECT_THAT(lots(feed.output()), ElementsAre("1"));
}

TEST_F(FeedOfAPair, Cursor_HoldsOnTheOtherNode_EvenIfThatIsBehind) {
  share(monday.add({.lots = 1}).add({.lots = 2})).save();
  const std::string last = cursors().back();

  const TempDir other_node;
  BooksDay other(other_node.path());
  share(other.add({.lots = 1})).add({.lots = 2}).add({.lots = 3});
  journal::FileHeader header{.trading_day = 20270104, .file_id = 2};
  header.crc = header.expected_crc();
  write_file(other.path, std::string(bytes_of(header)) + other.log.bytes().substr(sizeof header));
  const Finished behind = run(launch({"--after", last}, other.path));
  EXPECT_EQ(behind.status, 0);
  EXPECT_EQ(behind.output, "");
  EXPECT_THAT(behind.errors, HasSubstr("the cursor lies beyond"));
  share(other);
  EXPECT_THAT(lots(run(launch({"--after", last}, other.path)).output), ElementsAre("3"));

  BooksDay foreign(other_node.path());
  write_file(foreign.path, share(foreign.add({.lots = 1}).add({.lots = 5})).log.bytes());
  EXPECT_THAT(run(launch({"--after", last}, foreign.path)).errors, HasSubstr("does not have the cursor's fill"));
}

}  // namespace
}  // namespace ordergate::test
