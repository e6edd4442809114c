// FixReporter's answers to the messages that never become requests: refusals, status, positions and mass cancels.
#include "gateway/access/fix/fix_reporter.hpp"
#include "gateway/access/fix/report_parts.hpp"

namespace ordergate::gateway {

using fix::ExecType;
using fix::MsgType;
using fix::OrdStatus;

fix::Report FixReporter::describe_status(const oms::Order& order) const noexcept {
  fix::Report report = describe(order);
  report.exec_type = ExecType::OrderStatus;  // whose ExecID is 0
  if (report.leaves_qty && order.pending_cancels != 0) report.ord_status = OrdStatus::PendingCancel;
  if (order.state == OrderState::InDoubt) report.flags |= fix::Report::kInDoubt;
  const FixRejection* rejection =
      order.state == OrderState::Rejected ? fix_.rejection_of(order.origin.serial) : nullptr;
  if (rejection != nullptr) set_reject(report, rejection->reject);
  return report;
}

void FixReporter::refuse(const FixPeer& peer, const fix::Request& request, const oms::Order* order,
                         const Reject& why) noexcept {
  // The refusal of a duplicate has the status of the order that is there, which it leaves as it is.
  fix::Report report =
      order != nullptr ? describe(*order) : describe_refused(request.terms, request.symbol, request.side, {});
  report.exec_id = new_exec_id();
  report.exec_type = ExecType::Rejected;
  report.cl_ord_id = request.cl_ord_id;
  set_reject(report, why);
  if (request.type == MsgType::OrderMassCancelRequest) {
    report.type = MsgType::OrderMassCancelReport;
    report.mass_cancel_type = request.mass_cancel_type;
  } else if (request.type != MsgType::NewOrderSingle) {
    report.type = MsgType::OrderCancelReject;
    report.answers = request.type;
    report.other_id = request.other_id;
  }
  sender_.send(peer, report, {.echo = merged_echo(request.echo.view(), echo_of(order))});
}

void FixReporter::tell_status(const FixPeer& peer, const fix::Request& request, const ClOrdIdEntry* named,
                              const oms::Order* order) noexcept {
  fix::Report report =
      describe_refused({.price_type = {}, .time_in_force = {}}, request.symbol, request.side, request.cl_ord_id);
  const bool was_refused = named != nullptr && named->kind == journal::FixRequestKind::NewOrder &&
                           named->serial != Serial{} && named->order_number.empty();
  if (order != nullptr) {
    report = describe_status(*order);
  } else if (!was_refused) {
    report.reject = RejectCode::UnknownOrder;
  } else if (const FixRejection* rejection = fix_.rejection_of(named->serial)) {
    report = describe_refused(rejection->terms, rejection->symbol, named->side, named->id);
    set_reject(report, rejection->reject);
  }
  report.exec_type = ExecType::OrderStatus;
  if (request.type == MsgType::OrderStatusRequest) report.other_id = request.other_id;
  sender_.send(peer, report, {.echo = merged_echo(request.echo.view(), echo_of(order))});
}

void FixReporter::tell_mass_status(const FixPeer& peer, const fix::Request& request, const oms::Order* order,
                                   std::uint32_t total, bool is_last, const Reject& why) noexcept {
  fix::Report report = order != nullptr
                           ? describe_status(*order)
                           : describe_refused({.account = request.terms.account, .price_type = {}, .time_in_force = {}},
                                              request.symbol, request.side, {});
  if (why) set_reject(report, why);
  report.exec_type = ExecType::OrderStatus;
  report.other_id = request.cl_ord_id;
  // It is addressed to whoever asked, but the Parties are each order's own.
  fix::EchoParts echo = fix::EchoParts::of(echo_of(order));
  echo.address = fix::EchoParts::of(request.echo.view()).address;
  constexpr std::uint8_t kEarlier = fix::ReportDetail::kMassStatus;
  constexpr std::uint8_t kLast = kEarlier | fix::ReportDetail::kLast;
  sender_.send(peer, report, {.total = total, .flags = is_last ? kLast : kEarlier, .echo = echo.joined()});
}

fix::Report FixReporter::describe_positions(const fix::Request& request, MsgType type) const noexcept {
  return {.exec_id = new_exec_id(),
          .account = request.terms.account,
          .type = type,
          .trade_date = request.trade_date,
          .cl_ord_id = request.cl_ord_id,
          .symbol = request.symbol};
}

void FixReporter::acknowledge_positions(const FixPeer& peer, const fix::Request& request, std::uint32_t total,
                                        const Reject& why) noexcept {
  fix::Report report = describe_positions(request, MsgType::RequestForPositionsAck);
  set_reject(report, why);
  sender_.send(peer, report, {.total = total, .account_type = request.account_type, .echo = request.echo});
}

void FixReporter::tell_position(const FixPeer& peer, const fix::Request& request, const oms::Holding& holding,
                                std::uint32_t total) noexcept {
  fix::Report report = describe_positions(request, MsgType::PositionReport);
  report.symbol = state_.directory()[holding.instrument].symbol;
  report.price = state_.reference().limits.instruments[raw(holding.instrument)].reference;
  sender_.send(
      peer, report,
      {.position = holding.position, .total = total, .account_type = request.account_type, .echo = request.echo});
}

void FixReporter::confirm_mass_cancel(const FixPeer& peer, const fix::Request& request) noexcept {
  sender_.send(peer,
               fix::Report{.exec_id = new_exec_id(),
                           .type = MsgType::OrderMassCancelReport,
                           .side = request.side,
                           .mass_cancel_type = request.mass_cancel_type,
                           .cl_ord_id = request.cl_ord_id,
                           .symbol = request.mass_cancel_type == '1' ? request.symbol : Symbol{}},
               {.echo = request.echo});
}

}  // namespace ordergate::gateway
