#include "core/oms/exposure.hpp"

namespace ordergate::oms {

Exposure::Exposure(std::pmr::memory_resource* memory)
    : holdings_(0, memory), accounts_(memory), groups_(0, memory), memory_(memory) {}

void Exposure::make_room(std::size_t accounts, std::size_t holdings) {
  if (accounts > accounts_.size()) {
    accounts_.reserve(accounts);
    accounts_.resize(accounts);
    lists_.resize(accounts);
  }
  if (holdings <= holdings_.capacity()) return;
  KeyedPool<Holding> larger(holdings, memory_);
  for (const Holding& each : holdings_.slots()) larger.insert(hash_of(each.account, raw(each.instrument)), each);
  holdings_ = std::move(larger);
  next_holding_.resize(holdings);
  groups_ = KeyedPool<GroupUse>(holdings, memory_);
  for (Lists& lists : lists_) lists.group = kNone;
  ++rules_version_;
}

void Exposure::use(const Directory& directory, const LimitTable& limits, bool instruments_changed) noexcept {
  assert(directory.accounts().size() <= accounts_.size());
  assert(limits.accounts.size() == directory.accounts().size());
  assert(limits.instruments.size() == directory.instruments().size());
  directory_ = &directory;
  limits_ = &limits;
  ++limits_version_;
  if (instruments_changed) ++rules_version_;
}

const Holding* Exposure::find_or_add(AccountIndex account, InstrumentIndex instrument) noexcept {
  if (const Holding* found = find(account, instrument)) return found;
  const Holding* added =
      holdings_.insert(hash_of(account, raw(instrument)), {.account = account, .instrument = instrument});
  if (added == nullptr) return nullptr;
  const std::uint32_t index = holdings_.index_of(*added);
  next_holding_[index] = std::exchange(lists_[raw(account)].holding, index);
  return added;
}

bool Exposure::has_room_for(AccountIndex account, const Legs& legs) const noexcept {
  std::size_t wanted = holdings_.size();
  if (find(account, legs.first) == nullptr) ++wanted;
  if (legs.is_combination() && find(account, legs.second) == nullptr) ++wanted;
  return wanted <= holdings_.capacity();
}

std::int64_t Exposure::lot_value(InstrumentIndex instrument, PriceType type, Price price) const noexcept {
  std::int64_t size = std::abs(price.millionths);
  if (type != PriceType::Limit) {
    const InstrumentRules& rules = limits_->instruments[raw(instrument)];
    size = std::max(rules.limit_up.millionths, -rules.limit_down.millionths);
  }
  // The whole part and the fraction are multiplied apart, so that neither overflows: the whole part has 32 bits, and
  // the multiplier 20.
  const std::int64_t multiplier = (*directory_)[instrument].multiplier;
  return size / Price::kOne * multiplier + (size % Price::kOne * multiplier + Price::kOne - 1) / Price::kOne;
}

[[gnu::noinline]] std::array<std::int64_t, 2> Exposure::leg_values(const Legs& legs, PriceType type,
                                                                   Price price) const noexcept {
  LegPrices prices{limits_->instruments[raw(legs.first)].reference, limits_->instruments[raw(legs.second)].reference};
  const std::int64_t above = price.millionths - combined_price(legs.kind, prices).millionths;
  if (above > 0) prices[1].millionths += above;
  if (above < 0 && !adds_legs(legs.kind)) prices[0].millionths -= above;
  return {lot_value(legs.first, type, prices[0]), lot_value(legs.second, type, prices[1])};
}

std::array<Holding*, 2> Exposure::legs_of(const Order& order) noexcept {
  Holding& first = holdings_.slots()[order.holding];
  const Holding* second = find(first.account, order.second_leg);
  assert(second != nullptr);
  return {&first, &holdings_.slots()[holdings_.index_of(*second)]};
}

void Exposure::add_fill(const Order& order, Qty lots) noexcept {
  const auto signed_lots = [&](Side side) { return side == Side::Buy ? lots.lots : -lots.lots; };
  if (!order.is_combination()) return add_to_position(holding_of(order), signed_lots(order.terms.side));
  const std::array sides = leg_sides(order.combination, order.terms.side);
  const std::array legs = legs_of(order);
  for (std::size_t leg = 0; leg < legs.size(); ++leg) add_to_position(*legs[leg], signed_lots(sides[leg]));
}

void Exposure::add_to_position(const Holding& holding, std::int64_t lots) noexcept {
  Holding& ours = holdings_.slots()[holdings_.index_of(holding)];
  move(ours, ours.position, lots);
}

void Exposure::count(const Order& order, std::int32_t sign) noexcept {
  if (!order.open) return;
  Holding& holding = holdings_.slots()[order.holding];
  const std::int64_t lots = std::int64_t{sign} * order.open.lots;
  AccountUse& use = accounts_[raw(holding.account)];
  use.open_value += Value{order.lot_value} * lots;
  use.open_orders += sign;
  assert(use.open_orders >= 0);
  if (order.is_combination()) return count_on_legs(order, lots);
  move(holding, order.terms.side == Side::Buy ? holding.open_buy : holding.open_sell, lots);
}

// Inlined, it would cost every single order the saving of its registers.
[[gnu::noinline]] void Exposure::count_on_legs(const Order& order, std::int64_t lots) noexcept {
  const std::array sides = leg_sides(order.combination, order.terms.side);
  const std::array legs = legs_of(order);
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    move(*legs[leg], sides[leg] == Side::Buy ? legs[leg]->open_buy : legs[leg]->open_sell, lots);
  }
}

