// The order in which a client tries a list of addresses, and its pauses. A round tries each address once.
// It has no socket and no clock.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"

namespace ordergate::client {

inline constexpr Nanos kMinBackOff = std::chrono::milliseconds(50);
inline constexpr Nanos kMaxBackOff = std::chrono::seconds(1);

class AddressRounds {
 public:
  // A takeover is expected to end within kEagerFor, so until then the rounds follow each other closely.
  static constexpr Nanos kEagerPause = std::chrono::milliseconds(20);
  static constexpr Nanos kEagerFor = std::chrono::seconds(5);

  // A `fixed_delay` above zero replaces every pause before a round.
  AddressRounds(std::vector<std::string> addresses, Nanos fixed_delay);

  // The place in the list of the address that is in use, or to be tried.
  std::size_t current() const noexcept { return current_; }

  // These two move on to the next address, and return the pause before it is tried.
  Nanos on_link_lost(Stamp now) noexcept;
  Nanos on_attempt_failed(std::string_view reason, Stamp now);

  // After a failed attempt: whether it was the last of its round, and then why each address failed.
  bool round_has_ended() const noexcept { return failed_in_round_ == 0; }
  std::string failures() const;

 private:
  std::vector<std::string> addresses_;
  std::vector<std::string> failures_;
  Nanos fixed_delay_;
  std::size_t current_ = 0;
  std::size_t failed_in_round_ = 0;
  Stamp eager_until_;
  Nanos back_off_ = kMinBackOff;
};

}  // namespace ordergate::client
