#include "gateway/app/oms_core.hpp"

#include "gateway/state/digest.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kBatch = 256;
// A lane is taken in runs of this many, between which a more urgent one may cut in.
constexpr std::size_t kRun = 16;
constexpr Nanos kStateCheckEvery = std::chrono::milliseconds(250);

}  // namespace

OmsCore::OmsCore(const Config& config, const LogDay& day, Stamp started, State& state, journal::Ring& ring,
                 journal::Recorder& recorder, Channels& channels, Host& host)
    : channels_(channels),
      context_(config, state, ring, recorder, channels.outbound, channels.meters.core, host, channels.gate.get()),
      lines_(context_, host),
      engine_(context_, lines_.ports(), started),
      venue_(context_, lines_, engine_.supervisor) {
  if (state.fix() != nullptr) fix_ = std::make_unique<FixRequests>(engine_, day);
  if (config.keep_warm && config.core.wait == WaitPolicy::Busy) warmer_ = std::make_unique<Warmer>(config, recorder);
  publish_gauges();
}

std::size_t OmsCore::poll() noexcept {
  context_.room.begin_turn();
  if (slept_) context_.clock.read_after_wait();
  std::size_t work = channels_.core.poll();  // first, so that a halt overtakes whatever is in the ring
  const std::size_t taken = take_inputs();
  slept_ = false;

  const Stamp now = context_.clock.read();
  venue_.poll();
  work += engine_.poll();
  if (fix_) work += fix_->poll();
  if (context_.room.for_outputs()) venue_.flush();
  signal_congestion();
  take_observations();
  take_kernel_stamps();
  publish_results(taken != 0);
  publish_gauges();
  if (warmer_ && work + taken == 0 && warmer_->poll(now, context_.evidence.last_request())) fetch_for_next_order();
  return work + taken;
}

// The requests leave before any report is looked at. A prompt one ends the batch of a backlog, and leaves with it.
std::size_t OmsCore::take_inputs() noexcept {
  Inbound& inbound = channels_.inbound;
  const auto prompt_waits = [&] { return inbound.ready_in(inbound.prompt) != nullptr; };
  const auto request_waits = [&] { return prompt_waits() || inbound.ready_in(inbound.backlog) != nullptr; };
  std::size_t taken = take_batch(inbound.backlog, prompt_waits);
  taken += take_batch(inbound.prompt, [] { return false; });
  if (taken != 0) venue_.flush();
  return taken + take_batch(inbound.reports, request_waits);
}

template <class MustYield>
std::size_t OmsCore::take_batch(Inbound::Lane& lane, MustYield must_yield) noexcept {
  if (lane.front() == nullptr) return 0;
  std::size_t taken = 0;
  for (std::size_t in_run = kRun; in_run == kRun && taken < kBatch && (taken == 0 || !must_yield()); taken += in_run) {
    in_run = take_run(lane);
  }
  lane.release();
  return taken;
}

std::size_t OmsCore::take_run(Inbound::Lane& lane) noexcept {
  std::size_t taken = 0;
  for (; taken < kRun; ++taken, lane.pop()) {
    const Input* input = channels_.inbound.ready_in(lane);
    if (input == nullptr || !context_.room.for_outputs() || !take(*input, taken == 0)) break;
  }
  return taken;
}

// One step. False if the input has to stay in the ring until the disk has caught up.
bool OmsCore::take(const Input& input, bool begins_run) noexcept {
  const std::uint8_t flags = slept_ ? journal::Request::kWokeCore : 0;
  const auto flags_of = [flags](const in::RequestHeader& header) -> std::uint8_t {
    return header.wall_clock_t0 ? flags | journal::Request::kCoarseT0 : flags;
  };
  const auto take_kind = [&]<class Kind>(const Kind& each) {
    if constexpr (std::is_same_v<Kind, in::NewOrder>) {
      if (engine_.disk_wait.holds_back_order()) return false;
      engine_.requests.on(each, flags_of(each.header));
    } else if constexpr (std::is_same_v<Kind, in::Change>) {
      engine_.requests.on(each, flags_of(each.header));
    } else if constexpr (std::is_same_v<Kind, in::FixRequestInRing>) {
      const in::FixRequest whole = each.whole();
      if (!FixRequests::cancels(whole.request) && engine_.disk_wait.holds_back_order()) return false;
      fix_->on(whole, flags);
    } else if constexpr (std::is_same_v<Kind, in::Logon>) {
      engine_.logons.on(each);
    } else if constexpr (std::is_same_v<Kind, in::Logoff>) {
      if (fix_) fix_->on(each);
      engine_.logons.on(each);
    } else if constexpr (requires { fix_->on(each); }) {
      fix_->on(each);
    } else {
      // A report has its stamp already, and reading the clock is a tenth of its cost.
      if (begins_run || !std::is_same_v<Kind, in::TmpReport>) context_.clock.read();
      venue_.on(each);
    }
    return true;
  };
  // The two commonest kinds are spared the call through a table.
  if (const auto* order = std::get_if<in::NewOrder>(&input)) return take_kind(*order);
  if (const auto* report = std::get_if<in::TmpReport>(&input)) return take_kind(*report);
  return std::visit(take_kind, input);
}

void OmsCore::take_observations() noexcept {
  for (; const Observation* observation = channels_.observations.front(); channels_.observations.release()) {
    context_.evidence.observe(*observation);
    channels_.observations.pop();
  }
  context_.evidence.poll(context_.clock.latest());
}

