// Everything that a client's request must pass before it is routed, in the order in which it is checked. The limits
// themselves are in core/oms/risk. A check changes no state, so a rejected request uses up nothing but its place in the
// user's message rate. Owned by the core thread.
#pragma once

#include "core/oms/risk.hpp"
#include "gateway/engine/market_hours.hpp"
#include "gateway/engine/router.hpp"

namespace ordergate::gateway {

class RequestChecks {
 public:
  RequestChecks(EngineContext& context, oms::Risk& risk, MarketHours& hours, const Router& router)
      : context_(context), state_(context.state), risk_(risk), hours_(hours), router_(router) {}

  // Blanks any label that isn't printable, so that it reaches neither the log nor another client.
  static Reject check_labels(journal::Request& request) noexcept;

  // In both, `objection` is what the adapter has found wrong, and `request` is completed with what the client left to
  // the gateway. `subject` is set for an order that passes, and `order` for a change that finds its order.
  Reject check(const in::NewOrder& input, oms::UserIndex user, Reject objection, journal::Request& request,
               Subject& subject) noexcept;
  Reject check(const in::Change& input, oms::UserIndex user, Reject objection, journal::Request& request,
               const oms::Order*& order) noexcept;

  // Makes an order's look-ups and checks again, only to bring what they read into the caches.
  void fetch_for_order_like(const oms::Order& order) const noexcept;

 private:
  Reject check_open(const oms::Legs& legs, TradingSession session) noexcept;
  Reject check_account(oms::AccountIndex account, const oms::Legs& legs, Side side, Qty more_lots) const noexcept;
  Reject check_sender(const in::RequestHeader& header, oms::UserIndex user) const noexcept;
  Reject identify(const in::NewOrder& input, oms::UserIndex user, OrderTerms& terms, oms::Legs& legs,
                  oms::AccountIndex& account) const noexcept;
  const oms::Order* find_order(const in::Change& input, oms::UserIndex user) const noexcept;
  Reject resolve(const in::Change& input, const oms::Order& order, journal::Request& request) const noexcept;

  EngineContext& context_;
  const State& state_;
  oms::Risk& risk_;
  MarketHours& hours_;
  const Router& router_;
};

// Makes the request one about this order.
void name_order(journal::Request& request, const oms::Order& order) noexcept;

}  // namespace ordergate::gateway
