// The rules of the inbound ring, against a consumer that takes from whichever lane is ready.
#include "gateway/net/feeder.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace ordergate::gateway {
namespace {

constexpr std::size_t kOneOrder = 100;
constexpr std::size_t kFullRead = 65536;

// Each input carries its place in the order of arrival.
class Feeding : public testing::Test {
 protected:
  enum class Kind : std::uint8_t { Request, Report, Event };
  struct Arrival {
    Kind kind;
    std::size_t client = 0;
  };

  // As one read. Returns how many were taken.
  std::size_t send(std::size_t client, std::size_t count, std::size_t bytes) {
    Share& share = shares[client];
    feeder.begin(share, bytes);
    std::size_t taken = 0;
    for (; taken < count && feeder.takes_request(share); ++taken) {
      feeder.put_request(share, [&] { return in::NewOrder{.valid_ms = note({Kind::Request, client})}; });
    }
    feeder.publish();
    return taken;
  }

  void report(std::size_t count) {
    for (; count != 0 && feeder.takes_line_message(); --count) {
      feeder.put_report([&] { return in::TmpReport{.link = {.generation = note({Kind::Report})}}; });
    }
    feeder.publish();
  }

  void event() { feeder.put_event(in::LineClosed{.link = {.generation = note({Kind::Event})}}); }

  std::optional<std::uint32_t> take(Inbound::Lane& lane) {
    const Input* input = ring.ready_in(lane);
    if (input == nullptr) return std::nullopt;
    std::uint32_t place = 0;
    if (const auto* order = std::get_if<in::NewOrder>(input)) place = order->valid_ms;
    if (const auto* report = std::get_if<in::TmpReport>(input)) place = report->link.generation;
    if (const auto* event = std::get_if<in::LineClosed>(input)) place = event->link.generation;
    lane.pop();
    lane.release();
    return place;
  }

  std::size_t take_all(Inbound::Lane& lane) {
    std::size_t count = 0;
    while (take(lane)) ++count;
    return count;
  }

  std::uint32_t note(Arrival arrival) {
    arrivals.push_back(arrival);
    return static_cast<std::uint32_t>(arrivals.size() - 1);
  }

  std::unique_ptr<Channels> channels = std::make_unique<Channels>(false);
  Inbound& ring = channels->inbound;
  Feeder feeder{*channels};
  std::array<Share, 4> shares;
  std::vector<Arrival> arrivals;
};

TEST_F(Feeding, Burst_GetsOnlyItsShare_AndMoreAsTheCoreGoesOn) {
  EXPECT_EQ(send(0, 100'000, kFullRead), Share::kBacklog);
  EXPECT_EQ(send(0, 1, kOneOrder), 0U);
  EXPECT_EQ(send(1, 100, kFullRead), 100U);
  for (int i = 0; i < 128; ++i) take(ring.backlog);
  EXPECT_EQ(send(0, 100'000, kFullRead), 128U);
}

TEST_F(Feeding, SingleOrder_PassesAnotherClientsBurstAndReports_ButNotItsOwnBurst) {
  send(0, 1000, kFullRead);
  report(3000);
  send(0, 1, kOneOrder);
  send(1, 1, kOneOrder);
  EXPECT_EQ(take(ring.prompt), 4001U);
  EXPECT_EQ(take(ring.prompt), std::nullopt);
}

TEST_F(Feeding, ManySmallWrites_BecomeABurst) {
  for (int i = 0; i < 100; ++i) send(0, 1, kOneOrder);
  EXPECT_EQ(take_all(ring.backlog), 0U);
  EXPECT_EQ(take_all(ring.prompt), Share::kPrompt);
  EXPECT_EQ(take_all(ring.backlog), 100 - Share::kPrompt);
  send(0, 1, kOneOrder);
  EXPECT_EQ(take_all(ring.prompt), 1U);
}

TEST_F(Feeding, Burst_OvertakesOnlySoManyReports) {
  report(Feeder::kReportsOvertaken + 1);
  send(0, 10, kFullRead);
  EXPECT_EQ(take_all(ring.backlog), 0U);
  take(ring.reports);
  EXPECT_EQ(take_all(ring.backlog), 10U);
}

TEST_F(Feeding, ClientsThatFillTheirLanes_LeaveRoomForTheLines) {
  for (std::size_t client = 0; client < shares.size(); ++client) send(client, 100'000, kFullRead);
  for (Share& share : std::vector<Share>(1000)) {
    feeder.begin(share, kOneOrder);
    while (feeder.takes_request(share)) feeder.put_request(share, [] { return in::NewOrder{}; });
  }
  EXPECT_FALSE(feeder.has_room_for_clients());
  EXPECT_TRUE(feeder.takes_line_message());
}

TEST_F(Feeding, AnyTraffic_KeepsEachOrder_PassesNoEvent_AndAlwaysDrains) {
  std::mt19937 dice(1);
  std::set<std::uint32_t> waiting;
  std::array<std::uint32_t, 4> next_of_client{};
  std::uint32_t after_latest = 0;
  std::uint32_t next_event_or_report = 0;
  std::size_t overtakings = 0;
  const auto take_checked = [&](Inbound::Lane& lane) {
    const auto place = take(lane);
    if (!place) return false;
    const Arrival arrival = arrivals[*place];
    const bool is_oldest = *place == *waiting.begin();
    EXPECT_TRUE(is_oldest || arrival.kind == Kind::Request) << *place;
    EXPECT_TRUE(arrival.kind != Kind::Event || *place == after_latest) << "the event " << *place << " was overtaken";
    std::uint32_t& next = arrival.kind == Kind::Request ? next_of_client[arrival.client] : next_event_or_report;
    EXPECT_GE(*place, std::exchange(next, *place + 1));
    overtakings += is_oldest ? 0 : 1;
    after_latest = std::max(after_latest, *place + 1);
    waiting.erase(*place);
    return true;
  };
  const std::array lanes{&ring.prompt, &ring.backlog, &ring.reports};
  for (int step = 0; step < 3000; ++step) {
    const auto before = static_cast<std::uint32_t>(arrivals.size());
    const auto what = dice() % 40;
    if (what < 10) send(dice() % shares.size(), 1 + dice() % 3, kOneOrder);
    if (what == 10) send(dice() % 2, dice() % 600, kFullRead);
    if (what == 11) report(dice() % 600);
    if (what == 12) event();
    for (auto place = before; place < arrivals.size(); ++place) waiting.insert(place);
    Inbound::Lane& lane = *lanes[dice() % lanes.size()];
    for (auto left = dice() % 100; left != 0 && take_checked(lane);) --left;
    feeder.poll();
  }
  while (std::ranges::any_of(lanes, [&](Inbound::Lane* lane) { return take_checked(*lane); })) feeder.poll();
  EXPECT_TRUE(waiting.empty());
  EXPECT_GT(overtakings, 100U);
}

}  // namespace
}  // namespace ordergate::gateway
