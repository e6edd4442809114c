// How long a client of a pair can't trade: after the primary is killed, and during a handover.
#include <fmt/core.h>

#include <csignal>

#include "core/platform/clock.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/gateway_pair.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

// The same for a short day and a long one, so that only their orders differ.
constexpr std::size_t kCapacity = 1'200'000;
// Trading goes on for this long at the new primary, so that a stall just after its first answer is seen.
constexpr Nanos kAftermath = 300ms;

// A client with both addresses. It sends one order a ms, and tries again while the link is down.
class SteadyClient : client::Handler {
 public:
  explicit SteadyClient(const std::string& addresses) : client_({addresses, "demo", "demo"}, *this) {}

  void trade_for(Nanos span) {
    trade_until([end = monotonic_now() + span] { return monotonic_now() >= end; });
  }

  void ask_for_handover() {
    if (!client_.command("handover")) throw std::runtime_error("the link is down");
  }

  // Call it as soon as the primary has been killed or told to hand over. Returns when the client heard of the first
  // order that the exchange accepted through the other node.
  Stamp trade_through_change() {
    change_began_ = monotonic_now();
    longest_gap_ = {};
    trade_until([&] { return first_accepted_.has_value(); });
    trade_for(kAftermath);
    for (const Stamp deadline = monotonic_now() + test::Process::kPatience; client_.in_flight() != 0;
         client_.poll(1ms)) {
      if (monotonic_now() > deadline) throw std::runtime_error("an order was never answered");
    }
    return first_accepted_.value();
  }

  // Between two answers, since the change began.
  Nanos longest_gap() const { return longest_gap_; }
  std::size_t rejected() const { return rejected_; }

 private:
  void trade_until(const std::function<bool()>& done) {
    const Stamp deadline = monotonic_now() + test::Process::kPatience;
    for (Stamp due = monotonic_now(); !done();) {
      const Stamp now = monotonic_now();
      if (now > deadline) throw std::runtime_error("the standby did not take over; the link: " + link_news_);
      if (now < due) {
        client_.poll(due - now);
      } else if (client_.submit(test::limit_order(Side::Buy, 33), "XJFL9")) {
        due = now + 1ms;
      } else {
        client_.poll(1ms);
      }
    }
  }

  void on_answer(const client::Report& report, std::string_view /*symbol*/, client::RoundTrip trip) override {
    longest_gap_ = std::max(longest_gap_, trip.answered - std::exchange(last_answer_, trip.answered));
    if (report.reject != RejectCode::None) {
      if (++rejected_ == 1) fmt::print(stderr, "oms-bench: an order was rejected: {}\n", name_of(report.reject));
    } else if (!first_accepted_ && link_was_lost_ && trip.sent > change_began_ && report.event == EventKind::Accepted) {
      first_accepted_ = trip.answered;
    }
  }

  void on_done(RequestId /*command*/, bool failed, std::string_view text) override {
    if (failed) throw std::runtime_error("handover failed: " + std::string(text));
  }

  void on_link(client::Link link, std::string_view reason) override {
    link_news_ = reason;
    if (link == client::Link::Up) return;
    if (change_began_ == kNever) throw std::runtime_error("the link was lost too early: " + link_news_);
    link_was_lost_ = true;
  }

  Stamp change_began_ = kNever;
  Stamp last_answer_ = monotonic_now();
  std::optional<Stamp> first_accepted_;
  Nanos longest_gap_{};
  std::size_t rejected_ = 0;
  bool link_was_lost_ = false;
  std::string link_news_;
  client::Client client_;  // last, because its constructor runs callbacks
};

enum class Cause : std::uint8_t { Kill, Handover };

struct Row {
  std::string name;
  Cause cause;
  std::size_t orders;
  std::vector<double> outages_ms;
  std::size_t rejected = 0;
};

// One block, on a fresh pair. The client trades for `lead` before the change.
void add_round(Row& row, Nanos lead) {
  test::Rig rig;
  start_exchange(rig);
  GatewayPair nodes(rig, gateway_sets({"block"}, kCapacity), "sync");
  script(fmt::format("batch 64\nsend TwfNew {}\n", row.orders))(rig.address());
  SteadyClient trader(nodes.addresses());
  trader.trade_for(lead);
  const Stamp began = monotonic_now();
  row.cause == Cause::Kill ? rig.gateway->signal(SIGKILL) : trader.ask_for_handover();
  const Stamp accepted = trader.trade_through_change();
  nodes.standby().await("ready: ");
  nodes.require_standby_never_lost();
  row.outages_ms.push_back(1000 * seconds(row.cause == Cause::Kill ? accepted - began : trader.longest_gap()));
  row.rejected += trader.rejected();
}

// After a kill, the client library itself rejects an order that it could not deliver in 2 s. That is no miss.
void print(const Row& row) {
  const bool is_kill = row.cause == Cause::Kill;
  const double target_ms = is_kill ? 3000 : 200;
  const double worst_ms = std::ranges::max(row.outages_ms);
  const bool is_met = worst_ms <= target_ms && (is_kill || row.rejected == 0);
  fmt::print("  {:36} {:9} {:10.0f} {:10.0f} {:9}  at most {:.0f} ms{}: {}\n", row.name, row.orders,
             median(row.outages_ms), worst_ms, row.rejected, target_ms, is_kill ? "" : ", none rejected",
             is_met ? "met" : "MISSED");
}

}  // namespace

void takeover(unsigned rounds) {
  if (!GatewayPair::can_run("takeover")) return;
  std::vector<Row> rows;
  for (const auto& [name, cause] : {std::pair{"SIGKILL to the first order accepted", Cause::Kill},
                                    {"handover, longest gap in the answers", Cause::Handover}}) {
    for (const std::size_t orders : {1'000U, 1'000'000U}) rows.push_back({name, cause, orders});
  }
  for (unsigned round = 0; round < rounds; ++round) {
    // A takeover's time depends on when the lease was last renewed, so the rounds kill at different moments.
    for (Row& row : rows) add_round(row, 200ms + Nanos(500ms) * round / rounds);
  }
  fmt::print("\nblock, a standby in sync, one order per ms; the day's orders are all working\n");
  fmt::print("  {:36} {:>9} {:>10} {:>10} {:>9}  target, for the worst\n", "", "orders", "median ms", "worst ms",
             "rejected");
  for (const Row& row : rows) print(row);
  std::fflush(stdout);
}

}  // namespace ordergate::bench
