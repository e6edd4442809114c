#include "gateway/engine/day_state.hpp"

#include "core/platform/cache.hpp"
#include "core/platform/mapping.hpp"
#include "gateway/reports.hpp"

namespace ordergate::gateway {
namespace {

// Room for a cancel of every order, up to about as many as the sockets to and from the exchange can hold.
std::size_t change_capacity(const Config& config) {
  return std::clamp<std::size_t>(2 * config.order_capacity, 4096, 262'144);
}

}  // namespace

DayState::DayState(const Config& config)
    : directory(config.trading.directory),
      risk(directory, config.trading.limits, huge_page_memory()),
      book(risk, config.order_capacity, change_capacity(config), huge_page_memory()),
      halts(directory),
      numbers(config.order_number_prefix),
      last_seq(config.lines.size()),
      fix(config.fix.listen ? std::make_unique<FixState>(config) : nullptr) {}

oms::UserIndex DayState::apply(const journal::Request& request) noexcept {
  last_serial = request.serial;
  Session* session = sessions.find(request.session);
  if (session == nullptr) return oms::kNobody;
  session->last_request = request.id;
  return session->user;
}

oms::Order& DayState::apply(const journal::Request& request, const oms::Holding& holding) noexcept {
  oms::Order& order = book.add(holding, request.order_number, request.terms, origin_of(request), apply(request));
  fetch_into_cache(&order + 1, sizeof order);
  if ((request.flags & journal::Request::kOwnNumber) == 0) numbers.note_used(order.number);
  if (request.disposition != journal::Disposition::Queued) book.mark_sent(order, nullptr, request.line);
  if (fix) fix->add_order(book.orders().index_of(order), order);
  return order;
}

oms::Change& DayState::apply(const journal::Request& request, oms::Order& order) noexcept {
  apply(request);
  oms::Change& change = book.add(order, {.price = request.terms.price,
                                         .origin = origin_of(request),
                                         .qty = request.terms.qty,
                                         .kind = request.kind,
                                         .price_type = request.terms.price_type,
                                         .time_in_force = request.terms.time_in_force});
  if (request.disposition != journal::Disposition::Queued) book.mark_sent(order, &change, request.line);
  if (fix) fix->add_change(change.order, change.origin);
  return change;
}

void DayState::apply(journal::Action action, const Target& target) noexcept {
  oms::Brake* brake = brake_of(target);
  if (brake != nullptr && action != journal::Action::CancelAll) brake->halted = action == journal::Action::Halt;
  if (action == journal::Action::Resume) return;
  cancel_below = static_cast<std::uint32_t>(book.orders().size());
  if (brake != nullptr) brake->cancel_below = cancel_below;
  if (Session* session = sessions.find(target.session)) session->cancel_below = cancel_below;
}

void DayState::apply(const journal::Unlogged& unlogged) noexcept {
  if (Session* session = sessions.find(unlogged.session)) {
    session->last_request = unlogged.last;
    session->has_unlogged = true;
  }
}

const FixName* DayState::apply(const journal::FixRequest& request, const fix::Id& id,
                               std::string_view symbol) noexcept {
  const FixName* name = fix->apply(request, id, after(last_serial));
  if ((request.flags & journal::FixRequest::kCancelsAll) == 0) return name;
  if (const auto instrument = directory.find_instrument(symbol); instrument || symbol.empty()) {
    cancel_below = static_cast<std::uint32_t>(book.orders().size());
    fix->apply(request, instrument, cancel_below);
  }
  return name;
}

void DayState::apply(oms::Order& order, oms::Change* change, const oms::Outcome& outcome) noexcept {
  if (fix) fix->apply(book.orders().index_of(order), asker_of(order, change), outcome);
  book.apply(order, change, outcome);
}

oms::Brake* DayState::brake_of(const Target& target) noexcept {
  switch (target.scope) {
    case journal::Scope::Everything:
      return &halts.everything;
    case journal::Scope::User:
      return &halts.users[raw(target.user)];
    case journal::Scope::Account:
      return &halts.accounts[raw(target.account)];
    default:
      return nullptr;
  }
}

bool DayState::wants_cancelled(const oms::Order& order) noexcept {
  const std::uint32_t index = book.orders().index_of(order);
  if (index >= cancel_below) return false;
  const Session* session = sessions.find(order.origin.session);
  return (session != nullptr && index < session->cancel_below) || (fix && fix->wants_cancelled(index, order)) ||
         halts.wants_cancelled(index, order.user, account_of(order));
}

}  // namespace ordergate::gateway
