#include "core/oms/validation.hpp"

namespace ordergate::oms {
namespace {

constexpr bool is_one_of(char letter, std::string_view letters) noexcept {
#pragma GCC unroll 8
  for (const char each : letters) {
    if (each == letter) return true;
  }
  return false;
}

Reject validate_pricing(PriceType type, Price price, TimeInForce time_in_force, const Instrument& instrument) noexcept {
  if (!is_one_of(raw(type), "LMm")) return {RejectCode::BadPriceType};
  const bool limit = type == PriceType::Limit;
  if (!is_one_of(raw(time_in_force), "IF") && !(limit && time_in_force == TimeInForce::Rod))
    return {RejectCode::BadTimeInForce};
  if (limit ? !price.scaled(instrument.decimals) : price != Price{}) return {RejectCode::BadPrice, 0, price.millionths};
  return {};
}

Reject resolve_reduction(std::int64_t asked, const Order& order, Change& change) noexcept {
  const std::int64_t remaining = std::max(order.open.lots - order.pending_reduction.lots, 0);
  const std::int64_t total = remaining + order.filled.lots;
  const std::int64_t lots = asked < 0 ? -asked : total - asked;
  if (lots <= 0) return {RejectCode::NothingToReduce, total, asked};
  if (lots >= remaining) {
    change.kind = RequestKind::Cancel;
  } else {
    change.qty = {static_cast<std::uint16_t>(lots)};
  }
  return {};
}

Reject validate(const Amendment& asked, const Change& change, const Instrument& instrument) noexcept {
  if (!is_one_of(raw(asked.kind), "DCPQ")) return {RejectCode::BadKind};
  if (asked.kind == RequestKind::Reprice) {
    if (asked.qty != 0) return {RejectCode::PriceAndQty};
    return validate_pricing(change.price_type, change.price, change.time_in_force, instrument);
  }
  if (asked.kind != RequestKind::Reduce) return {};
  if (asked.price != Price{}) return {RejectCode::PriceAndQty};
  if (asked.qty == 0 || std::abs(std::int64_t{asked.qty}) > Qty::kMaxLots) return {RejectCode::BadQty, 0, asked.qty};
  return {};
}

}  // namespace

Reject validate_for_combination(PriceType type, const Instrument& leg) noexcept {
  const bool is_refused = type == PriceType::ProtectedMarket && leg.market == Market::Options;
  return is_refused ? Reject{RejectCode::ProtectedCombination} : Reject{};
}

Reject validate(const OrderTerms& terms, const Instrument& instrument) noexcept {
  if (terms.side != Side::Buy && terms.side != Side::Sell) return {RejectCode::BadSide};
  if (!terms.qty) return {RejectCode::BadQty};
  if (!is_one_of(terms.position_effect, kPositionEffects)) return {RejectCode::BadPositionEffect};
  if (!is_account_flag(terms.account_flag)) return {RejectCode::BadAccountFlag};
  if (!is_one_of(terms.order_source, kOrderSources) || !is_printable({terms.info_source.bytes.data(), 3})) {
    return {RejectCode::BadSource};
  }
  if (terms.session != TradingSession::Day && terms.session != TradingSession::AfterHours) {
    return {RejectCode::BadSession};
  }
  return validate_pricing(terms.price_type, terms.price, terms.time_in_force, instrument);
}

Reject resolve(const Amendment& asked, const Order& order, const Instrument& instrument, Change& change) noexcept {
  change.kind = asked.kind;
  change.price = order.terms.price;
  change.price_type = order.terms.price_type;
  change.time_in_force = order.terms.time_in_force;
  if (asked.kind == RequestKind::Reprice) {
    change.price = asked.price;
    change.price_type = asked.price_type == PriceType{} ? PriceType::Limit : asked.price_type;
    if (asked.time_in_force != TimeInForce{}) change.time_in_force = asked.time_in_force;
  }
  if (const Reject reject = validate(asked, change, instrument)) return reject;
  if (order.is_combination() && asked.kind == RequestKind::Reprice) {
    if (const Reject reject = validate_for_combination(change.price_type, instrument)) return reject;
  }
  if (is_final(order.state) && asked.kind != RequestKind::Query) return {RejectCode::TooLate};
  return asked.kind == RequestKind::Reduce ? resolve_reduction(asked.qty, order, change) : Reject{};
}

}  // namespace ordergate::oms
