#include "gateway/venue/tmp/tmp_translation.hpp"

namespace ordergate::gateway {
namespace {

using tmp::ExecType;

static_assert(oms::kShortIds == tmp::kMaxOrdId);

ExecType exec_type_of(RequestKind kind) noexcept {
  switch (kind) {
    case RequestKind::Cancel:
      return ExecType::Cancel;
    case RequestKind::Reduce:
      return ExecType::Reduce;
    case RequestKind::Reprice:
      return ExecType::Reprice;
    default:
      return ExecType::Query;
  }
}

// Zero for an ExecType that we don't know.
EventKind kind_of(const tmp::Report& report) noexcept {
  if (report.header.message_type == tmp::MessageType::R03) return EventKind::Rejected;
  switch (report.exec_type) {
    case ExecType::New:
    case ExecType::NewAndMatch:
      return EventKind::Accepted;
    case ExecType::Fill:
      return EventKind::Fill;
    case ExecType::Cancel:
      return EventKind::Cancelled;
    case ExecType::Reduce:
      return EventKind::Reduced;
    case ExecType::Reprice:
    case ExecType::RepriceKeepLine:
      return EventKind::Repriced;
    case ExecType::Query:
      return EventKind::Status;
  }
  return {};
}

Refusal refusal_of(const tmp::Header& header) noexcept {
  if (header.message_type != tmp::MessageType::R03) return Refusal::None;
  switch (header.status_code) {
    case tmp::status::kUnknownOrdNo:
      return Refusal::UnknownOrder;
    case tmp::status::kClosed:
      return Refusal::TradingEnded;
    case tmp::status::kNotOpen:
    case tmp::status::kBusy:
    case tmp::status::kNoCancelPeriod:
    case tmp::status::kFlowExceeded:
      return Refusal::Temporary;
    default:
      return Refusal::Final;
  }
}

// An R03 has no TransactTime, so the time of the message stands in.
journal::ExchangeDetails details_of(const tmp::Report& report) noexcept {
  const bool is_refusal = report.header.message_type == tmp::MessageType::R03;
  return {(is_refusal ? report.header.msg_time : report.transact_time).wall(), report.rpt_seq, report.uniq_id};
}

std::array<LegTrade, 2> legs_of(const tmp::Report& report) noexcept {
  const auto leg = [&](std::size_t place) {
    return LegTrade{
        report.leg_px[place], {report.leg_qty[place]}, tmp::side_from(report.leg_side[place]).value_or(Side{})};
  };
  return {leg(0), leg(1)};
}

}  // namespace

tmp::Request to_tmp(const oms::Order& order, const oms::Change* change, const oms::Directory& directory,
                    const LineConfig& line) noexcept {
  const OrderTerms& terms = order.terms;
  const oms::Instrument& instrument = directory[order.instrument];
  tmp::Request request;
  request.cm_id = line.cm_id;
  request.fcm_id = line.credentials.fcm_id;
  request.ord_no = order.number;
  request.user_define.fill(' ');
  request.long_symbol = line.long_symbols;
  request.symbol = tmp::text_symbol(oms::symbol_of(order.legs(), directory));
  request.ivac_no = raw(terms.account);
  request.ivac_flag = terms.account_flag;
  request.side = tmp::to_wire(terms.side);
  request.pos_eff = terms.position_effect;
  request.order_source = terms.order_source;
  request.info_source = terms.info_source.bytes;

  const auto describe = [&](const auto& source, ExecType type, Serial serial, bool with_price) {
    request.exec_type = type;
    request.ord_id = oms::short_id(serial);
    request.qty = source.qty.lots;
    request.price = with_price ? source.price.scaled(instrument.decimals).value_or(0) : 0;
    request.pri_type = tmp::to_wire(source.price_type);
    request.time_in_force = tmp::to_wire(source.time_in_force);
  };
  if (change == nullptr) {
    describe(terms, ExecType::New, order.origin.serial, true);
  } else {
    describe(*change, exec_type_of(change->kind), change->origin.serial, change->kind == RequestKind::Reprice);
  }
  return request;
}

VenueReport to_venue_report(const in::TmpReport& input) noexcept {
  const tmp::Report& report = input.message;
  VenueReport result{.t3 = input.t3,
                     .line = input.link.line,
                     .replayed = input.replayed,
                     .seq = report.header.msg_seq_num,
                     .details = details_of(report),
                     .order_number = report.ord_no,
                     .execution = {.kind = kind_of(report),
                                   .request = report.ord_id,
                                   .status = report.header.status_code,
                                   .before = {report.before_qty},
                                   .leaves = {report.leaves_qty},
                                   .fill_qty = {report.last_qty}},
                     .scaled_price = report.price,
                     .scaled_fill_price = report.last_px,
                     .refusal = refusal_of(report.header)};
  if (report.leg_qty[1] != 0) result.legs = legs_of(report);
  return result;
}

[[gnu::noinline]] std::optional<RevealedOrder> order_revealed_by(const tmp::Report& report,
                                                                 const LineConfig& line) noexcept {
  const EventKind kind = kind_of(report);
  const auto symbol = Symbol::from(tmp::symbol_text(report.symbol));
  const auto side = tmp::side_from(report.side);
  const auto price_type = tmp::price_type_from(report.pri_type);
  const auto time_in_force = tmp::time_in_force_from(report.time_in_force);
  if (kind != EventKind::Accepted && kind != EventKind::Fill) return std::nullopt;
  if (!symbol || !side || !price_type || !time_in_force || report.qty == 0) return std::nullopt;
  return RevealedOrder{*symbol,
                       {.account = AccountId{report.ivac_no},
                        .qty = {report.qty},
                        .side = *side,
                        .price_type = *price_type,
                        .time_in_force = *time_in_force,
                        .position_effect = report.pos_eff,
                        .account_flag = report.ivac_flag,
                        .session = line.system.session}};
}

}  // namespace ordergate::gateway
