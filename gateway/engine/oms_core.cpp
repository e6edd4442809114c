#include "gateway/engine/oms_core.hpp"

#include "core/platform/cache.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBatch = 256;
constexpr std::size_t kReportsPerTick = 8;  // a report has its stamp already, and the clock is a tenth of its cost
constexpr Nanos kDiskPatience = 1s;
constexpr Nanos kLookAgain = 500us;  // when what is awaited rings no doorbell

Lines make_lines(const Config& config, const Line::Parts& parts) {
  Lines lines;
  for (const LineConfig& line : config.lines) lines.emplace_back(static_cast<LineIndex>(lines.size()), line, parts);
  return lines;
}

}  // namespace

OmsCore::OmsCore(const Config& config, DayState& state, journal::Ring& log, journal::Recorder& recorder,
                 Channels& channels, Host& host)
    : config_(config),
      state_(state),
      recorder_(recorder),
      channels_(channels),
      meters_(channels.meters.core),
      pulse_(host, meters_),
      books_(state, log, channels.outbound, meters_),
      lines_(make_lines(config, {state, books_, pulse_, host, meters_})),
      router_(config, state, books_, pulse_, lines_),
      requests_(state, books_, pulse_, router_, recorder, meters_),
      sweeper_(state, books_, router_, requests_),
      reports_(config, state, books_, sweeper_, recorder),
      keeper_(config, {state, books_, pulse_, lines_, router_, requests_, reports_, sweeper_}) {
  if (state.fix) fix_ = std::make_unique<FixDesk>(state, books_, pulse_, requests_, sweeper_, meters_);
  if (config.keep_warm && config.core.wait == WaitPolicy::Busy) warmer_ = std::make_unique<Warmer>(config, recorder);
  meters_.on_halts(state.halts);
  publish_gauges();
}

std::size_t OmsCore::poll() noexcept {
  books_.begin_turn();
  if (slept_) pulse_.resume();
  std::size_t work = channels_.core.poll();  // first, so that a halt overtakes whatever is in the ring
  const std::size_t taken = take_inputs();
  slept_ = false;
  if (taken != 0) keeper_.flush();

  const Stamp now = pulse_.tick();
  work += keeper_.poll();
  work += sweeper_.poll(now);
  work += router_.poll();
  if (books_.has_output_room()) keeper_.flush();
  keep_lease();
  signal_congestion();
  for (; const Observation* observation = channels_.observations.front(); channels_.observations.release()) {
    pulse_.observe(*observation);
    channels_.observations.pop();
  }
  pulse_.keep_evidence(books_);
  show_results(taken != 0);
  publish_gauges();
  if (warmer_ && work + taken == 0 && warmer_->poll(now, pulse_.last_request())) fetch_for_next_order();
  return work + taken;
}

// Warming runs the code over memory of its own. This fetches the memory that a real order reads and writes.
void OmsCore::fetch_for_next_order() noexcept {
  if (const auto orders = state_.book.orders().slots(); !orders.empty()) requests_.fetch_for_order_like(orders.back());
  for (Line& line : lines_) line.fetch_ahead();
  if (state_.fix) state_.fix->fetch_ahead(state_.book.orders().size());
  router_.fetch_ahead();
  books_.fetch_log();
  pulse_.moment();  // so that it isn't an order that has to read the wall clock
}

std::size_t OmsCore::take_inputs() noexcept {
  const std::uint8_t flags = slept_ ? journal::Request::kWokeCore : 0;
  std::size_t taken = 0;
  for (; taken < kBatch; ++taken, channels_.inbound.pop()) {
    const Input* input = channels_.inbound.front();
    if (input == nullptr || !books_.has_output_room()) break;
    if (const auto* order = std::get_if<in::NewOrder>(input)) {
      if (waits_for_disk()) break;
      requests_.on(*order, flags);
      continue;
    }
    const auto* by_fix = std::get_if<in::FixRequest>(input);
    if (by_fix != nullptr && !FixDesk::cancels(by_fix->request) && waits_for_disk()) break;
    std::visit(
        [&]<class Kind>(const Kind& each) {
          if constexpr (std::is_same_v<Kind, in::Change>) {
            requests_.on(each, flags);
          } else if constexpr (std::is_same_v<Kind, in::FixRequest>) {
            fix_->on(each, flags);
          } else if constexpr (std::is_same_v<Kind, in::FixLogon> || std::is_same_v<Kind, in::FixNotice>) {
            fix_->on(each);
          } else if constexpr (requires { keeper_.on(each); }) {
            if (taken % kReportsPerTick == 0) pulse_.tick();
            keeper_.on(each);
          } else if constexpr (!std::is_same_v<Kind, in::NewOrder>) {
            take(each);
          }
        },
        *input);
  }
  return taken;
}

// A disk that is only slow holds new orders back in the ring, and through it their clients. One that has failed,
// or stays behind, gets them refused.
bool OmsCore::waits_for_disk() noexcept {
  if (state_.numbers.awaits_lease()) keep_lease();  // it may have been synced while the core slept
  const bool behind = !books_.logs_new_orders(FixDesk::kRecordBytes) || state_.numbers.awaits_lease();
  if (!behind && disk_wait_since_ == Stamp{}) {
    gave_up_on_disk_ = false;
    return false;
  }
  const Stamp now = pulse_.tick();
  if (behind && !gave_up_on_disk_ && !recorder_.failing()) {
    if (disk_wait_since_ == Stamp{}) disk_wait_since_ = now;
    if (now - disk_wait_since_ < kDiskPatience) return true;
  }
  gave_up_on_disk_ = behind;
  if (const Stamp since = std::exchange(disk_wait_since_, {}); since != Stamp{}) {
    pulse_.observe(journal::Stall{since, now, journal::StallKind::JournalBehind});
  }
  return false;
}

