#include "gateway/access/fix/fix_changes.hpp"

namespace ordergate::gateway {
namespace {

Reject differs(fix::Tag tag) noexcept { return {RejectCode::NotTheOrders, 0, raw(tag)}; }

}  // namespace

Reject check_identity(const fix::Request& request, const oms::Order& order, const State& state) noexcept {
  if (request.side != 0 && request.side != fix::side_of(order.terms.side)) return differs(fix::Tag::Side);
  if (!request.symbol.empty() && request.symbol != state.symbol_of(order)) {
    return differs(fix::Tag::Symbol);
  }
  const AccountId account = request.terms.account;
  return account != AccountId{} && account != order.terms.account ? differs(fix::Tag::Account) : Reject{};
}

// The exchange takes either a lower quantity or another price. Which of the two a replace asks for can be told only
// by comparing it with the order, so no other change of the order may be pending.
Reject plan_replace(const fix::Request& request, const ClOrdIdEntry& named, const oms::Order& order,
                    const FixOrder& fix_order, oms::Amendment& amendment) noexcept {
  if (order.pending_changes != 0) return {RejectCode::ChangePending};
  if (fix_order.cl_ord_id != &named) return {RejectCode::Superseded};

  const OrderTerms& asked = request.terms;
  const OrderTerms& now = order.terms;
  if (asked.position_effect != 0 && asked.position_effect != now.position_effect) {
    return differs(fix::Tag::PositionEffect);
  }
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
