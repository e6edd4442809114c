#include "client/address_rounds.hpp"

#include <algorithm>
#include <utility>

namespace ordergate::client {

AddressRounds::AddressRounds(std::vector<std::string> addresses, Nanos fixed_delay)
    : addresses_(std::move(addresses)), failures_(addresses_.size()), fixed_delay_(std::max(fixed_delay, Nanos{})) {}

Nanos AddressRounds::on_link_lost(Stamp now) noexcept {
  current_ = (current_ + 1) % addresses_.size();
  failed_in_round_ = 0;
  eager_until_ = now + kEagerFor;
  back_off_ = kMinBackOff;
  return fixed_delay_;
}

Nanos AddressRounds::on_attempt_failed(std::string_view reason, Stamp now) {
  const std::string& address = addresses_[current_];
  const bool names_address = reason.find(address) != std::string_view::npos;
  failures_[current_] = (names_address ? "" : address + ": ").append(reason);
  current_ = (current_ + 1) % addresses_.size();
  failed_in_round_ = (failed_in_round_ + 1) % addresses_.size();

  if (!round_has_ended()) return {};
  // As with one address, the fixed delay is not for the first logon.
  if (fixed_delay_ > Nanos{} && eager_until_ != Stamp{}) return fixed_delay_;
  if (now < eager_until_) return kEagerPause;
  return std::exchange(back_off_, std::min(2 * back_off_, kMaxBackOff));
}

std::string AddressRounds::failures() const {
  std::string text;
  for (const std::string& failure : failures_) text.append(text.empty() ? "" : "; ").append(failure);
  return text;
}

}  // namespace ordergate::client
