// Takes clients' requests and the gateway's own. Each is checked, logged, and then refused or handed to the Router.
// This is the engine's port for client protocols. Owned by the core thread.
#pragma once

#include "gateway/engine/order_number_leases.hpp"
#include "gateway/engine/refusal_allowance.hpp"
#include "gateway/engine/request_checks.hpp"
#include "gateway/engine/request_log.hpp"

namespace ordergate::gateway {

class RequestHandler {
 public:
  struct Parts {
    ClientSessions& sessions;
    RequestChecks& checks;
    RefusalAllowance& allowance;
    const OrderNumberLeases& leases;
    RequestLog& log;
    Router& router;
    Outcomes& outcomes;
  };

  RequestHandler(EngineContext& context, const Parts& parts) : context_(context), parts_(parts) {}

  // For a session whose RequestIds rise. A repeat is ignored, and a request that the log has no room for is refused
  // without a record. `flags` are journal::Request's.
  void on(const in::NewOrder& input, std::uint8_t flags) noexcept;
  void on(const in::Change& input, std::uint8_t flags) noexcept;

  // For a protocol that has ruled out repeats and asked for room by itself. With an `objection`, the request is logged
  // and refused. Both return whether it was taken.
  bool take(const in::NewOrder& input, const Session& session, std::uint8_t flags, Reject objection = {}) noexcept;
  bool take(const in::Change& input, const Session& session, std::uint8_t flags, Reject objection = {}) noexcept;

  // The gateway's own requests. There must be room for a change, and `line` must be able to take the query.
  void cancel(const oms::Order& order) noexcept;
  void query(const oms::Order& order, VenueLine& line) noexcept;

  // Brings what an order like this one reads and writes into the caches.
  void fetch_for_order_like(const oms::Order& order) const noexcept;

 private:
  const Session* session_if_new(const in::RequestHeader& header) const noexcept;
  void refuse_unlogged(const in::RequestHeader& header, const Session& session, RequestKind kind) noexcept;
  journal::Request record_of(const in::RequestHeader& header, const Session& session, RequestKind kind,
                             std::uint8_t flags) noexcept;
  journal::Request own_request(const oms::Order& order, RequestKind kind) noexcept;
  Reject give_number(journal::Request& request) const noexcept;
  Reject pass_on(journal::Request& request, const oms::Order& order) noexcept;
  void answer_locally(journal::Request& request, const oms::Order& order, EventKind kind) noexcept;
  void refuse(journal::Request& request, const oms::Order& order, const Reject& why) noexcept;
  void refuse(journal::Request& request, oms::UserIndex user, const Symbol& symbol, const Reject& why) noexcept;

  EngineContext& context_;
  Parts parts_;
};

}  // namespace ordergate::gateway
