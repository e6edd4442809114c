// Keeps the echo of a FIX message out of the rings. A slot is as large as the largest message, and with the echo it
// would be half as large again, which costs every order a tenth more of the CPU.
#pragma once

#include <cstring>
#include <vector>

#include "core/protocol/fix/terms.hpp"

namespace ordergate::gateway {

// It has a place for each slot of one ring, so none is used again while its message is still in there.
// Owned by the ring's producer.
class EchoStore {
 public:
  explicit EchoStore(std::size_t ring_slots) : echoes_(ring_slots) {}

  // Once a slot has been claimed for its message.
  const fix::Echo* keep(const fix::Echo& echo) noexcept {
    if (echo.empty()) return nullptr;
    next_ = (next_ + 1) % echoes_.size();
    return &(echoes_[next_] = echo);
  }

 private:
  std::vector<fix::Echo> echoes_;
  std::size_t next_ = 0;
};

// A Message as it crosses a ring. Its echo_in(), at that offset, is its last field.
template <class Message, std::size_t kEchoAt>
class EchoAside {
 public:
  EchoAside(const Message& message, EchoStore& store) noexcept : echo_(store.keep(Message::echo_in(message))) {
    std::memcpy(front_.data(), &message, kEchoAt);
  }

  Message whole() const noexcept {
    Message message;
    std::memcpy(static_cast<void*>(&message), front_.data(), kEchoAt);
    if (echo_ != nullptr) Message::echo_in(message) = *echo_;
    return message;
  }

 private:
  static_assert(std::is_trivially_copyable_v<Message> &&
                sizeof(Message) - kEchoAt - sizeof(fix::Echo) < alignof(Message));

  std::array<char, kEchoAt> front_;
  const fix::Echo* echo_;
};

}  // namespace ordergate::gateway
