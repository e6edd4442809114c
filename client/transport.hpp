// The bytes to and from a gateway: a TCP socket with or without TLS, or for "shm:NAME" a Unix socket and then shared
// memory.
#pragma once

#include "client/encryption.hpp"
#include "core/platform/shared_rings.hpp"
#include "core/platform/socket.hpp"

namespace ordergate::client {

class Transport {
 public:
  // Throws if the address has none of the three forms, or doesn't agree with `tls`.
  Transport(const std::string& address, std::shared_ptr<const Tls> tls);

  void connect(Nanos timeout);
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
  std::optional<Address> tcp_;
  std::string shm_name_;
  std::shared_ptr<const Tls> tls_;
  Descriptor socket_;
  std::unique_ptr<EncryptedLink> encrypted_;
  std::unique_ptr<SharedRings> rings_;
  Stamp check_socket_at_;
};

}  // namespace ordergate::client
