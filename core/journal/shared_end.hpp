// How far a log of a node in a pair is safe from a takeover. The file `shared` beside the log holds that offset, so
// that a program which follows the log never shows a record that the other node lacks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/platform/descriptor.hpp"

namespace ordergate::journal {

class SharedEnd {
 public:
  // Nothing for the log of a single gateway, all of which counts.
  static std::optional<std::uint64_t> of(const std::filesystem::path& log);
  static void remove(const std::filesystem::path& log);

  // Keeps the offset that the file has. A new file begins at zero.
  explicit SharedEnd(const std::filesystem::path& log);

  // A failure leaves the earlier offset, which only makes a follower wait.
  void set(std::uint64_t offset) noexcept;

 private:
  Descriptor file_;
  std::uint64_t written_ = 0;
};

}  // namespace ordergate::journal
