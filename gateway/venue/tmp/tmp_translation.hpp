// Where TMP's messages meet the engine's types.
#pragma once

#include "gateway/channels/tmp_traffic.hpp"
#include "gateway/engine/venue_line.hpp"

namespace ordergate::gateway {

// The request for `change` or, without one, for the order itself; all but its header.
tmp::Request to_tmp(const oms::Order& order, const oms::Change* change, const oms::Directory& directory,
                    const LineConfig& line) noexcept;

// All but `revealed`.
VenueReport to_venue_report(const in::TmpReport& input) noexcept;

// Only the full report of a new order or of a fill tells an order's terms.
std::optional<RevealedOrder> order_revealed_by(const tmp::Report& report, const LineConfig& line) noexcept;

}  // namespace ordergate::gateway
