// Puts the gateway's messages into FIX's text, without allocating.
#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "core/protocol/fix/notice.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

struct Header {
  std::string_view sender;
  std::string_view target;
  std::uint32_t seq = 0;
  WallTime sent;                   // when it was first sent
  std::optional<WallTime> resent;  // set for a possible duplicate
};

// Holds the longest message.
using Space = std::array<char, 1536>;

// All return a part of `space`. The result is empty for a notice that is no message.
std::string_view encode(Space& space, const Header& header, const Notice& notice) noexcept;
std::string_view encode(Space& space, const Header& header, const Report& report,
                        const ReportDetail& detail = {}) noexcept;
inline std::string_view encode(Space& space, const Header& header, const DetailedReport& message) noexcept {
  return encode(space, header, message.report, message.detail);
}

}  // namespace ordergate::fix
