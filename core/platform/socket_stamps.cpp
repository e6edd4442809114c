#include "core/platform/socket_stamps.hpp"

#include <linux/errqueue.h>
#include <linux/net_tstamp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

namespace ordergate {
namespace {

constexpr unsigned kArrivals = SOF_TIMESTAMPING_SOFTWARE | SOF_TIMESTAMPING_RX_SOFTWARE;
constexpr unsigned kDepartures = SOF_TIMESTAMPING_TX_SOFTWARE | SOF_TIMESTAMPING_OPT_ID | SOF_TIMESTAMPING_OPT_TSONLY;

bool ask_for(int socket, unsigned stamps) noexcept {
  return ::setsockopt(socket, SOL_SOCKET, SO_TIMESTAMPING, &stamps, sizeof stamps) == 0;
}

// One recvmsg(), with what the kernel says beside the bytes.
class Received {
 public:
  Received(int socket, std::span<char> space, int flags) noexcept
      : bytes_{space.data(), space.size()}, count_(::recvmsg(socket, &message_, flags | MSG_DONTWAIT)) {}

  ssize_t count() const noexcept { return count_; }

  WallTime stamp() noexcept {
    const auto stamps = find<scm_timestamping>(SOL_SOCKET, SCM_TIMESTAMPING).value_or(scm_timestamping{});
    return WallTime(std::chrono::seconds(stamps.ts[0].tv_sec) + Nanos(stamps.ts[0].tv_nsec));
  }

  template <class Data>
  std::optional<Data> find(int level, int type) noexcept {
    for (cmsghdr* part = CMSG_FIRSTHDR(&message_); part != nullptr; part = CMSG_NXTHDR(&message_, part)) {
      if (part->cmsg_level != level || part->cmsg_type != type || part->cmsg_len < CMSG_LEN(sizeof(Data))) continue;
      Data data;
      std::memcpy(&data, CMSG_DATA(part), sizeof data);
      return data;
    }
    return std::nullopt;
  }

 private:
  alignas(cmsghdr) std::array<char, 256> control_{};
  iovec bytes_;
  msghdr message_{.msg_iov = &bytes_, .msg_iovlen = 1, .msg_control = &control_, .msg_controllen = sizeof control_};
  ssize_t count_;
};

}  // namespace

bool stamp_arrivals(int socket) noexcept { return ask_for(socket, kArrivals); }

bool stamp_arrivals_and_departures(int socket) noexcept { return ask_for(socket, kArrivals | kDepartures); }

std::optional<std::size_t> receive_stamped(int socket, std::span<char> space, WallTime& arrived) noexcept {
  arrived = {};
  if (space.empty()) return 0;
  Received received(socket, space, 0);
  if (received.count() < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  if (received.count() <= 0) return std::nullopt;
  arrived = received.stamp();
  return static_cast<std::size_t>(received.count());
}

std::optional<Departure> next_departure(int socket) noexcept {
  Received received(socket, {}, MSG_ERRQUEUE);
  if (received.count() < 0) return std::nullopt;
  auto about = received.find<sock_extended_err>(SOL_IP, IP_RECVERR);
  if (!about) about = received.find<sock_extended_err>(SOL_IPV6, IPV6_RECVERR);
  if (!about || about->ee_origin != SO_EE_ORIGIN_TIMESTAMPING) return std::nullopt;
  return Departure{about->ee_data + 1, received.stamp()};
}

}  // namespace ordergate
