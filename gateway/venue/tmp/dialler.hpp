// Chooses where a line is dialled next: the primary first, then each backup, with every name looked up afresh. The
// exchange moves its hosts from day to day, and when one fails. Owned by the receive thread.
#pragma once

#include <memory>

#include "gateway/net/context.hpp"

namespace ordergate::gateway {

class Dialler {
 public:
  Dialler(const std::vector<Address>& configured, Background& background)
      : configured_(configured), background_(background) {}

  // The numeric address to dial. Nothing while its name is being looked up; throws if that has failed.
  std::optional<Address> address();
  // After a failure. False if every address has been tried, and the next is the primary again.
  bool move_on() noexcept;
  void back_to_primary() noexcept;

  std::size_t place() const noexcept { return place_; }
  const Address& as_configured() const noexcept { return configured_[place_]; }

 private:
  struct LookUp;

  const std::vector<Address>& configured_;
  Background& background_;
  std::size_t place_ = 0;
  std::shared_ptr<LookUp> look_up_;
  std::vector<Address> found_;  // for the name at place_; those that are still to be tried
};

}  // namespace ordergate::gateway
