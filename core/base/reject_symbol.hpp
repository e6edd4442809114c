// A reject that names a symbol carries it in its two numbers, so that it reaches every client and the log like any
// other. Each number holds ten characters of six bits, the first lowest: the ASCII code less 32. Zero ends the text.
#pragma once

#include "core/base/reject.hpp"

namespace ordergate {

inline constexpr std::size_t kCharactersPerNumber = 10;

// The symbol has up to 20 capitals, digits and separators.
constexpr Reject reject_naming(RejectCode code, std::string_view symbol) noexcept {
  Reject reject{code};
  for (std::size_t i = 0; i < symbol.size() && i < 2 * kCharactersPerNumber; ++i) {
    (i < kCharactersPerNumber ? reject.limit : reject.actual) |= std::int64_t{(symbol[i] - ' ') & 63}
                                                                 << 6 * (i % kCharactersPerNumber);
  }
  return reject;
}

template <std::size_t N>
  requires(N >= 2 * kCharactersPerNumber)
constexpr std::string_view symbol_named_by(const Reject& reject, std::array<char, N>& space) noexcept {
  std::size_t size = 0;
  for (; size < 2 * kCharactersPerNumber; ++size) {
    const std::int64_t number = size < kCharactersPerNumber ? reject.limit : reject.actual;
    space[size] = static_cast<char>(' ' + (number >> 6 * (size % kCharactersPerNumber) & 63));
    if (space[size] == ' ') break;
  }
  return {space.data(), size};
}

}  // namespace ordergate