// Like all evidence, they give way to orders when the log is short of room.
void OmsCore::take_kernel_stamps() noexcept {
  SpscRing<KernelStamp>& ring = channels_.kernel_stamps;
  for (; const KernelStamp* stamp = ring.front(); ring.release()) {
    if (const auto* departed = std::get_if<in::BytesDeparted>(stamp)) {
      lines_[departed->link.line].on(*departed);
    } else if (context_.room.in_log(LogUse::NewOrder)) {
      context_.journal.write(std::get<journal::Arrived>(*stamp));
    }
    ring.pop();
  }
}

// The warmer runs the code over memory of its own. This fetches the memory that a real order reads and writes.
void OmsCore::fetch_for_next_order() noexcept {
  const auto orders = state().book().orders().slots();
  if (!orders.empty()) engine_.requests.fetch_for_order_like(orders.back());
  for (TmpLine& line : lines_) line.fetch_ahead();
  if (fix_) state().fix()->fetch_ahead(orders.size());
  engine_.router.fetch_ahead();
  context_.journal.fetch_ahead();
  context_.clock.moment();  // so that it isn't an order that has to read the wall clock
}

void OmsCore::signal_congestion() noexcept {
  const bool congested = engine_.router.congested();
  if (congested == (congested_since_ != Stamp{})) return;
  channels_.congested.store(congested, std::memory_order_relaxed);
  const Stamp now = context_.clock.latest();
  if (congested) {
    congested_since_ = now;
    return;
  }
  context_.evidence.observe(journal::Stall{std::exchange(congested_since_, {}), now, journal::StallKind::LineFull});
  channels_.receive.doorbell.ring();
}

void OmsCore::publish_results(bool made_room) noexcept {
  context_.journal.commit();  // no client hears of anything before its record is safe
  const bool has_news = context_.gate == nullptr ? channels_.outbound.publish() : publish_released();
  if (has_news || (made_room && channels_.receiver_held_up.exchange(false, std::memory_order_acq_rel))) {
    channels_.receive.doorbell.ring();
    context_.clock.read_after_wait();
  }
}

// In a pair, a report also waits for the standby to have its record. False if none could be published.
[[gnu::noinline]] bool OmsCore::publish_released() noexcept {
  StandbyGate& gate = *context_.gate;
  const Stamp now = context_.clock.latest();
  if (now >= next_state_check_ && gate.checks.has_room()) {
    next_state_check_ = now + kStateCheckEvery;
    gate.checks.claim() = {context_.journal.end(), state_checks_, partial_digest_of(state(), state_checks_)};
    gate.checks.publish();
    ++state_checks_;
  }
  const bool has_new = held_outputs_.hold(channels_.outbound.written(), context_.journal.end(), now);
  if (!held_outputs_.holds_any()) return false;
  held_outputs_.release(gate.released(now));
  if (has_new && held_outputs_.holds_any()) gate.wake_cluster_thread();
  return channels_.outbound.publish_to(held_outputs_.free_to());
}

bool OmsCore::has_released_work() noexcept {
  const std::uint64_t released = context_.gate->released(context_.clock.latest());
  const auto has_bytes = [&](const TmpLine& line) { return line.has_released_bytes(released); };
  return held_outputs_.would_release(released) ||
         (std::ranges::any_of(lines_, has_bytes) && context_.room.for_outputs());
}

void OmsCore::publish_gauges() noexcept {
  CoreMeters& meters = context_.meters;
  channels_.meters.core_turn.set(context_.clock.latest());
  meters.trading.set(engine_.router.started());
  meters.orders.set(state().book().orders().size());
  meters.order_numbers_left.set(state().order_numbers().left());
  meters.unanswered.set(state().book().unanswered());
  meters.queued.set(engine_.router.queued());
  meters.log_end.set(context_.journal.end());
  if (warmer_) meters.warming_orders.set(warmer_->orders_sent());
  for (const TmpLine& line : lines_) line.publish_gauges();
}

Stamp OmsCore::next_turn() noexcept {
  const bool has_input = channels_.inbound.has_ready() && !engine_.disk_wait.waiting();
  if ((has_input && context_.room.for_outputs()) || channels_.core.waiting()) return {};
  if (context_.gate != nullptr && has_released_work()) return {};
  // A time-out that found no room for its notice is due already. The engine's deadline then says when to look again.
  return context_.room.put_off_work() ? engine_.deadline() : std::min(engine_.deadline(), venue_.deadline());
}

void OmsCore::spin() noexcept {
  constexpr int kLooks = 32;  // about a microsecond
  for (int look = 0; look < kLooks && channels_.inbound.empty(); ++look) cpu_relax();
}

void OmsCore::sleep() noexcept {
  Doorbell& doorbell = channels_.core.doorbell;
  doorbell.prepare_to_sleep();
  const Stamp deadline = next_turn();
  if (deadline == Stamp{}) return doorbell.stay_awake();
  doorbell.sleep_until(std::min(deadline, context_.clock.latest() + SignOfLife::kPeriod));
  note_sleep();
}

void OmsCore::log_out_fix_sessions(fix::Why why) noexcept {
  context_.clock.read();
  if (fix_) fix_->log_out_all(why);
}

bool OmsCore::hang_up_lines() noexcept {
  bool all = true;
  for (TmpLine& line : lines_) all = line.hang_up() && all;
  return all;
}

bool OmsCore::at_rest() noexcept {
  return state().book().unanswered() == 0 && !engine_.supervisor.recovering() && !engine_.mass_cancel.under_way() &&
         channels_.inbound.empty();
}

}  // namespace ordergate::gateway
