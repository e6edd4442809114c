#include "analyser/dump/entry.hpp"

#include <fmt/core.h>

#include "analyser/dump/field_names.hpp"
#include "analyser/dump/reference_entry.hpp"
#include "analyser/latency/request_rows.hpp"
#include "core/journal/fix_records.hpp"
#include "core/protocol/fix/notice_layout.hpp"
#include "core/protocol/fix/reasons.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;
using analyser::describe;  // or the overloads below would hide those of the reference data

void add_line(Entry& entry, LineIndex line) {
  if (line != kNoLine) entry.number("line", line);
}

Entry describe(const Start& start, std::string_view conditions) {
  std::string boot;
  for (const std::uint8_t byte : start.boot) boot += fmt::format("{:02x}", byte);
  Entry entry{"start"};
  entry.stamp("at", start.at).number("pid", start.pid).text("boot", boot);
  entry.text("epoch", std::to_string(raw(start.epoch)))
      .text("flags", flag_names({"after-loss", "after-roll"},
                                (start.flags & Start::kAfterLoss) | (start.flags & Start::kAfterRoll) >> 1U));
  for (const std::string_view line : split(conditions, '\n')) {
    const auto [key, value] = cut(line, '=');
    entry.text(escaped(key), value);
  }
  return entry;
}

Entry describe(const Stop& stop, std::string_view) { return Entry{"stop"}.stamp("at", stop.at); }

Entry describe(const Session& session, std::string_view text) {
  const auto [user, peer] = cut(text, '\t');
  Entry entry{"session"};
  entry.number("session", raw(session.session)).text("user", user).text("peer", peer);
  return entry.text("flags", flag_names({"other-clock"}, session.flags));
}

Entry describe(const Request& request, std::string_view symbol) {
  const OrderTerms& terms = request.terms;
  Entry entry{"request"};
  entry.number("request", raw(request.serial)).text("kind", name_of(request.kind));
  entry.text("ordno", request.order_number.view()).nonzero("order", raw(request.order));
  entry.text("disposition", name_of(request.disposition)).text("symbol", symbol).text("side", letter(terms.side));
  entry.number("qty", terms.qty.lots).nonzero("asked_qty", request.asked_qty).text("price", to_string(terms.price));
  entry.text("price_type", letter(terms.price_type)).text("time_in_force", letter(terms.time_in_force));
  entry.text("position_effect", letter(terms.position_effect)).number("account", raw(terms.account));
  entry.text("sub_account", request.sub_account.view()).text("account_flag", letter(terms.account_flag));
  entry.text("order_source", letter(terms.order_source)).text("info_source", terms.info_source.view());
  entry.text("trading_session", letter(terms.session)).nonzero("trade_date", raw(request.trade_date));
  entry.text("clordid", request.tags.client_order_id.view()).text("usrdef", request.tags.user_data.view());
  entry.number("session", raw(request.session)).nonzero("id", raw(request.id));
  add_line(entry, request.line);
  entry.stamp("planned", request.planned).stamp("t0", request.t0).stamp("t1", request.t1);
  entry.stamp("dequeued", request.dequeued).number("ahead", request.ahead);
  entry.text("flags", flag_names({"woke-core", "throttled", "own-number", "coarse-t0", "combination"}, request.flags));
  return entry;
}

Entry describe(const Dispatch& dispatch, std::string_view) {
  Entry entry{"dispatch"};
  entry.number("request", raw(dispatch.serial)).text("ordno", dispatch.order_number.view());
  return entry.number("line", dispatch.line).stamp("at", dispatch.at);
}

Entry describe(const Sent& sent, std::string_view serials) {
  Entry entry{"sent", {{"requests", serials_in(serials)}}};
  entry.number("batch", sent.batch).number("line", sent.line).stamp("presend", sent.presend).stamp("t2", sent.t2);
  entry.stamp("held", sent.held);
  return entry.text("flags", flag_names({"was-blocked"}, sent.flags));
}

Entry describe(const Arrived& record, std::string_view) {
  return Entry{"arrived"}.stamp("arrived", record.arrived).stamp("read", record.read);
}

Entry describe(const Departed& record, std::string_view) {
  return Entry{"departed"}.stamp("presend", record.presend).stamp("departed", record.departed);
}

void add_leg_prices(Entry& entry, const LegPrices& prices) {
  entry.text("first_leg_price", to_string(prices[0])).text("second_leg_price", to_string(prices[1]));
}

