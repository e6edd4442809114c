// The requests that await their answer, kept whole so that they can be sent again, and found by id in constant time.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <variant>
#include <vector>

#include "core/protocol/native/orders.hpp"

namespace ordergate::client {

class InFlight {
 public:
  struct Request {
    RequestId id{};  // zero in a free slot
    Stamp t0;
    std::variant<native::NewOrder, native::Change> message;
    Symbol symbol;
  };

  explicit InFlight(std::size_t capacity) : slots_(std::bit_ceil(capacity)) {}

  std::size_t size() const noexcept { return size_; }

  // A slot under a new id. An id whose slot is still taken is skipped, so one slow request holds up no other.
  Request& add() noexcept {
    assert(size_ < slots_.size());
    do {
      last_id_ = after(last_id_);
    } while (slot(last_id_).id != RequestId{});
    ++size_;
    slot(last_id_).id = last_id_;
    return slot(last_id_);
  }

  Request* find(RequestId id) noexcept { return id != RequestId{} && slot(id).id == id ? &slot(id) : nullptr; }

  void remove(Request& request) noexcept {
    request.id = {};
    --size_;
  }

  // Oldest first.
  std::vector<Request*> later_than(RequestId id) {
    std::vector<Request*> found;
    if (size_ == 0) return found;
    for (Request& request : slots_) {
      if (request.id > id) found.push_back(&request);
    }
    std::ranges::sort(found, {}, &Request::id);
    return found;
  }

 private:
  Request& slot(RequestId id) noexcept { return slots_[raw(id) & (slots_.size() - 1)]; }

  std::vector<Request> slots_;
  std::size_t size_ = 0;
  RequestId last_id_{};
};

}  // namespace ordergate::client
