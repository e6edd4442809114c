// What our own clock says about the products' sessions. It decides which orders are taken and when lines are dialled.
// It never ends an order: only the exchange can say that a session is over. Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"

namespace ordergate::gateway {

class MarketHours {
 public:
  // Of one of the exchange's systems, now.
  struct SystemHours {
    bool open = false;  // a product of it takes orders
    bool near = false;  // or does within half an hour, or did
    WallTime next_opening = WallTime::max();
  };

  explicit MarketHours(EngineContext& context);

  // Whether any product has hours.
  bool any() const noexcept { return reference().any_has_hours(); }
  std::size_t product_of(oms::InstrumentIndex instrument) const noexcept {
    return reference().product_of[raw(instrument)];
  }

  // For an order that names no session: the one that is open, or else opens next. If both are open, `preferred`.
  TradingSession choose_session(oms::InstrumentIndex instrument, TradingSession preferred) noexcept;
  // A refusal gives the next opening.
  Reject check_open(oms::InstrumentIndex instrument, TradingSession session) noexcept;
  // That of the session which is open, or else of the latest.
  TradeDate trade_date(oms::InstrumentIndex instrument, TradingSession session) noexcept;

  // When the order's session closes or closed; max() if its product has no hours.
  WallTime close_of(const oms::Order& order) noexcept;
  // The first close of any product after that time.
  WallTime next_close_after(WallTime time) const noexcept;

  SystemHours of(ExchangeSystem system) noexcept;
  // Whether all of the system's products have closed since then, for a while or still.
  bool had_close_since(ExchangeSystem system, WallTime since) noexcept;

 private:
  // Of one product's day or after-hours sessions. The calendar is asked again only when a session has closed.
  struct Cached {
    WallTime valid_from = WallTime::max();
    SessionTimes coming;  // open now, or next
    WallTime last_close;
    TradeDate asked_date{};
    WallTime close_of_asked;
  };

  const Cached& at(std::size_t product, TradingSession session, WallTime now) noexcept;
  Cached& cached(std::size_t product, TradingSession session) noexcept { return cache_[product][place_of(session)]; }
  const ReferenceData& reference() const noexcept { return state_.reference(); }
  WallTime now() noexcept { return clock_.moment().wall; }

  CoreClock& clock_;
  const State& state_;
  const TradingCalendar& calendar_;
  std::vector<std::array<Cached, kTradingSessions.size()>> cache_;
};

// The reject that gives the next opening, which is WallTime::max() if there is none.
Reject market_closed_until(WallTime opens, const TradingCalendar& calendar) noexcept;

}  // namespace ordergate::gateway
