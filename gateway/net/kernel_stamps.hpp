// Collects the kernel's stamps under stamps.kernel, puts them on our clock, and passes them to the core for the log.
// All of that is done after the bytes that they concern have been handed on. Owned by the receive thread.
#pragma once

#include "core/platform/socket_stamps.hpp"
#include "gateway/channels/channels.hpp"

namespace ordergate::gateway {

class KernelStamps {
 public:
  KernelStamps(bool wanted, SpscRing<KernelStamp>& to_core, Host& host)
      : wanted_(wanted), to_core_(to_core), host_(host) {}

  bool wanted() const noexcept { return wanted_; }

  // Like receive_some(). `arrived` is for on_read().
  std::optional<std::size_t> receive(int socket, std::span<char> space, WallTime& arrived) const noexcept {
    return wanted_ ? receive_stamped(socket, space, arrived) : receive_some(socket, space);
  }
  // `read_at` is the T1 or the T3 of what the read has completed.
  void on_read(Stamp read_at, WallTime arrived) noexcept;
  // Takes all that wait, which also keeps the line's socket from staying readable.
  void take_departures(int socket, const LineLink& link) noexcept;

 private:
  Stamp on_our_clock(WallTime time) noexcept;
  void pass_on(const KernelStamp& stamp) noexcept;

  bool wanted_;
  SpscRing<KernelStamp>& to_core_;
  Host& host_;
  Nanos wall_ahead_by_{};
};

}  // namespace ordergate::gateway
