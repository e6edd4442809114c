// TAIFEX's symbols: a product of three characters, five digits of strike for an option, a letter for the month, and the
// year's last digit. Futures and calls have the letters A to L, and puts M to X: TXFA7, TXO23000A7, TXO23000M7.
#pragma once

#include <cctz/civil_time.h>

#include <optional>
#include <string>
#include <string_view>

namespace ordergate::sim {

using Month = cctz::civil_month;

inline constexpr std::size_t kProductCodeBytes = 3;
inline constexpr std::size_t kStrikeBytes = 5;
inline constexpr std::size_t kMonthCodeBytes = 2;
inline constexpr int kMaxStrike = 99'999;

bool is_product_code(std::string_view text) noexcept;
std::string future_symbol(const std::string& product, Month month);
std::string option_symbol(const std::string& product, int strike, bool put, Month month);

struct SymbolParts {
  Month month;
  int strike = 0;  // 0 for a future
  bool put = false;
};

// Nothing for a symbol of another form. The year is the first from `earliest_year` on that ends in the symbol's digit.
std::optional<SymbolParts> parse_symbol(std::string_view symbol, cctz::year_t earliest_year);

}  // namespace ordergate::sim