void OmsCore::take(const in::Logon& input) noexcept {
  const Session* earlier = input.message.epoch == state_.epoch ? state_.sessions.find(input.message.session) : nullptr;
  const bool resumes = earlier != nullptr && earlier->user == input.user;
  if (!books_.logs_reports()) {
    if (resumes && earlier->connection != ConnectionId{}) take(in::Logoff{earlier->connection, earlier->id});
    return books_.tell(out::Admitted{input.connection});
  }
  Session& session = state_.sessions.open(resumes ? earlier->id : state_.sessions.next_id(), input.user);
  books_.connect(session, input.connection, input.other_clock, input.peer.view(), pulse_.tick());

  const bool missed_some = resumes && (input.message.last_report < state_.last_report || session.has_unlogged);
  const auto heartbeat_ms = static_cast<std::uint32_t>(config_.clients.heartbeat / 1ms);
  books_.tell(out::Admitted{input.connection,
                            {state_.epoch, session.id, session.last_request, state_.last_report, heartbeat_ms},
                            missed_some ? books_.log_end() : 0});
}

void OmsCore::take(const in::Logoff& input) noexcept {
  if (fix_) fix_->on(input);
  Session* session = state_.sessions.find(input.session);
  if (session == nullptr || session->connection != input.connection) return;
  session->connection = {};
  if (!state_.directory[session->user].cancel_on_disconnect) return;
  control(journal::Action::CancelAll, {.scope = journal::Scope::Session, .user = session->user, .session = session->id},
          "(disconnect)");
}

void OmsCore::keep_lease() noexcept {
  if (lease_end_offset_ != 0 && recorder_.synced() >= lease_end_offset_) {
    lease_end_offset_ = 0;
    state_.numbers.on_lease_synced();
  }
  if (lease_end_offset_ != 0 || !state_.numbers.wants_lease()) return;
  const journal::Lease lease = state_.numbers.new_lease();
  if (!books_.note(lease)) return;
  state_.numbers.apply(lease);
  lease_end_offset_ = books_.log_end();
  recorder_.hurry_sync_to(lease_end_offset_);
}

void OmsCore::signal_congestion() noexcept {
  bool congested = false;
  for (const Line& line : lines_) {
    if (line.phase != Line::Phase::Up) continue;
    congested = line.congested();
    if (!congested) break;
  }
  if (congested == (congested_since_ != Stamp{})) return;
  channels_.congested.store(congested, std::memory_order_relaxed);
  if (congested) {
    congested_since_ = pulse_.latest();
    return;
  }
  pulse_.observe(journal::Stall{std::exchange(congested_since_, {}), pulse_.latest(), journal::StallKind::LineFull});
  channels_.receive.doorbell.ring();
}

void OmsCore::show_results(bool made_room) noexcept {
  books_.commit();  // no client hears of anything before its record is safe
  if (made_room) channels_.inbound.release();
  const bool has_news = channels_.outbound.publish();
  if (has_news || (made_room && channels_.receiver_held_up.load(std::memory_order_relaxed))) {
    channels_.receive.doorbell.ring();
    pulse_.resume();
  }
}

void OmsCore::publish_gauges() noexcept {
  channels_.meters.core_turn.set(pulse_.latest());
  meters_.trading.set(router_.started());
  meters_.orders.set(state_.book.orders().size());
  meters_.order_numbers_left.set(state_.numbers.left());
  meters_.unanswered.set(state_.book.unanswered());
  meters_.queued.set(router_.queued());
  meters_.log_end.set(books_.log_end());
  if (warmer_) meters_.warming_orders.set(warmer_->orders_sent());
  for (const Line& line : lines_) line.meters().phase.set(line.phase);
}

Stamp OmsCore::next_turn() noexcept {
  const bool awaits_disk = disk_wait_since_ != Stamp{};
  const bool can_take = channels_.inbound.front() != nullptr && !awaits_disk && books_.has_output_room();
  if (can_take || channels_.core.waiting()) return {};
  if (awaits_disk || books_.put_off_work() || keeper_.walking()) return pulse_.latest() + kLookAgain;
  return std::min({keeper_.deadline(), router_.deadline(), sweeper_.deadline()});
}

void OmsCore::sleep() noexcept {
  Doorbell& doorbell = channels_.core.doorbell;
  doorbell.prepare_to_sleep();
  const Stamp deadline = next_turn();
  if (deadline == Stamp{}) return doorbell.stay_awake();
  doorbell.sleep_until(std::min(deadline, pulse_.latest() + SignOfLife::kPeriod));
  note_sleep();
}

void OmsCore::control(journal::Action action, const Target& target, std::string_view by) noexcept {
  books_.control(action, target, by, pulse_.tick());
  recorder_.hurry_sync_to(books_.log_end());  // so that a power cut can hardly undo a halt
  sweeper_.restart();
}

bool OmsCore::set_limits(std::shared_ptr<const oms::LimitTable>& limits,
                         std::span<const std::string> description) noexcept {
  if (!books_.logs_new_orders(description.size() * journal::kMaxRecordBytes)) return false;
  const Stamp now = pulse_.tick();
  for (const std::string& part : description) books_.note(journal::Limits{now}, part);
  books_.commit();
  state_.risk.swap_limits(limits);
  return true;
}

void OmsCore::log_out_fix_sessions(fix::Why why) noexcept {
  pulse_.tick();
  if (fix_) fix_->log_out_all(why);
}

bool OmsCore::at_rest() noexcept {
  return state_.book.unanswered() == 0 && !keeper_.walking() && channels_.inbound.front() == nullptr;
}

}  // namespace ordergate::gateway
