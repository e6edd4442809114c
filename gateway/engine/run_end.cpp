#include "gateway/engine/run_end.hpp"

namespace ordergate::gateway {
namespace {

using Standing = journal::LineStanding;

// The exchange's clock may be a little ahead of ours.
constexpr Nanos kClocksDiffer = std::chrono::seconds(5);

}  // namespace

RunEnd::Kind RunEnd::kind_now(LineIndex line) const noexcept {
  const Standing& standing = context_.state.lines().standing(line);
  const WallTime began = standing.run_began != WallTime{} ? standing.run_began : context_.clock.moment().wall;
  const ExchangeSystem system = context_.config.lines[line].system;
  if (standing.has(Standing::kRolled) || !hours_.of(system).open || hours_.had_close_since(system, began)) {
    return Kind::Normal;
  }
  return context_.config.expire_on_reset ? Kind::Expiring : Kind::Stopping;
}

bool RunEnd::may_have_passed(LineIndex line) const noexcept {
  const Standing& standing = context_.state.lines().standing(line);
  if (standing.has(Standing::kRolled) && standing.seen <= context_.state.rolled_at()) return true;
  if (standing.seen == WallTime{}) return false;
  // Without hours all that is known is that no run has two trade dates.
  const TradingSession session = context_.config.lines[line].system.session;
  const WallTime date_ends = session_from(Product{}, session, standing.seen, context_.config.calendar).closes;
  return (!hours_.any() && context_.clock.moment().wall >= date_ends) || has_closed_since_seen(line);
}

bool RunEnd::has_closed_since_seen(LineIndex line) const noexcept {
  const WallTime seen = context_.state.lines().standing(line).seen;
  return seen != WallTime{} && hours_.had_close_since(context_.config.lines[line].system, seen);
}

bool RunEnd::has_waited_enough_for(LineIndex line) const noexcept {
  const Standing& standing = context_.state.lines().standing(line);
  if (context_.state.book().open_on(line) == 0 && !standing.has(Standing::kLostTail)) return false;
  const MarketHours::SystemHours hours = hours_.of(context_.config.lines[line].system);
  if (hours.open || context_.clock.moment().wall - standing.seen < kNoGap) return false;
  return standing.has(Standing::kWatched) || !hours.near;
}

bool RunEnd::knows_fate_of(const oms::Order& order) const noexcept {
  const WallTime close = hours_.close_of(order);
  const WallTime now = context_.clock.moment().wall;
  bool known = !order.unanswered();
  oms::for_each_route(order.fill_routes, [&](LineIndex line) {
    const Standing& standing = context_.state.lines().standing(line);
    if (standing.has(Standing::kUp)) return;
    // An exchange that went away while the product was open has failed, and may have traded without telling us.
    const bool no_gap = standing.has(Standing::kSawEnd) ? standing.has(Standing::kNoGap) : now - standing.seen < kNoGap;
    const bool left_in_time = close == WallTime::max() || standing.seen + kClocksDiffer >= close;
    known = known && standing.has(Standing::kWatched) && (no_gap || left_in_time);
  });
  return known;
}

void RunEnd::settle(const oms::Order& order, LineIndex line, Kind kind) noexcept {
  const bool known = kind == Kind::Expiring || knows_fate_of(order);
  if (!known) {
    const Target account{.scope = journal::Scope::Account, .account = context_.state.account_of(order)};
    context_.outbox.notify(notice::FateUnknown{line, order.number, order.terms.account, order.open});
    context_.meters.orders_of_unknown_fate.add(1);
    if (!context_.state.halt_status(account).halted)
      context_.outbox.notify(notice::AccountInDoubt{order.terms.account});
    controls_.halt(account);
  }
  if (kind == Kind::Stopping || (kind == Kind::Presumed && !known)) return;
  outcomes_.publish(order, nullptr,
                    oms::on_removal(order, EventKind::Expired, known ? reason(kind) : RejectCode::FateUnknown),
                    {context_.clock.read()});
}

// A power cut may have taken orders of any account out of the log, and the exchange can no longer bring them back.
void RunEnd::finish(const VenueLine& line, Kind kind) noexcept {
  if (kind == Kind::Expiring || !standings_.of(line).has(Standing::kLostTail)) return;
  context_.outbox.notify(notice::RunLost{line.index()});
  controls_.halt({});
  standings_.on_loss_reported(line);
}

}  // namespace ordergate::gateway
