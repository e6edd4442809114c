// A price as a whole number of millionths, whatever the instrument. No floating point touches it.
#pragma once

#include <array>
#include <cassert>
#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ordergate {

struct Price {
  static constexpr int kDecimals = 6;
  static constexpr std::int64_t kOne = 1'000'000;

  std::int64_t millionths = 0;

  // There is no constructor from a number: in `.price = 8000` it would mean 0.008.
  constexpr Price() = default;
  static constexpr Price from_millionths(std::int64_t millionths) noexcept {
    Price price;
    price.millionths = millionths;
    return price;
  }

  // Plain decimal text such as "-109.25". Nothing for any other text, for digits that would be lost,
  // and for a whole part beyond 32 bits, which no exchange message can carry.
  static std::optional<Price> parse(std::string_view text) noexcept;

  // The exchange's form: the price times 10^decimals, with decimals from 0 to kDecimals.
  static constexpr Price from_scaled(std::int32_t scaled, int decimals) noexcept {
    return from_millionths(scaled * step(decimals));
  }
  static Price from_scaled(std::floating_point auto scaled, int decimals) = delete;  // it would lose the fraction

  // Nothing if the price has more decimals than that, or doesn't fit.
  constexpr std::optional<std::int32_t> scaled(int decimals) const noexcept {
    const std::int64_t value = millionths / step(decimals);
    if (value * step(decimals) != millionths || !std::in_range<std::int32_t>(value)) return std::nullopt;
    return static_cast<std::int32_t>(value);
  }

  friend constexpr auto operator<=>(Price, Price) = default;

 private:
  static constexpr std::array<std::int64_t, kDecimals + 1> kSteps{kOne, 100'000, 10'000, 1'000, 100, 10, 1};
  static constexpr std::int64_t step(int decimals) noexcept {
    assert(decimals >= 0 && decimals <= kDecimals);
    return kSteps[static_cast<std::size_t>(decimals)];
  }
};

using PriceText = std::array<char, 24>;

// Without trailing zeros: "8000", "109.25".
std::string_view to_text(Price price, PriceText& space) noexcept;
std::string to_string(Price price);

}  // namespace ordergate
