// Each rule of `explain`, on a log that holds just the evidence for it, and on one that falls short.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/analyser/day.hpp"

namespace ordergate::test {
namespace {

using namespace journal;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Of the slowest request: "stage/cause: evidence".
std::string verdict(const Day& day) {
  const auto slow = nlohmann::json::parse(analyse({"explain", day.save(), "--format", "json"}).output)["slowest"][0];
  return slow["stage"].get<std::string>() + '/' + slow["cause"].get<std::string>() + ": " +
         slow["evidence"].get<std::string>();
}

std::string verdict(const Trip& trip) { return verdict(Day().add(trip)); }

TEST(Explain, RequestsOwnFlags_NameTheCause) {
  EXPECT_THAT(verdict({.ring = 90us, .request_flags = Request::kWokeCore}), StartsWith("ring/woken"));
  EXPECT_THAT(verdict({.core = 1s, .request_flags = Request::kThrottled}), StartsWith("core/flow_limit"));
  EXPECT_THAT(verdict({.core = 1s, .sent_flags = Sent::kWasBlocked}), StartsWith("core/socket_full"));
  EXPECT_THAT(verdict({.exchange = 1s}), StartsWith("exchange/slow_exchange"));
  EXPECT_THAT(verdict({.exchange = 1s, .event_flags = Event::kFromExchange | Event::kReplayed}),
              StartsWith("exchange/line_dropped"));
  EXPECT_THAT(verdict({.late = 1s}), StartsWith("before T0/client_late"));
}

TEST(Explain, WithoutEvidence_SaysUnexplained) {
  EXPECT_THAT(verdict({.inbound = 5ms, .request_flags = Request::kWokeCore}),
              StartsWith("client to gateway/unexplained"));
  EXPECT_THAT(verdict({.ring = 5ms, .ahead = 3}), StartsWith("ring/unexplained"));
  EXPECT_THAT(verdict({.core = 5ms}), StartsWith("core/unexplained"));
  EXPECT_THAT(verdict({.send = 5ms}), StartsWith("send()/unexplained"));
}

TEST(Explain, ManyReportsAheadInTheRing_AreAQueue) {
  EXPECT_THAT(verdict({.ring = 300us, .ahead = 220}), StartsWith("ring/queued: behind 220 inputs"));
  EXPECT_THAT(verdict({.ring = 30ms, .ahead = 220}), StartsWith("ring/unexplained"));
}

TEST(Explain, Stalls_CountOnlyIfTheyCoverHalfOfTheStage) {
  EXPECT_THAT(verdict(Day().add({.ring = 10ms}).stall(StallKind::Core, 0ms, 4ms)), StartsWith("ring/unexplained"));
  EXPECT_THAT(verdict(Day().add({.ring = 10ms}).stall(StallKind::Core, 8ms, 90ms)), StartsWith("ring/unexplained"));
  EXPECT_EQ(verdict(Day().add({.ring = 10ms}).stall(StallKind::Core, 6ms, 9ms).stall(StallKind::Core, 0ms, 4ms)),
            "ring/stalled: an interrupt or the host: the core stood still for 7 ms");
}

TEST(Explain, StoppedProcess_IsBlamedInWhicheverStageTheRequestWas) {
  for (const Trip& trip : {Trip{.t1 = 1s, .inbound = 1s}, Trip{.ring = 1s}, Trip{.send = 1s}, Trip{.exchange = 1s}}) {
    EXPECT_THAT(verdict(Day().add(trip).stall(StallKind::Process, 0s, 1s)), HasSubstr("/stalled: the whole process"));
  }
}

TEST(Explain, KernelsCharges_TellPreemptionFromPageFaults) {
  Day preempted;
  preempted.add({.ring = 4ms, .request_flags = Request::kWokeCore});
  preempted.log.add(Usage{.from = Day::kStart + 3ms, .to = Day::kStart + 13ms, .waited_for_cpu = 3900us});
  EXPECT_THAT(verdict(preempted), StartsWith("ring/stalled: preempted"));

  Day faulted;
  faulted.add({.core = 4ms}).stall(StallKind::Core, 0ms, 4ms);
  faulted.log.add(Usage{.from = Day::kStart, .to = Day::kStart + 10ms, .page_faults = 2});
  EXPECT_THAT(verdict(faulted), StartsWith("core/stalled: 2 page faults"));
}

TEST(Explain, BackPressure_IsTracedFromBeforeT1) {
  EXPECT_THAT(verdict(Day().add({.t1 = 1s, .inbound = 1s}).stall(StallKind::LineFull, 0s, 1s)),
              StartsWith("client to gateway/socket_full"));
  EXPECT_THAT(verdict(Day().add({.t1 = 1s, .late = 1s}).stall(StallKind::JournalBehind, 0s, 1s)),
              StartsWith("before T0/disk_behind"));
}

TEST(Explain, Burst_IsAQueue_EvenIfTheCoresLongTurnWasRecordedAsAStall) {
  Day day;
  for (int i = 1; i <= 200; ++i) day.add({.ring = 5us * i, .send = 1us});
  day.stall(StallKind::Core, 0ms, 1ms);
  EXPECT_THAT(verdict(day), StartsWith("ring/queued: behind 199 earlier requests"));
}

TEST(Explain, CrowdThatWaitedTogether_IsNotAQueue) {
  Day day;
  for (int i = 1; i <= 200; ++i) day.add({.ring = 10ms + 1us * i});
  EXPECT_THAT(verdict(day), StartsWith("ring/unexplained"));
}

TEST(Explain, WaitForThePreviousSend_IsNamed) {
  EXPECT_EQ(verdict(Day().add({.send = 300us, .exchange = 1us}).add({.t1 = 10us, .ring = 295us})),
            "ring/queued: behind 1 earlier request, whose send() took 300 us");
}

TEST(Explain, RequestAndAnswerBothUnread_BlameTheReceiveThread) {
  EXPECT_THAT(verdict(Day().add({.exchange = 10ms}).add({.t1 = 10ms, .inbound = 9ms})),
              StartsWith("exchange/receive_held_up"));
  EXPECT_THAT(verdict(Day().add({.exchange = 9ms}).add({.t1 = 10ms, .inbound = 10ms})),
              StartsWith("client to gateway/receive_held_up"));
}

TEST(Explain, SumsTheSlowestPerCent_WithAdvice) {
  Day day;
  for (int i = 0; i < 397; ++i) day.add({.t1 = 1ms * i});
  for (int i = 1; i <= 3; ++i) day.add({.t1 = 1s * i, .core = 100ms, .request_flags = Request::kThrottled});
  const std::string text = analyse({"explain", day.save(), "--top", "2"}).output;
  EXPECT_THAT(text, HasSubstr("The slowest 1%, 4 of 400 requests, took 50 us or more"));
  EXPECT_THAT(text, ContainsRegex("flow limit +3 +100.0%"));
  EXPECT_THAT(text, HasSubstr("flow limit: Stay under"));
  EXPECT_EQ(count_of("held until", text), 2U);
  EXPECT_THAT(analyse({"explain", day.save(), "--span", "t1-t0"}).output, testing::Not(HasSubstr("flow limit")));
  EXPECT_EQ(analyse({"explain", day.save(), "--span", "T2-planned"}).status, 2);
}

TEST(Explain, KernelStamps_TellOurLateReadFromALateSender) {
  EXPECT_EQ(verdict({.inbound = 5ms, .unread = 4ms}),
            "client to gateway/receive_held_up: it lay unread in the socket for 4 ms");
  EXPECT_EQ(verdict({.inbound = 5ms, .unread = 1ms}),
            "client to gateway/slow_client: it reached this host 4 ms after T0");
  EXPECT_THAT(verdict({.exchange = 5ms, .unread = 1us, .answer_unread = 4ms}),
              StartsWith("exchange/receive_held_up: its answer lay unread"));
  EXPECT_THAT(verdict({.exchange = 5ms, .unread = 1us}), StartsWith("exchange/slow_exchange"));
  // Both were late by themselves. Without the stamps, that reads as a held-up receive thread.
  EXPECT_THAT(verdict(Day().add({.exchange = 10ms, .unread = 1us}).add({.t1 = 10ms, .inbound = 9ms, .unread = 1us})),
              StartsWith("exchange/slow_exchange"));
  EXPECT_THAT(verdict(Day().add({.exchange = 9ms, .unread = 1us}).add({.t1 = 10ms, .inbound = 10ms, .unread = 1us})),
              StartsWith("client to gateway/slow_client"));
}

TEST(Explain, StampOfAReadWithLaterRequests_BlamesNoClient) {
  EXPECT_THAT(verdict(Day().add({.inbound = 5ms, .unread = 1us}).add({.ring = 20us, .unread = 1us})),
              StartsWith("client to gateway/unexplained"));
}

TEST(Explain, WireToWire_IsSplitAtOurStamps) {
  Day day;
  day.add({.inbound = 1s, .send = 1s, .unread = 40us});
  const auto tail =
      nlohmann::json::parse(analyse({"explain", day.save(), "--span", "wire", "--format", "json"}).output);
  EXPECT_EQ(tail["slowest"][0]["total"], 46'000);
  EXPECT_EQ(tail["slowest"][0]["cause"], "receive_held_up");
  EXPECT_EQ(tail["tail"]["stages"]["client to gateway"], 40'000);
  EXPECT_EQ(tail["tail"]["stages"]["send()"], 3'000);
}

std::string advice(const Day& day) {
  return nlohmann::json::parse(
      analyse({"explain", day.save(), "--format", "json"}).output)["tail"]["causes"][0]["advice"];
}

TEST(Advice, NamesTheReceiveThreadsCpu_OnlyIfThereIsSuchAThreadWithoutOne) {
  const Trip read_late{.inbound = 5ms, .unread = 4ms};
  EXPECT_THAT(advice(Day("core.mode=threaded\nreceive.cpu=any\n").add(read_late)), HasSubstr("(receive.cpu)"));
  EXPECT_THAT(advice(Day("core.mode=threaded\nreceive.cpu=2\n").add(read_late)), StartsWith("Keep clients"));
  for (const Trip& trip : {read_late, Trip{.ring = 300us, .ahead = 220}}) {
    EXPECT_THAT(
        advice(Day("core.mode=inline\ncore.wait=busy\n").add(trip)),
        AllOf(HasSubstr("core.mode=threaded"), Not(HasSubstr("receive.cpu")), Not(HasSubstr("receive thread"))));
  }
}

TEST(Advice, IsToBlock_WhenASpinningCoreSharesItsCpu) {
  const auto stalled = [](std::string_view conditions, Nanos waited_for_cpu) {
    Day day(conditions);
    day.add({.ring = 5ms}).stall(StallKind::Core, 0s, 5ms);
    day.log.add(Usage{Day::kStart, Day::kStart + 20ms, waited_for_cpu});
    return advice(day);
  };
  EXPECT_THAT(stalled("core.wait=busy\n", 5ms), HasSubstr("set core.wait=block"));
  EXPECT_THAT(stalled("core.wait=busy\ncore.scheduling=CPU 1, x\nreceive.scheduling=CPU 1, y\n", 1us),
              HasSubstr("set core.wait=block"));
  EXPECT_THAT(stalled("core.wait=block\n", 5ms), StartsWith("Pin the core"));
  EXPECT_THAT(stalled("core.wait=busy\ncore.cpu=1\ncore.scheduling=CPU 1, SCHED_FIFO priority 90\n", 1us),
              StartsWith("Isolate the core's CPU and lock"));
}

TEST(Advice, FitsTheRunOfTheSlowRequest_NotTheLatest) {
  Day day("core.mode=inline\n");
  day.add({.inbound = 5ms, .unread = 4ms});
  day.log.add(Start{.at = Day::kStart + 1s, .wall = Day::kWall + 1s, .boot = {1}}, "core.mode=threaded\n");
  EXPECT_THAT(advice(day.add({.t1 = 2s})), HasSubstr("also receives"));
}

}  // namespace
}  // namespace ordergate::test
