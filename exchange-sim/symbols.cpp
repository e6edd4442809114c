#include "exchange-sim/symbols.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace ordergate::sim {
namespace {

bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

std::string month_code(Month month, char january) {
  return {static_cast<char>(january + month.month() - 1), static_cast<char>('0' + month.year() % 10)};
}

}  // namespace

bool is_product_code(std::string_view text) noexcept {
  return text.size() == kProductCodeBytes &&
         std::ranges::all_of(text, [](char c) { return is_digit(c) || (c >= 'A' && c <= 'Z'); });
}

std::string future_symbol(const std::string& product, Month month) { return product + month_code(month, 'A'); }

std::string option_symbol(const std::string& product, int strike, bool put, Month month) {
  const std::string digits = std::to_string(strike);
  return product + std::string(kStrikeBytes - digits.size(), '0') + digits + month_code(month, put ? 'M' : 'A');
}

std::optional<SymbolParts> parse_symbol(std::string_view symbol, cctz::year_t earliest_year) {
  const bool has_strike = symbol.size() == kProductCodeBytes + kStrikeBytes + kMonthCodeBytes;
  if (!has_strike && symbol.size() != kProductCodeBytes + kMonthCodeBytes) return std::nullopt;
  const auto strike = parse_integer<unsigned>(has_strike ? symbol.substr(kProductCodeBytes, kStrikeBytes) : "0");
  const char letter = symbol[symbol.size() - kMonthCodeBytes];
  if (!strike || letter < 'A' || letter > (has_strike ? 'X' : 'L') || !is_digit(symbol.back())) return std::nullopt;
  const cctz::year_t year = earliest_year + (symbol.back() - '0' - earliest_year % 10 + 10) % 10;
  return SymbolParts{Month(year, (letter - 'A') % 12 + 1), static_cast<int>(*strike), letter >= 'M'};
}

}  // namespace ordergate::sim
