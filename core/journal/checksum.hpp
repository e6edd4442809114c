// CRC-32C, the log's checksum. It is inline and takes its input in pieces, so that the core can sum a record's fields
// word by word without a call.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE4_2__
#include <nmmintrin.h>
#else
#include <boost/crc.hpp>
#endif

namespace ordergate::journal {

class Crc32c {
 public:
  // Adds the first kBytes at `bytes`: 1, 2, 4 or 8 of them.
  template <std::size_t kBytes>
  void add(const char* bytes) noexcept {
    static_assert(kBytes == 1 || kBytes == 2 || kBytes == 4 || kBytes == 8);
#ifdef __SSE4_2__
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, kBytes);
    const auto narrow = static_cast<std::uint32_t>(state_);
    if constexpr (kBytes == 8) state_ = _mm_crc32_u64(state_, word);
    if constexpr (kBytes == 4) state_ = _mm_crc32_u32(narrow, static_cast<std::uint32_t>(word));
    if constexpr (kBytes == 2) state_ = _mm_crc32_u16(narrow, static_cast<std::uint16_t>(word));
    if constexpr (kBytes == 1) state_ = _mm_crc32_u8(narrow, static_cast<std::uint8_t>(word));
#else
    state_.process_bytes(bytes, kBytes);
#endif
  }

  void add(std::string_view bytes) noexcept {
    const std::size_t size = bytes.size();
    for (std::size_t at = 0; at + 8 <= size; at += 8) add<8>(bytes.data() + at);
    if ((size & 4U) != 0) add<4>(bytes.data() + size / 8 * 8);
    if ((size & 2U) != 0) add<2>(bytes.data() + size / 4 * 4);
    if ((size & 1U) != 0) add<1>(bytes.data() + size - 1);
  }

#ifdef __SSE4_2__
  std::uint32_t value() const noexcept { return ~static_cast<std::uint32_t>(state_); }

 private:
  std::uint64_t state_ = 0xFFFF'FFFF;
#else
  std::uint32_t value() const noexcept { return state_.checksum(); }

 private:
  boost::crc_optimal<32, 0x1EDC'6F41, 0xFFFF'FFFF, 0xFFFF'FFFF, true, true> state_;
#endif
};

inline std::uint32_t crc32c(std::string_view bytes) noexcept {
  Crc32c crc;
  crc.add(bytes);
  return crc.value();
}

}  // namespace ordergate::journal
