// Publishes what has been decided about a request or an order: the outcome is logged as an Event, which applies it, and
// is reported to clients. Owned by the core thread.
#pragma once

#include "gateway/engine/context.hpp"

namespace ordergate::gateway {

// When and where an outcome came from. For one that the gateway decided, only `at` is set.
struct Cause {
  Stamp at;
  LineIndex line = journal::kNoLine;
  std::uint32_t line_seq = 0;
  std::uint8_t flags = 0;  // journal::Event's
  LegPrices leg_prices;
  const journal::ExchangeDetails* details = nullptr;  // only for what a report says itself, not for what it implies
};

// The port for a client protocol that logs its own messages. It is called just before the Event is written, so it sees
// the order as it was, and its records are committed with their cause.
class OutcomeObserver {
 public:
  virtual ~OutcomeObserver() = default;
  // `order` is null for the refusal of a request that made or found no order.
  virtual void on_outcome(const out::Report& report, const oms::Order* order) noexcept = 0;
};

class Outcomes {
 public:
  explicit Outcomes(EngineContext& context) : context_(context) {}

  // Before trading begins.
  void add_observer(OutcomeObserver& observer) { observers_.push_back(&observer); }

  // An outcome of `change` or, without one, of the order itself. An answer frees the change.
  void publish(const oms::Order& order, const oms::Change* change, const oms::Outcome& outcome, const Cause& cause,
               const Reject& why = {}) noexcept;
  // The gateway's own answer to a logged request, which leaves the order as it is.
  void answer(const journal::Request& request, const oms::Order& order, EventKind kind,
              const Reject& why = {}) noexcept;
  // The refusal of a logged request that made or found no order.
  void refuse(const journal::Request& request, oms::UserIndex user, const Symbol& symbol, const Reject& why) noexcept;

 private:
  void publish(const journal::Event& event, const oms::Origin& asker, RequestKind kind, const oms::Order& order,
               const journal::ExchangeDetails* details) noexcept;
  void complete(out::Report& report, const oms::Order* order, const journal::ExchangeDetails* details) noexcept;

  EngineContext& context_;
  std::vector<OutcomeObserver*> observers_;
};

}  // namespace ordergate::gateway
