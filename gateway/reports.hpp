// What a client is told of an outcome, and which clients are. Live reports and replayed ones both come from here,
// so that a client can't tell them apart.
#pragma once

#include "core/oms/order.hpp"
#include "gateway/channels.hpp"

namespace ordergate::gateway {

inline oms::Origin origin_of(const journal::Request& request) noexcept {
  return {request.tags, request.serial, request.session, request.id};
}

// `asker` and `kind` are the request's; `terms` are the order's, or the request's if there is no order.
inline native::Report report_of(const journal::Event& event, const oms::Origin& asker, RequestKind kind,
                                const OrderTerms& terms) noexcept {
  const oms::Outcome& outcome = event.outcome;
  return {.number = event.number,
          .session = asker.session,
          .id = asker.id,
          .order = outcome.order,
          .price = outcome.price,
          .fill_price = outcome.fill_price,
          .reject_limit = event.reject_limit,
          .reject_actual = reject_of(event).actual,
          .tags = asker.tags,
          .account = terms.account,
          .ordered = terms.qty,
          .open = outcome.open,
          .filled = outcome.filled,
          .fill_qty = outcome.fill_qty,
          .removed_qty = outcome.removed_qty,
          .reject = outcome.reject,
          .exchange_status = outcome.exchange_status,
          .order_number = outcome.order_number,
          .request_kind = kind,
          .event = outcome.kind,
          .state = outcome.state,
          .side = terms.side,
          .flags = outcome.answers() ? native::Report::kAnswer : std::uint8_t{0}};
}

// The refusal of a request that the log has no record of.
inline native::Report unlogged_refusal(SessionId session, RequestId id) noexcept {
  return {.session = session,
          .id = id,
          .reject = RejectCode::LogUnavailable,
          .event = EventKind::Rejected,
          .flags = native::Report::kAnswer};
}

// A session, as a receiver of reports.
struct Listener {
  SessionId session{};
  oms::UserIndex user = oms::kNobody;
  bool follows = false;

  bool hears(const native::Report& report, const out::Audience& audience,
             const oms::Directory& directory) const noexcept {
    if (report.session == session) return true;
    if (!audience.account || !directory[user].has(*audience.account)) return false;
    if (follows) return true;
    if (report.fill_qty && audience.order_user == user) return true;
    // Of what others ask about its orders, only what changes them.
    const bool changes_order = report.event >= EventKind::Reduced && report.event <= EventKind::Cancelled;
    return audience.order_session == session && changes_order;
  }
};

}  // namespace ordergate::gateway
