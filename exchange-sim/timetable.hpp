// What the configured hours mean at a given time: which run the systems of a session are in, and whether a product
// trades. Each answer says how long it holds, so the exchange asks again only then, and never for a request.
#pragma once

#include "exchange-sim/config.hpp"

namespace ordergate::sim {

// One series of report numbers and OrdNos. The two markets' systems of a session share their times.
struct Run {
  WallTime begin;
  WallTime end;
  Date trade_date;  // for the products that have no hours
};

enum class Phase : std::uint8_t { NotOpen, Open, Closed };

struct ProductState {
  Phase phase = Phase::NotOpen;
  WallTime until;
  Date trade_date;  // while it is open
};

Run current_or_next_run(const Config& config, TradingSession session, WallTime time);

// `time` is within `run`.
ProductState product_state(const Calendar& calendar, const Instrument& instrument, TradingSession session,
                           const Run& run, WallTime time);

}  // namespace ordergate::sim
