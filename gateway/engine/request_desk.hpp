// Takes clients' requests, and the gateway's own: checks each, logs it, and hands it to the router.
// Owned by the core thread.
#pragma once

#include "core/journal/recorder.hpp"
#include "gateway/engine/router.hpp"

namespace ordergate::gateway {

class RequestDesk {
 public:
  RequestDesk(DayState& state, Bookkeeper& books, Pulse& pulse, Router& router, const journal::Recorder& recorder,
              CoreMeters& meters)
      : state_(state), books_(books), pulse_(pulse), router_(router), recorder_(recorder), meters_(meters) {}

  // `flags` are journal::Request's. With an `objection`, the request is logged and refused.
  void on(const in::NewOrder& input, std::uint8_t flags, const Reject& objection = {}) noexcept;
  void on(const in::Change& input, std::uint8_t flags, const Reject& objection = {}) noexcept;

  // The gateway's own requests. There must be room for a change, and `line` must be able to take the query.
  void cancel(oms::Order& order) noexcept;
  void query(oms::Order& order, Line& line) noexcept;

  // Makes an order's look-ups and checks again, only to bring what they read into the caches.
  void fetch_for_order_like(const oms::Order& order) noexcept;

 private:
  template <class Message>
  journal::Request record_of(const in::Arrival& arrival, const Message& message, std::uint8_t flags) noexcept;
  journal::Request own_request(const oms::Order& order, RequestKind kind) noexcept;
  Session* admit(const journal::Request& request, bool can_log) noexcept;

  Reject identify(const in::NewOrder& input, oms::UserIndex user, journal::Request& request,
                  oms::Holding*& holding) noexcept;
  Reject check(oms::UserIndex user, oms::Holding& holding, const journal::Request& request) noexcept;
  Reject give_number(journal::Request& request) noexcept;

  Reject identify(const native::Change& message, oms::UserIndex user, oms::Order*& order) noexcept;
  Reject check(const native::Change& message, oms::UserIndex user, const oms::Order& order,
               journal::Request& request) noexcept;
  void pass_on(journal::Request& request, oms::Order& order) noexcept;
  void refuse(journal::Request& request, const oms::Order& order, const Reject& why) noexcept;

  DayState& state_;
  Bookkeeper& books_;
  Pulse& pulse_;
  Router& router_;
  const journal::Recorder& recorder_;
  CoreMeters& meters_;
};

}  // namespace ordergate::gateway
