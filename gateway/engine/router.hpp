// Chooses a line for each request, and holds those that no line can take yet: cancels first, the rest in order of
// arrival until they expire. Owned by the core thread.
#pragma once

#include "gateway/engine/outcomes.hpp"
#include "gateway/engine/venue_line.hpp"

namespace ordergate::gateway {

class Router {
 public:
  // Send it on `line`; or, with none, queue it; or refuse it.
  struct Plan {
    VenueLine* line = nullptr;
    bool throttled = false;
    Reject refusal;

    void describe_in(journal::Request& request) const noexcept;
  };

  // What a previous run left queued is refused, so that it is never sent later by surprise.
  Router(EngineContext& context, Outcomes& outcomes, const VenueLines& lines);

  // Before this, every request is refused.
  void start() noexcept { started_ = true; }
  bool started() const noexcept { return started_; }
  bool has_line_up(ExchangeSystem system) const noexcept;

  // `order` is the one that a change is for.
  Plan plan(ExchangeSystem system, RequestKind kind, const oms::Order* order) noexcept;
  // `valid_for` may shorten its time in the queue; zero doesn't.
  void carry_out(const Plan& plan, const oms::Order& order, const oms::Change* change, Stamp t1,
                 Nanos valid_for) noexcept;

  // Sends what can go now, and refuses what never will.
  std::size_t poll() noexcept { return queued_ == 0 ? 0 : serve_queues(); }
  Stamp deadline() const noexcept;
  // Brings what plan() reads into the cache.
  void fetch_ahead() const noexcept;
  // Whether there are lines up, and all of them are congested.
  bool congested() const noexcept;
  std::size_t queued() const noexcept { return queued_; }

 private:
  struct Waiting {
    Stamp t1;
    Stamp expires = kNever;
    std::uint32_t index = 0;  // of the change if it is one, else of the order
    std::uint32_t valid_ms = 0;
    bool is_change = false;
  };

  // The lines to one of the exchange's systems, and what waits for them.
  struct System {
    ExchangeSystem id;
    std::vector<VenueLine*> lines;
    std::size_t turn = 0;
    FixedQueue<std::uint32_t> cancels;  // never full: it has a place for every change
    FixedQueue<Waiting> others;
  };

  System* system_of(ExchangeSystem id) noexcept;
  VenueLine* choose_line(System& system, const oms::Order* order) noexcept;
  void take_over_queued();
  std::size_t serve_queues() noexcept;
  bool serve(System* system, const Waiting& waiting) noexcept;
  Reject reason_to_drop(const System* system, const oms::Order& order, const oms::Change* change,
                        const Waiting& waiting) noexcept;

  EngineContext& context_;
  const State& state_;
  Outcomes& outcomes_;
  VenueLines lines_;
  std::vector<System> systems_;
  std::vector<Waiting> left_over_;
  std::size_t queued_ = 0;
  Stamp served_at_;
  bool started_ = false;
};

}  // namespace ordergate::gateway
