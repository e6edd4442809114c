// What the Transport needs of TLS. Only client/tls implements it, so that nothing else refers to libssl.
#pragma once

#include <memory>

#include "core/platform/socket.hpp"

namespace ordergate::client {

class EncryptedLink {
 public:
  virtual ~EncryptedLink() = default;

  // As send_some() and receive_some(). Bytes that send() has taken may wait here for its next call.
  virtual std::optional<std::size_t> send(std::string_view bytes) noexcept = 0;
  virtual std::optional<std::size_t> receive(std::span<char> space) = 0;
  virtual bool has_unsent() const noexcept = 0;
  // Whether receive() has more although the socket may not.
  virtual bool has_input() const noexcept = 0;
  // Empty unless TLS is why the connection has ended.
  virtual std::string failure() const = 0;
};

class Tls {
 public:
  virtual ~Tls() = default;

  // On a socket that is connected to the gateway. Throws why not.
  virtual std::unique_ptr<EncryptedLink> shake_hands(int socket, const Address& gateway, Nanos timeout) const = 0;
};

}  // namespace ordergate::client
