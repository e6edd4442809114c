// Finds the delimiters of a whole frame 64 bytes at a time, so that the end of one field doesn't have to wait for the
// bytes of the one before.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/protocol/fix/frame.hpp"

namespace ordergate::fix {

inline constexpr std::size_t kWindowBytes = 64;
inline constexpr std::size_t kBlockBytes = 16;  // no frame is shorter

inline std::uint64_t delimiters_in_block(const char* block) noexcept {
#ifdef __SSE2__
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block));
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(kSoh))));
#else
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kBlockBytes; ++i) bits |= std::uint64_t{block[i] == kSoh} << i;
  return bits;
#endif
}

// A bit for each in the 64 bytes from `window`, but for the CheckSum's.
inline std::uint64_t delimiters_in(std::string_view frame, std::size_t window) noexcept {
  const std::size_t last_block = frame.size() - kBlockBytes;
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kWindowBytes; i += kBlockBytes) {
    if (window + i >= last_block) {  // which is read from where it begins, so its first bits are dropped
      return bits | (delimiters_in_block(&frame[last_block]) & 0x7FFFU) >> (window + i - last_block) << i;
    }
    bits |= delimiters_in_block(&frame[window + i]) << i;
  }
  return bits;
}

}  // namespace ordergate::fix
