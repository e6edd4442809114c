#include "core/oms/exposure.hpp"

namespace ordergate::oms {

Exposure::Exposure(const Directory& directory, std::vector<PriceBand> bands, std::size_t holding_capacity,
                   std::pmr::memory_resource* memory)
    : directory_(directory),
      bands_(std::move(bands)),
      holdings_(holding_capacity, memory),
      accounts_(directory.accounts().size()) {
  assert(bands_.size() == directory.instruments().size());
}

Holding* Exposure::find_or_add(AccountIndex account, InstrumentIndex instrument) noexcept {
  if (const Holding* found = find(account, instrument)) return &holdings_.slots()[holdings_.index_of(*found)];
  return holdings_.insert(hash_of(account, instrument), {.account = account, .instrument = instrument});
}

std::int64_t Exposure::lot_value(InstrumentIndex instrument, PriceType type, Price price) const noexcept {
  const PriceBand& band = band_of(instrument);
  const std::int64_t size =
      type == PriceType::Limit ? std::abs(price.millionths) : std::max(band.up.millionths, -band.down.millionths);
  // The whole part and the fraction are multiplied apart, so that neither overflows: the whole part has 32 bits, and
  // the multiplier 20.
  const std::int64_t multiplier = directory_[instrument].multiplier;
  return size / Price::kOne * multiplier + (size % Price::kOne * multiplier + Price::kOne - 1) / Price::kOne;
}

void Exposure::add_fill(const Order& order, Qty lots) noexcept {
  holdings_.slots()[order.holding].position += order.terms.side == Side::Buy ? lots.lots : -lots.lots;
}

void Exposure::clear() noexcept {
  holdings_.clear();
  std::ranges::fill(accounts_, AccountUse{});
}

void Exposure::count(const Order& order, std::int64_t sign) noexcept {
  if (!order.open) return;
  Holding& holding = holdings_.slots()[order.holding];
  const std::int64_t lots = sign * order.open.lots;
  (order.terms.side == Side::Buy ? holding.open_buy : holding.open_sell) += lots;
  AccountUse& use = accounts_[raw(holding.account)];
  use.open_value += Value{order.lot_value} * lots;
  use.open_orders += sign;
  assert(use.open_orders >= 0);
}

}  // namespace ordergate::oms
