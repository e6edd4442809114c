// The initial margin of one lot, by TAIFEX's formulas for a single position.
#pragma once

#include "gateway/config/instrument_keys.hpp"
#include "gateway/config/reference.hpp"

namespace ordergate::gateway {

class Margins {
 public:
  // A short option's margin waits for finish(), because its underlying may come later. Its keys have a strike and an
  // underlying.
  void set(ReferenceData& reference, oms::InstrumentIndex instrument, const MarginRule& rule,
           const InstrumentKeys& keys);
  // Returns the underlyings that were not found. Their options have no margin.
  std::vector<std::string> finish(ReferenceData& reference, WallTime now, const TradingCalendar& calendar) const;

 private:
  struct Option {
    oms::InstrumentIndex instrument{};
    MarginRule rule;
    Price strike;
  };

  std::map<std::string, std::vector<Option>> by_underlying_;
};

}  // namespace ordergate::gateway
