#include "core/base/price.hpp"

#include <charconv>

namespace ordergate {

std::optional<Price> Price::parse(std::string_view text) noexcept {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text == ".") return std::nullopt;
  const auto digit = [&](std::size_t at) -> std::int64_t { return static_cast<unsigned char>(text[at] - '0'); };
  std::int64_t value = 0;
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '.'; ++at) {
    value = value * 10 + digit(at);
    if (digit(at) > 9 || value > INT32_MAX) return std::nullopt;
  }
  value *= kOne;
  for (std::uint32_t worth = kOne / 10; ++at < text.size(); worth /= 10) {
    if (digit(at) > (worth == 0 ? 0 : 9)) return std::nullopt;
    value += digit(at) * worth;
  }
  return Price::from_millionths(negative ? -value : value);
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
