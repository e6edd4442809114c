// What FIX adds to the day's state: sequence numbers, ClOrdIDs and their chains, and the value of each order's fills.
// Like the rest, it changes only by applying records. Owned by the core thread once trading has begun.
#pragma once

#include "core/oms/book.hpp"
#include "gateway/channels.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

struct FixSession {
  const FixSessionConfig& config;
  FixIndex index = 0;
  std::uint32_t next_in = 1;
  std::uint32_t next_out = 1;
  ConnectionId connection{};  // zero while it is logged out
  SessionId session{};        // of that connection
  // Indexes in the Book, by side: for each instrument, and last for all.
  std::vector<std::array<std::uint32_t, 2>> cancel_below;
};

// A ClOrdID that a session has used. Its place among them, from 1, is its request's RequestId.
struct FixName {
  fix::Id id;
  std::uint32_t next_in_pool = 0;
  Serial serial{};           // of its request
  OrderNumber order_number;  // empty if it made or found no order
  FixIndex session = 0;
  fix::MsgType type{};
  char side = 0;
};
static_assert(sizeof(FixName) == 64);

// Kept for every order, as a drop copy reports those of the other clients too.
struct FixOrder {
  oms::Value filled_value = 0;    // millionths times lots
  const FixName* name = nullptr;  // the latest accepted; null if the order didn't come by FIX
  Serial pending_request{};       // the session's latest cancel or replace, while it awaits its answer
  Qty reduced;                    // OrderQty is that much below what was ordered
  fix::OrdStatus pending{};       // which of the two that is
  // Canceled or Expired, once that has been told. Fills that the news overtook may still follow.
  fix::OrdStatus ended{};
};

class FixState {
 public:
  explicit FixState(const Config& config);

  std::span<FixSession> sessions() noexcept { return sessions_; }
  // Null for one that the configuration no longer has.
  FixSession* find(journal::FixKey key) noexcept;

  const KeyedPool<FixName>& names() const noexcept { return names_; }
  const FixName* find(FixIndex session, const fix::Id& id) const noexcept;
  // Null for a request that didn't come by FIX.
  const FixName* name_of(const oms::Origin& origin) const noexcept;
  RequestId request_id(const FixName& name) const noexcept { return RequestId{names_.index_of(name) + 1}; }
  const FixOrder& operator[](std::uint32_t order_index) const noexcept { return orders_[order_index]; }
  bool wants_cancelled(std::uint32_t order_index, const oms::Order& order) const noexcept;

  // `serial` is the one that the next request gets. Returns the new name, if it makes one; there must be room.
  const FixName* apply(const journal::FixRequest& request, const fix::Id& id, Serial serial) noexcept;
  // A mass cancel of the orders below that index, in one instrument or all.
  void apply(const journal::FixRequest& request, std::optional<oms::InstrumentIndex> instrument,
             std::uint32_t below) noexcept;
  void apply(const journal::FixEnvelope& sent) noexcept;
  void apply(const journal::FixNotice& notice) noexcept;
  void add_order(std::uint32_t order_index, const oms::Order& order) noexcept;
  void add_change(std::uint32_t order_index, const oms::Origin& asker) noexcept;
  void apply(std::uint32_t order_index, const oms::Origin& asker, const oms::Outcome& outcome) noexcept;
  // Nothing may refer to it any more. The next name takes its place.
  void forget_latest_name() noexcept;
  // Brings what the next order writes into the cache.
  void fetch_ahead(std::size_t order_index) const noexcept;
  // The run before may have sent and taken messages that the log has lost.
  void after_loss(WallTime start, Serial last_serial) noexcept;
  // An order that was first sent before this may have been carried out without a trace in today's log.
  void doubt_before(WallTime time) noexcept { sure_from_ = std::max(sure_from_, time); }
  WallTime sure_from() const noexcept { return sure_from_; }
  bool had_loss() const noexcept { return had_loss_; }

 private:
  std::vector<FixSession> sessions_;
  KeyedPool<FixName> names_;
  std::pmr::vector<FixOrder> orders_;
  WallTime sure_from_ = WallTime::min();
  bool had_loss_ = false;
};

// Whether the outcome lowers OrderQty, rather than cancelling what is left. `asker` is null if it didn't come by FIX.
bool lowers_order_qty(const FixName* asker, const oms::Outcome& outcome) noexcept;

}  // namespace ordergate::gateway
