// The TCP addresses on which the configuration takes clients. This one list is both checked and opened, so no listener
// can escape the check that keeps the demo password off the network.
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// The kinds of listener. Clients of the second speak the native protocol, and move to shared memory after their logon.
enum class Access : std::uint8_t { Native, SharedMemory, Fix, Rc, NativeTls, FixTls };

struct ClientListener {
  bool is_encrypted() const noexcept { return access == Access::NativeTls || access == Access::FixTls; }
  Setting setting(const Setting& root) const;
  bool operator==(const ClientListener&) const = default;

  std::string name;  // for the operator's log; empty for the main one
  Access access{};
  std::string key;
  Address address;
};

std::vector<ClientListener> listeners_of(const Config& config);

}  // namespace ordergate::gateway
