// What the exchange checks in a request's own fields. Each check gives the StatusCode of the first fault, or kOk.
#pragma once

#include "core/protocol/tmp/messages.hpp"
#include "exchange-sim/config.hpp"

namespace ordergate::sim {

// The fields that every kind of request has.
std::uint8_t check_common_fields(const tmp::Request& request) noexcept;
// Price, PriType and TimeInForce, as a new order and a reprice have them.
std::uint8_t check_pricing(const tmp::Request& request, const Instrument& instrument) noexcept;
// Whether an order of the request's PriType may have so many lots.
std::uint8_t check_size(const tmp::Request& request, Qty lots, const Instrument& instrument) noexcept;
std::uint8_t check_new_order(const tmp::Request& request, const Instrument& instrument) noexcept;

}  // namespace ordergate::sim
