// When each product takes orders: its hours as configured, and the sessions that they make of the calendar.
#pragma once

#include "core/base/order_terms.hpp"
#include "core/platform/trading_calendar.hpp"

namespace ordergate::gateway {

inline constexpr std::array kTradingSessions{TradingSession::Day, TradingSession::AfterHours};

constexpr std::size_t place_of(TradingSession session) noexcept {
  return session == TradingSession::AfterHours ? 1 : 0;
}

struct Hours {
  // Both count from the midnight before the opening, so a night's close is over 24 hours.
  struct Span {
    std::chrono::seconds opens{};
    std::chrono::seconds closes{};
    auto operator<=>(const Span&) const = default;
  };

  std::array<std::optional<Span>, kTradingSessions.size()> spans;
  std::optional<std::chrono::seconds> last_day_close;

  bool always_open() const noexcept { return !spans[0] && !spans[1]; }
  auto operator<=>(const Hours&) const = default;
};

// The instruments that open and close together: those of one product code, with the same hours and last day.
struct Product {
  std::string code;
  Market market = Market::Futures;
  Hours hours;
  std::optional<Date> last_day;

  auto operator<=>(const Product&) const = default;
};

// One session of one product. A product without hours has one after another, which differ only in their trade date.
struct SessionTimes {
  WallTime opens = WallTime::max();  // both are max() if the product never has that session again
  WallTime closes = WallTime::max();
  TradeDate trade_date{};
};

// The session that is open at that time or, if none is, the next.
SessionTimes session_from(const Product& product, TradingSession session, WallTime time,
                          const TradingCalendar& calendar) noexcept;
// The latest close up to that time, or min().
WallTime close_before(const Product& product, TradingSession session, WallTime time,
                      const TradingCalendar& calendar) noexcept;
// When the session with this trade date closes: max() without hours, and min() if the hours have no such session.
WallTime close_of(const Product& product, TradingSession session, TradeDate trade_date,
                  const TradingCalendar& calendar) noexcept;

// Whether the contract's last session is over.
bool has_expired(const Product& product, WallTime time, const TradingCalendar& calendar) noexcept;

// A symbol's first three characters.
inline std::string product_code(std::string_view symbol) { return std::string(symbol.substr(0, 3)); }

// Orders the contracts of a product by their last days, as seen on that trade date. A symbol ends in a letter for the
// month and the last digit of the year; any other gives the highest value.
std::uint16_t delivery_month(std::string_view symbol, TradeDate seen_on) noexcept;

// Throws what is wrong with the section.
Hours read_hours(const Setting& section);

}  // namespace ordergate::gateway
