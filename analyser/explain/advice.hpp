// What to try against a cause, given how the gateway was set up.
#pragma once

#include "analyser/explain/causes.hpp"
#include "analyser/input/trace.hpp"

namespace ordergate::analyser {

// It fits the run in which the row was taken, and names no setting that was in force or would do nothing there.
std::string advice_for(Cause cause, const Trace& trace, const Row& row);

}  // namespace ordergate::analyser
