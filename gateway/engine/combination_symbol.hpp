// Whether a new order's symbol is a combination that the exchange trades, and if not, why not.
#pragma once

#include "core/base/reject.hpp"
#include "core/oms/legs.hpp"
#include "gateway/config/reference.hpp"

namespace ordergate::gateway {

// For a symbol that is no listed instrument's. Sets `legs` if it passes.
Reject identify_combination(std::string_view symbol, const ReferenceData& reference, oms::Legs& legs) noexcept;

}  // namespace ordergate::gateway
