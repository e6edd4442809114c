// Carries out mass cancels. It walks the open orders a stretch at a time, and cancels those that a halt, `cancel all`
// or a disconnection wants gone. Owned by the core thread.
#pragma once

#include "gateway/engine/request_handler.hpp"

namespace ordergate::gateway {

class MassCancel {
 public:
  MassCancel(EngineContext& context, const Router& router, RequestHandler& requests)
      : context_(context), router_(router), requests_(requests) {}

  // Call it when more is wanted cancelled, and when a cancel that failed or got lost may now succeed. A walk that is
  // under way is finished first. Otherwise frequent calls could keep it from ever reaching the newest orders.
  void restart() noexcept { walk_again_ = true; }
  void restart_by(Stamp time) noexcept { retry_at_ = std::min(retry_at_, time); }
  Stamp deadline() const noexcept { return retry_at_; }

  bool under_way() const noexcept { return walk_again_ || next_ != IndexSet::kNone; }
  // Returns how many orders it looked at.
  std::size_t poll(Stamp now) noexcept;

 private:
  bool find_open_order() noexcept;

  EngineContext& context_;
  const Router& router_;
  RequestHandler& requests_;
  std::uint32_t next_ = IndexSet::kNone;  // an index in the Book; kNone between walks
  bool walk_again_ = false;
  Stamp retry_at_ = kNever;
};

}  // namespace ordergate::gateway
