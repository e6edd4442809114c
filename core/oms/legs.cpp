#include "core/oms/legs.hpp"

namespace ordergate::oms {

std::optional<Legs> find_combination(std::string_view symbol, const Directory& directory) noexcept {
  const auto combination = parse_combination(symbol);
  if (!combination) return std::nullopt;
  const auto first = directory.find_instrument(combination->legs[0].view());
  const auto second = directory.find_instrument(combination->legs[1].view());
  return first && second ? std::optional(Legs{*first, *second, combination->kind}) : std::nullopt;
}

std::optional<Legs> find_legs(std::string_view symbol, const Directory& directory) noexcept {
  const auto single = find_single(symbol, directory);
  if (single && directory[single->first].listed) return single;
  const auto combination = find_combination(symbol, directory);
  return combination ? combination : single;
}

}  // namespace ordergate::oms
