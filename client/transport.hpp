// The bytes to and from a gateway: a TCP socket with or without TLS, or for "shm:NAME" a Unix socket and then shared
// memory.
#pragma once

#include "client/encryption.hpp"
#include "core/platform/shared_rings.hpp"
#include "core/platform/socket.hpp"

namespace ordergate::client {

// The entries of Options::address. Throws if a list has an empty one, or mixes those with and without TLS.
std::vector<std::string> addresses_in(std::string_view list);

class Transport {
 public:
  // Throws if an address has none of the three forms, or doesn't agree with `tls`.
  Transport(const std::vector<std::string>& addresses, std::shared_ptr<const Tls> tls);

  // To the address at this place in the list.
  void connect(std::size_t place, Nanos timeout);
  void close() noexcept;
  bool is_open() const noexcept { return static_cast<bool>(socket_); }

  // As send_some() and receive_some().
  std::optional<std::size_t> send(std::string_view bytes) noexcept;
  std::optional<std::size_t> receive(std::span<char> space);
  // Whether bytes that send() has taken wait for its next call.
  bool has_unsent() const noexcept { return encrypted_ && encrypted_->has_unsent(); }
  // After receive() has returned nothing.
  std::string why_ended() const;
  // Until there is input, or room if that is wanted, or `wake_on` is readable; also when it isn't open.
  void sleep(Nanos span, bool wants_room, int wake_on) noexcept;

 private:
  struct Endpoint {
    std::optional<Address> tcp;
    std::string shm_name;
  };

  Endpoint endpoint_at(const std::string& address) const;

  std::vector<Endpoint> endpoints_;
  bool is_tcp_ = false;  // of the latest connection
  std::shared_ptr<const Tls> tls_;
  Descriptor socket_;
  std::unique_ptr<EncryptedLink> encrypted_;
  std::unique_ptr<SharedRings> rings_;
  Stamp check_socket_at_;
};

}  // namespace ordergate::client
