#include "gateway/engine/combination_symbol.hpp"

#include "core/base/reject_symbol.hpp"

namespace ordergate::gateway {
namespace {

// A weekly contract has a product code of its own, which begins like the monthly one's: MX1 and MXF, TX1 and TXO.
bool are_alike(const oms::Legs& legs, const ReferenceData& reference) noexcept {
  const oms::Instrument& first = reference.directory[legs.first];
  const oms::Instrument& second = reference.directory[legs.second];
  return first.symbol.view().substr(0, 2) == second.symbol.view().substr(0, 2) && first.market == second.market &&
         first.decimals == second.decimals && first.multiplier == second.multiplier &&
         reference.product(legs.first).hours.spans == reference.product(legs.second).hours.spans;
}

// Within one month only their last days can tell. Without those it is left to the exchange.
bool begins_with_the_far_product(const oms::Legs& legs, const ReferenceData& reference) noexcept {
  const Product& first = reference.product(legs.first);
  const Product& second = reference.product(legs.second);
  if (first.code == second.code) return false;
  if (first.last_day && second.last_day) return *first.last_day > *second.last_day;
  return has_later_month(reference.directory[legs.first].symbol.view(), reference.directory[legs.second].symbol.view());
}

}  // namespace

Reject identify_combination(std::string_view symbol, const ReferenceData& reference, oms::Legs& legs) noexcept {
  const auto meant = guess_combination(symbol);
  if (!meant) return {looks_like_combination(symbol) ? RejectCode::BadCombination : RejectCode::UnknownSymbol};
  const std::array names{meant->legs[0].view(), meant->legs[1].view()};
  std::array<oms::InstrumentIndex, 2> found{};
  for (std::size_t leg = 0; leg < names.size(); ++leg) {
    const auto instrument = reference.directory.find_instrument(names[leg]);
    if (!instrument || !reference.directory[*instrument].listed)
      return reject_naming(RejectCode::UnknownLeg, names[leg]);
    found[leg] = *instrument;
  }
  legs = {found[0], found[1], meant->kind};
  if (!are_alike(legs, reference)) return {RejectCode::UnlikeLegs};
  if (has_legs_reversed(*meant) || begins_with_the_far_product(legs, reference)) {
    return reject_naming(RejectCode::LegOrder, spelling_of(meant->kind, names[1], names[0]).view());
  }
  const Symbol spelling = spelling_of(meant->kind, names[0], names[1]);
  return spelling.view() == symbol ? Reject{} : reject_naming(RejectCode::CombinationSpelling, spelling.view());
}

}  // namespace ordergate::gateway
