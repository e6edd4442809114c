// The clients' sessions: whose each is, and how far its requests have come. A session outlasts its connections, and can
// be resumed until kSlots later ones have begun. Part of the State.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/oms/directory.hpp"

namespace ordergate::gateway {

struct Session {
  SessionId id{};
  oms::UserIndex user = oms::kNobody;
  bool has_unlogged = false;       // the log holds an Unlogged record of it
  RequestId last_request{};        // the last one in the log
  std::uint32_t cancel_below = 0;  // its orders with a lower index in the Book are to be cancelled
};

class Sessions {
 public:
  static constexpr std::size_t kSlots = 65536;
  static std::size_t slot_of(SessionId id) noexcept { return raw(id) % kSlots; }

  const Session* find(SessionId id) const noexcept {
    const Session& session = slots_[slot_of(id)];
    return id != SessionId{} && session.id == id ? &session : nullptr;
  }
  Session* find(SessionId id) noexcept { return const_cast<Session*>(std::as_const(*this).find(id)); }
  // The highest id so far.
  SessionId last() const noexcept { return last_; }
  // Every slot that may hold a session.
  std::span<const Session> slots() const noexcept { return {slots_.data(), used_slots()}; }

  // Begins the session, unless it is known.
  void open(SessionId id, oms::UserIndex user) noexcept {
    last_ = std::max(last_, id);
    if (find(id) == nullptr) slots_[slot_of(id)] = {.id = id, .user = user};
  }

  void clear() noexcept {
    std::fill_n(slots_.begin(), used_slots(), Session{});
    last_ = {};
  }

 private:
  std::size_t used_slots() const noexcept { return std::min(std::size_t{raw(last_)} + 1, kSlots); }

  std::vector<Session> slots_{kSlots};
  SessionId last_{};
};

}  // namespace ordergate::gateway
