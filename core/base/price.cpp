#include "core/base/price.hpp"

#include <charconv>

namespace ordergate {

std::optional<Price> Price::parse(std::string_view text) noexcept {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text == ".") return std::nullopt;
  std::int64_t value = 0;
  std::int64_t worth = kOne;  // of the digit before
  bool in_fraction = false;
  for (const char c : text) {
    if (c == '.' && !std::exchange(in_fraction, true)) continue;
    if (c < '0' || c > '9') return std::nullopt;
    if (in_fraction) worth /= 10;
    value = (in_fraction ? value : value * 10) + (c - '0') * worth;
    if ((worth == 0 && c != '0') || value >= (std::int64_t{INT32_MAX} + 1) * kOne) return std::nullopt;
  }
  return Price{negative ? -value : value};
}

std::string_view to_text(Price price, PriceText& space) noexcept {
  char* at = space.data();
  if (price.millionths < 0) *at++ = '-';
  at = std::to_chars(at, space.data() + space.size(), std::abs(price.millionths / Price::kOne)).ptr;
  std::int64_t fraction = std::abs(price.millionths % Price::kOne);
  if (fraction != 0) *at++ = '.';
  for (; fraction != 0; fraction = fraction * 10 % Price::kOne) {
    *at++ = static_cast<char>('0' + fraction * 10 / Price::kOne);
  }
  return {space.data(), at};
}

std::string to_string(Price price) {
  PriceText space;
  return std::string(to_text(price, space));
}

}  // namespace ordergate
