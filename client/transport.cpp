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

bool is_tls_entry(std::string_view address) {
  return address.starts_with(kTls) && Address::parse(address.substr(kTls.size()));
}

std::vector<std::string_view> entries_of(std::string_view list) {
  // The name of shared memory may have a comma, but a list's next entry would have a colon too.
  const bool is_one_name = list.starts_with(kShm) && list.find(':', kShm.size()) == std::string_view::npos;
  if (is_one_name || list.find(',') == std::string_view::npos) return {list};
  std::vector<std::string_view> entries = split(list, ',');
  std::ranges::transform(entries, entries.begin(), trimmed);
  return entries;
}

}  // namespace

bool is_tls_address(std::string_view address) { return std::ranges::all_of(entries_of(address), is_tls_entry); }

std::vector<std::string> addresses_in(std::string_view list) {
  const std::vector<std::string_view> entries = entries_of(list);
  if (entries.size() > 1 && std::ranges::any_of(entries, &std::string_view::empty)) {
    throw std::invalid_argument("the addresses '" + escaped(list) + "' have an empty entry; write HOST:PORT,HOST:PORT");
  }
  if (std::ranges::any_of(entries, is_tls_entry) && !is_tls_address(list)) {
    throw std::invalid_argument("the addresses '" + escaped(list) +
                                "' mix TLS and plain; write all of them as tls:HOST:PORT, or none");
  }
  return {entries.begin(), entries.end()};
}

Transport::Transport(const std::vector<std::string>& addresses, std::shared_ptr<const Tls> tls) : tls_(std::move(tls)) {
  endpoints_.reserve(addresses.size());
  for (const std::string& address : addresses) endpoints_.push_back(endpoint_at(address));
}

Transport::Endpoint Transport::endpoint_at(const std::string& address) const {
  if (is_tls_entry(address) != (tls_ != nullptr)) {
    throw std::invalid_argument("the address '" + escaped(address) +
                                (tls_ ? "' must be tls:HOST:PORT, or the certificates would not be used"
                                      : "' needs Options::tls; see load_tls()"));
  }
  Endpoint endpoint;
  if (address.starts_with(kShm)) {
    endpoint.shm_name = address.substr(kShm.size());
  } else {
    endpoint.tcp = Address::parse(address.substr(tls_ ? kTls.size() : 0));
  }
  if (endpoint.tcp || is_valid_shm_name(endpoint.shm_name)) return endpoint;
  throw std::invalid_argument("the address '" + escaped(address) + "' is not HOST:PORT or shm:NAME, nor tls:HOST:PORT");
}

void Transport::connect(std::size_t place, Nanos timeout) {
  const auto& [tcp, shm_name] = endpoints_[place];
  Descriptor socket = tcp ? connect_to(*tcp, timeout) : connect_to_shm(shm_name);
  if (tls_) encrypted_ = tls_->shake_hands(socket.get(), *tcp, timeout);
  is_tcp_ = tcp.has_value();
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
  if (is_tcp_) return receive_some(socket_.get(), space);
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
