// A byte stream between two processes of one host: a ring for each direction in shared memory, beside a Unix socket
// that carries the memory, wakes a sleeper and tells when the peer is gone. Neither side trusts the other: positions
// are checked, bytes are copied out before they are looked at, and the memory is sealed against shrinking.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/platform/mapping.hpp"

namespace ordergate {

bool is_valid_shm_name(std::string_view name);
// The Unix socket of a name, in the abstract namespace, so that it goes with its process. These throw.
Descriptor listen_on_shm(std::string_view name);
Descriptor connect_to_shm(std::string_view name);

class SharedRings {
 public:
  static constexpr std::size_t kRingBytes = std::size_t{1} << 20U;
  static constexpr std::size_t kHeaderBytes = 4096;
  static constexpr std::size_t kTotalBytes = kHeaderBytes + 2 * kRingBytes;

  // The server makes the rings and sends them over the socket, which must outlive them. Throws if it can't.
  static std::unique_ptr<SharedRings> offer(int socket);
  // As receive_some() on the client's socket; but if what arrives is the offer, `memory` gets it, and the count is 0.
  static std::optional<std::size_t> receive_or_offer(int socket, std::span<char> space, Descriptor& memory) noexcept;
  // The client's end. Throws if the memory isn't such rings.
  static std::unique_ptr<SharedRings> join(int socket, const Descriptor& memory);

  // As for a socket: the bytes moved, or nothing once the peer is gone or has broken the rings.
  std::optional<std::size_t> send_some(std::string_view bytes) noexcept;
  std::optional<std::size_t> receive_some(std::span<char> space) noexcept;

  // Whether those would do something.
  bool can_send() const noexcept;
  bool can_receive() const noexcept;

  // As Doorbell's: announce, look once more, and then sleep until the socket is readable.
  void prepare_to_sleep(bool wants_room) noexcept;
  void stay_awake() noexcept;
  // Reads the socket's wake-up calls. False if the peer is gone.
  bool check_socket() noexcept;

 private:
  struct End;

  SharedRings(int socket, const Descriptor& memory, std::size_t side);
  void wake_peer_if(std::uint32_t wish) noexcept;

  int socket_;
  Mapping mapping_;
  End* ours_;
  End* theirs_;
  char* out_;
  const char* in_;
  // Private copies, which the peer can't scribble on.
  std::uint64_t written_ = 0;
  std::uint64_t read_ = 0;
  bool peer_gone_ = false;
};

}  // namespace ordergate
