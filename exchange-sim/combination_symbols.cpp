#include "exchange-sim/combination_symbols.hpp"

#include "exchange-sim/symbols.hpp"

namespace ordergate::sim {
namespace {

using enum CombinationKind;

constexpr std::size_t kFutureBytes = kProductCodeBytes + kMonthCodeBytes;
constexpr std::size_t kOptionBytes = kFutureBytes + kStrikeBytes;

// A weekly product differs from its monthly one in the last character alone: MX1 and MXF, TX2 and TXO.
bool are_sister_products(std::string_view a, std::string_view b) noexcept {
  return a != b && a.substr(0, kProductCodeBytes - 1) == b.substr(0, kProductCodeBytes - 1);
}

// `tail` is a month code, with a product before it if that is not the first leg's.
std::optional<CombinationSymbol> expand_calendar(const std::string& head, const std::string& tail) {
  std::string far = head;
  if (tail.size() == kProductCodeBytes + kMonthCodeBytes) {
    const std::string product = tail.substr(0, kProductCodeBytes);
    if (!are_sister_products(head.substr(0, kProductCodeBytes), product)) return std::nullopt;
    far.replace(0, kProductCodeBytes, product);
  } else if (tail.size() != kMonthCodeBytes) {
    return std::nullopt;
  }
  far.replace(far.size() - kMonthCodeBytes, kMonthCodeBytes, tail.substr(tail.size() - kMonthCodeBytes));
  return CombinationSymbol{head.size() == kFutureBytes ? FuturesCalendar : OptionCalendar, {head, far}};
}

// Writes out both legs. The separator and the lengths on either side of it tell the kind.
std::optional<CombinationSymbol> expand(const std::string& head, char separator, const std::string& tail) {
  if (separator == '/' && (head.size() == kFutureBytes || head.size() == kOptionBytes)) {
    return expand_calendar(head, tail);
  }
  if (tail.size() == kStrikeBytes + kMonthCodeBytes) {
    const std::string second = head.substr(0, kProductCodeBytes) + tail;
    if (separator == '/' && head.size() == kProductCodeBytes + kStrikeBytes) {
      return CombinationSymbol{PriceSpread, {head + tail.substr(kStrikeBytes), second}};
    }
    if (separator == ':' && head.size() == kOptionBytes) return CombinationSymbol{Strangle, {head, second}};
  }
  if (head.size() != kOptionBytes || tail.size() != kMonthCodeBytes) return std::nullopt;
  return CombinationSymbol{separator == ':' ? Straddle : Conversion,
                           {head, head.substr(0, kProductCodeBytes + kStrikeBytes) + tail}};
}

bool legs_make(CombinationKind kind, const SymbolParts& first, const SymbolParts& second) noexcept {
  if (kind == FuturesCalendar || kind == OptionCalendar) return first.put == second.put;
  if (kind == PriceSpread) return first.put ? first.strike < second.strike : first.strike > second.strike;
  if (kind == Strangle && first.strike == second.strike) return false;
  return !first.put && second.put && first.month == second.month;
}

}  // namespace

std::optional<CombinationSymbol> parse_combination(std::string_view text) {
  const std::size_t at = text.find_first_of("/:-");
  if (at == std::string_view::npos) return std::nullopt;
  auto symbol = expand(std::string(text.substr(0, at)), text[at], std::string(text.substr(at + 1)));
  if (!symbol) return std::nullopt;
  const auto first = parse_symbol(symbol->legs[0], 0);
  const auto second = parse_symbol(symbol->legs[1], 0);
  if (!first || !second || !legs_make(symbol->kind, *first, *second)) return std::nullopt;
  return symbol;
}

}  // namespace ordergate::sim
