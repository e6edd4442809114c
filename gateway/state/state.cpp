#include "gateway/state/state.hpp"

#include <fmt/core.h>

#include "core/platform/cache.hpp"
#include "core/platform/mapping.hpp"

namespace ordergate::gateway {

using journal::Disposition;
using journal::RecordType;
using journal::Scope;

namespace {

[[noreturn, gnu::noinline]] void fail_for_unknown(AccountId account, std::string_view symbol) {
  throw std::runtime_error(fmt::format(
      "today's log has orders of account {} in {}; keep both in the configuration until the next trading day",
      raw(account), escaped(symbol)));
}

[[noreturn, gnu::noinline]] void fail_for_unknown(OrderNumber number) {
  throw std::runtime_error(fmt::format("the log tells of order {} before it was made", escaped(number.view())));
}

}  // namespace

State::State(const StateShape& shape)
    : reference_(shape.reference),
      spare_(shape.spare),
      most_holdings_(shape.most_holdings),
      lines_(shape.lines),
      exposure_(huge_page_memory()),
      book_(exposure_, shape.orders, shape.changes, huge_page_memory()),
      stops_(shape.cancel_marks),
      overrides_(shape.overrides),
      order_numbers_(shape.order_number_prefix, book_),
      fix_(shape.has_fix ? std::make_unique<FixState>(shape) : nullptr) {
  make_room_for(*reference_);
  use(reference_);
}

void State::make_room_for(const ReferenceData& reference) {
  room_ = room_.grown_for(reference, spare_);
  room_.holdings = std::clamp<std::size_t>(room_.holdings, 1, most_holdings_);
  exposure_.make_room(room_.accounts, room_.holdings);
  stops_.make_room(room_);
}

void State::use(const std::shared_ptr<const ReferenceData>& reference) noexcept {
  assert(room_.lack_for(*reference).empty());
  exposure_.use(reference->directory, reference->limits,
                reference->instruments_version != reference_->instruments_version);
  if (fix_) fix_->use(reference->fix_sessions);
  reference_ = reference;
  openings_.book_waiting(directory(), exposure_);
}

void State::put_in_force(const std::shared_ptr<const ReferenceData>& reference) noexcept {
  use(reference);
  has_logged_reference_ = true;
}

[[gnu::noinline]] void State::apply(const journal::Record& record) {
  switch (record.type) {
    case RecordType::Start:
      return on(record.as<journal::Start>());
    case RecordType::Session:
      return on(record.as<journal::Session>(), record.text);
    case RecordType::Request:
      return apply(record.as<journal::Request>(), record.text, nullptr);
    case RecordType::Dispatch:
      return on(record.as<journal::Dispatch>());
    case RecordType::Event:
      return on(record.as<journal::Event>());
    case RecordType::Line:
      return lines_.on(record.as<journal::Line>());
    case RecordType::CarriedOrder:
      return on(record.as<journal::CarriedOrder>(), record.text);
    case RecordType::Rolled:
      return on(record.as<journal::Rolled>());
    case RecordType::Reconciliation:
      return on(record.as<journal::Reconciliation>(), record.text);
    case RecordType::Control:
      return on(record.as<journal::Control>(), record.text);
    case RecordType::ReferenceMark:
      return on(record.as<journal::ReferenceMark>());
    case RecordType::LimitOverride:
      return on(record.as<journal::LimitOverride>(), record.text);
    case RecordType::Settlement:
      return on(record.as<journal::Settlement>(), record.text);
    case RecordType::Position:
      return openings_.on(record.as<journal::Position>(), record.text, directory(), exposure_);
    case RecordType::Lease:
      return order_numbers_.on_lease(record.as<journal::Lease>());
    case RecordType::Unlogged:
      return on(record.as<journal::Unlogged>());
    case RecordType::FixRequest:
      if (fix_) on(record.as<journal::FixRequest>(), record.text);
      return;
    case RecordType::FixReport:
      if (fix_) fix_->on_sent(record.as<journal::FixEnvelope>());
      return;
    case RecordType::FixNotice:
      if (fix_) fix_->on_notice(record.as<journal::FixNotice>());
      return;
    default:  // entries of reference data; or stamps and evidence, which change nothing
      if (draft_) draft_->apply(record);
      return;
  }
}

void State::on(const journal::Start& start) {
  counters_.epoch = start.epoch;
  counters_.stamps_begin = start.stamps_begin();
  draft_.reset();
  lines_.on(start);
  const bool marks_commits = (start.flags & journal::Start::kMarksCommits) != 0;
  const bool ended_on_a_whole_step = std::exchange(counters_.run_marks_commits, marks_commits);
  if ((start.flags & journal::Start::kAfterLoss) == 0) return;
  order_numbers_.skip_lease();
  take_queued_as_sent();
  if (fix_) fix_->on_loss(start.wall);
  if (fix_ && !ended_on_a_whole_step) fix_->drop_message_without_request(last_serial());
}

// A queued request's Dispatch may be among the lost records, so only the exchange can tell whether it was sent.
void State::take_queued_as_sent() {
  const auto mark_sent = [&](const oms::Order& order, const oms::Change* change) {
    const oms::Routes routes = lines_.to(system_of(order));
    if (routes == 0) return;
    book_.mark_sent(order, change, static_cast<LineIndex>(std::countr_zero(routes)));
    if (change != nullptr && change->kind != RequestKind::Reprice) return;
    oms::for_each_route(routes, [&](LineIndex line) { book_.add_fill_route(order, line); });
  };
  book_.open_orders().for_each([&](std::uint32_t index) {
    const oms::Order& order = book_.orders().slots()[index];
    if (order.state != OrderState::Queued) return;
    mark_sent(order, nullptr);
    counters_.line_unknown_below = index + 1;
  });
  book_.pending_changes().for_each([&](std::uint32_t index) {
    const oms::Change& change = book_.changes().slots()[index];
    if (change.stage == OrderState::Queued) mark_sent(book_.order_of(change), &change);
  });
}

void State::on(const journal::Session& session, std::string_view text) {
  sessions_.open(session.session, directory().find_user(cut(text, '\t').first).value_or(oms::kNobody));
}

void State::apply(const journal::Request& request, std::string_view symbol, const Subject* subject) {
  counters_.last_serial = request.serial;
  Session* session = sessions_.find(request.session);
  if (session != nullptr) session->last_request = request.id;
  if (request.disposition == Disposition::Rejected || request.disposition == Disposition::Abandoned) {
    if (fix_) fix_->on_refused(request, symbol);
    return;
  }

  const bool is_new = request.kind == RequestKind::New;
  const oms::UserIndex user = session != nullptr ? session->user : oms::kNobody;
  const oms::Order& order =
      is_new ? add_order(request, symbol, subject != nullptr ? *subject : subject_of(request, symbol), user)
             : order_named(request.order_number);
  if (!is_new && request.disposition != Disposition::Local) add_change(request, order);
  if (fix_) fix_->on_taken(request, book_.orders().index_of(order));
}

[[gnu::noinline]] Subject State::subject_of(const journal::Request& request, std::string_view symbol) const {
  const bool is_combination = (request.flags & journal::Request::kCombination) != 0;
  const auto legs = is_combination ? oms::find_combination(symbol, directory()) : oms::find_single(symbol, directory());
  const auto account = directory().find_account(request.terms.account);
  if (!legs || !account) fail_for_unknown(request.terms.account, symbol);
  return {*account, *legs};
}

const oms::Order& State::add_order(const journal::Request& request, std::string_view symbol, Subject subject,
                                   oms::UserIndex user) {
  if (book_.orders().full()) fail_for_capacity();
  const auto [account, legs] = subject;
  const oms::Holding* holding = exposure_.find_or_add(account, legs.first);
  if (holding == nullptr || (legs.is_combination() && exposure_.find_or_add(account, legs.second) == nullptr)) {
    fail_for_unknown(request.terms.account, symbol);
  }
  const oms::Order& order =
      book_.add(*holding, request.order_number, request.terms, origin_of(request), user, request.trade_date, legs);
  fetch_into_cache(&order + 1, sizeof order);
  order_numbers_.on_order(order.number, (request.flags & journal::Request::kOwnNumber) != 0);
  if (request.disposition == Disposition::Carried) {
    if (request.line != journal::kNoLine) book_.mark_sent(order, nullptr, lines_.now_at(request.line));
  } else if (request.disposition != Disposition::Queued) {
    book_.mark_sent(order, nullptr, request.line);
  }
  return order;
}

[[gnu::noinline]] void State::add_change(const journal::Request& request, const oms::Order& order) {
  if (book_.changes().full()) fail_for_capacity();
  const oms::Change& change = book_.add(order, {.price = request.terms.price,
                                                .origin = origin_of(request),
                                                .qty = request.terms.qty,
                                                .kind = request.kind,
                                                .price_type = request.terms.price_type,
                                                .time_in_force = request.terms.time_in_force});
  if (request.disposition != Disposition::Queued) book_.mark_sent(order, &change, request.line);
}

void State::on(const journal::Dispatch& dispatch) {
  const oms::Order& order = order_named(dispatch.order_number);
  book_.mark_sent(order, change_of(order, dispatch.serial), dispatch.line);
}

void State::on(const journal::Event& event) {
  const oms::Outcome& outcome = event.outcome;
  counters_.last_report = event.number;
  if (event.line_seq != 0) lines_.on_report(event.line, event.line_seq);
  const bool tells_fix_why = fix_ && outcome.kind == EventKind::Rejected;
  if (outcome.order == Serial{}) return tells_fix_why ? fix_->on_rejected(event, std::nullopt) : void();
  const oms::Order& order = order_named(outcome.order_number);
  if (tells_fix_why) fix_->on_rejected(event, book_.orders().index_of(order));
  const oms::Change* change = change_of(order, outcome.request);
  if (fix_) fix_->on_outcome(book_.orders().index_of(order), asker_of(order, change), outcome);
  book_.apply(order, change, outcome);
}

void State::on(const journal::CarriedOrder& carried, std::string_view early_events) {
  using Carried = journal::CarriedOrder;
  const oms::Order& order = order_named(carried.order_number);
  const std::uint32_t index = book_.orders().index_of(order);
  counters_.last_carried = order.origin.serial;
  if ((carried.flags & Carried::kLineUnknown) != 0) counters_.line_unknown_below = index + 1;
  book_.restore(order, {carried.open, carried.filled, carried.explained_to, carried.state,
                        (carried.flags & Carried::kEndsFilled) != 0});
  oms::for_each_route(carried.fill_lines, [&](LineIndex line) { book_.add_fill_route(order, lines_.now_at(line)); });
  using Pair = std::array<Qty, 2>;
  for (; early_events.size() >= sizeof(Pair); early_events.remove_prefix(sizeof(Pair))) {
    const auto [before, after] = fields_from<Pair>(early_events);
    book_.restore_early_event(order, before, after);
  }
  if (fix_) fix_->on_carried(carried, index);
}

void State::on(const journal::Rolled& rolled) {
  counters_.rolled_at = rolled.wall;
  if ((rolled.flags & journal::Rolled::kAfterLoss) == 0) return;
  take_queued_as_sent();
  lines_.on_loss();
}

void State::on(const journal::Reconciliation& reconciliation, std::string_view text) {
  if (!reconciliation.order_number.empty()) return;
  const std::string_view symbol = cut(text, '\t').second;
  if (const oms::Holding* holding = holding_named(reconciliation.account, symbol)) {
    exposure_.add_to_position(*holding, reconciliation.lots - holding->position);
  }
}

void State::on(const journal::Control& control, std::string_view text) {
  const auto [by, name] = cut(text, '\t');
  const auto target = Target::of(control, name, directory(), book_);
  if (!target) return;
  if (control.action == journal::Action::Halt || control.action == journal::Action::CancelAll) {
    counters_.cancel_below = static_cast<std::uint32_t>(book_.orders().size());
  }
  if (control.scope != Scope::Session) return stops_.apply(control.action, *target, by, book_);
  if (Session* session = sessions_.find(control.session)) session->cancel_below = cancel_below();
}

void State::on(const journal::ReferenceMark& mark) {
  if (mark.basis == journal::Basis::Nothing && (has_logged_reference_ || exposure_.holdings().size() != 0)) {
    throw std::runtime_error("the log begins its reference data twice");
  }
  if (mark.ends == 0) {
    draft_.emplace(*reference_, mark.basis);
  } else if (draft_) {
    const auto reference = std::move(*draft_).finish();
    draft_.reset();
    make_room_for(*reference);
    put_in_force(reference);
  }
}

void State::on(const journal::LimitOverride& change, std::string_view text) {
  const auto [by, name] = cut(text, '\t');
  const auto place = PlaceName{change.account, name, change.is_user != 0}.in(directory());
  if (!place || raw(change.limit) >= oms::kLimitNames.size() || !overrides_.has_room_for(*place)) return;
  overrides_.set(*place, change.limit, change.value, by);
}

void State::on(const journal::Settlement& settlement, std::string_view symbol) {
  if (const oms::Holding* holding = holding_named(settlement.account, symbol))
    exposure_.add_to_position(*holding, -settlement.lots);
}

void State::on(const journal::Unlogged& unlogged) {
  if (Session* session = sessions_.find(unlogged.session)) {
    session->last_request = unlogged.last;
    session->has_unlogged = true;
  }
}

void State::on(const journal::FixRequest& message, std::string_view text) {
  if ((message.flags & journal::FixRequest::kUsesUpId) != 0 && fix_->cl_ord_ids().full()) fail_for_capacity();
  const journal::FixRequestText parts(text);
  fix_->on_message(message, parts, after(last_serial()));
  if ((message.flags & journal::FixRequest::kCancelsAll) == 0) return;
  const auto account = message.account != AccountId{} ? directory().find_account(message.account) : std::nullopt;
  if (!account && message.account != AccountId{}) return;
  if (const auto legs = oms::find_legs(parts.symbol, directory()); legs || parts.symbol.empty()) {
    counters_.cancel_below = static_cast<std::uint32_t>(book_.orders().size());
    fix_->on_mass_cancel(message, legs, account, cancel_below());
  }
}

void State::clear() noexcept {
  book_.clear();
  exposure_.clear();
  stops_.clear();
  overrides_.clear();
  sessions_.clear();
  order_numbers_.clear();
  if (fix_) fix_->clear();
  openings_.clear();
  lines_.clear();
  counters_ = {};
}

bool State::wants_cancelled(const oms::Order& order) const noexcept {
  const std::uint32_t index = book_.orders().index_of(order);
  if (index >= cancel_below()) return false;
  const Session* session = sessions_.find(order.origin.session);
  return (session != nullptr && index < session->cancel_below) ||
         (fix_ && fix_->wants_cancelled(index, order, account_of(order))) ||
         stops_.wants_cancelled(index, order, account_of(order), directory());
}

// Null if the account or the instrument is unknown, or there is no room for the pair.
const oms::Holding* State::holding_named(AccountId account_id, std::string_view symbol) {
  const auto instrument = directory().find_instrument(symbol);
  const auto account = directory().find_account(account_id);
  return instrument && account ? exposure_.find_or_add(*account, *instrument) : nullptr;
}

const oms::Order& State::order_named(OrderNumber number) const {
  if (const oms::Order* order = book_.find(number)) return *order;
  fail_for_unknown(number);
}

const oms::Change* State::change_of(const oms::Order& order, Serial serial) const noexcept {
  return serial == order.origin.serial ? nullptr : book_.find_change(order, oms::short_id(serial));
}

[[gnu::noinline]] void State::fail_for_capacity() const {
  throw std::runtime_error(fmt::format("capacity.orders is {}, but today's log needs more; set it back to what it was",
                                       book_.orders().capacity()));
}

}  // namespace ordergate::gateway
