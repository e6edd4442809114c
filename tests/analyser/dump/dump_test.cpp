// The time that dump gives each record, with and without its filters, and the records and flags that it names.
#include <gmock/gmock.h>

#include <fstream>

#include "core/journal/fix_records.hpp"
#include "core/protocol/fix/notice.hpp"
#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using namespace journal;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSubsetOf;

using Lines = std::vector<std::string>;

Lines lines_in(const std::string& output) {
  Lines lines;
  for (const std::string_view line : split(trimmed(output), '\n')) lines.emplace_back(line);
  return lines;
}

// Each line's seconds and type, as in "00.420000 fix-report", from line `first` on. A Day's own records are 0 and 1.
Lines times_in(const std::string& output, std::size_t first = 2) {
  Lines times;
  for (const std::string& line : lines_in(output)) {
    times.push_back(line.substr(17, 9) + ' ' + std::string(cut(cut(line, ' ').second, ' ').first));
  }
  times.erase(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(std::min(first, times.size())));
  return times;
}

OrderNumber first_order() { return *OrderNumber::parse("A0000"); }

FixReport fix_report(Nanos since_start) {
  return {{Day::kWall + since_start},
          std::bit_cast<decltype(FixReport::message)>(fix::Report{.order_number = first_order()})};
}

FixNotice fix_notice(Nanos since_start, const fix::Notice& notice) {
  return {.envelope = {Day::kWall + since_start}, .message = fix::store(notice)};
}

class DumpTime : public testing::Test {
 protected:
  std::string dump() { return analyse({"dump", day_.save()}).output; }

  void expect_same_lines_with_order(std::size_t count) {
    const Lines filtered = lines_in(analyse({"dump", day_.save(), "--order", "A0000"}).output);
    EXPECT_EQ(filtered.size(), count);
    EXPECT_THAT(filtered, IsSubsetOf(lines_in(dump())));
  }

  Day day_;
};

TEST_F(DumpTime, FixMessages_ShowTheirOwn) {
  day_.add({.t1 = 1ms});
  day_.log.add(fix_notice(200ms, fix::Heartbeat{})).add(fix_report(420ms));
  EXPECT_THAT(times_in(dump(), 5), ElementsAre("00.200000 fix-notice", "00.420000 fix-report"));
  expect_same_lines_with_order(4);
}

TEST_F(DumpTime, FixRequest_HasThatOfItsRequestOrAnswer) {
  day_.log.add(FixRequest{.order_number = first_order(), .flags = FixRequest::kIsRequest}).add(Unlogged{});
  day_.log.add(day_.request({.t1 = 1s}));
  day_.log.add(FixRequest{.kind = FixRequestKind::Status}).add(fix_report(2s));
  day_.log.add(FixRequest{.order_number = first_order()}).add(fix_notice(3s, fix::BusinessReject{}));
  EXPECT_THAT(times_in(dump()),
              ElementsAre("01.000000 fix-request", "01.000000 unlogged", "01.000000 request", "02.000000 fix-request",
                          "02.000000 fix-report", "03.000000 fix-request", "03.000000 fix-notice"));
  expect_same_lines_with_order(4);
}

TEST_F(DumpTime, FixRequestThatNothingFollowsInItsStep_HasThatOfTheRecordBefore) {
  const FixRequest repeat{.order_number = first_order()};
  day_.log.add(fix_notice(1s, fix::Heartbeat{})).add(repeat).add(Commit{}).add(fix_report(2s));
  day_.log.add(FixRequest{.flags = FixRequest::kFreesId}).add(fix_report(3s));
  day_.log.add(repeat).add(Start{.at = Stamp(1s), .wall = Day::kWall + 4s}).add(repeat);
  EXPECT_THAT(times_in(dump()), ElementsAre("01.000000 fix-notice", "01.000000 fix-request", "02.000000 fix-report",
                                            "02.000000 fix-request", "03.000000 fix-report", "03.000000 fix-request",
                                            "04.000000 start", "04.000000 fix-request"));
  expect_same_lines_with_order(5);
}

