#include "gateway/engine/market_hours.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kNear = 30min;
// The exchange's clock may be a little ahead of ours.
constexpr Nanos kAsGoodAsClosed = 5s;

}  // namespace

MarketHours::MarketHours(EngineContext& context)
    : clock_(context.clock),
      state_(context.state),
      calendar_(context.config.calendar),
      cache_(context.state.room().products) {}

const MarketHours::Cached& MarketHours::at(std::size_t product, TradingSession session, WallTime now) noexcept {
  Cached& each = cached(product, session);
  if (now < each.valid_from || now >= each.coming.closes) [[unlikely]] {
    each.valid_from = now;
    each.coming = session_from(reference().products[product], session, now, calendar_);
    each.last_close = close_before(reference().products[product], session, now, calendar_);
  }
  return each;
}

TradingSession MarketHours::choose_session(oms::InstrumentIndex instrument, TradingSession preferred) noexcept {
  if (!any()) return preferred;
  const WallTime time = now();
  const TradingSession other = preferred == TradingSession::Day ? TradingSession::AfterHours : TradingSession::Day;
  const auto opens = [&](TradingSession session) {
    return std::max(at(product_of(instrument), session, time).coming.opens, time);
  };
  return opens(other) < opens(preferred) ? other : preferred;
}

Reject MarketHours::check_open(oms::InstrumentIndex instrument, TradingSession session) noexcept {
  if (!any() && !reference().any_has_last_day()) return {};
  const WallTime time = now();
  const WallTime opens = at(product_of(instrument), session, time).coming.opens;
  if (opens <= time) return {};
  return market_closed_until(opens, calendar_);
}

TradeDate MarketHours::trade_date(oms::InstrumentIndex instrument, TradingSession session) noexcept {
  const WallTime time = now();
  const Cached& each = at(product_of(instrument), session, time);
  if (each.coming.opens <= time || each.last_close == WallTime::min()) return each.coming.trade_date;
  return session_from(reference().products[product_of(instrument)], session, each.last_close - 1ns, calendar_)
      .trade_date;
}

WallTime MarketHours::close_of(const oms::Order& order) noexcept {
  const std::size_t product = product_of(order.instrument);
  const TradingSession session = order.terms.session;
  const TradeDate date = order.trade_date != TradeDate{} ? order.trade_date : trade_date(order.instrument, session);
  Cached& each = cached(product, session);
  if (each.asked_date != date || date == TradeDate{}) {
    each.asked_date = date;
    each.close_of_asked = gateway::close_of(reference().products[product], session, date, calendar_);
  }
  return each.close_of_asked;
}

WallTime MarketHours::next_close_after(WallTime time) const noexcept {
  WallTime next = WallTime::max();
  for (std::size_t place = 0; place < reference().products.size(); ++place) {
    const Product& product = reference().products[place];
    if (product.hours.always_open() || !reference().is_in_use(place)) continue;
    for (const TradingSession session : kTradingSessions) {
      next = std::min(next, session_from(product, session, time, calendar_).closes);
    }
  }
  return next;
}

// A system that has none of our products is taken to be always open, because nothing says when it is not.
MarketHours::SystemHours MarketHours::of(ExchangeSystem system) noexcept {
  const WallTime time = now();
  SystemHours hours;
  bool has_products = false;
  for (std::size_t product = 0; any() && product < reference().products.size(); ++product) {
    if (!reference().is_in_use(product) || reference().products[product].market != system.market) continue;
    has_products = true;
    const Cached& each = at(product, system.session, time);
    hours.next_opening = std::min(hours.next_opening, each.coming.opens);
    hours.near = hours.near || each.coming.opens <= time + kNear || each.last_close > time - kNear;
  }
  hours.open = hours.next_opening <= time;
  return has_products ? hours : SystemHours{true, true};
}

bool MarketHours::had_close_since(ExchangeSystem system, WallTime since) noexcept {
  const WallTime time = now();
  WallTime open_from = WallTime::max();  // of the products that are open now
  WallTime last_close = WallTime::min();
  for (std::size_t product = 0; product < reference().products.size(); ++product) {
    if (!reference().is_in_use(product) || reference().products[product].market != system.market) continue;
    if (reference().products[product].hours.always_open()) return false;
    const Cached& each = at(product, system.session, time);
    const bool is_closing = each.coming.closes - kAsGoodAsClosed <= time;
    if (each.coming.opens <= time && !is_closing) open_from = std::min(open_from, each.coming.opens);
    last_close = std::max(last_close, is_closing ? time : each.last_close);
  }
  return last_close > since && last_close <= open_from;
}

Reject market_closed_until(WallTime opens, const TradingCalendar& calendar) noexcept {
  if (opens == WallTime::max()) return {RejectCode::MarketClosed};
  return {RejectCode::MarketClosed, calendar.utc_offset_at(opens).count(), opens.time_since_epoch() / 1s};
}

}  // namespace ordergate::gateway
