// The fields of a request that its reports repeat. An Echo holds them as they are to be sent, in three parts.
#pragma once

#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

class Message;

// Any of them may be empty.
struct EchoParts {
  std::string_view address;  // SubIDs and LocationIDs, with sender and target changed over
  std::string_view session;  // TradingSessionID
  std::string_view parties;

  static EchoParts of(std::string_view echo) noexcept;
  // A part that doesn't fit is left out whole.
  Echo joined() const noexcept;
  // Each part that this one lacks is taken from the other.
  EchoParts or_else(const EchoParts& other) const noexcept;
  // Whether a tag comes twice in Parties. An engine without a dictionary rejects such a message.
  bool repeats_a_tag() const noexcept;
};

// A part with a value that is not printable ASCII is left out.
Echo echo_of(const Message& message) noexcept;

}  // namespace ordergate::fix
