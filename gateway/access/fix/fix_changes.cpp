#include "gateway/access/fix/fix_changes.hpp"

namespace ordergate::gateway {
namespace {

Reject differs(fix::Tag tag) noexcept { return {RejectCode::NotTheOrders, 0, raw(tag)}; }

}  // namespace

Reject check_claims(const fix::Request& request, const State& state) noexcept {
  const fix::InstrumentClaims& claims = request.claims;
  if (claims == fix::InstrumentClaims{}) return {};
  const auto legs = oms::find_legs(request.symbol.view(), state.directory());
  if (!legs) return {};
  const auto misfit = [](fix::Tag tag) { return Reject{RejectCode::UnknownSymbol, 0, raw(tag)}; };
  const oms::Instrument& instrument = state.directory()[legs->first];
  if (claims.market != Market::Unstated && claims.market != instrument.market) return misfit(fix::Tag::SecurityType);
  if (claims.multiplier != 0 && claims.multiplier != instrument.multiplier) return misfit(fix::Tag::ContractMultiplier);
  if (claims.last_day == TradeDate{}) return {};
  const std::optional<Date>& last_day = state.reference().product(legs->first).last_day;
  return last_day && to_trade_date(*last_day) == claims.last_day ? Reject{} : misfit(fix::Tag::MaturityDate);
}

Reject check_identity(const fix::Request& request, const oms::Order& order, const State& state) noexcept {
  if (!request.order_number.empty() && request.order_number != order.number) return differs(fix::Tag::OrderId);
  if (request.side != 0 && request.side != fix::side_of(order.terms.side)) return differs(fix::Tag::Side);
  if (!request.symbol.empty() && request.symbol != state.symbol_of(order)) {
    return differs(fix::Tag::Symbol);
  }
  const AccountId account = request.terms.account;
  if (account != AccountId{} && account != order.terms.account) return differs(fix::Tag::Account);
  if (request.unsupported != RejectCode::None) return {request.unsupported, 0, raw(request.unsupported_tag)};
  return check_claims(request, state);
}

// The exchange takes either a lower quantity or another price. Which of the two a replace asks for can be told only
// by comparing it with the order, so no other change of the order may be pending.
Reject plan_replace(const fix::Request& request, const ClOrdIdEntry& named, const oms::Order& order,
                    const FixOrder& fix_order, bool has_hours, oms::Amendment& amendment) noexcept {
  if (order.pending_changes != 0) return {RejectCode::ChangePending};
  if (fix_order.cl_ord_id != &named) return {RejectCode::Superseded};

  const OrderTerms& asked = request.terms;
  const OrderTerms& now = order.terms;
  if (asked.position_effect != 0 && asked.position_effect != now.position_effect) {
    return differs(fix::Tag::PositionEffect);
  }
  // Without hours, any text is taken for a TradingSessionID.
  const bool names_session =
      asked.session != TradingSession::Unstated && (asked.session != fix::kUnknownSession || has_hours);
  if (names_session && asked.session != now.session) return differs(fix::Tag::TradingSessionId);
  if (request.trade_date != TradeDate{} && request.trade_date != order.trade_date) return differs(fix::Tag::TradeDate);
  const PriceType price_type = asked.price_type != PriceType{} ? asked.price_type : now.price_type;
  const TimeInForce time_in_force = asked.time_in_force != TimeInForce{} ? asked.time_in_force : now.time_in_force;
  const Price price = request.has_price ? asked.price : now.price;
  const Qty order_qty = now.qty - fix_order.reduced;
  const Qty qty = asked.qty ? asked.qty : order_qty;
  if (price_type == now.price_type && time_in_force == now.time_in_force && price == now.price) {
    amendment = {.kind = RequestKind::Reduce, .qty = qty.lots};
    return qty < order_qty ? Reject{} : Reject{RejectCode::NothingToReduce, order_qty.lots, qty.lots};
  }
  amendment = {.kind = RequestKind::Reprice,
               .price = price_type == PriceType::Limit ? price : Price{},
               .price_type = price_type,
               .time_in_force = time_in_force};
  return qty == order_qty ? Reject{} : Reject{RejectCode::PriceAndQty};
}

}  // namespace ordergate::gateway
