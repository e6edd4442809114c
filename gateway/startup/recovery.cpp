#include "gateway/startup/recovery.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {

using journal::Disposition;
using journal::RecordType;

namespace {

std::runtime_error too_small(const Config& config) {
  return std::runtime_error(fmt::format("capacity.orders is {}, but today's log needs more; set it back to what it was",
                                        config.order_capacity));
}

}  // namespace

void Recovery::apply(const journal::Record& record) {
  switch (record.type) {
    case RecordType::Start:
      return on(record.as<journal::Start>());
    case RecordType::Session:
      state_.sessions.open(record.as<journal::Session>().session,
                           state_.directory.find_user(cut(record.text, '\t').first).value_or(oms::kNobody));
      return;
    case RecordType::Request:
      return on(record.as<journal::Request>(), record.text);
    case RecordType::Dispatch:
      return on(record.as<journal::Dispatch>());
    case RecordType::Event:
      return on(record.as<journal::Event>());
    case RecordType::Line:
      return on(record.as<journal::Line>());
    case RecordType::Control:
      return on(record.as<journal::Control>(), record.text);
    case RecordType::Position:
      return on(record.as<journal::Position>(), record.text);
    case RecordType::Lease:
      return state_.numbers.apply(record.as<journal::Lease>());
    case RecordType::Unlogged:
      return state_.apply(record.as<journal::Unlogged>());
    default:
      if (state_.fix) on_fix(record);
  }
}

void Recovery::on_fix(const journal::Record& record) {
  if (record.type == RecordType::FixReport) state_.fix->apply(record.as<journal::FixEnvelope>());
  if (record.type == RecordType::FixNotice) state_.fix->apply(record.as<journal::FixNotice>());
  if (record.type != RecordType::FixRequest) return;
  const auto request = record.as<journal::FixRequest>();
  if ((request.flags & journal::FixRequest::kUsesUpId) != 0 && state_.fix->names().full()) throw too_small(config_);
  const auto [id, symbol] = cut(record.text, '\t');
  state_.apply(request, fix::Id::from(id).value_or(fix::Id{}), symbol);
}

void Recovery::on(const journal::Start& start) {
  state_.epoch = start.epoch;
  if ((start.flags & journal::Start::kAfterLoss) == 0) return;
  state_.numbers.skip_lease();
  if (state_.fix) state_.fix->after_loss(start.wall, state_.last_serial);
  if (state_.book.unanswered() != 0) take_queued_as_sent();
}

// The record of its sending may be among the lost ones, so only the exchange can tell whether it went.
void Recovery::take_queued_as_sent() {
  oms::Book& book = state_.book;
  const auto mark_sent = [&](oms::Order& order, oms::Change* change) {
    const auto line = std::ranges::find(config_.lines, state_.system_of(order),
                                        [](const LineConfig& each) { return each.credentials.system_type; });
    if (line != config_.lines.end())
      book.mark_sent(order, change, static_cast<LineIndex>(line - config_.lines.begin()));
  };
  for (oms::Order& order : book.orders().slots()) {
    if (order.state != OrderState::Queued) continue;
    mark_sent(order, nullptr);
    state_.line_unsure_below = book.orders().index_of(order) + 1;
  }
  for (oms::Change& change : book.changes().slots()) {
    if (change.stage == OrderState::Queued) mark_sent(book.order_of(change), &change);
  }
}

void Recovery::on(const journal::Request& request, std::string_view symbol) {
  const Disposition disposition = request.disposition;
  if (disposition != Disposition::Sending && disposition != Disposition::Queued &&
      disposition != Disposition::Adopted) {
    state_.apply(request);
    return;
  }
  const bool is_new = request.kind == RequestKind::New;
  if (is_new ? state_.book.orders().full() : state_.book.changes().full()) throw too_small(config_);
  if (!is_new) {
    state_.apply(request, order_named(request.order_number));
    return;
  }
  const auto instrument = state_.directory.find_instrument(symbol);
  const auto account = state_.directory.find_account(request.terms.account);
  const oms::Holding* holding = instrument && account ? state_.risk.holding(*account, *instrument) : nullptr;
  if (holding == nullptr) {
    throw std::runtime_error(fmt::format(
        "today's log has orders of account {} in {}; keep both in the configuration until the next trading day",
        raw(request.terms.account), escaped(symbol)));
  }
  state_.apply(request, *holding);
}

void Recovery::on(const journal::Event& event) {
  state_.last_report = event.number;
  if (event.line_seq != 0) state_.last_seq.at(event.line) = std::max(state_.last_seq.at(event.line), event.line_seq);
  if (event.outcome.order == Serial{}) return;
  oms::Order& order = order_named(event.outcome.order_number);
  state_.apply(order, change_of(order, event.outcome.request), event.outcome);
}

void Recovery::on(const journal::Dispatch& dispatch) {
  oms::Order& order = order_named(dispatch.order_number);
  state_.book.mark_sent(order, change_of(order, dispatch.serial), dispatch.line);
}

void Recovery::on(const journal::Line& line) {
  const bool kept = line.line < config_.lines.size() && config_.lines[line.line].credentials.fcm_id == line.fcm_id &&
                    config_.lines[line.line].credentials.session_id == line.session_id &&
                    config_.lines[line.line].credentials.system_type == line.system_type;
  // A line that has never been up holds nothing, so a mistyped one can be corrected.
  if (!kept && line.change == journal::LineChange::Configured) return;
  if (!kept) {
    throw std::runtime_error(
        fmt::format("today's log used line {}/{} as exchange.lines.{}; keep it there until the next trading day, and "
                    "add new lines after it",
                    line.fcm_id, line.session_id, line.line));
  }
  if (line.change != journal::LineChange::Configured) state_.last_seq[line.line] = line.last_seq;
}

void Recovery::on(const journal::Control& control, std::string_view text) {
  const auto user = state_.directory.find_user(cut(text, '\t').second);
  const auto account = state_.directory.find_account(control.account);
  if ((control.scope == journal::Scope::User && !user) || (control.scope == journal::Scope::Account && !account))
    return;
  state_.apply(control.action,
               {control.scope, user.value_or(oms::kNobody), account.value_or(oms::AccountIndex{}), control.session});
}

void Recovery::on(const journal::Position& position, std::string_view symbol) {
  const journal::Position before = std::exchange(openings_[{position.account, std::string(symbol)}], position);
  const auto instrument = state_.directory.find_instrument(symbol);
  const auto account = state_.directory.find_account(position.account);
  if (oms::Holding* holding = instrument && account ? state_.risk.holding(*account, *instrument) : nullptr) {
    holding->position += position.lots - before.lots;
  }
}

oms::Order& Recovery::order_named(OrderNumber number) {
  if (oms::Order* order = state_.book.find(number)) return *order;
  throw std::runtime_error(fmt::format("the log tells of order {} before it was made", escaped(number.view())));
}

oms::Change* Recovery::change_of(const oms::Order& order, Serial serial) {
  return serial == order.origin.serial ? nullptr : state_.book.find_change(order, oms::short_id(serial));
}

}  // namespace ordergate::gateway
