#include "core/platform/socket.hpp"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <memory>
#include <stdexcept>

#include "core/base/text.hpp"

namespace ordergate {
namespace {

using AddressList = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

AddressList resolve(const Address& address) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  const int error = ::getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &list);
  if (error != 0) throw std::runtime_error("cannot resolve " + address.host + ": " + ::gai_strerror(error));
  return {list, ::freeaddrinfo};
}

Descriptor open_socket(int family) {
  Descriptor socket(::socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int on = 1;
  if (socket) ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return socket;
}

// The errno that the attempt ended with, or 0.
int try_connect(const Descriptor& socket, const addrinfo& target, Nanos timeout) {
  if (!socket) return errno;
  if (::connect(socket.get(), target.ai_addr, target.ai_addrlen) != 0 && errno != EINPROGRESS) return errno;
  pollfd writable{.fd = socket.get(), .events = POLLOUT};
  const auto timeout_ms = static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count());
  if (const int ready = ::poll(&writable, 1, timeout_ms); ready <= 0) return ready == 0 ? ETIMEDOUT : errno;
  return connect_error(socket.get());
}

// A fixed port must be free again at once. Closing with a reset leaves no TIME_WAIT behind, even after a kill.
void bind_source(const Descriptor& socket, const Address& from) {
  const AddressList list = resolve(from);
  const int on = 1;
  const linger reset{.l_onoff = 1, .l_linger = 0};
  if (::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      ::setsockopt(socket.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset) != 0 ||
      ::bind(socket.get(), list->ai_addr, list->ai_addrlen) != 0) {
    throw_errno("cannot bind to " + to_string(from));
  }
}

Address numeric(const sockaddr* address, socklen_t size) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  ::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), parse_integer<std::uint16_t>(port.data()).value_or(0)};
}

std::optional<std::size_t> after_failure() noexcept {
  return errno == EAGAIN || errno == EINTR ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto port = parse_integer<std::uint16_t>(text.substr(colon + 1));
  if (host.empty() || !port) return std::nullopt;
  return Address{std::string(host), *port};
}

std::string to_string(const Address& address) {
  const bool ipv6 = address.host.find(':') != std::string::npos;
  return (ipv6 ? '[' + address.host + ']' : address.host) + ':' + std::to_string(address.port);
}

std::vector<Address> resolve_numeric(const Address& address) {
  const AddressList list = resolve(address);
  std::vector<Address> all;
  for (const addrinfo* at = list.get(); at != nullptr; at = at->ai_next) {
    all.push_back(numeric(at->ai_addr, at->ai_addrlen));
  }
  return all;
}

bool is_numeric(const Address& address) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET, address.host.c_str(), &parsed) == 1 ||
         ::inet_pton(AF_INET6, address.host.c_str(), &parsed) == 1;
}

bool is_loopback(const Address& address) {
  return std::ranges::all_of(resolve_numeric(address), [](const Address& each) {
    return each.host == "::1" || each.host.starts_with("127.") || each.host.starts_with("::ffff:127.");
  });
}

Descriptor listen_on(const Address& address) {
  const AddressList list = resolve(address);
  Descriptor socket = open_socket(list->ai_family);
  const int on = 1;
  if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      ::bind(socket.get(), list->ai_addr, list->ai_addrlen) != 0 || ::listen(socket.get(), SOMAXCONN) != 0) {
    throw_errno("cannot listen on " + to_string(address));
  }
  return socket;
}

Descriptor listen_on(std::string_view key, const Address& address) try {
  return listen_on(address);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(std::string(key) + ": " + error.what());
}

Descriptor connect_to(const Address& address, Nanos timeout) {
  const AddressList list = resolve(address);
  int error = 0;
  for (const addrinfo* at = list.get(); at != nullptr; at = at->ai_next) {
    Descriptor socket = open_socket(at->ai_family);
    error = try_connect(socket, *at, timeout);
    if (error == 0) return socket;
  }
  errno = error;
  throw_errno("cannot connect to " + to_string(address));
}

Address local_address(const Descriptor& socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  if (::getsockname(socket.get(), address, &size) != 0) throw_errno("getsockname");
  return numeric(address, size);
}

Descriptor begin_connect(const Address& address, const std::optional<Address>& from) {
  const AddressList list = resolve(address);
  Descriptor socket = open_socket(list->ai_family);
  if (socket && from) bind_source(socket, *from);
  if (!socket || (::connect(socket.get(), list->ai_addr, list->ai_addrlen) != 0 && errno != EINPROGRESS)) {
    throw_errno("cannot connect to " + to_string(address));
  }
  return socket;
}

int connect_error(int socket) noexcept {
  int error = 0;
  socklen_t size = sizeof error;
  return ::getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

std::optional<Accepted> accept_from(int listener) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  Descriptor socket(::accept4(listener, address, &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket) return Accepted{std::move(socket), numeric(address, size)};
  if (errno == EAGAIN || errno == ECONNABORTED) return std::nullopt;
  throw_errno("cannot accept a connection");
}

std::pair<Descriptor, Descriptor> loopback_connection() {
  constexpr std::chrono::milliseconds kPatience(5000);
  const Descriptor listener = listen_on({"127.0.0.1", 0});
  Descriptor connected = connect_to(local_address(listener), kPatience);
  for (pollfd waiting{listener.get(), POLLIN}; ::poll(&waiting, 1, kPatience.count()) > 0;) {
    auto accepted = accept_from(listener.get());
    if (!accepted) break;
    // Another process may have come first.
    if (accepted->peer.port != local_address(connected).port) continue;
    return {std::move(connected), std::move(accepted->socket)};
  }
  throw std::runtime_error("cannot accept a connection on 127.0.0.1");
}

std::optional<std::size_t> send_some(int socket, std::string_view bytes) noexcept {
  const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  return count >= 0 ? static_cast<std::size_t>(count) : after_failure();
}

std::optional<std::size_t> receive_some(int socket, std::span<char> space) noexcept {
  if (space.empty()) return 0;
  const ssize_t count = ::recv(socket, space.data(), space.size(), MSG_DONTWAIT);
  if (count == 0) return std::nullopt;
  return count > 0 ? static_cast<std::size_t>(count) : after_failure();
}

}  // namespace ordergate
