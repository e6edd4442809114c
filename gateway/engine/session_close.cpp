#include "gateway/engine/session_close.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kFirstPause = 2s;
constexpr Nanos kLongestPause = 5min;
// For a last fill to come in on another line than the one that told of the close.
constexpr Nanos kOtherLinesCatchUp = 1s;
// The wall clock may be stepped, so it is read this often.
constexpr Nanos kLookEvery = 1s;

}  // namespace

SessionClose::SessionClose(EngineContext& context, const VenueLines& lines, const Parts& parts)
    : context_(context),
      lines_(lines),
      parts_(parts),
      products_(context.state.room().products),
      instruments_(context.state.room().instruments) {}

SessionClose::Inquiry& SessionClose::inquiry_for(const oms::Order& order) noexcept {
  return products_[parts_.hours.product_of(order.instrument)][place_of(order.terms.session)];
}

std::uint16_t SessionClose::month_of(const oms::Order& order) const noexcept {
  return delivery_month(context_.state.directory()[order.instrument].symbol.view(), order.trade_date);
}

bool SessionClose::is_past_close(const oms::Order& order) noexcept {
  return parts_.hours.any() && context_.clock.moment().wall - kAskAfter >= parts_.hours.close_of(order);
}

void SessionClose::on_cancel_answered(const oms::Order& order, const VenueReport& answer, bool ours) noexcept {
  const auto& orders = context_.state.book().orders();
  if (answer.refusal == Refusal::TradingEnded && !order.unanswered()) {
    const Ending ending{context_.clock.latest(), static_cast<std::uint32_t>(orders.size()), order.trade_date,
                        month_of(order), answer.line};
    instruments_[raw(order.instrument)][place_of(order.terms.session)] = ending;
    const Ending& known = inquiry_for(order).ending;
    const bool says_more = known.below == 0 || known.trade_date != ending.trade_date || known.month <= ending.month;
    if (says_more && is_past_close(order)) inquiry_for(order) = {.ending = ending};
    has_endings_ = walk_again_ = true;
  } else if (ours && is_past_close(order)) {
    Inquiry& inquiry = inquiry_for(order);
    if (answer.refusal == Refusal::None) {
      inquiry = {.ending = inquiry.ending, .still_open = order.trade_date};
      walk_again_ = true;
    } else {
      inquiry.still_open.reset();
      inquiry.ask_from = orders.index_of(order) + 1;
      inquiry.ask_at = std::max(inquiry.ask_at, context_.clock.latest() + kFirstPause);
      restart_by(inquiry.ask_at);
    }
  }
}

void SessionClose::on_new_reference() noexcept {
  const std::uint32_t version = context_.state.reference().products_version;
  if (std::exchange(products_version_, version) == version) return;
  looked_at_ = WallTime::max();
  look_at_ = {};
}

void SessionClose::restart_by(Stamp time) noexcept {
  retry_at_ = std::min(retry_at_, time);
  look_at_ = std::min(look_at_, time);
}

void SessionClose::watch_the_clock(Stamp now) noexcept {
  if (now >= retry_at_) {
    retry_at_ = kNever;
    walk_again_ = true;
  }
  look_at_ = retry_at_;
  if (!parts_.hours.any()) return;
  const WallTime time = context_.clock.moment().wall - kAskAfter;
  if (time >= next_close_ || time < looked_at_) {
    next_close_ = parts_.hours.next_close_after(time);
    walk_again_ = true;
  }
  looked_at_ = time - kLookEvery;
  look_at_ = std::min(look_at_, now + std::min(next_close_ - time, kLookEvery));
}

std::size_t SessionClose::work(Stamp now) noexcept {
  if (now >= look_at_) watch_the_clock(now);
  const oms::Book& book = context_.state.book();
  if (next_ == IndexSet::kNone && std::exchange(walk_again_, false)) next_ = 0;
  std::size_t looked_at = 0;
  for (; next_ != IndexSet::kNone && looked_at < kLookedAtPerTurn; ++next_, ++looked_at) {
    next_ = book.open_orders().first_from(next_);
    if (next_ == IndexSet::kNone) {
      ask_about_candidates(now);
      return looked_at + 1;
    }
    if (!visit(book.orders().slots()[next_], now)) break;
  }
  return looked_at;
}

bool SessionClose::visit(const oms::Order& order, Stamp now) noexcept {
  const Ending& of_instrument = instruments_[raw(order.instrument)][place_of(order.terms.session)];
  for (const Ending* ending : {&of_instrument, &std::as_const(inquiry_for(order).ending)}) {
    if (next_ < ending->below && order.trade_date == ending->trade_date && month_of(order) <= ending->month) {
      return expire(order, *ending, now);
    }
  }
  return !is_past_close(order) || on_overdue(order, now);
}

// An order whose fills may still be waiting on a line stays open, until that line has replayed or its run has ended.
bool SessionClose::expire(const oms::Order& order, const Ending& ending, Stamp now) noexcept {
  if (!fill_lines_are_up(order, lines_)) return true;
  const bool may_hear_more = order.fill_routes != oms::bit_of(ending.line) && now < ending.at + kOtherLinesCatchUp;
  if (may_hear_more || order.unanswered() || order.pending_changes != 0) {
    restart_by(now + kOtherLinesCatchUp);
    return true;
  }
  if (!context_.room.for_step()) return false;
  parts_.outcomes.publish(order, nullptr, oms::on_removal(order, EventKind::Expired, RejectCode::SessionClosed),
                          {context_.clock.read()});
  return true;
}

bool SessionClose::on_overdue(const oms::Order& order, Stamp now) noexcept {
  if (!parts_.router.has_line_up(context_.state.system_of(order))) return true;
  Inquiry& inquiry = inquiry_for(order);
  const bool cancels_all = inquiry.still_open == order.trade_date;
  if (now >= inquiry.ask_at + std::max(inquiry.pause, kFirstPause)) inquiry.ask_from = 0;
  if (order.unanswered() || order.pending_cancels != 0 ||
      (!cancels_all && (now < inquiry.ask_at || next_ < inquiry.ask_from))) {
    restart_by(std::max(inquiry.ask_at, now + kFirstPause));
    return true;
  }
  if (cancels_all) return cancel(order);
  if (inquiry.candidate == nullptr || month_of(order) > month_of(*inquiry.candidate)) inquiry.candidate = &order;
  return true;
}

bool SessionClose::cancel(const oms::Order& order) noexcept {
  // Half of the places for changes stay free for clients.
  const auto& changes = context_.state.book().changes();
  if (!context_.room.for_step() || changes.size() >= changes.capacity() / 2) return false;
  parts_.requests.cancel(order);
  return true;
}

// Whatever comes of a question, or if there is no room for it, the orders are looked at again after a pause.
void SessionClose::ask_about_candidates(Stamp now) noexcept {
  for (auto& by_session : std::span(products_).first(context_.state.reference().products.size())) {
    for (Inquiry& inquiry : by_session) {
      const oms::Order* order = std::exchange(inquiry.candidate, nullptr);
      if (order == nullptr) continue;
      if (order->open && cancel(*order)) {
        inquiry.pause = std::clamp(2 * inquiry.pause, kFirstPause, kLongestPause);
        inquiry.ask_at = now + inquiry.pause;
      }
      restart_by(std::max(inquiry.ask_at, now + kFirstPause));
    }
  }
}

}  // namespace ordergate::gateway