Entry describe(const Event& event, std::string_view text) {
  const oms::Outcome& outcome = event.outcome;
  Entry entry{"event"};
  entry.number("request", raw(outcome.request)).text("kind", name_of(outcome.kind));
  entry.text("ordno", outcome.order_number.view()).nonzero("order", raw(outcome.order));
  entry.text("state", name_of(outcome.state)).number("open", outcome.open.lots).number("filled", outcome.filled.lots);
  entry.text("price", to_string(outcome.price)).nonzero("before", outcome.before.lots);
  if (outcome.fill_qty)
    entry.number("fill_qty", outcome.fill_qty.lots).text("fill_price", to_string(outcome.fill_price));
  if ((event.flags & Event::kHasLegs) != 0) add_leg_prices(entry, event.leg_prices);
  entry.nonzero("removed_qty", outcome.removed_qty.lots).nonzero("exchange_status", outcome.exchange_status);
  if (outcome.reject != RejectCode::None) {
    entry.text("reject", name_of(outcome.reject));
    entry.text("reason", describe(reject_of(event)));
  }
  entry.number("report", raw(event.number)).nonzero("trade_date", raw(event.trade_date));
  add_line(entry, event.line);
  entry.nonzero("line_seq", event.line_seq).stamp("at", event.at);
  const auto details = fields_from<ExchangeDetails>(text);
  entry.nonzero("exchange_time", details.time.time_since_epoch().count());
  entry.nonzero("report_number", details.report_number).nonzero("uniq_id", details.uniq_id);
  const std::uint32_t own_flags = event.flags & (Event::kFromExchange | Event::kReplayed);
  const bool reinstated = (outcome.flags & oms::Outcome::kReinstated) != 0;
  const std::uint32_t flags = (outcome.answers() ? 1U : 0U) | own_flags << 1U | (reinstated ? 8U : 0U);
  entry.text("flags", flag_names({"answer", "from-exchange", "replayed", "reinstated"}, flags));
  return entry;
}

Entry describe(const Line& line, std::string_view by) {
  Entry entry{"line"};
  entry.number("line", line.line)
      .text("change",
            name_in({"configured", "up", "down", "reset", "advanced", "carried", "standing"}, raw(line.change)));
  entry.number("fcm_id", line.fcm_id).number("session_id", line.session_id).number("system_type", line.system_type);
  entry.number("flow_limit", line.flow_limit).number("last_seq", line.last_seq);
  const LineStanding& standing = line.standing;
  entry.nonzero("refused_logons", standing.refused_logons).nonzero("flow_excesses", standing.flow_excesses);
  entry.nonzero("disconnections", standing.disconnections);
  if (standing.hold != LineHold::None)
    entry.text("hold", name_in({"operator", "credentials", "reset"}, raw(standing.hold)));
  entry.text("flags",
             flag_names({"up", "rolled", "watched", "saw-end", "no-gap", "lost-tail", "closed-by-roll", "saw-start"},
                        standing.flags));
  return entry.text("by", by);
}

Entry describe(const CarriedOrder& order, std::string_view) {
  Entry entry{"carried-order"};
  entry.text("ordno", order.order_number.view()).text("state", name_of(order.state));
  return entry.number("open", order.open.lots).number("filled", order.filled.lots);
}

Entry describe(const Rolled& rolled, std::string_view) {
  return Entry{"rolled"}
      .number("previous_day", rolled.previous_day)
      .text("flags", flag_names({"after-loss"}, rolled.flags));
}

Entry describe(const Reconciliation& change, std::string_view text) {
  const auto [by, symbol] = cut(text, '\t');
  const bool expires = !change.order_number.empty();
  Entry entry{"reconciliation"};
  entry.text("action", expires ? "expire" : "position").text("ordno", change.order_number.view());
  entry.number("account", raw(change.account)).text("symbol", symbol);
  if (!expires) entry.number("lots", change.lots).number("lots_before", change.lots_before);
  return entry.text("by", by);
}

Entry describe(const Control& control, std::string_view text) {
  const auto [by, name] = cut(text, '\t');
  Entry entry{"control"};
  entry.text("action", name_in({"halt", "resume", "cancel-all", "close-only"}, raw(control.action)));
  entry.text("scope",
             name_in({"everything", "user", "account", "session", "symbol", "product", "order"}, raw(control.scope)));
  entry.nonzero("session", raw(control.session)).text("ordno", control.order_number.view());
  entry.text(control.scope == Scope::Instrument ? "symbol"
             : control.scope == Scope::Product  ? "product"
                                                : "user",
             name);
  return entry.nonzero("account", raw(control.account)).text("by", by);
}

Entry describe(const Limits&, std::string_view text) {
  const auto [by, lines] = cut(text, '\n');
  std::string list(trimmed(lines));
  std::ranges::replace(list, '\n', ';');
  return Entry{"limits"}.text("by", by).text("limits", list);
}

Entry describe(const Settlement& settlement, std::string_view symbol) {
  Entry entry{"settlement"};
  return entry.number("account", raw(settlement.account)).text("symbol", symbol).number("lots", settlement.lots);
}

Entry describe(const Position& position, std::string_view symbol) {
  Entry entry{"position"};
  entry.number("account", raw(position.account)).text("symbol", symbol).number("lots", position.lots);
  if ((position.flags & Position::kConfigured) != 0) entry.number("configured_lots", position.configured_lots);
  return entry;
}

Entry describe(const Lease& lease, std::string_view) {
  return Entry{"lease"}.number("first_rank", lease.first_rank).number("end_rank", lease.end_rank);
}

Entry describe(const Unlogged& unlogged, std::string_view) {
  Entry entry{"unlogged"};
  entry.number("session", raw(unlogged.session)).number("first", raw(unlogged.first));
  return entry.number("last", raw(unlogged.last)).number("after", raw(unlogged.after));
}

