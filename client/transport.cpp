#include "client/transport.hpp"

#include <poll.h>

#include <stdexcept>

#include "client/client.hpp"
#include "core/base/text.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::client {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kShm = "shm:";
constexpr std::string_view kTls = "tls:";
// A client that never sleeps looks at the socket this often, to learn that the gateway has gone.
constexpr Nanos kSocketCheckPeriod = 10ms;

}  // namespace

bool is_tls_address(std::string_view address) {
  return address.starts_with(kTls) && Address::parse(address.substr(kTls.size()));
}

Transport::Transport(const std::string& address, std::shared_ptr<const Tls> tls) : tls_(std::move(tls)) {
  if (is_tls_address(address) != (tls_ != nullptr)) {
    throw std::invalid_argument("the address '" + escaped(address) +
                                (tls_ ? "' must be tls:HOST:PORT, or the certificates would not be used"
                                      : "' needs Options::tls; see load_tls()"));
  }
  if (address.starts_with(kShm)) {
    shm_name_ = address.substr(kShm.size());
  } else {
    tcp_ = Address::parse(address.substr(tls_ ? kTls.size() : 0));
  }
  if (tcp_ || is_valid_shm_name(shm_name_)) return;
  throw std::invalid_argument("the address '" + escaped(address) + "' is not HOST:PORT or shm:NAME, nor tls:HOST:PORT");
}

void Transport::connect(Nanos timeout) {
  Descriptor socket = tcp_ ? connect_to(*tcp_, timeout) : connect_to_shm(shm_name_);
  if (tls_) encrypted_ = tls_->shake_hands(socket.get(), *tcp_, timeout);
  socket_ = std::move(socket);
}

std::string Transport::why_ended() const {
  const std::string failure = encrypted_ ? encrypted_->failure() : "";
  return failure.empty() ? "the connection was closed" : "TLS failed: " + failure;
}

void Transport::close() noexcept {
  rings_.reset();
  encrypted_.reset();
  socket_ = {};
}

std::optional<std::size_t> Transport::send(std::string_view bytes) noexcept {
  if (encrypted_) return encrypted_->send(bytes);
  return rings_ ? rings_->send_some(bytes) : send_some(socket_.get(), bytes);
}

std::optional<std::size_t> Transport::receive(std::span<char> space) {
  if (encrypted_) return encrypted_->receive(space);
  if (tcp_) return receive_some(socket_.get(), space);
  if (!rings_) {
    Descriptor memory;
    const auto count = SharedRings::receive_or_offer(socket_.get(), space, memory);
    if (!memory) return count;
    rings_ = SharedRings::join(socket_.get(), memory);
  }
  if (const Stamp now = monotonic_now(); now >= check_socket_at_) {
    check_socket_at_ = now + kSocketCheckPeriod;
    rings_->check_socket();
  }
  return rings_->receive_some(space);
}

void Transport::sleep(Nanos span, bool wants_room, int wake_on) noexcept {
  if (encrypted_ && encrypted_->has_input()) return;
  const timespec limit{span / 1s, (span % 1s).count()};
  const auto events = static_cast<short>(wants_room && !rings_ ? POLLIN | POLLOUT : POLLIN);
  std::array<pollfd, 2> watched{{{socket_.get(), events}, {wake_on, POLLIN}}};
  if (rings_) rings_->prepare_to_sleep(wants_room);
  const bool ready = rings_ && (rings_->can_receive() || (wants_room && rings_->can_send()));
  if (!ready) ::ppoll(watched.data(), watched.size(), &limit, nullptr);
  if (!rings_) return;
  rings_->stay_awake();
  if (watched[0].revents != 0) rings_->check_socket();
}

}  // namespace ordergate::client
