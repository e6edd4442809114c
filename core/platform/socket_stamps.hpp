// The kernel's own stamps on a TCP socket, by SO_TIMESTAMPING. They are taken in software, by the wall clock.
#pragma once

#include "core/platform/socket.hpp"

namespace ordergate {

// False if the kernel refuses.
bool stamp_arrivals(int socket) noexcept;
// For a socket that has just connected and has sent nothing. It is readable for as long as a departure waits.
bool stamp_arrivals_and_departures(int socket) noexcept;

// Like receive_some(). `arrived` is when the newest of the bytes reached this host, or zero if the kernel doesn't say.
std::optional<std::size_t> receive_stamped(int socket, std::span<char> space, WallTime& arrived) noexcept;

// The connection's first `bytes` have been handed to the device. The count wraps.
struct Departure {
  std::uint32_t bytes = 0;
  WallTime at;
};
// There is one for each send(), unless TCP has put its last byte into a packet with that of a later one.
std::optional<Departure> next_departure(int socket) noexcept;

}  // namespace ordergate
