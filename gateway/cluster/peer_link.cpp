#include "gateway/cluster/peer_link.hpp"

#include "core/base/text.hpp"
#include "core/protocol/native/crypto.hpp"
#include "gateway/state/digest.hpp"

namespace ordergate::gateway {
namespace {

[[noreturn]] void fail_for_end() {
  throw link::Broken(errno == 0 ? "it closed the connection" : std::generic_category().message(errno));
}

}  // namespace

PeerLink::PeerLink(Side side, Descriptor socket, Address peer, const ClusterConfig& config)
    : side_(side),
      socket_(std::move(socket)),
      peer_(std::move(peer)),
      config_(config),
      our_nonce_(native::random_token()) {
  if (config.tls) {
    tls_ = side == Side::Primary ? std::make_unique<TlsStream>(config.tls->as_primary)
                                 : std::make_unique<TlsStream>(config.tls->as_standby, peer_.host);
    is_shaking_hands_ = true;
  }
  send(link::Greeting{kPartialDigestVersion}, our_nonce_);
}

std::size_t PeerLink::receive() {
  errno = 0;  // which the end of the stream leaves as it is
  if (tls_) return receive_encrypted();
  const std::span<char> space = in_.prepare(2 * link::kMaxTextBytes);
  const auto count = space.empty() ? 0 : receive_some(socket_.get(), space);
  if (!count) fail_for_end();
  in_.commit(*count);
  return *count;
}

std::size_t PeerLink::receive_encrypted() {
  const std::span<char> space = tls_->space_for_received();
  const auto count = space.empty() || tls_->has_input() ? 0 : receive_some(socket_.get(), space);
  if (!count) fail_for_end();
  tls_->on_received(*count);
  if (is_shaking_hands_) {
    const TlsStream::Progress progress = tls_->shake_hands();
    tls_->send_some(socket_.get(), {});
    if (progress == TlsStream::Progress::Failed) throw link::Broken("TLS failed: " + tls_->failure());
    is_shaking_hands_ = progress == TlsStream::Progress::NeedsMore;
    if (is_shaking_hands_) return *count;
  }
  const auto plain = tls_->decrypt(in_.prepare(2 * link::kMaxTextBytes));
  if (!plain)
    throw link::Broken(tls_->failure().empty() ? "it closed the connection" : "TLS failed: " + tls_->failure());
  in_.commit(*plain);
  return *count + *plain;
}

std::optional<link::Message> PeerLink::front() {
  for (;;) {
    const auto message = link::decode(in_.view());
    if (message && message->type == link::Type::Refusal) {
      throw link::Broken("it refuses us: " + escaped(message->text.substr(0, 1024)));
    }
    if (!message || is_trusted_) return message;
    authenticate(*message);
    pop(*message);
  }
}

// The standby proves itself first, so that a stranger who connects gets nothing to guess the secret from.
void PeerLink::authenticate(const link::Message& message) {
  if (message.type != (their_nonce_ ? link::Type::Proof : link::Type::Greeting)) refuse("a message out of turn");
  if (!their_nonce_) {
    their_nonce_ = message.text;
    can_compare_states_ = message.as<link::Greeting>().digest_version == kPartialDigestVersion;
    if (side_ == Side::Standby) send(link::Proof{}, proof_by(side_));
    return;
  }
  const std::string expected = proof_by(side_ == Side::Primary ? Side::Standby : Side::Primary);
  if (!native::same_secret(message.text, expected)) {
    refuse("the two nodes have different secrets; see cluster.secret_file");
  }
  if (side_ == Side::Primary) send(link::Proof{}, proof_by(side_));
  is_trusted_ = true;
}

std::string PeerLink::proof_by(Side side) const {
  const std::string theirs = their_nonce_.value_or("");
  const std::string subject = std::string(side == Side::Primary ? "primary\n" : "standby\n") +
                              (side_ == Side::Primary ? our_nonce_ + '\n' + theirs : theirs + '\n' + our_nonce_);
  return native::hmac(config_.secret, subject);
}

void PeerLink::flush() {
  if (!tls_ && out_.empty()) return;
  const std::string_view bytes = is_shaking_hands_ ? std::string_view() : out_.view();
  const auto count = tls_ ? tls_->send_some(socket_.get(), bytes) : send_some(socket_.get(), bytes);
  if (!count) fail_for_end();
  out_.consume(*count);
}

void PeerLink::refuse(const std::string& why) {
  send(link::Refusal{}, std::string_view(why).substr(0, 1024));
  flush();
  throw link::Broken(why);
}

pollfd PeerLink::watched() const noexcept {
  const bool has_unsent = (!is_shaking_hands_ && !out_.empty()) || (tls_ && !tls_->unsent().empty());
  const auto events = static_cast<short>((in_.room() != 0 ? POLLIN : 0) | (has_unsent ? POLLOUT : 0));
  return {events != 0 ? socket_.get() : -1, events, 0};
}

}  // namespace ordergate::gateway
