#include "gateway/net/connection.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

namespace ordergate::gateway {
namespace {

constexpr std::size_t kReadBytes = 65536;
constexpr std::size_t kLogonBufferBytes = 4096;
constexpr Nanos kLinger = std::chrono::seconds(10);

}  // namespace

Connection::Connection(ConnectionId id, Accepted accepted, Transport transport, const ReceiveContext& context)
    : throttle(context.host),
      id_(id),
      peer_(transport == Transport::SharedMemory ? "shm" : to_string(accepted.peer)),
      is_local_(transport == Transport::Tcp && is_loopback(accepted.peer)),
      host_(context.host),
      feeder_(context.feeder),
      kernel_stamps_(context.kernel_stamps),
      socket_(
          context.reactor, std::move(accepted.socket), [this] { on_readable(); }, [this] { on_writable(); }),
      transport_(transport),
      in_(kReadBytes),
      out_(2 * kLogonBufferBytes),
      limit_bytes_(kLogonBufferBytes),
      read_at_(host_.now()),
      sent_at_(read_at_) {
  if (kernel_stamps_.wanted() && transport == Transport::Tcp) stamp_arrivals(socket_.descriptor());
}

void Connection::read_more() {
  wants_input_ = true;
  if (!broken_ && !rings_) socket_.await_readable();
}

void Connection::on_readable() {
  if (!rings_) return read();
  if (rings_->check_socket()) socket_.await_readable();
  poll_rings();
}

void Connection::on_writable() {
  blocked_ = false;
  flush();
  if (out_.empty() && is_open()) on_change();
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
  const auto count =
      rings_ ? rings_->receive_some(space) : kernel_stamps_.receive(socket_.descriptor(), space, arrived);
  read_at_ = host_.now();
  if (!count) return on_broken(rings_ ? "the client has gone, or broke its ring" : "the client closed the connection");
  in_.commit(*count);
  if (!is_open()) return read_more();
  // Neither a logon nor a read that brought no more than a heartbeat is worth a record of its arrival.
  if (!kernel_stamps_.wanted() || !is_promoted_) return on_input();
  const LaneCounts before = feeder_.position();
  on_input();
  if (feeder_.position() != before || !in_.empty()) kernel_stamps_.on_read(read_at_, arrived);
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
  if (out_.empty() || blocked_ || broken_) return;
  const auto count = rings_ ? rings_->send_some(out_.view()) : send_some(socket_.descriptor(), out_.view());
  if (!count) return on_broken("the connection broke");
  out_.consume(*count);
  sent_at_ = host_.now();
  blocked_ = !out_.empty();
  if (blocked_ && !rings_) socket_.await_writable();
  if (!blocked_ && !is_open()) ::shutdown(socket_.descriptor(), SHUT_WR);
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
  out_.empty() ? static_cast<void>(::shutdown(socket_.descriptor(), SHUT_WR)) : flush();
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
