// Rc's values, which f9omstw calls Bitv: a tag byte, and then a string, an integer or a time in as few bytes as hold
// it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace ordergate::rc {

// Takes items from the front of some bytes. A value of another kind, or one that is cut short, gives nothing and
// takes nothing.
class ItemReader {
 public:
  explicit ItemReader(std::string_view bytes) noexcept : rest_(bytes) {}

  std::string_view rest() const noexcept { return rest_; }
  bool empty() const noexcept { return rest_.empty(); }

  std::optional<std::string_view> string() noexcept;
  // An integer from zero up.
  std::optional<std::uint64_t> count() noexcept;
  std::optional<std::int64_t> integer() noexcept;
  // From 1970 to 2200. Digits below a microsecond are refused.
  std::optional<WallTime> time() noexcept;
  // Whether the next item was the null number.
  bool null() noexcept;

 private:
  std::string_view rest_;
};

// The tag and the length that stand before a string's bytes.
struct StringHead {
  enum class Status : std::uint8_t { Whole, Incomplete, NoString };

  Status status = Status::Incomplete;
  std::size_t head_bytes = 0;
  std::uint64_t string_bytes = 0;
};
StringHead string_head(std::string_view bytes) noexcept;

// Appends items to a string, which allocates only if that has no capacity left.
class ItemWriter {
 public:
  explicit ItemWriter(std::string& out) noexcept : out_(out) {}

  ItemWriter& string(std::string_view text);
  ItemWriter& count(std::uint64_t number);
  ItemWriter& integer(std::int64_t number);
  // Cut to microseconds. A time before 1970 is written as zero.
  ItemWriter& time(WallTime time);
  ItemWriter& null();
  // Items that are encoded already.
  ItemWriter& items(std::string_view bytes);

 private:
  void put(std::uint64_t value, unsigned width);

  std::string& out_;
};

}  // namespace ordergate::rc
