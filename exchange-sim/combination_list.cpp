#include "exchange-sim/combination_list.hpp"

namespace ordergate::sim {

std::optional<CombinationIndex> CombinationList::find_or_list(std::string_view symbol,
                                                              const InstrumentsBySymbol& outrights) {
  if (const auto found = by_symbol_.find(symbol); found != by_symbol_.end()) return found->second;
  const auto parsed = parse_combination(symbol);
  if (!parsed) return std::nullopt;
  std::array<Leg, 2> legs;
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const auto found = outrights.find(parsed->legs[leg]);
    if (found == outrights.end()) return std::nullopt;
    legs[leg] = {&instruments_[found->second], found->second};
  }
  auto combination = combine(symbol, parsed->kind, legs);
  if (!combination) return std::nullopt;

  listings_.push_back({std::move(*combination)});
  const auto index = static_cast<CombinationIndex>(listings_.size());
  by_symbol_[at(index)->terms.symbol] = index;
  for (const Leg& leg : legs) by_leg_[leg.index].push_back(index);
  return index;
}

void CombinationList::clear_books(TradingSession session) {
  for (Listing& listing : listings_) listing.books[session] = {};
}

}  // namespace ordergate::sim