Entry describe(const Stall& stall, std::string_view) {
  Entry entry{"stall"};
  entry.text("kind", name_in({"core", "process", "line-full", "journal-behind"}, raw(stall.kind)));
  if (Stamp{} <= stall.from && stall.from <= stall.to) entry.number("length", (stall.to - stall.from).count());
  return entry.stamp("from", stall.from).stamp("to", stall.to);
}

Entry describe(const Usage& usage, std::string_view) {
  Entry entry{"usage"};
  entry.number("waited_for_cpu", usage.waited_for_cpu.count()).number("preemptions", usage.preemptions);
  return entry.number("page_faults", usage.page_faults).stamp("from", usage.from).stamp("to", usage.to);
}

Entry describe(const FixRequest& request, std::string_view text) {
  const auto [id, symbol, echo] = FixRequestText(text);
  Entry entry{"fix-request"};
  entry.number("fix_session", raw(request.key))
      .text("msg_type", fix::letters_of(fix::MsgType{raw(request.kind)}).view())
      .text("clordid", id);
  entry.text("ordno", request.order_number.view()).text("symbol", symbol).text("side", letter(request.side));
  entry.nonzero("account", raw(request.account)).number("next_in", request.next_in);
  return entry.text("flags", flag_names({"uses-up-id", "is-request", "cancels-all", "frees-id"}, request.flags));
}

Entry describe(const FixReport& record, std::string_view) {
  const auto report = std::bit_cast<fix::Report>(record.message);
  Entry entry{"fix-report"};
  entry.number("fix_session", raw(record.envelope.key)).number("seq", record.envelope.seq);
  entry.text("msg_type", fix::letters_of(report.type).view()).text("clordid", report.cl_ord_id.view());
  entry.text("other_id", report.other_id.view()).text("ordno", report.order_number.view());
  entry.text("exec_id", fmt::format("{:x}", report.exec_id)).text("exec_type", letter(report.exec_type));
  entry.text("ord_status", letter(report.ord_status)).number("order_qty", report.order_qty.lots);
  entry.number("cum_qty", report.cum_qty.lots).number("leaves_qty", report.leaves_qty.lots);
  if (report.last_qty) entry.number("last_qty", report.last_qty.lots).text("last_px", to_string(report.last_px));
  if (report.last_qty && (report.flags & fix::Report::kHasLegPrices) != 0) add_leg_prices(entry, report.leg_last_px);
  return entry.text("avg_px", to_string(report.avg_px)).text("reject", name_of(report.reject));
}

Entry describe(const FixNotice& record, std::string_view comp_id) {
  const auto notice = std::bit_cast<fix::NoticeLayout>(record.message);
  Entry entry{"fix-notice"};
  entry.number("fix_session", raw(record.envelope.key)).text("comp_id", comp_id).nonzero("seq", record.envelope.seq);
  entry.text("msg_type", letter(notice.type)).nonzero("first", notice.first).nonzero("second", notice.second);
  entry.nonzero("tag", notice.tag).text("id", notice.id.view());
  Sentence space;
  return entry.text("reason", fix::explain(fix::restore(record.message), space)).number("next_in", record.next_in);
}

template <class Kind, class... Others>
Entry describe_as(const Record& record) {
  if (record.type == Kind::kType) return describe(record.as<Kind>(), record.text);
  if constexpr (sizeof...(Others) > 0) {
    return describe_as<Others...>(record);
  } else {
    Entry entry{"unknown"};
    return entry.number("record_type", raw(record.type)).number("bytes", static_cast<std::int64_t>(record.size_bytes));
  }
}

}  // namespace

Entry& Entry::number(std::string_view key, std::int64_t value) {
  fields.emplace_back(key, value);
  return *this;
}

Entry& Entry::nonzero(std::string_view key, std::int64_t value) { return value == 0 ? *this : number(key, value); }

Entry& Entry::stamp(std::string_view key, Stamp value) { return nonzero(key, value.time_since_epoch().count()); }

Entry& Entry::text(std::string_view key, std::string_view value) {
  if (!value.empty()) fields.emplace_back(key, escaped(value));
  return *this;
}

void Entry::replace(std::string_view key, std::string_view value) {
  const auto field = std::ranges::find(fields, key, &decltype(fields)::value_type::first);
  if (field != fields.end()) field->second = escaped(value);
}

Entry entry_of(const Record& record) {
  return describe_as<Event, Request, Sent, Dispatch, Start, Stop, Session, Line, Control, Limits, Settlement, Position,
                     Lease, Unlogged, Stall, Usage, Arrived, Departed, FixRequest, FixReport, FixNotice, CarriedOrder,
                     Rolled, Reconciliation, ReferenceMark, InstrumentEntry, AccountEntry, UserEntry, RightEntry,
                     FixSessionEntry, LimitsEntry, LimitOverride>(record);
}

std::vector<Serial> serials_in(std::string_view text) {
  std::vector<Serial> serials(Sent::count_in(text));
  for (std::size_t i = 0; i < serials.size(); ++i) serials[i] = Sent::serial_in(text, i);
  return serials;
}

}  // namespace ordergate::analyser
