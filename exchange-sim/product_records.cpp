#include "exchange-sim/product_records.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include "exchange-sim/symbols.hpp"

namespace ordergate::sim {
namespace {

constexpr std::size_t kSymbolBytes = 10;
constexpr std::int64_t kScale = 10'000;  // of strikes and multipliers
constexpr std::int32_t kMaxPrice = 999'999'999;
constexpr std::int64_t kMaxMultiplier = 9'999'999;
constexpr int kMaxMarketLots = 999;
// The simulator knows no first days, and a last day is optional. These stand in for them.
constexpr Date kFirstDay(2000, 1, 1);
constexpr Date kFarLastDay(2099, 12, 31);

std::string text(std::string value, std::size_t width) {
  assert(value.size() <= width);
  value.resize(width, ' ');
  return value;
}

std::string digits(std::int64_t value, std::size_t width) {
  const std::string number = std::to_string(value);
  assert(value >= 0 && number.size() <= width);
  return std::string(width - number.size(), '0') + number;
}

std::string yyyymm(Month month) { return digits(month.year(), 4) + digits(month.month(), 2); }
std::string yyyymmdd(Date date) { return yyyymm(Month(date)) + digits(date.day(), 2); }

// Those of the index products.
std::string flow_group(TradingSession session) { return session == TradingSession::AfterHours ? "10" : "01"; }

std::string product_of(const Instrument& instrument) { return instrument.symbol.substr(0, kProductCodeBytes); }

bool is_listed(const Instrument& instrument, TradingSession session, Date trade_date) {
  if (instrument.symbol.size() > kSymbolBytes) return false;
  if (instrument.last_day && *instrument.last_day < trade_date) return false;
  const auto& hours = instrument.hours.sessions;
  return session == TradingSession::Day || hours.after_hours || !hours.day;
}

std::string p08_record(const Instrument& instrument, TradingSession session, Date trade_date) {
  const Date last_day = instrument.last_day.value_or(kFarLastDay);
  const SymbolParts parts = parse_symbol(instrument.symbol, instrument.last_day.value_or(trade_date).year() - 1)
                                .value_or(SymbolParts{Month(last_day)});
  const bool is_option = instrument.market == Market::Options;
  const char call_or_put = parts.put ? 'P' : 'C';
  std::string record = text(instrument.symbol, kSymbolBytes);
  record += yyyymm(parts.month);
  record += digits(is_option ? parts.strike * kScale : 0, 9);
  record += is_option ? call_or_put : ' ';
  record += yyyymmdd(kFirstDay);
  record += yyyymmdd(last_day);
  record += digits(instrument.reference_price, 9);
  record += instrument.kind;
  record += 'N';  // may be quoted
  record += digits(instrument.decimals, 1);
  record += digits(instrument.pseq, 5);
  record += flow_group(session);
  record += yyyymmdd(last_day);  // the final settlement day
  record += '0';                 // decimals of the strike in the symbol
  record += digits(std::min<int>(instrument.largest_market_order, kMaxMarketLots), 3);
  return text(record, 160);
}

std::string p09_record(const Instrument& instrument, TradingSession session) {
  std::string record = text(product_of(instrument), 4);
  record += text(product_of(instrument), 30);  // the name
  record += text("", 6);                       // the stock
  record += instrument.kind;
  record += digits(instrument.multiplier * kScale, 11);
  record += 'N';  // the state is normal
  record += '1';  // TWD
  record += '0';  // decimals of the strike
  record += digits(instrument.decimals, 1);
  record += 'N';  // may be quoted
  record += yyyymmdd(kFirstDay);
  record += 'N';                  // block trades
  record += 'S';                  // standard, not weekly
  record += ' ';                  // the underlying
  record += flow_group(session);  // the closing group
  record += session == TradingSession::AfterHours ? '1' : '0';
  return text(record, 100);
}

std::string p11_record(const Instrument& instrument) {
  // A count of one, and then level 1.
  const auto one_level = [](std::int32_t price) { return "0101" + digits(price, 9); };
  return text(instrument.symbol, kSymbolBytes) + one_level(instrument.limit_up) + one_level(instrument.limit_down);
}

}  // namespace

bool fits_product_files(const Instrument& instrument) noexcept {
  if (instrument.symbol.size() > kSymbolBytes) return true;
  return instrument.limit_down >= 0 && instrument.limit_up <= kMaxPrice && instrument.multiplier <= kMaxMultiplier;
}

ProductRecords product_records(std::span<const Instrument> instruments, Market market, TradingSession session,
                               Date trade_date) {
  ProductRecords records;
  std::set<std::string> products;
  for (const Instrument& instrument : instruments) {
    if (instrument.market != market || !is_listed(instrument, session, trade_date)) continue;
    records.p08 += p08_record(instrument, session, trade_date);
    if (products.insert(product_of(instrument)).second) records.p09 += p09_record(instrument, session);
    records.p11 += p11_record(instrument);
  }
  return records;
}

}  // namespace ordergate::sim
