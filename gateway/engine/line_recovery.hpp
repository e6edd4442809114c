// Finds out what became of the requests that one line was carrying when it was lost. It walks the pending changes and
// then the open orders, a stretch each turn. Owned by the core thread.
#pragma once

#include "gateway/engine/run_end.hpp"

namespace ordergate::gateway {

class LineRecovery {
 public:
  enum class Pass : std::uint8_t {
    None,
    MarkInDoubt,  // after the loss: what was sent and not answered is in doubt
    Resolve,      // after the next logon's replay: what is still in doubt is refused or queried
    EndRun,       // the exchange has started afresh
  };

  struct Parts {
    RequestHandler& requests;
    Outcomes& outcomes;
    RunEnd& run_end;
  };

  LineRecovery(EngineContext& context, VenueLine& line, const Parts& parts)
      : context_(context), line_(line), parts_(parts) {}

  // Both abandon the present pass and its queries.
  void begin(Pass pass) noexcept;
  void begin_run_end(RunEnd::Kind kind) noexcept {
    begin(Pass::EndRun);
    run_end_kind_ = kind;
  }
  Pass pass() const noexcept { return pass_; }
  // Whether no pass is under way and no query is unanswered.
  bool is_idle() const noexcept { return pass_ == Pass::None && open_queries_ == 0; }

  // Does a stretch of the pass, and returns how much work that was. pass() is None once it is complete.
  // `all_replayed` says whether every line to the same system has replayed in this run.
  std::size_t advance(bool all_replayed) noexcept;

  void on_query_answered(Refusal refusal) noexcept;
  // Begins another pass if orders have been left in doubt. False if the exchange has failed to answer the queries.
  bool on_time(Stamp now) noexcept;
  Stamp deadline() const noexcept { return std::min(give_up_at_, ask_again_at_); }

 private:
  bool concerns(OrderState stage, oms::Route route) const noexcept;
  bool visit(const oms::Change& change) noexcept;
  bool visit(const oms::Order& order, bool all_replayed) noexcept;
  bool query(const oms::Order& order, bool all_replayed, Stamp now) noexcept;

  EngineContext& context_;
  VenueLine& line_;
  Parts parts_;
  Pass pass_ = Pass::None;
  RunEnd::Kind run_end_kind_{};
  std::uint32_t next_change_ = 0;  // indexes in the Book; IndexSet::kNone when all have been visited
  std::uint32_t next_order_ = 0;
  std::size_t open_queries_ = 0;
  Stamp give_up_at_ = kNever;
  Stamp ask_again_at_ = kNever;
};

}  // namespace ordergate::gateway
