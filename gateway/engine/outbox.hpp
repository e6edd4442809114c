// The core's end of the outbound ring. What is put here is published after the turn's records have been committed.
// Owned by the core thread.
#pragma once

#include "gateway/channels/channels.hpp"
#include "gateway/channels/make_in.hpp"
#include "gateway/engine/invariant.hpp"

namespace ordergate::gateway {

class Outbox {
 public:
  explicit Outbox(SpscRing<Output>& ring) : ring_(ring) {}

  std::size_t capacity() const noexcept { return ring_.capacity(); }
  bool has_room(std::size_t outputs) noexcept { return ring_.has_room(outputs); }

  // Headroom has said that there is room for the step that this output is part of.
  template <class Make>
  std::invoke_result_t<Make>& put_made_by(Make make) noexcept {
    require(ring_.has_room(), "a step began without room for its reports");
    return make_in(ring_.claim(), make);
  }
  template <class Kind>
  Kind& put(const Kind& output) noexcept {
    return put_made_by([&] { return output; });
  }

  void notify(const notice::Notice& notice) noexcept { put(notice); }

 private:
  SpscRing<Output>& ring_;
};

}  // namespace ordergate::gateway
