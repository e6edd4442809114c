// The `products` section, which gives the symbols that begin with a prefix their terms. It has the keys of the
// gateway's section, so one can be pasted into the other. Everything here throws with the file, the line and the key.
#pragma once

#include <map>

#include "exchange-sim/instrument.hpp"

namespace ordergate::sim {

// Futures, if it is absent.
Market read_market(const Setting& setting);
// The `day` and `after_hours` keys of a section.
BySession<std::optional<Hours>> read_session_hours(const Setting& section);
// As on the wire.
std::int32_t read_price(const Setting& setting, int decimals);
std::int32_t read_price_on_tick(const Setting& setting, const Instrument& instrument);

class Products {
 public:
  explicit Products(const Setting& section);

  // An instrument without its prices, Pseq and last day. Each term comes from `item`, or else from the longest prefix
  // that has it.
  Instrument terms_of(const std::string& symbol, const Setting& item) const;

 private:
  // The nearest section that has one of the keys; `item` if none has.
  Setting section_with(std::initializer_list<std::string_view> keys, std::string symbol, const Setting& item) const;

  std::map<std::string, Setting> by_prefix_;
};

}  // namespace ordergate::sim
