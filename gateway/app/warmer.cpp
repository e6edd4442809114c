#include "gateway/app/warmer.hpp"

#include <unistd.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

// A pass without its send() takes well under a microsecond, so it can be frequent. One with it holds up an order
// that arrives meanwhile, so it is made only when the kernel's path would otherwise be colder than that costs.
constexpr Nanos kPassEvery = 50us;
constexpr Nanos kKernelColdAfter = 5ms;
constexpr Nanos kSendEvery = 500us;
constexpr std::size_t kRingBytes = 65536;
constexpr SessionId kSession{1};
constexpr AccountId kAccount{1};
constexpr Price kPrice = Price::from_scaled(1, 0);
constexpr Symbol kSymbol = *Symbol::from("WARM");
constexpr OrderTerms kTerms{.price = kPrice, .account = kAccount, .qty = {1}, .side = Side::Buy};
constexpr const char* kUser = "warmer";

// One instrument, one account and one user, with no limits.
Config private_config(Config config) {
  config.order_capacity = config.queue_size = 1;
  config.lines = {{.system = {Market::Futures, TradingSession::Day}}};
  ReferenceData reference;
  reference.put({kSymbol}, {{kPrice}, kPrice, kPrice, kPrice}, {});
  reference.put(oms::Account{kAccount});
  reference.put(oms::User{.name = kUser, .trader = true, .accounts = {true}});
  if (config.fix.is_on()) reference.put(FixSessionConfig{.account = kAccount});
  config.trading = {std::make_shared<const ReferenceData>(std::move(reference))};
  return config;
}

// It is small, because it is cleared after every pass.
std::unique_ptr<State> private_state(const Config& config) {
  StateShape shape = shape_for(config);
  shape.changes = shape.cl_ord_ids = 8;
  shape.overrides = shape.cancel_marks = 1;
  shape.spare = {};
  auto state = std::make_unique<State>(shape);
  state->apply(state->order_numbers().new_lease());
  return state;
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

}  // namespace

Warmer::Warmer(const Config& config, journal::Recorder& recorder)
    : config_(private_config(config)),
      state_(private_state(config_)),
      ring_(scratch_ring(config), 0, 0, kRingBytes),
      context_(config_, *state_, ring_, recorder, outbound_, meters_, host_),
      lines_(context_, host_),
      engine_(context_, lines_.ports()),
      order_{.header = {.session = kSession, .id = RequestId{1}}, .terms = kTerms, .symbol = kSymbol},
      fix_order_{
          .link = {ConnectionId{1}},
          .request = {.terms = kTerms, .type = fix::MsgType::NewOrderSingle, .cl_ord_id = {{'w'}}, .symbol = kSymbol}} {
  std::filesystem::remove(scratch_ring(config));
  auto [near_end, far_end] = private_connection();
  far_end_ = std::move(far_end);
  lines_.front().open(std::move(near_end), 1);
  lines_.front().phase = LinePhase::Up;
  engine_.router.start();
  if (state_->fix() != nullptr) fix_.emplace(engine_, LogDay{}).on(in::FixLogon{fix_order_.link});
  clear_up();
}

bool Warmer::poll(Stamp now, Stamp last_request) noexcept {
  // The clearing has a turn of its own, so that a real order waits for one system call at most.
  if (needs_clearing_) {
    clear_up();
    return true;
  }
  if (now < std::max(next_pass_, last_request + kPassEvery) || !context_.room.for_step()) return false;
  next_pass_ = now + kPassEvery;
  host_.really_sends = now >= std::max(next_send_, last_request + kKernelColdAfter);
  if (host_.really_sends) next_send_ = now + kSendEvery;
  send_an_order(now);
  return false;
}

void Warmer::send_an_order(Stamp now) noexcept {
  order_.header.t1 = order_.header.t0 = fix_order_.t1 = now;
  context_.clock.read_after_wait();
  by_fix_ = !by_fix_;
  fix_&& by_fix_ ? fix_->on(fix_order_, 0) : engine_.requests.on(order_, 0);
  lines_.front().flush();
  needs_clearing_ = true;
}

void Warmer::clear_up() noexcept {
  std::array<char, 256> bytes;
  if (host_.really_sends && receive_some(far_end_.get(), bytes) > 0) ++orders_sent_;
  state_->clear();
  state_->apply(journal::Session{.session = kSession}, kUser);
  ring_.commit();
  ring_.take(ring_.used());
  for (outbound_.publish(); outbound_.front() != nullptr;) outbound_.pop();
  outbound_.release();
  needs_clearing_ = false;
}

}  // namespace ordergate::gateway