TEST_F(DumpTime, AdoptedOrder_HasThatOfItsEvent) {
  day_.log.add(Request{.serial = Serial{1}, .order_number = first_order(), .disposition = Disposition::Adopted});
  day_.log.add(Event{.at = Day::kStart + 5s, .outcome = {.request = Serial{1}}});
  EXPECT_THAT(times_in(dump()), ElementsAre("05.000000 request", "05.000000 event"));
  expect_same_lines_with_order(2);
}

TEST_F(DumpTime, LeaseAndPosition_HaveThatOfTheRecordBefore_ButNotOfASpan) {
  day_.log.add(Position{}).add(Limits{Day::kStart + 2s});
  day_.stall(StallKind::Core, 1s, 3s).log.add(Lease{}).add(fix_report(4s));
  EXPECT_THAT(times_in(dump()), ElementsAre("00.000000 position", "02.000000 limits", "01.000000 stall",
                                            "02.000000 lease", "04.000000 fix-report"));
}

TEST_F(DumpTime, CarriedOverRecords_HaveThatOfTheFirstStart) {
  day_.log = LogBuilder();
  day_.log.add(Position{}).add(Control{.action = Action::Halt}).add(Commit{});
  EXPECT_THAT(dump(), testing::StartsWith("2027-01-04T00:00:00.000000Z position ")) << "there is no Start yet";
  day_.log.add(Start{.at = Day::kStart, .wall = Day::kWall + 7s});
  EXPECT_THAT(times_in(dump(), 0), ElementsAre("07.000000 position", "07.000000 control", "07.000000 start"));
}

TEST_F(DumpTime, Follow_HoldsAFixRequestUntilItsAnswerIsWritten) {
  day_.log.add(FixRequest{});
  const std::size_t written = day_.log.bytes().size();
  const std::string path = day_.save();
  Process follower({{program("oms-analyser"), "dump", path, "--follow"}});
  follower.await(" session ");
  day_.log.add(fix_report(2s)).add(FixRequest{.flags = FixRequest::kUsesUpId}).add(Commit{});
  std::ofstream(path, std::ios::app) << day_.log.bytes().substr(written);
  follower.await("uses-up-id\n");
  EXPECT_THAT(times_in(follower.output()),
              ElementsAre("02.000000 fix-request", "02.000000 fix-report", "02.000000 fix-request"));
  EXPECT_EQ(follower.output(), analyse({"dump", path}).output);
}

TEST(Dump, NamesEveryRecordAndFlag_ButThoseOfCommits) {
  Day day;
  day.log.add(Start{.at = Day::kStart, .wall = Day::kWall, .flags = Start::kAfterLoss | Start::kMarksCommits});
  day.log.add(Line{.change = LineChange::Advanced});
  day.log.add(Event{.outcome = {.flags = oms::Outcome::kReinstated}, .flags = Event::kFromExchange | Event::kReplayed});
  day.log.add(FixRequest{.kind = FixRequestKind::NewOrder, .flags = FixRequest::kFreesId});
  day.log.add(fix_notice(2s, fix::Logout{.why = fix::Why::SequenceTooLow, .received_seq = 2, .expected_seq = 5}));
  day.log.add(Commit{});
  using testing::EndsWith;
  EXPECT_THAT(lines_in(analyse({"dump", day.save()}).output),
              ElementsAre(HasSubstr(" start "), HasSubstr(" session "), EndsWith(" flags=after-loss"),
                          HasSubstr(" change=advanced "), EndsWith(" flags=from-exchange,replayed,reinstated"),
                          EndsWith(" msg_type=D next_in=0 flags=frees-id"),
                          HasSubstr(R"( msg_type=5 first=2 second=5 reason="MsgSeqNum too low, expecting 5 but)")));
}

}  // namespace
}  // namespace ordergate::test
