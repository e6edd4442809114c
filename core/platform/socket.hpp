// TCP addresses and non-blocking sockets. Set-up throws with the address and the cause; sending and receiving don't.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  // "HOST:PORT", or "[IPv6]:PORT".
  static std::optional<Address> parse(std::string_view text);
  bool operator==(const Address&) const = default;
};

std::string to_string(const Address& address);

// The numeric addresses that the host name stands for.
std::vector<Address> resolve_numeric(const Address& address);
// Whether it needs no look-up.
bool is_numeric(const Address& address);
// Whether everything that the host name resolves to is a loopback address.
bool is_loopback(const Address& address);

// Port 0 takes a free port. Accepted sockets inherit TCP_NODELAY.
Descriptor listen_on(const Address& address);
// The same, with the key that gave the address in front of an error.
Descriptor listen_on(std::string_view key, const Address& address);
Descriptor connect_to(const Address& address, Nanos timeout);
Address local_address(const Descriptor& socket);

// Connecting without waiting, to a numeric address: once the socket is writable, connect_error() is 0 or an errno.
// `from` is the source address and port, also numeric.
Descriptor begin_connect(const Address& address, const std::optional<Address>& from = {});
int connect_error(int socket) noexcept;

struct Accepted {
  Descriptor socket;
  Address peer;
};
// Nothing if no connection is waiting.
std::optional<Accepted> accept_from(int listener);

// Both ends of a new loopback TCP connection: the one that connected, and the one that was accepted.
std::pair<Descriptor, Descriptor> loopback_connection();

// The bytes moved, which is 0 if the call would block; nothing once the connection has ended.
std::optional<std::size_t> send_some(int socket, std::string_view bytes) noexcept;
std::optional<std::size_t> receive_some(int socket, std::span<char> space) noexcept;

}  // namespace ordergate