inline void Exposure::move(Holding& holding, std::int64_t& field, std::int64_t lots) noexcept {
  if (use_of(holding.account).rules_version != rules_version_) {
    field += lots;
    return;
  }
  const WorstCase before = holding.worst_case();
  field += lots;
  move_totals(holding, before);
}

[[gnu::noinline]] void Exposure::move_totals(const Holding& holding, const WorstCase& before) const noexcept {
  const WorstCase now = holding.worst_case();
  if (now == before) return;
  const InstrumentRules& rules = limits_->instruments[raw(holding.instrument)];
  use_of(holding.account).margin += now.margin(rules.margin) - before.margin(rules.margin);

  GroupUse* group = find_group(holding.account, rules.group);
  if (group == nullptr) {
    group =
        groups_.insert(hash_of(holding.account, raw(rules.group)), {.account = holding.account, .group = rules.group});
    assert(group != nullptr);
    group->next_of_account = std::exchange(lists_[raw(holding.account)].group, groups_.index_of(*group));
  }
  group->sides[GroupUse::side_of(Side::Buy, rules)] += Value{now.long_lots - before.long_lots} * rules.weight;
  group->sides[GroupUse::side_of(Side::Sell, rules)] += Value{now.short_lots - before.short_lots} * rules.weight;
  const Value above = (std::max(group->sides[0], group->sides[1]) >> kCeilingShift) + 1;
  std::uint32_t& ceiling = use_of(holding.account).group_ceiling;
  ceiling = std::max(ceiling, static_cast<std::uint32_t>(std::min<Value>(above, UINT32_MAX)));
}

[[gnu::noinline]] void Exposure::work_out_totals(AccountIndex account) const noexcept {
  Lists& lists = lists_[raw(account)];
  while (lists.group != kNone) {
    GroupUse& group = groups_.slots()[lists.group];
    lists.group = group.next_of_account;
    groups_.erase(hash_of(account, raw(group.group)), group);
  }
  use_of(account).margin = 0;
  use_of(account).group_ceiling = 0;
  use_of(account).rules_version = rules_version_;
  for (std::uint32_t at = lists.holding; at != kNone; at = next_holding_[at]) move_totals(holdings_.slots()[at], {});
}

void Exposure::clear() noexcept {
  holdings_.clear();
  groups_.clear();
  std::ranges::fill(accounts_, AccountUse{});
  std::ranges::fill(lists_, Lists{});
}

}  // namespace ordergate::oms
