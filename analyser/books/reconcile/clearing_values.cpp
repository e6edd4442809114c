#include "analyser/books/reconcile/clearing_values.hpp"

#include <cctype>
#include <stdexcept>

#include "core/platform/trading_calendar.hpp"
#include "core/platform/zone.hpp"

namespace ordergate::analyser {
namespace {

template <class Value>
Value or_fail(const std::optional<Value>& value, const char* problem) {
  if (!value) throw std::invalid_argument(problem);
  return *value;
}

bool is_among(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(cell, word); });
}

// The whole part without the marks between its groups of three digits. Nothing if they are anywhere else.
std::optional<std::string> ungrouped(std::string_view whole, char mark) {
  std::string digits;
  const std::vector<std::string_view> groups = split(whole, mark);
  for (const std::string_view group : groups) {
    if (groups.size() > 1 && (digits.empty() ? group.empty() : group.size() != 3)) return std::nullopt;
    digits += group;
  }
  return digits;
}

// The last mark begins the decimals, unless it is a comma before three digits, which could be either.
char decimal_mark_of(std::string_view number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos || number[last] == '.') return '.';
  if (number.size() - last != 4) return ',';
  throw std::invalid_argument(
      "has a comma; give --decimal-mark , if that begins the decimals, or --decimal-mark . if it groups thousands");
}

// A year of the Republic of China, such as 116/01/04, has three digits.
std::optional<Date> year_first_date(std::string text) {
  std::ranges::replace(text, '.', '/');
  const std::size_t year_digits = text.size() == 7 && parse_integer<unsigned>(text) ? 3 : text.find_first_of("/-");
  constexpr unsigned kRepublicBegan = 1911;
  if (year_digits == 3) {
    text.replace(0, 3, std::to_string(parse_integer<unsigned>(text.substr(0, 3)).value_or(0) + kRepublicBegan));
  }
  return parse_date(text);
}

}  // namespace

AccountId account_in(std::string_view cell) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);  // as a data frame writes a column that had an empty cell
  const auto number = parse_integer<std::uint32_t>(cell);
  if (!number || *number > kMaxAccount) throw std::invalid_argument("is not an account, a number of up to 7 digits");
  return AccountId{*number};
}

Symbol symbol_in(std::string_view cell) {
  Symbol symbol = or_fail(Symbol::from(cell), "is not a symbol");
  for (char& c : symbol.bytes) c = static_cast<char>(std::toupper(c));
  return symbol;
}

Side side_in(std::string_view cell) {
  if (is_among(cell, {"B", "buy", "bought", "1", "買", "買進"})) return Side::Buy;
  if (is_among(cell, {"S", "sell", "sold", "2", "賣", "賣出"})) return Side::Sell;
  throw std::invalid_argument("is not a side; write B or S, buy or sell, or 1 or 2");
}

OrderNumber order_number_in(std::string_view cell) {
  return or_fail(OrderNumber::parse(cell), "is not an order number of five letters or digits");
}

Price price_in(std::string_view cell, char decimal_mark) {
  if (decimal_mark == 0) decimal_mark = decimal_mark_of(cell);
  const auto [whole, fraction] = cut(cell, decimal_mark);
  const std::string digits = or_fail(ungrouped(whole, decimal_mark == '.' ? ',' : '.'),
                                     "has a comma or a point out of place; see --decimal-mark");
  return or_fail(Price::parse(fraction.empty() ? digits : digits + '.' + std::string(fraction)),
                 "is not a plain number");
}

std::int64_t lots_in(std::string_view cell, char decimal_mark) {
  const std::int64_t millionths = price_in(cell, decimal_mark).millionths;
  if (millionths <= 0 || millionths % Price::kOne != 0)
    throw std::invalid_argument("is not a whole number of lots above zero");
  return millionths / Price::kOne;
}

TradeDate date_in(std::string_view cell, const std::string& format) {
  static const Zone kUtc;
  const auto by_format = [&](const std::string& one) -> std::optional<Date> {
    const auto time = kUtc.parse(one, std::string(cell));
    const auto date = time ? std::optional(std::chrono::floor<std::chrono::days>(*time)) : std::nullopt;
    return date && *date >= to_date(TradeDate{2000'01'01}) ? date : std::nullopt;
  };
  if (!format.empty()) return to_trade_date(or_fail(by_format(format), "doesn't fit --date-format"));
  // A spreadsheet may add a time of day.
  if (const auto date = year_first_date(std::string(cell.substr(0, cell.find_first_of(" T")))))
    return to_trade_date(*date);
  for (const char* with_name : {"%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"}) {
    if (const auto date = by_format(with_name)) return to_trade_date(*date);
  }
  throw std::invalid_argument(
      "is not a date with its year first; say how to read it, as with --date-format '%d/%m/%Y'");
}

}  // namespace ordergate::analyser
