// One connection between the nodes of a pair. It shakes hands for TLS, and has each side prove that it knows the
// secret, before it passes a message on. No call waits, and any may throw link::Broken. Owned by the cluster thread.
#pragma once

#include <poll.h>

#include "core/platform/tls_stream.hpp"
#include "gateway/cluster/link_messages.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

class PeerLink {
 public:
  enum class Side : std::uint8_t { Primary, Standby };

  // The socket may still be connecting.
  PeerLink(Side side, Descriptor socket, Address peer, const ClusterConfig& config);

  const Address& peer() const noexcept { return peer_; }
  bool is_trusted() const noexcept { return is_trusted_; }
  // Whether the two nodes' partial digests mean the same.
  bool can_compare_states() const noexcept { return can_compare_states_; }

  // Makes one read, and returns how many bytes came.
  std::size_t receive();
  // The oldest message that has come, until pop(). A Refusal is thrown.
  std::optional<link::Message> front();
  void pop(const link::Message& message) noexcept { in_.consume(message.size_bytes); }

  // Whether a message of any size can be queued now.
  bool has_room() const noexcept { return out_.size() < link::kMaxTextBytes; }
  template <Fields Kind>
  void send(const Kind& fields, std::string_view text = {}) {
    if (out_.size() > 3 * link::kMaxTextBytes) throw link::Broken("it doesn't read what we send");
    link::encode(out_, Kind::kType, bytes_of(fields), text);
  }
  void flush();
  // Tells the peer why, if the socket takes that at once, and throws the same.
  [[noreturn]] void refuse(const std::string& why);

  // What to sleep on.
  pollfd watched() const noexcept;

 private:
  std::size_t receive_encrypted();
  void authenticate(const link::Message& message);
  std::string proof_by(Side side) const;

  Side side_;
  Descriptor socket_;
  Address peer_;
  const ClusterConfig& config_;
  std::unique_ptr<TlsStream> tls_;
  bool is_shaking_hands_ = false;
  ByteQueue in_{4 * link::kMaxTextBytes};
  ByteQueue out_{5 * link::kMaxTextBytes};
  std::string our_nonce_;
  std::optional<std::string> their_nonce_;
  bool is_trusted_ = false;
  bool can_compare_states_ = false;
};

}  // namespace ordergate::gateway
