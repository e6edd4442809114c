// What FixReporter's reports of outcomes and its answers to messages are both made from.
#pragma once

#include "core/protocol/fix/echo.hpp"
#include "gateway/access/fix/fix_sender.hpp"

namespace ordergate::gateway {

// What a request leaves out is as its order had it.
inline fix::Echo merged_echo(std::string_view of_request, std::string_view of_order) noexcept {
  if (of_request.empty() && of_order.empty()) return {};
  return fix::EchoParts::of(of_request).or_else(fix::EchoParts::of(of_order)).joined();
}

inline void set_reject(fix::Report& report, const Reject& why) noexcept {
  report.reject = why.code;
  report.reject_limit = why.limit;
  report.reject_actual = why.actual;
}

// An order that never came to be.
inline fix::Report describe_refused(const OrderTerms& terms, const Symbol& symbol, char side,
                                    const fix::Id& id) noexcept {
  return {.price = terms.price,
          .account = terms.account,
          .order_qty = terms.qty,
          .exec_type = fix::ExecType::Rejected,
          .ord_status = fix::OrdStatus::Rejected,
          .side = side,
          .price_type = terms.price_type,
          .time_in_force = terms.time_in_force,
          .cl_ord_id = id,
          .symbol = symbol};
}

}  // namespace ordergate::gateway
