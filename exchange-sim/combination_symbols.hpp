// The text symbols of TAIFEX's combinations, and the two contracts that each one names.
//   TXFA7/B7, MX1A7/MXFA7             futures calendar    TXO23000A7:M7        straddle
//   TXO23000A7/B7, TX123000A7/TXOA7   option calendar     TXO23100A7:22900M7   strangle
//   TXO23100/23000A7                  price spread        TXO23000A7-M7        conversion or reversal
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ordergate::sim {

enum class CombinationKind : std::uint8_t {
  FuturesCalendar,
  OptionCalendar,
  PriceSpread,
  Straddle,
  Strangle,
  Conversion,
};

struct CombinationSymbol {
  CombinationKind kind{};
  std::array<std::string, 2> legs;  // each is of a form that parse_symbol() reads
};

// Nothing if the text is malformed, or if its legs don't make that kind in that order. Which of a calendar's legs is
// the nearer is left to the caller, since it may depend on their last days.
std::optional<CombinationSymbol> parse_combination(std::string_view text);

}  // namespace ordergate::sim
