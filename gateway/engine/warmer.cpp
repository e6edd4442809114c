#include "gateway/engine/warmer.hpp"

#include <unistd.h>

#include "core/oms/life_cycle.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

// A pass without its send() takes well under a microsecond, so it can be frequent. One with it holds up an order
// that arrives meanwhile, so it is made only when the kernel's path would otherwise be colder than that costs.
constexpr Nanos kPassEvery = 50us;
constexpr Nanos kKernelColdAfter = 5ms;
constexpr Nanos kSendEvery = 500us;
constexpr std::size_t kLogBytes = 65536;
constexpr SessionId kSession{1};
constexpr AccountId kAccount{1};
constexpr Price kPrice = Price::from_scaled(1, 0);
constexpr Symbol kSymbol = *Symbol::from("WARM");

// One instrument, one account and one user, with no limits.
Config private_config(Config config) {
  config.order_capacity = config.queue_size = 1;
  config.lines = {{.credentials = {.system_type = tmp::system_type(Market::Futures, TradingSession::Day)}}};
  config.fix.sessions = {{.account = kAccount}};
  config.trading = {};
  config.trading.directory.add(oms::Instrument{kSymbol});
  config.trading.directory.add(oms::Account{kAccount});
  config.trading.directory.add(oms::User{.name = "warmer", .trader = true, .accounts = {true}});
  config.trading.limits =
      std::make_shared<oms::LimitTable>(oms::LimitTable{.instruments = {{kPrice, kPrice, kPrice, kPrice}},
                                                        .accounts = {oms::AccountRules{}},
                                                        .users = {oms::LimitSet{}}});
  return config;
}

std::filesystem::path scratch_ring(const Config& config) {
  return config.journal.ring_dir / ("ordergate-warmer-" + std::to_string(::gettid()));
}

std::pair<Descriptor, Descriptor> private_connection() {
  try {
    return loopback_connection();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(error.what() + std::string(", to keep warm with; set core.keep_warm to false"));
  }
}

Lines private_line(const Config& config, const Line::Parts& parts) {
  Lines lines;
  lines.emplace_back(0, config.lines.front(), parts).phase = Line::Phase::Up;
  return lines;
}

}  // namespace

Warmer::Warmer(const Config& config, const journal::Recorder& recorder)
    : config_(private_config(config)),
      state_(config_),
      fresh_numbers_(state_.numbers),
      log_(scratch_ring(config), 0, 0, kLogBytes),
      books_(state_, log_, reports_, meters_),
      pulse_(host_, meters_),
      lines_(private_line(config_, {state_, books_, pulse_, host_, meters_})),
      router_(config_, state_, books_, pulse_, lines_),
      desk_(state_, books_, pulse_, router_, recorder, meters_),
      sweeper_(state_, books_, router_, desk_),
      order_{.arrival = {.session = kSession},
             .message = {.terms = {.price = kPrice, .account = kAccount, .qty = {1}, .side = Side::Buy}},
             .symbol = kSymbol} {
  std::filesystem::remove(scratch_ring(config));
  auto [near_end, far_end] = private_connection();
  lines_.front().open(std::move(near_end), 1);
  far_end_ = std::move(far_end);
  state_.sessions.open(kSession, oms::UserIndex{});
  state_.numbers.apply(state_.numbers.new_lease());
  state_.numbers.on_lease_synced();
  fresh_numbers_ = state_.numbers;
  router_.start();
  if (!state_.fix) return;
  fix_order_ = {.link = {ConnectionId{1}},
                .request = {.terms = order_.message.terms,
                            .type = fix::MsgType::NewOrderSingle,
                            .cl_ord_id = {{'w'}},
                            .symbol = kSymbol}};
  fix_desk_.emplace(state_, books_, pulse_, desk_, sweeper_, meters_).on(in::FixLogon{fix_order_.link});
}

bool Warmer::poll(Stamp now, Stamp last_request) noexcept {
  if (needs_clearing_) {
    clear_up(now);
    return true;
  }
  if (now < std::max(next_pass_, last_request + kPassEvery) || !books_.can_step()) return false;
  next_pass_ = now + kPassEvery;
  host_.really_sends = now >= std::max(next_send_, last_request + kKernelColdAfter);
  if (host_.really_sends) next_send_ = now + kSendEvery;
  send_an_order(now);
  return false;
}

void Warmer::send_an_order(Stamp now) noexcept {
  state_.numbers = fresh_numbers_;
  order_.arrival.t1 = order_.message.t0 = fix_order_.t1 = now;
  order_.message.id = after(order_.message.id);
  pulse_.resume();
  fix_desk_&& raw(order_.message.id) % 2 == 0 ? fix_desk_->on(fix_order_, 0) : desk_.on(order_, 0);
  lines_.front().flush();
  needs_clearing_ = true;
}

// In a turn of its own, so that a real order waits for one system call at most.
void Warmer::clear_up(Stamp now) noexcept {
  std::array<char, 256> bytes;
  if (host_.really_sends && receive_some(far_end_.get(), bytes) > 0) ++orders_sent_;
  if (state_.book.orders().size() != 0) {
    oms::Order& order = state_.book.orders().slots().front();
    books_.conclude(order, nullptr, oms::on_removal(order, EventKind::Expired, RejectCode::None), {now});
    state_.book.orders().erase(order.number.rank(), order);
  }
  if (state_.fix) {
    state_.fix->forget_latest_name();
    state_.sessions.open(state_.fix->sessions().front().session, {}).last_request = {};
  }
  log_.commit();
  log_.take(log_.used());
  for (reports_.publish(); reports_.front() != nullptr;) reports_.pop();
  reports_.release();
  needs_clearing_ = false;
}

}  // namespace ordergate::gateway
