#include "gateway/state/opening_positions.hpp"

namespace ordergate::gateway {

std::optional<journal::Position> OpeningPositions::record_for(const OpeningPosition& configured) const {
  const auto known = records_.find({configured.account, configured.symbol});
  if (known != records_.end() && known->second.flags != 0 && known->second.configured_lots == configured.lots)
    return {};
  return journal::Position{configured.lots, configured.account, journal::Position::kConfigured, configured.lots};
}

void OpeningPositions::on(const journal::Position& position, std::string_view symbol, const oms::Directory& directory,
                          oms::Exposure& exposure) {
  const journal::Position before = std::exchange(records_[{position.account, std::string(symbol)}], position);
  const Waiting change{position.account, Symbol::from(symbol).value_or(Symbol{}), position.lots - before.lots};
  if (change.lots != 0 && !change.book(directory, exposure)) waiting_.push_back(change);
}

bool OpeningPositions::Waiting::book(const oms::Directory& directory, oms::Exposure& exposure) const noexcept {
  const auto instrument = directory.find_instrument(symbol.view());
  const auto owner = directory.find_account(account);
  const oms::Holding* holding = instrument && owner ? exposure.find_or_add(*owner, *instrument) : nullptr;
  if (holding != nullptr) exposure.add_to_position(*holding, lots);
  return holding != nullptr;
}

void OpeningPositions::book_waiting(const oms::Directory& directory, oms::Exposure& exposure) noexcept {
  std::erase_if(waiting_, [&](const Waiting& each) { return each.book(directory, exposure); });
}

void OpeningPositions::clear() noexcept {
  records_.clear();
  waiting_.clear();
}

}  // namespace ordergate::gateway
