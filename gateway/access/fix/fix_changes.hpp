// What a FIX cancel or replace asks of its order. FIX restates the whole order, while the engine takes one amendment.
#pragma once

#include "core/oms/validation.hpp"
#include "core/protocol/fix/request.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

// Whether the instrument is as the message describes it. An unknown symbol is left to the caller.
Reject check_claims(const fix::Request& request, const State& state) noexcept;

// Whether the OrderID, side, instrument and account that the message gives are the order's.
Reject check_identity(const fix::Request& request, const oms::Order& order, const State& state) noexcept;

// Fills in the amendment that a replace amounts to. `named` is its OrigClOrdID, and `has_hours` says
// whether any product has hours.
Reject plan_replace(const fix::Request& request, const ClOrdIdEntry& named, const oms::Order& order,
                    const FixOrder& fix_order, bool has_hours, oms::Amendment& amendment) noexcept;

}  // namespace ordergate::gateway
