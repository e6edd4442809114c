// The day's orders and their pending changes. It decides nothing: it holds what was taken, applies outcomes,
// and keeps the Exposure in step. Owned by the core thread.
#pragma once

#include "core/base/index_set.hpp"
#include "core/oms/exposure.hpp"

namespace ordergate::oms {

class Book {
 public:
  Book(Exposure& exposure, std::size_t order_capacity, std::size_t change_capacity,
       std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Orders stay all day, in the order of their serials.
  const KeyedPool<Order>& orders() const noexcept { return orders_; }
  const KeyedPool<Change>& changes() const noexcept { return changes_; }
  // The indexes of the orders that have open lots, and of the changes that await their answer.
  const IndexSet& open_orders() const noexcept { return open_orders_; }
  const IndexSet& pending_changes() const noexcept { return pending_changes_; }
  // How many open orders may be filled on that route.
  std::uint32_t open_on(Route route) const noexcept { return open_on_[route % kMaxRoutes]; }
  // Requests, new and change, that await their answer.
  std::size_t unanswered() const noexcept { return unanswered_orders_ + changes_.size(); }

  // The number must be valid. If two orders have had it, this is the later.
  const Order* find(OrderNumber number) const noexcept {
    return orders_.find(number.rank(), [&](const Order& order) { return order.number == number; });
  }
  // Brings the place where an order with this number will be indexed into the cache.
  void fetch_place_of(OrderNumber number) const noexcept { __builtin_prefetch(find(number)); }
  const Order* find(Serial serial) const noexcept;
  const Change* find_change(const Order& order, std::uint32_t id) const noexcept;
  const Order& order_of(const Change& change) const noexcept { return orders_.slots()[change.order]; }

  // A request starts as queued. There must be room. For a combination `holding` is the first leg's, and the second leg
  // must have one too.
  const Order& add(const Holding& holding, OrderNumber number, const OrderTerms& terms, const Origin& origin,
                   UserIndex user, TradeDate trade_date = {}, const Legs& combination = {}) noexcept;
  const Change& add(const Order& order, const Change& change) noexcept;
  // The change if there is one, else the order itself, has gone to a line.
  void mark_sent(const Order& order, const Change* change, Route route) noexcept;

  // `change` is the pending one that the outcome is about, if any; an answer frees it.
  void apply(const Order& order, const Change* change, const Outcome& outcome) noexcept;
  void add_fill_route(const Order& order, Route route) noexcept;
  void clear() noexcept;

  // How far an order had come when an earlier day's Book let go of it.
  struct Progress {
    Qty open;
    Qty filled;
    Qty explained_to;
    OrderState state{};
    bool ends_filled = false;
  };
  // For an order that has just been added. Its fills are in the opening position already.
  void restore(const Order& order, const Progress& progress) noexcept;
  void restore_early_event(const Order& order, Qty before, Qty after) noexcept;

  // Whether the event has been applied that began with this many lots open. Open lots only ever fall at the exchange,
  // so that number identifies one event of the order.
  bool has_applied(const Order& order, Qty before) const noexcept;

  // An event that was applied while an earlier one of its order is still missing.
  struct EarlyEvent {
    std::uint32_t order = 0;
    Qty before;
    Qty after;
    std::uint32_t next_in_pool = 0;
  };
  const KeyedPool<EarlyEvent>& early_events() const noexcept { return early_; }

 private:
  // Callers only ever hold const references, so that nothing changes except through the Book.
  Order& writable(const Order& order) noexcept { return orders_.slots()[orders_.index_of(order)]; }
  Change& writable(const Change& change) noexcept { return changes_.slots()[changes_.index_of(change)]; }
  void note_applied(Order& order, const Outcome& outcome) noexcept;
  void advance(Order& order, Change& change, const Outcome& outcome) noexcept;
  std::uint32_t early_hash(const Order& order, Qty before) const noexcept;

  Exposure& exposure_;
  KeyedPool<Order> orders_;
  KeyedPool<Change> changes_;
  KeyedPool<EarlyEvent> early_;
  IndexSet open_orders_;
  IndexSet pending_changes_;
  std::size_t unanswered_orders_ = 0;
  std::array<std::uint32_t, kMaxRoutes> open_on_{};
};

}  // namespace ordergate::oms
