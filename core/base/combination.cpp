#include "core/base/combination.hpp"

namespace ordergate {
namespace {

constexpr std::string_view kSeparators = "/:-";
constexpr std::size_t kProductBytes = 3;
constexpr std::size_t kStrikeBytes = 5;
constexpr std::size_t kMonthBytes = 2;

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

template <std::size_t N>
FixedText<N> joined(std::initializer_list<std::string_view> parts) noexcept {
  FixedText<N> text;
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.copy(text.bytes.data() + size, N - size);
  return text;
}

// A contract's symbol, or as much of it as one half of a combination gives.
struct Contract {
  std::string_view product;
  std::string_view strike;  // a future has none
  std::string_view month;   // a letter, A to L or for a put M to X, and the year's last digit

  bool is_put() const noexcept { return month[0] >= 'M'; }
  int month_number() const noexcept { return (month[1] - '0') * 12 + (month[0] - 'A') % 12; }
  LegSymbol symbol() const noexcept { return joined<LegSymbol{}.bytes.size()>({product, strike, month}); }

  void fill_from(const Contract& other) noexcept {
    if (product.empty()) product = other.product;
    if (strike.empty()) strike = other.strike;
    if (month.empty()) month = other.month;
  }
};

// Takes the parts off the end, so that a product whose code ends in a digit is not mistaken for a strike.
std::optional<Contract> parts_of(std::string_view text) noexcept {
  const auto take = [&](std::size_t size) {
    const std::string_view part = text.substr(text.size() - size);
    text.remove_suffix(size);
    return part;
  };
  Contract contract;
  if (text.size() >= kMonthBytes && is_digit(text.back())) {
    if (const char letter = text[text.size() - 2]; letter >= 'A' && letter <= 'X') contract.month = take(kMonthBytes);
  }
  if (text.size() >= kStrikeBytes) contract.strike = take(kStrikeBytes);
  contract.product = text;
  const bool is_sound = std::ranges::all_of(contract.strike, is_digit) &&
                        (text.empty() || text.size() == kProductBytes) &&
                        std::ranges::all_of(text, [](char c) { return is_digit(c) || (c >= 'A' && c <= 'Z'); });
  return is_sound && contract.strike.size() + contract.month.size() != 0 ? std::optional(contract) : std::nullopt;
}

Contract parts_of_leg(std::string_view symbol) noexcept {
  const std::size_t month_at = symbol.size() - kMonthBytes;
  return {symbol.substr(0, kProductBytes), symbol.substr(kProductBytes, month_at - kProductBytes),
          symbol.substr(month_at)};
}

// In capitals, and without spaces.
Symbol tidied(std::string_view text) noexcept {
  Symbol tidy;
  std::size_t size = 0;
  for (const char c : text.substr(0, tidy.bytes.size())) {
    if (c != ' ') tidy.bytes[size++] = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  return tidy;
}

std::optional<Contract> first_half_of(std::string_view text) noexcept {
  const std::size_t at = text.find_first_of(kSeparators);
  const auto half = at != std::string_view::npos ? parts_of(text.substr(0, at)) : std::nullopt;
  return half && !half->product.empty() ? half : std::nullopt;
}

CombinationKind kind_of(const Contract& first, char separator, const Contract& second) noexcept {
  using enum CombinationKind;
  const bool same_delivery = first.product == second.product && first.month_number() == second.month_number();
  const bool same_strike = first.strike == second.strike;
  if (first.strike.empty() && (first.is_put() || second.is_put() || !same_strike)) return None;
  if (first.is_put() == second.is_put()) {
    if (separator == ':' || same_delivery == same_strike) return None;
    return same_strike ? Calendar : PriceSpread;
  }
  if (!same_delivery || separator == '/') return None;
  if (separator == ':') return same_strike ? Straddle : Strangle;
  return same_strike ? Conversion : None;
}

}  // namespace

std::optional<Combination> parse_combination(std::string_view symbol) noexcept {
  const auto guess = guess_combination(symbol);
  if (!guess || has_legs_reversed(*guess)) return std::nullopt;
  return spelling_of(guess->kind, guess->legs[0].view(), guess->legs[1].view()).view() == symbol ? guess : std::nullopt;
}

Symbol spelling_of(CombinationKind kind, std::string_view first, std::string_view second) noexcept {
  constexpr std::size_t kBytes = Symbol{}.bytes.size();
  const Contract one = parts_of_leg(first);
  const Contract other = parts_of_leg(second);
  switch (kind) {
    case CombinationKind::PriceSpread:
      return joined<kBytes>({one.product, one.strike, "/", other.strike, other.month});
    case CombinationKind::Straddle:
      return joined<kBytes>({first, ":", other.month});
    case CombinationKind::Strangle:
      return joined<kBytes>({first, ":", other.strike, other.month});
    case CombinationKind::Conversion:
      return joined<kBytes>({first, "-", other.month});
    default:
      return joined<kBytes>({first, "/", one.product != other.product ? other.product : "", other.month});
  }
}

bool looks_like_combination(std::string_view text) noexcept { return first_half_of(tidied(text).view()).has_value(); }

std::optional<Combination> guess_combination(std::string_view text) noexcept {
  const Symbol tidy = tidied(text);
  const std::string_view symbol = tidy.view();
  auto first = first_half_of(symbol);
  if (!first) return std::nullopt;
  const std::size_t at = symbol.find_first_of(kSeparators);
  auto second = parts_of(symbol.substr(at + 1));
  if (!second) return std::nullopt;
  second->fill_from(*first);
  if (first->month.empty()) first->month = second->month;
  const CombinationKind kind = first->month.empty() ? CombinationKind::None : kind_of(*first, symbol[at], *second);
  if (kind == CombinationKind::None) return std::nullopt;
  return Combination{kind, {first->symbol(), second->symbol()}};
}

bool has_legs_reversed(const Combination& combination) noexcept {
  const auto& [kind, legs] = combination;
  const Contract first = parts_of_leg(legs[0].view());
  const Contract second = parts_of_leg(legs[1].view());
  if (kind == CombinationKind::Calendar) {
    return first.product == second.product && has_later_month(legs[0].view(), legs[1].view());
  }
  // A price spread begins with the cheaper option, and the rest with the call.
  return kind == CombinationKind::PriceSpread ? (first.strike < second.strike) != first.is_put() : first.is_put();
}

bool has_later_month(std::string_view first, std::string_view second) noexcept {
  constexpr int kDecade = 120;
  return (parts_of_leg(second).month_number() - parts_of_leg(first).month_number() + kDecade) % kDecade > kDecade / 2;
}

}  // namespace ordergate
