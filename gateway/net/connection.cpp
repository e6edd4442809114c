#include "gateway/net/connection.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

namespace ordergate::gateway {
namespace {

constexpr std::size_t kReadBytes = 65536;
constexpr std::size_t kLogonBufferBytes = 4096;
constexpr std::size_t kTlsHandshakeBufferBytes = 65536;  // for the chain of certificates
constexpr std::size_t kTlsRecordBytes = 17 * 1024;
static_assert(kReadBytes <= TlsStream::kReceiveBytes);
constexpr Nanos kLinger = std::chrono::seconds(10);

std::string name_of(const Address& peer, Transport transport) {
  if (transport == Transport::SharedMemory) return "shm";
  return (transport == Transport::Tls ? "tls:" : "") + to_string(peer);
}

}  // namespace

Connection::Connection(ConnectionId id, Accepted accepted, Transport transport, const ReceiveContext& context)
    : throttle(context.host),
      id_(id),
      peer_(name_of(accepted.peer, transport)),
      is_local_(transport != Transport::SharedMemory && is_loopback(accepted.peer)),
      host_(context.host),
      feeder_(context.feeder),
      kernel_stamps_(context.kernel_stamps),
      socket_(
          context.reactor, std::move(accepted.socket), [this] { on_readable(); }, [this] { on_writable(); }),
      transport_(transport),
      in_(kReadBytes),
      out_(transport == Transport::Tls ? kTlsHandshakeBufferBytes : 2 * kLogonBufferBytes),
      limit_bytes_(kLogonBufferBytes),
      read_at_(host_.now()),
      sent_at_(read_at_) {
  if (kernel_stamps_.wanted() && transport != Transport::SharedMemory) stamp_arrivals(socket_.descriptor());
}

void Connection::read_more() {
  wants_input_ = true;
  if (broken_ || rings_) return;
  socket_.await_readable();
  // Such input has left the socket, so the reactor is asked for an event that it can give at once.
  if (has_tls_input()) socket_.await_writable();
}

void Connection::on_readable() {
  if (!rings_) return wants_input_ ? read() : void();  // on_writable() may have read already
  if (rings_->check_socket()) socket_.await_readable();
  poll_rings();
}

void Connection::on_writable() {
  blocked_ = false;
  flush();
  if (out_.empty() && is_open()) on_change();
  if (wants_input_ && has_tls_input()) read();
}

std::size_t Connection::poll_rings() {
  const bool readable = !broken_ && wants_input_ && rings_->can_receive();
  if (readable) read();
  const bool writable = !broken_ && blocked_ && rings_->can_send();
  if (writable) on_writable();
  return readable || writable ? 1 : 0;
}

bool Connection::prepare_to_sleep() noexcept {
  if (broken_) return true;
  rings_->prepare_to_sleep(blocked_);
  return !(wants_input_ && rings_->can_receive()) && !(blocked_ && rings_->can_send());
}

void Connection::read() {
  wants_input_ = false;
  if (!is_open()) in_.clear();  // closing with input unread would reset the connection, and lose the Logout
  const std::span<char> space = in_.prepare(kReadBytes);
  WallTime arrived;
  const auto count = tls_ != nullptr && is_open() ? receive_encrypted(space, arrived) : receive(space, arrived);
  if (!count && tls_ != nullptr && !tls_->failure().empty()) return on_broken("TLS failed: " + tls_->failure());
  if (!count) return on_broken(rings_ ? "the client has gone, or broke its ring" : "the client closed the connection");
  in_.commit(*count);
  if (!is_open()) return read_more();
  // Neither a logon nor a read that brought no more than a heartbeat is worth a record of its arrival.
  if (!kernel_stamps_.wanted() || !is_promoted_) return on_input();
  const LaneCounts before = feeder_.position();
  on_input();
  if (feeder_.position() != before || !in_.empty()) kernel_stamps_.on_read(read_at_, arrived);
}

std::optional<std::size_t> Connection::receive(std::span<char> space, WallTime& arrived) {
  const auto count =
      rings_ ? rings_->receive_some(space) : kernel_stamps_.receive(socket_.descriptor(), space, arrived);
  read_at_ = host_.now();
  return count;
}

// It reads no more than can be decrypted at once, with a record that has begun earlier, so that T1 is each order's own.
std::optional<std::size_t> Connection::receive_encrypted(std::span<char> space, WallTime& arrived) {
  const std::span<char> wire = tls_->space_for_received();
  const std::size_t most = std::max(space.size(), 2 * kTlsRecordBytes) - kTlsRecordBytes;
  const auto count = receive(wire.first(std::min(wire.size(), most)), arrived);
  tls_->on_received(count.value_or(0));
  const auto plain = tls_->decrypt(space);
  return !count && plain == 0U ? std::nullopt : plain;
}

void Connection::encrypt_with(std::shared_ptr<TlsStream> stream) {
  // The client has answered all that we sent, unless it isn't following the protocol.
  if (!out_.empty()) on_broken("the client finished its TLS handshake too early");
  tls_ = std::move(stream);
  flush();
}

void Connection::promote(std::size_t limit_bytes) {
  // Twice the limit, so that the Logout fits, and a buffer that stays nearly full is seldom moved.
  ByteQueue larger(2 * limit_bytes);
  std::ignore = larger.append(out_.view());
  out_ = std::move(larger);
  limit_bytes_ = limit_bytes;
  is_promoted_ = true;
  if (transport_ != Transport::SharedMemory) return;
  try {
    rings_ = SharedRings::offer(socket_.descriptor());
    socket_.await_readable();
  } catch (const std::runtime_error& error) {
    close(error.what());
  }
}

void Connection::flush() {
  const auto has_unsent = [&] { return !out_.empty() || (tls_ != nullptr && !tls_->unsent().empty()); };
  if (blocked_ || broken_ || !has_unsent()) return;
  const auto count = rings_ ? rings_->send_some(out_.view())
                     : tls_ ? tls_->send_some(socket_.descriptor(), out_.view())
                            : send_some(socket_.descriptor(), out_.view());
  if (!count) return on_broken("the connection broke");
  out_.consume(*count);
  sent_at_ = host_.now();
  blocked_ = has_unsent();
  if (blocked_ && !rings_) socket_.await_writable();
  if (!blocked_ && !is_open()) end_output();
}

void Connection::end_output() {
  if (tls_ != nullptr) tls_->end_output(socket_.descriptor());
  ::shutdown(socket_.descriptor(), SHUT_WR);
}

void Connection::cut_off() {
  close(fmt::format("too slow: {} MB of reports are unread (clients.buffer_mb); connect again to resume",
                    limit_bytes_ >> 20U));
}

void Connection::close(const std::string& reason, bool final) {
  if (!is_open()) return;
  if (farewell != nullptr) farewell(out_, reason, final);
  closed_at_ = host_.now();
  close_reason_ = reason;
  out_.empty() && !blocked_ ? end_output() : flush();
  read_more();
  on_change();
}

void Connection::on_broken(const std::string& reason) {
  broken_ = true;
  if (!is_open()) return;
  closed_at_ = host_.now();
  close_reason_ = reason;
  on_change();
}

bool Connection::is_gone(Stamp now) const noexcept { return broken_ || (!is_open() && now - closed_at_ >= kLinger); }

}  // namespace ordergate::gateway
