#include "gateway/engine/reconciler.hpp"

namespace ordergate::gateway {

Reconciler::Result Reconciler::set_position(oms::AccountIndex account, oms::InstrumentIndex instrument,
                                            std::int64_t lots, std::string_view by) noexcept {
  const State& state = context_.state;
  const oms::Holding* holding = state.exposure().find(account, instrument);
  if (holding == nullptr && state.exposure().holdings().full()) return Result::NoRoomForPair;
  if (!context_.room.in_log(LogUse::Change)) return Result::NoRoomInLog;
  context_.journal.write(
      journal::Reconciliation{context_.clock.read(), lots, holding != nullptr ? holding->position : 0,
                              state.directory()[account].id},
      by, state.directory()[instrument].symbol.view());
  context_.journal.sync_soon();
  return Result::Done;
}

Reconciler::Result Reconciler::expire(const oms::Order& order, std::string_view by) noexcept {
  if (!order.open) return Result::OverAlready;
  const bool reachable = fill_lines_are_up(order, lines_);
  const bool cancel_failed = context_.state.wants_cancelled(order) && order.pending_cancels == 0;
  if (order.state == OrderState::Queued || (reachable && !cancel_failed)) return Result::MayBeAlive;
  if (!context_.room.for_step()) return Result::NoRoomInLog;

  const Stamp now = context_.clock.read();
  context_.journal.write(
      journal::Reconciliation{.at = now, .account = order.terms.account, .order_number = order.number}, by,
      context_.state.symbol_of(order).view());
  outcomes_.publish(order, nullptr, oms::on_removal(order, EventKind::Expired, RejectCode::ExpiredByAdmin), {now});
  context_.journal.sync_soon();
  return Result::Done;
}

}  // namespace ordergate::gateway
