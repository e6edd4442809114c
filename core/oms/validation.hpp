// Whether a request makes sense in itself and for its order, before any limit is asked. Every field is suspect.
#pragma once

#include "core/oms/order.hpp"

namespace ordergate::oms {

Reject validate(const OrderTerms& terms, const Instrument& instrument) noexcept;
// What a combination must pass besides.
Reject validate_for_combination(PriceType type, const Instrument& leg) noexcept;

// A change as a client asks for it.
struct Amendment {
  RequestKind kind{};
  std::int32_t qty = 0;  // of a reduce. Negative: lots to remove. Positive: the wanted total, fills included
  Price price;
  PriceType price_type{};
  TimeInForce time_in_force{};
};

// Fills in the kind and the terms of `change`. Reductions count those still pending, and one that leaves nothing
// becomes a cancel.
Reject resolve(const Amendment& asked, const Order& order, const Instrument& instrument, Change& change) noexcept;

}  // namespace ordergate::oms
