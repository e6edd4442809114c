// Which reports a native session is sent.
#pragma once

#include "gateway/channels/reports.hpp"

namespace ordergate::gateway {

struct Subscriber {
  SessionId session{};
  oms::UserIndex user = oms::kNobody;
  bool follows = false;  // it wants every report on its user's accounts

  bool hears(const out::Report& report, const oms::Directory& directory) const noexcept {
    if (report.asker.session == session) return true;
    const out::Audience& audience = report.audience;
    const oms::Outcome& outcome = report.event.outcome;
    if (!audience.account || !directory[user].has(*audience.account)) return false;
    if (follows) return true;
    if (outcome.fill_qty && audience.order_user == user) return true;
    // An order from before the roll has no session, so each of its user's stands in for that.
    if (audience.carried && audience.order_user == user && outcome.request == outcome.order) return true;
    // When another session asks something about one of its orders, it hears only of what changes the order.
    const bool changes_order = outcome.kind >= EventKind::Reduced && outcome.kind <= EventKind::Cancelled;
    return changes_order && (audience.order_session == session || (audience.carried && audience.order_user == user));
  }
};

}  // namespace ordergate::gateway
