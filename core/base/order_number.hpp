// OrdNo: five characters that name an order at the exchange. They count in base 62: 0-9, A-Z, a-z.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace ordergate {

struct OrderNumber {
  static constexpr std::string_view kDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  static constexpr std::uint32_t kBase = 62;
  static constexpr std::size_t kLength = 5;
  static constexpr std::uint32_t kCount = kBase * kBase * kBase * kBase * kBase;

  std::array<char, kLength> chars{};  // all zero bytes: no number

  static constexpr std::optional<OrderNumber> parse(std::string_view text) noexcept {
    if (text.size() != kLength) return std::nullopt;
    const OrderNumber number{{text[0], text[1], text[2], text[3], text[4]}};
    return number.valid() ? std::optional(number) : std::nullopt;
  }

  // `rank` is below kCount.
  static constexpr OrderNumber from_rank(std::uint32_t rank) noexcept {
    OrderNumber number;
#pragma GCC unroll 5
    for (std::size_t i = kLength; i-- > 0; rank /= kBase) number.chars[i] = kDigits[rank % kBase];
    return number;
  }

  // The place of a valid number in counting order.
  constexpr std::uint32_t rank() const noexcept {
    return (((digit(chars[0]) * kBase + digit(chars[1])) * kBase + digit(chars[2])) * kBase + digit(chars[3])) * kBase +
           digit(chars[4]);
  }

  constexpr bool valid() const noexcept {
    return (digit(chars[0]) | digit(chars[1]) | digit(chars[2]) | digit(chars[3]) | digit(chars[4])) < kNoDigit;
  }

  constexpr bool empty() const noexcept { return *this == OrderNumber{}; }
  constexpr std::string_view view() const noexcept { return {chars.data(), empty() ? 0 : kLength}; }

  // Written out, because comparing the arrays would call memcmp().
  friend constexpr bool operator==(const OrderNumber& a, const OrderNumber& b) noexcept {
    if (std::is_constant_evaluated()) return a.chars == b.chars;
    return __builtin_memcmp(&a, &b, kLength - 1) == 0 && a.chars.back() == b.chars.back();
  }

 private:
  static constexpr std::uint8_t kNoDigit = 64;  // a bit that no digit has
  // By byte: its value as a digit, or kNoDigit.
  static constexpr std::array<std::uint8_t, 256> kDigitValues = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(kNoDigit);
    for (std::uint8_t value = 0; value < kBase; ++value) values[static_cast<std::uint8_t>(kDigits[value])] = value;
    return values;
  }();

  static constexpr std::uint32_t digit(char c) noexcept { return kDigitValues[static_cast<std::uint8_t>(c)]; }
};

}  // namespace ordergate
