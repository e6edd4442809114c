// Why one stage of one request took as long as it did.
#pragma once

#include "analyser/explain/causes.hpp"
#include "analyser/explain/evidence.hpp"
#include "analyser/latency/spans.hpp"

namespace ordergate::analyser {

struct Verdict {
  Cause cause = Cause::Unexplained;
  std::string evidence;
};

// `period` is when the row was in that stage.
Verdict judge(const Trace& trace, Evidence& evidence, const Row& row, const Span& stage, Period period);

}  // namespace ordergate::analyser
