// What a FIX cancel or replace asks of its order. FIX restates the whole order, while the engine takes one amendment.
#pragma once

#include "core/oms/validation.hpp"
#include "core/protocol/fix/request.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

// Whether the side, symbol and account that the message gives are the order's.
Reject check_identity(const fix::Request& request, const oms::Order& order, const State& state) noexcept;

// Fills in the amendment that a replace amounts to. `named` is its OrigClOrdID.
Reject plan_replace(const fix::Request& request, const ClOrdIdEntry& named, const oms::Order& order,
                    const FixOrder& fix_order, oms::Amendment& amendment) noexcept;

}  // namespace ordergate::gateway
