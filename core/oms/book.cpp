#include "core/oms/book.hpp"

namespace ordergate::oms {

Book::Book(Exposure& exposure, std::size_t order_capacity, std::size_t change_capacity,
           std::pmr::memory_resource* memory)
    : exposure_(exposure),
      orders_(order_capacity, memory),
      changes_(change_capacity, memory),
      early_(change_capacity / 2),
      open_orders_(order_capacity),
      pending_changes_(change_capacity) {}

const Order* Book::find(Serial serial) const noexcept {
  const std::span<const Order> all = orders_.slots();
  const auto found = std::ranges::lower_bound(all, serial, {}, [](const Order& order) { return order.origin.serial; });
  return found != all.end() && found->origin.serial == serial ? &*found : nullptr;
}

const Change* Book::find_change(const Order& order, std::uint32_t id) const noexcept {
  if (order.pending_changes == 0) return nullptr;
  return changes_.find(id, [&](const Change& change) {
    return change.order == orders_.index_of(order) && short_id(change.origin.serial) == id;
  });
}

const Order& Book::add(const Holding& holding, OrderNumber number, const OrderTerms& terms, const Origin& origin,
                       UserIndex user, TradeDate trade_date, const Legs& combination) noexcept {
  assert(!orders_.full() && terms.qty);
  const Legs legs{holding.instrument, combination.second, combination.kind};
  const Order& order =
      *orders_.insert(number.rank(), {.terms = terms,
                                      .origin = origin,
                                      .lot_value = exposure_.lot_value(legs, terms.price_type, terms.price),
                                      .holding = exposure_.holdings().index_of(holding),
                                      .open = terms.qty,
                                      .explained_to = terms.qty,
                                      .instrument = legs.first,
                                      .second_leg = legs.second,
                                      .user = user,
                                      .number = number,
                                      .state = OrderState::Queued,
                                      .combination = legs.kind,
                                      .trade_date = trade_date});
  exposure_.add(order);
  open_orders_.insert(orders_.index_of(order));
  ++unanswered_orders_;
  return order;
}

const Change& Book::add(const Order& subject, const Change& change) noexcept {
  assert(!changes_.full());
  Order& order = writable(subject);
  Change& added = *changes_.insert(short_id(change.origin.serial), change);
  added.order = orders_.index_of(order);
  added.stage = OrderState::Queued;
  pending_changes_.insert(changes_.index_of(added));
  ++order.pending_changes;
  if (change.kind == RequestKind::Cancel) ++order.pending_cancels;
  if (change.kind == RequestKind::Reduce) order.pending_reduction += change.qty;
  if (change.kind == RequestKind::Reprice) {
    exposure_.remove(order);
    order.lot_value = std::max(order.lot_value, exposure_.lot_value(order.legs(), change.price_type, change.price));
    exposure_.add(order);
  }
  return added;
}

void Book::mark_sent(const Order& subject, const Change* change, Route route) noexcept {
  Order& order = writable(subject);
  assert((change != nullptr ? change->stage : order.state) == OrderState::Queued);
  (change != nullptr ? writable(*change).stage : order.state) = OrderState::Sent;
  (change != nullptr ? writable(*change).route : order.route) = route;
  order.change_route = route;
  if (change == nullptr || change->kind == RequestKind::Reprice) add_fill_route(order, route);
}

void Book::add_fill_route(const Order& order, Route route) noexcept {
  if ((order.fill_routes & bit_of(route)) != 0) return;
  writable(order).fill_routes |= bit_of(route);
  if (order.open) ++open_on_[route % kMaxRoutes];
}

void Book::restore(const Order& subject, const Progress& progress) noexcept {
  Order& order = writable(subject);
  assert(order.unanswered() && progress.open && !is_final(progress.state));
  exposure_.remove(order);
  order.open = progress.open;
  order.filled = progress.filled;
  order.explained_to = progress.explained_to;
  order.state = progress.state;
  order.ends_filled = progress.ends_filled;
  exposure_.add(order);
  if (!order.unanswered()) --unanswered_orders_;
}

void Book::restore_early_event(const Order& order, Qty before, Qty after) noexcept {
  early_.insert(early_hash(order, before), {orders_.index_of(order), before, after});
}

void Book::apply(const Order& subject, const Change* change, const Outcome& outcome) noexcept {
  Order& order = writable(subject);
  assert(outcome.order == order.origin.serial && outcome.filled == order.filled + outcome.fill_qty);
  assert(outcome.open + outcome.filled <= order.terms.qty && is_final(outcome.state) == !outcome.open);
  const bool was_unanswered = order.unanswered();
  const bool value_may_change = change != nullptr || outcome.price != order.terms.price;
  const bool is_recounted = value_may_change || outcome.open != order.open || outcome.fill_qty;  // an ack is not
  if (outcome.before) note_applied(order, outcome);
  if (is_recounted) exposure_.remove(order);
  if (outcome.fill_qty) exposure_.add_fill(order, outcome.fill_qty);
  if (order.open && !outcome.open) {
    open_orders_.erase(orders_.index_of(order));
    for_each_route(order.fill_routes, [&](Route route) { --open_on_[route]; });
    order.fate_unknown = outcome.reject == RejectCode::FateUnknown;
  }
  if (outcome.writes_off()) order.written_off = outcome.removed_qty;
  if (outcome.reinstates()) {
    open_orders_.insert(orders_.index_of(order));
    for_each_route(order.fill_routes, [&](Route route) { ++open_on_[route]; });
    order.written_off = {};
    order.fate_unknown = false;
  }
  order.open = outcome.open;
  order.filled = outcome.filled;
  order.state = outcome.state;
  order.terms.price = outcome.price;
  order.terms.price_type = outcome.price_type;
  order.terms.time_in_force = outcome.time_in_force;
  if (change != nullptr) advance(order, writable(*change), outcome);
  if (value_may_change && order.pending_changes == 0) {
    order.lot_value = exposure_.lot_value(order.legs(), order.terms.price_type, order.terms.price);
  }
  if (is_recounted) exposure_.add(order);
  if (was_unanswered && !order.unanswered()) --unanswered_orders_;
}

void Book::clear() noexcept {
  orders_.clear();
  changes_.clear();
  early_.clear();
  open_orders_.clear();
  pending_changes_.clear();
  unanswered_orders_ = 0;
  open_on_ = {};
}

bool Book::has_applied(const Order& order, Qty before) const noexcept {
  if (before >= order.explained_to) return before > order.explained_to;
  return early_.find(early_hash(order, before), [&](const EarlyEvent& event) {
    return event.order == orders_.index_of(order) && event.before == before;
  }) != nullptr;
}

[[gnu::noinline]] void Book::note_applied(Order& order, const Outcome& outcome) noexcept {
  const std::uint32_t index = orders_.index_of(order);
  const Qty after = outcome.before - outcome.fill_qty - outcome.removed_qty;
  if (!after) order.ends_filled = !outcome.removed_qty;
  if (outcome.before != order.explained_to) {
    // With no room to remember it, only the line's sequence numbers guard this event against a repeat.
    early_.insert(early_hash(order, outcome.before), {index, outcome.before, after});
    return;
  }
  for (order.explained_to = after; early_.size() != 0;) {
    const std::uint32_t hash = early_hash(order, order.explained_to);
    EarlyEvent* next = early_.find(
        hash, [&](const EarlyEvent& event) { return event.order == index && event.before == order.explained_to; });
    if (next == nullptr) return;
    order.explained_to = next->after;
    early_.erase(hash, *next);
  }
}

[[gnu::noinline]] void Book::advance(Order& order, Change& change, const Outcome& outcome) noexcept {
  if (outcome.kind == EventKind::Queued) return;
  if (change.kind == RequestKind::Cancel && change.stage != OrderState::InDoubt) --order.pending_cancels;
  change.stage = OrderState::InDoubt;
  if (!outcome.answers()) return;

  const Serial serial = change.origin.serial;
  if (change.kind == RequestKind::Reduce) order.pending_reduction -= change.qty;
  if (outcome.kind == EventKind::Repriced) order.priced_by = std::max(order.priced_by, serial);
  --order.pending_changes;
  pending_changes_.erase(changes_.index_of(change));
  changes_.erase(short_id(serial), change);
}

std::uint32_t Book::early_hash(const Order& order, Qty before) const noexcept {
  return scatter(std::uint64_t{orders_.index_of(order)} << 16U | before.lots);
}

}  // namespace ordergate::oms
