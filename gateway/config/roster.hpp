// The reference data in force, with the users' verifiers and the certificates, which the log never has. The receive
// thread and the service thread each hold the latest that they have been given.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

struct Roster {
  const oms::Directory& directory() const noexcept { return reference->directory; }

  // Null unless that user may log on.
  const native::Verifier* verifier_of(std::string_view name) const noexcept {
    const auto user = directory().find_user(name);
    const auto verifier = verifiers.find(name);
    return user && directory()[*user].listed && verifier != verifiers.end() ? &verifier->second : nullptr;
  }
  // Whether a logon that the earlier roster has approved would still be.
  bool agrees_with(const Roster& earlier, std::string_view name) const noexcept {
    const native::Verifier* now = verifier_of(name);
    const native::Verifier* then = earlier.verifier_of(name);
    return now != nullptr && then != nullptr && *now == *then;
  }

  std::shared_ptr<const ReferenceData> reference;
  Verifiers verifiers;
  std::shared_ptr<const TlsContext> tls;
};

using SharedRoster = std::shared_ptr<const Roster>;

}  // namespace ordergate::gateway
