// Expires orders when their session has closed. The exchange sends no report for that, and our clock may be wrong, so
// the clock only says when to ask. Shortly after a product's close one of its orders is cancelled. If the exchange
// answers that trading has ended, they have all expired. If the cancel succeeds, the rest are cancelled too.
// A contract closes early on its last day, so an answer holds only for its delivery month and the nearer ones. That is
// why the order of the farthest month is asked about. Owned by the core thread.
#pragma once

#include "gateway/engine/request_handler.hpp"

namespace ordergate::gateway {

class SessionClose {
 public:
  // The clocks may differ a little, and the exchange counts a refused cancel as an error of ours.
  static constexpr Nanos kAskAfter = std::chrono::seconds(3);

  struct Parts {
    MarketHours& hours;
    const Router& router;
    RequestHandler& requests;
    Outcomes& outcomes;
  };

  SessionClose(EngineContext& context, const VenueLines& lines, const Parts& parts);

  // The exchange has answered a cancel of the order. `ours` is false for a client's.
  void on_cancel_answered(const oms::Order& order, const VenueReport& answer, bool ours) noexcept;
  // Call it when an order that had to be passed over may now be dealt with.
  void restart() noexcept { walk_again_ = walk_again_ || parts_.hours.any() || has_endings_; }
  // A reload may bring an earlier close.
  void on_new_reference() noexcept;

  // Returns how many orders it looked at.
  std::size_t poll(Stamp now) noexcept {
    return now < look_at_ && !walk_again_ && next_ == IndexSet::kNone ? 0 : work(now);
  }
  Stamp deadline() const noexcept { return look_at_; }

 private:
  // The exchange has said that trading has ended. That covers the orders of this trade date that existed then.
  struct Ending {
    Stamp at;
    std::uint32_t below = 0;  // an index in the Book
    TradeDate trade_date{};
    std::uint16_t month = 0;  // the farthest delivery month that it covers
    LineIndex line = 0;
  };

  // Of one product's session.
  struct Inquiry {
    Ending ending;
    std::optional<TradeDate> still_open;  // a cancel has succeeded after that session's close
    Stamp ask_at;
    Nanos pause{};
    std::uint32_t ask_from = 0;             // the orders below this index have given no clear answer
    const oms::Order* candidate = nullptr;  // the best to ask about that this walk has found
  };

  template <class Item>
  using BySession = std::vector<std::array<Item, kTradingSessions.size()>>;

  std::size_t work(Stamp now) noexcept;
  void watch_the_clock(Stamp now) noexcept;
  void restart_by(Stamp time) noexcept;
  bool is_past_close(const oms::Order& order) noexcept;
  std::uint16_t month_of(const oms::Order& order) const noexcept;
  Inquiry& inquiry_for(const oms::Order& order) noexcept;
  // These return false if they must be called again, for want of room.
  bool visit(const oms::Order& order, Stamp now) noexcept;
  bool expire(const oms::Order& order, const Ending& ending, Stamp now) noexcept;
  bool on_overdue(const oms::Order& order, Stamp now) noexcept;
  bool cancel(const oms::Order& order) noexcept;
  void ask_about_candidates(Stamp now) noexcept;

  EngineContext& context_;
  VenueLines lines_;
  Parts parts_;
  BySession<Inquiry> products_;
  BySession<Ending> instruments_;  // one contract can close before the rest of its product, as on its last day
  bool has_endings_ = false;
  std::uint32_t next_ = IndexSet::kNone;  // an index in the Book; kNone between walks
  bool walk_again_ = false;
  Stamp look_at_;
  Stamp retry_at_ = kNever;
  WallTime looked_at_ = WallTime::max();
  WallTime next_close_;
  std::uint32_t products_version_ = context_.state.reference().products_version;
};

}  // namespace ordergate::gateway
