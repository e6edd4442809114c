#include "gateway/net/tls_handshake.hpp"

namespace ordergate::gateway {

// OpenSSL would take some native Logons for the start of an old kind of hello, and wait for the rest.
void TlsHandshake::on_input() {
  const std::string_view input = connection().input();
  if (has_begun_check() || is_client_hello(input)) return checks_.add(*this);
  input.size() < kClientHelloMarkBytes ? connection().read_more() : refuse("no TLS: it doesn't speak TLS");
}

std::function<TlsStream::Progress()> TlsHandshake::begin_check() {
  if (stream_ == nullptr) stream_ = std::make_shared<TlsStream>(*context().roster->tls);
  // All of one read fits, because a step that needs more has taken all that came before.
  const std::span<char> space = stream_->space_for_received();
  const std::size_t count = connection().input().copy(space.data(), space.size());
  stream_->on_received(count);
  connection().consume(count);
  return [stream = stream_] { return stream->shake_hands(); };
}

void TlsHandshake::on_checked(TlsStream::Progress progress) {
  if (progress == TlsStream::Progress::Done) {
    connection().encrypt_with(std::move(stream_));
    return on_encrypted_(hand_over());
  }
  connection().send_frames(stream_->unsent());
  stream_->on_sent(stream_->unsent().size());
  connection().flush();
  progress == TlsStream::Progress::Failed ? refuse("no TLS: " + stream_->failure()) : connection().read_more();
}

}  // namespace ordergate::gateway
