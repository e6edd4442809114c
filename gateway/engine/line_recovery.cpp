#include "gateway/engine/line_recovery.hpp"

namespace ordergate::gateway {
namespace {

constexpr Nanos kQueryPatience = std::chrono::seconds(10);
constexpr Nanos kAskAgainAfter = std::chrono::seconds(2);

// Moves `next` on to a member of the set. False if there is none.
bool find_next(const IndexSet& set, std::uint32_t& next) noexcept {
  if (next != IndexSet::kNone) next = set.first_from(next);
  return next != IndexSet::kNone;
}

}  // namespace

void LineRecovery::begin(Pass pass) noexcept {
  pass_ = pass;
  next_change_ = next_order_ = 0;
  open_queries_ = 0;
  give_up_at_ = ask_again_at_ = kNever;
}

std::size_t LineRecovery::advance(bool all_replayed) noexcept {
  assert(pass_ != Pass::None);
  const oms::Book& book = context_.state.book();
  if (pass_ == Pass::EndRun || book.unanswered() != open_queries_) {
    std::size_t looked_at = 0;
    for (; find_next(book.pending_changes(), next_change_); ++next_change_, ++looked_at) {
      if (looked_at == kLookedAtPerTurn || !visit(book.changes().slots()[next_change_])) return looked_at;
    }
    for (; find_next(book.open_orders(), next_order_); ++next_order_, ++looked_at) {
      if (looked_at == kLookedAtPerTurn || !visit(book.orders().slots()[next_order_], all_replayed)) return looked_at;
    }
  }
  pass_ = Pass::None;
  return 1;
}

bool LineRecovery::concerns(OrderState stage, oms::Route route) const noexcept {
  assert(stage != OrderState::None && !is_final(stage));
  if (stage == OrderState::Queued || route != line_.index()) return false;
  return pass_ == Pass::EndRun || stage == (pass_ == Pass::MarkInDoubt ? OrderState::Sent : OrderState::InDoubt);
}

// Both visits return false if they must be made again, for want of room or of credit.
bool LineRecovery::visit(const oms::Change& change) noexcept {
  if (!concerns(change.stage, change.route)) return true;
  if (pass_ == Pass::EndRun && !RunEnd::resets(run_end_kind_)) return true;
  if (!context_.room.for_step()) return false;
  const oms::Order& order = context_.state.book().order_of(change);
  oms::Outcome outcome;
  if (pass_ == Pass::MarkInDoubt) {
    outcome = oms::on_line_lost(order, &change);
  } else if (pass_ == Pass::EndRun) {
    outcome = oms::on_refusal(order, &change, RunEnd::reason(run_end_kind_));
  } else if (change.kind == RequestKind::Query) {
    // The exchange never replays the answer to a query, but its replay has brought the order up to date.
    outcome = oms::as_it_stands(order, &change, EventKind::Status);
    outcome.flags = oms::Outcome::kAnswer;
  } else {
    // Had the change arrived, its answer would have been in the replay.
    outcome = oms::on_refusal(order, &change, RejectCode::NeverArrived);
  }
  parts_.outcomes.publish(order, &change, outcome, {context_.clock.read()});
  return true;
}

bool LineRecovery::visit(const oms::Order& order, bool all_replayed) noexcept {
  const bool ends_run = pass_ == Pass::EndRun;
  if (ends_run ? (order.fill_routes & oms::bit_of(line_.index())) == 0 : !concerns(order.state, order.route))
    return true;
  if (!context_.room.for_step()) return false;
  const Stamp now = context_.clock.read();
  if (pass_ == Pass::Resolve) return query(order, all_replayed, now);
  ends_run ? parts_.run_end.settle(order, line_.index(), run_end_kind_)
           : parts_.outcomes.publish(order, nullptr, oms::on_line_lost(order, nullptr), {now});
  return true;
}

bool LineRecovery::query(const oms::Order& order, bool all_replayed, Stamp now) noexcept {
  const oms::Book& book = context_.state.book();
  // After a power cut, the order may have gone out on another line. A query on this one could overtake it.
  if (book.orders().index_of(order) < context_.state.line_unknown_below() && !all_replayed) {
    ask_again_at_ = now + kAskAgainAfter;
    return true;
  }
  if (line_.ready_at() > now || book.changes().full()) return false;
  parts_.requests.query(order, line_);
  if (open_queries_++ == 0) give_up_at_ = now + kQueryPatience;
  return true;
}

void LineRecovery::on_query_answered(Refusal refusal) noexcept {
  if (open_queries_ == 0) return;  // it was a query of an abandoned pass
  const Stamp now = context_.clock.latest();
  give_up_at_ = --open_queries_ == 0 ? kNever : now + kQueryPatience;
  // A refusal that doesn't say that the order is gone leaves the order in doubt.
  if (refusal == Refusal::Temporary || refusal == Refusal::Final) ask_again_at_ = now + kAskAgainAfter;
}

bool LineRecovery::on_time(Stamp now) noexcept {
  if (now >= give_up_at_) return false;
  if (now < ask_again_at_) return true;
  if (is_idle()) {
    begin(Pass::Resolve);
  } else {
    ask_again_at_ = now + kAskAgainAfter;
  }
  return true;
}

}  // namespace ordergate::gateway
