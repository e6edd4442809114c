#include "gateway/engine/report_desk.hpp"

#include "gateway/engine/tmp_translation.hpp"

namespace ordergate::gateway {
namespace {

using Notice = out::Notice;

constexpr Nanos kRetryCancelsAfter = std::chrono::seconds(2);

bool is_passing_refusal(std::uint16_t status) noexcept {
  return status == tmp::status::kNotOpen || status == tmp::status::kBusy || status == tmp::status::kNoCancelPeriod ||
         status == tmp::status::kFlowExceeded;
}

Cause cause_of(const in::Report& input) noexcept {
  const auto flags = journal::Event::kFromExchange | (input.replayed ? journal::Event::kReplayed : 0U);
  return {input.t3, input.link.line, input.message.header.msg_seq_num, static_cast<std::uint8_t>(flags)};
}

// Of two records for one message only the second carries its number, so a log that ends between them replays it.
Cause leading_up_to(Cause cause) noexcept {
  cause.line_seq = 0;
  return cause;
}

}  // namespace

bool ReportDesk::on(const in::Report& input) noexcept {
  const tmp::Report& message = input.message;
  if (!message.ord_no.valid()) return false;
  oms::Order* order = state_.book.find(message.ord_no);
  if (order == nullptr && message.header.message_type == tmp::MessageType::R03) return false;  // nothing came of it
  if (order == nullptr) order = adopt(input);
  if (order != nullptr) return apply(*order, input);
  held_.full() ? give_up_on(input) : hold(input);
  return false;
}

void ReportDesk::hold(const in::Report& input) noexcept {
  held_.push(input);
  if (std::uint32_t& first = first_held_[input.link.line]; first == 0) first = input.message.header.msg_seq_num;
}

std::optional<LineIndex> ReportDesk::line_of_oldest_held() const noexcept {
  return held_.empty() ? std::nullopt : std::optional(held_[0].link.line);
}

std::uint32_t ReportDesk::logged_seq(LineIndex line) const noexcept {
  return first_held_[line] != 0 ? first_held_[line] - 1 : state_.last_seq[line];
}

oms::Change* ReportDesk::change_answered_by(const oms::Order& order, const oms::Execution& report,
                                            LineIndex line) noexcept {
  if (report.kind == EventKind::Fill || report.kind == EventKind::Accepted) return nullptr;
  oms::Change* change = state_.book.find_change(order, report.request);
  if (change == nullptr || change->stage == OrderState::Queued) return nullptr;
  // A power cut lets serials be given out again, so another line's replay may answer an earlier holder of this one.
  return change->route == line ? change : nullptr;
}

bool ReportDesk::apply(oms::Order& order, const in::Report& input) noexcept {
  oms::Book& book = state_.book;
  const auto report = to_execution(input.message, state_.directory[order.instrument]);
  if (!report || oms::contradicts(book, order, *report)) {
    books_.tell(Notice{Notice::Kind::Contradiction, input.link.line, order.number, input.message.header.msg_seq_num});
  }
  if (!report) return false;

  Cause cause = cause_of(input);
  if (first_held_[cause.line] != 0) cause.line_seq = 0;  // a restart must not resume past what is held
  oms::Change* change = change_answered_by(order, *report, cause.line);
  const bool own = change != nullptr && change->origin.session == SessionId{};
  const bool is_query = change != nullptr && change->kind == RequestKind::Query;

  if (const auto acceptance = oms::implied_acceptance(order, *report)) {
    books_.conclude(order, nullptr, *acceptance, leading_up_to(cause));
  } else if (own && is_query && order.state == OrderState::InDoubt && order.route == input.link.line) {
    settle_by_refused_query(order, *report, cause.at);
  }
  if (const auto outcome = oms::on_execution(book, order, change, *report)) {
    books_.conclude(order, change, *outcome, cause);
  }
  if (change != nullptr && report->kind == EventKind::Rejected && is_passing_refusal(report->status)) {
    sweeper_.restart_by(input.t3 + kRetryCancelsAfter);
  }
  return own && is_query;
}

// Only on the order's own line does "unknown" mean that it never arrived: another could have overtaken it.
void ReportDesk::settle_by_refused_query(oms::Order& order, const oms::Execution& report, Stamp at) noexcept {
  if (report.status != tmp::status::kUnknownOrdNo) return;
  books_.conclude(order, nullptr, oms::on_refusal(order, nullptr, RejectCode::NeverArrived), {at});
}

oms::Order* ReportDesk::adopt(const in::Report& input) noexcept {
  const tmp::Report& message = input.message;
  const auto instrument = state_.directory.find_instrument(tmp::symbol_text(message.symbol));
  const auto account = state_.directory.find_account(AccountId{message.ivac_no});
  if (!instrument || !account || state_.book.orders().full()) return nullptr;
  const auto terms = terms_revealed_by(message, state_.directory[*instrument], lines_[input.link.line]);
  const oms::Holding* holding = state_.risk.holding(*account, *instrument);
  if (!terms || holding == nullptr) return nullptr;

  journal::Request request{.terms = *terms,
                           .order_number = message.ord_no,
                           .kind = RequestKind::New,
                           .disposition = journal::Disposition::Adopted,
                           .line = input.link.line,
                           .flags = journal::Request::kOwnNumber};
  books_.tell(Notice{Notice::Kind::Adopted, input.link.line, message.ord_no});
  return &books_.take(request, *holding);
}

std::size_t ReportDesk::release_held() noexcept {
  std::size_t released = 0;
  for (; !held_.empty() && released < kLookedAtPerTurn && books_.can_step(); held_.pop(), ++released) {
    oms::Order* order = state_.book.find(held_[0].message.ord_no);
    order != nullptr ? static_cast<void>(apply(*order, held_[0])) : give_up_on(held_[0]);
  }
  if (held_.empty()) {
    std::ranges::fill(first_held_, 0);
    halted_for_held_ = false;
  }
  return released;
}

void ReportDesk::halt_for_held() noexcept {
  if (halted_for_held_ || !books_.can_step()) return;
  halted_for_held_ = true;
  give_up_on(held_[0]);
}

// There is an order at the exchange that the limits don't count.
void ReportDesk::give_up_on(const in::Report& input) noexcept {
  books_.tell(Notice{Notice::Kind::CannotAdopt, input.link.line, input.message.ord_no});
  if (state_.halts.everything.halted) return;
  books_.control(journal::Action::Halt, {}, "(gateway)", input.t3);
  recorder_.hurry_sync_to(books_.log_end());
  sweeper_.restart();
}

}  // namespace ordergate::gateway
