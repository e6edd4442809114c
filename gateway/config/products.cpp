#include "gateway/config/products.hpp"

#include "core/base/text.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

// The session that opens on that date, if there is one.
std::optional<SessionTimes> session_on(const Product& product, TradingSession session, Date date,
                                       const TradingCalendar& calendar) noexcept {
  std::optional<Hours::Span> span = product.hours.spans[place_of(session)];
  const bool by_day = session == TradingSession::Day;
  if (!span || (product.last_day && (date > *product.last_day || (date == *product.last_day && !by_day)))) return {};
  if (date == product.last_day && product.hours.last_day_close) span->closes = *product.hours.last_day_close;
  return SessionTimes{calendar.time_on(date, span->opens), calendar.time_on(date, span->closes),
                      to_trade_date(by_day ? date : calendar.business_day_after(date))};
}

// Day orders change their trade date at midnight, and after-hours ones at noon, when no night session runs.
SessionTimes session_without_hours(TradingSession session, WallTime time, const TradingCalendar& calendar) noexcept {
  const bool by_day = session == TradingSession::Day;
  const std::chrono::seconds change = by_day ? 0h : 12h;
  Date date = calendar.date_at(time);
  if (time < calendar.time_on(date, change)) date -= days(1);
  return {WallTime::min(), calendar.time_on(date + days(1), change),
          to_trade_date(calendar.business_day_after(by_day ? date - days(1) : date))};
}

Hours::Span read_span(const Setting& setting) {
  const std::string text = setting.text();
  const auto [from, to] = cut(text, '-');
  const auto opens = parse_time_of_day(trimmed(from));
  const auto closes = parse_time_of_day(trimmed(to));
  if (!opens || !closes || opens == closes) {
    setting.fail("is '" + escaped(text) + "', but must be two different 24-hour times, such as 08:30-13:45");
  }
  return {*opens, *closes < *opens ? *closes + 24h : *closes};
}

}  // namespace

SessionTimes session_from(const Product& product, TradingSession session, WallTime time,
                          const TradingCalendar& calendar) noexcept {
  if (product.hours.always_open()) {
    SessionTimes times = session_without_hours(session, time, calendar);
    if (product.last_day) times.closes = std::min(times.closes, calendar.time_on(*product.last_day + days(1), 0h));
    return times.closes > time ? times : SessionTimes{};
  }
  for (Date date = calendar.business_day_before(calendar.date_at(time));; date = calendar.business_day_after(date)) {
    const auto times = session_on(product, session, date, calendar);
    if (!times || times->closes > time) return times.value_or(SessionTimes{});
  }
}

WallTime close_before(const Product& product, TradingSession session, WallTime time,
                      const TradingCalendar& calendar) noexcept {
  Date date = std::min(calendar.date_at(time), product.last_day.value_or(Date::max())) + days(1);
  // Today's session may be open still, and so may last night's.
  for (int tries = 0; tries < 3; ++tries) {
    date = calendar.business_day_before(date);
    const auto times = session_on(product, session, date, calendar);
    if (times && times->closes <= time) return times->closes;
  }
  return WallTime::min();
}

WallTime close_of(const Product& product, TradingSession session, TradeDate trade_date,
                  const TradingCalendar& calendar) noexcept {
  if (product.hours.always_open()) return WallTime::max();
  const Date date = to_date(trade_date);
  const auto times = session_on(product, session,
                                session == TradingSession::Day ? date : calendar.business_day_before(date), calendar);
  return times ? times->closes : WallTime::min();
}

bool has_expired(const Product& product, WallTime time, const TradingCalendar& calendar) noexcept {
  return product.last_day && std::ranges::all_of(kTradingSessions, [&](TradingSession session) {
           return session_from(product, session, time, calendar).opens == WallTime::max();
         });
}

std::uint16_t delivery_month(std::string_view symbol, TradeDate seen_on) noexcept {
  if (symbol.size() < 2) return UINT16_MAX;
  const int letter = symbol[symbol.size() - 2] - 'A';  // A to L, or M to X for a put
  const int digit = symbol.back() - '0';
  if (letter < 0 || letter >= 24 || digit < 0 || digit > 9) return UINT16_MAX;
  const int years_ahead = (digit + 10 - static_cast<int>(raw(seen_on) / 10'000 % 10)) % 10;
  return static_cast<std::uint16_t>(years_ahead * 12 + letter % 12);
}

Hours read_hours(const Setting& section) {
  section.with_keys({"day", "after_hours", "last_day_close"});
  Hours hours;
  auto& [day, after_hours] = hours.spans;
  if (section["day"].present()) day = read_span(section["day"]);
  if (section["after_hours"].present()) after_hours = read_span(section["after_hours"]);
  if (const Setting early = section["last_day_close"]; early.present()) {
    const auto close = parse_time_of_day(early.text());
    if (!close || !day || *close <= day->opens || *close > day->closes) {
      early.fail("is '" + escaped(early.text()) + "', but must be a time within the day session, such as 13:30");
    }
    hours.last_day_close = close;
  }
  return hours;
}

}  // namespace ordergate::gateway
