#include "gateway/access/rc/rc_reporter.hpp"

#include "core/oms/legs.hpp"
#include "core/platform/socket.hpp"

namespace ordergate::gateway {
namespace {

using journal::Disposition;
using rc::State;
using Kind = RcReport::Kind;

constexpr std::size_t kFrameBytes = 1024;
// From here on the exchange's status is about the line, and not about the order.
constexpr std::uint16_t kFirstLineStatus = 200;

WallTime time_of(const RcStep& step, Stamp stamp) noexcept {
  return stamp == Stamp{} ? WallTime{} : step.stamps_begin + stamp.time_since_epoch();
}

// An order in doubt keeps the state that it had, as in f9omstw.
State state_of(OrderState state, RejectCode refusal = RejectCode::None) noexcept {
  switch (state) {
    case OrderState::Queued:
      return State::Queued;
    case OrderState::Sent:
    case OrderState::InDoubt:
      return State::Sending;
    case OrderState::Working:
      return State::Accepted;
    case OrderState::PartlyFilled:
      return State::PartlyFilled;
    case OrderState::Filled:
      return State::Filled;
    case OrderState::Cancelled:
      return State::Cancelled;
    default:
      return refusal == RejectCode::None ? State::RefusedByGateway : rc::state_after(refusal);
  }
}

// With the order as it stands after the step.
rc::Update update_of(const RcStep& step, WallTime time) noexcept {
  const RcOrder& order = step.order;
  return {.form = step.is_of_new_order ? rc::ReportForm::AfterNew : rc::ReportForm::AfterChange,
          .order_state = state_of(order.state),
          .order_number = order.number,
          .before = order.open,
          .after = order.open,
          .leaves = order.open,
          .time = time,
          .exchange_time = order.exchange_time,
          .price = order.price,
          .price_type = order.price_type,
          .time_in_force = order.time_in_force,
          .price_time = order.price_time,
          .position_effect = order.position_effect};
}

rc::Error error_of(const Reject& reject, Sentence& space) noexcept {
  return {rc::error_code_of(reject), fill_in(space, {pattern_of(reject.code)}, reject)};
}

}  // namespace

std::string from_ip_of(std::string_view logged_peer) {
  if (!logged_peer.starts_with(kRcPeerPrefix)) return {};
  return Address::parse(logged_peer.substr(kRcPeerPrefix.size())).value_or(Address{}).host;
}

RcReporter::RcReporter(const BrokerId& broker, std::uint32_t host) : broker_(broker), host_(host) {
  for (std::string& frame : frames_) frame.reserve(kFrameBytes);
}

void RcReporter::begin(const RcStep& step) noexcept {
  count_ = 0;
  first_serial_ = first_serial_of(step.number);
}

template <class Message>
void RcReporter::add(Kind kind, Message message, std::uint64_t reference) {
  assert(count_ < kSerialsPerStep);
  message.serials = {first_serial_ + count_, reference};
  reports_[count_] = {kind, message.serials.own, frames_[count_].assign(writer_.frame_of(message))};
  ++count_;
}

rc::Echo RcReporter::echo_of(const RcStep& step, const Request& request) const {
  const journal::Request& fields = request.fields;
  const auto legs = oms::find_legs(request.symbol, request.directory);
  // f9omstw tells the number that it gives an order only in the order's updates.
  const bool is_given_number = step.is_of_new_order && fields.order != Serial{} &&
                               fields.disposition != Disposition::Adopted &&
                               (fields.flags & journal::Request::kOwnNumber) == 0;
  return {.form = step.is_of_new_order ? rc::RequestForm::TwfNew : rc::RequestForm::TwfChg,
          .request = {.kind = fields.kind,
                      .terms = fields.terms,
                      .tags = fields.tags,
                      .symbol = Symbol::from(request.symbol).value_or(Symbol{}),
                      .sub_account = fields.sub_account,
                      .broker = broker_,
                      .order_number = is_given_number ? OrderNumber{} : fields.order_number,
                      .market = legs ? request.directory[legs->first].market : Market::Unstated,
                      .change_qty = fields.asked_qty},
          .host = host_,
          .received = time_of(step, fields.t1 != Stamp{} ? fields.t1 : fields.dequeued),
          .user = step.user == oms::kNobody ? std::string_view() : request.directory.name_of(step.user),
          .from_ip = request.from_ip};
}

RcReporter::Reports RcReporter::of_request(const RcStep& step, const Request& request) {
  begin(step);
  if (step.is_abandoned) return {};
  add(Kind::Echo, echo_of(step, request), step.is_of_new_order ? 0 : first_serial_of(step.order.step));
  if (request.fields.disposition == Disposition::Sending) {
    rc::Update sending = update_of(step, time_of(step, request.fields.dequeued));
    sending.request_state = State::Sending;
    if (step.is_of_new_order) sending.before = {};
    add(Kind::Sending, sending, first_serial_);
  }
  return reports();
}

RcReporter::Reports RcReporter::of_abandoned(const RcStep& step, const Request& request, const journal::Event& event) {
  begin(step);
  Sentence space;
  rc::Echo echo = echo_of(step, request);
  echo.abandoned = error_of(reject_of(event), space);
  add(Kind::Echo, echo, 0);
  return reports();
}

RcReporter::Reports RcReporter::of_carried(const RcStep& step) {
  begin(step);
  rc::Update update = update_of(step, {});
  update.request_state = std::min(update.order_state, State::Accepted);
  update.error.message = "carried over from the previous day";
  add(Kind::Update, update, first_serial_of(step.request));
  return reports();
}

// One outcome may answer a request, fill lots and remove the rest. Rc tells these one by one.
RcReporter::Reports RcReporter::of_event(const RcStep& step, const journal::Event& event, WallTime exchange_time) {
  begin(step);
  const oms::Outcome& outcome = event.outcome;
  const bool takes_lots =
      outcome.kind == EventKind::Reduced || outcome.kind == EventKind::Cancelled || outcome.kind == EventKind::Expired;
  const bool has_answer = outcome.answers() || (!takes_lots && outcome.kind != EventKind::Fill);
  const bool answer_removes = has_answer && (takes_lots || outcome.kind == EventKind::Rejected);
  const Qty before = outcome.open + outcome.fill_qty + outcome.removed_qty;
  const Qty answered = answer_removes ? before - outcome.removed_qty : before;

  if (has_answer) add_answer(step, event, before, answered);
  if (outcome.fill_qty) add_fill(step, event, exchange_time, answered);
  if (outcome.removed_qty && !answer_removes) {
    rc::Update removal = update_of(step, time_of(step, event.at));
    removal.form = rc::ReportForm::AfterNew;
    removal.request_state = State::Removed;
    removal.before = outcome.open + outcome.removed_qty;
    Sentence space;
    const bool has_status = outcome.exchange_status != 0 && outcome.exchange_status < kFirstLineStatus;
    removal.error =
        error_of(has_status ? Reject{RejectCode::Exchange, 0, outcome.exchange_status} : reject_of(event), space);
    add(Kind::Update, removal, first_serial_of(step.order.step));
  }
  return reports();
}

void RcReporter::add_answer(const RcStep& step, const journal::Event& event, Qty before, Qty after) {
  const oms::Outcome& outcome = event.outcome;
  rc::Update update = update_of(step, time_of(step, event.at));
  update.before = before;
  update.after = update.leaves = after;
  if (after != outcome.open) {
    update.order_state = outcome.filled > outcome.fill_qty ? State::PartlyFilled : State::Accepted;
  } else if (step.is_of_new_order) {
    update.order_state = state_of(outcome.state, outcome.reject);
  }
  Sentence space;
  update.error = error_of(reject_of(event), space);
  update.request_state = outcome.reject != RejectCode::None ? rc::state_after(outcome.reject) : State::Accepted;
  Kind kind = Kind::Update;
  if (outcome.kind == EventKind::Queued) {
    kind = Kind::Queued;
    update.request_state = State::Queued;
    if (step.is_of_new_order) update.before = {};
  } else if (outcome.kind == EventKind::InDoubt) {
    kind = Kind::Sending;
    update.request_state = State::Sending;
    update.error.message = "the line dropped; the answer is still to come";
  }
  add(kind, update, first_serial_of(step.request));
}

void RcReporter::add_fill(const RcStep& step, const journal::Event& event, WallTime exchange_time, Qty before) {
  const oms::Outcome& outcome = event.outcome;
  const std::uint64_t fill_serial = first_serial_ + count_;
  add(Kind::Fill,
      rc::Fill{.key = raw(event.number), .time = exchange_time, .qty = outcome.fill_qty, .price = outcome.fill_price},
      first_serial_of(step.order.step));
  rc::Update update = update_of(step, time_of(step, event.at));
  update.form = rc::ReportForm::AfterFill;
  update.request_state = State::PartlyFilled;
  update.before = before;
  update.after = update.leaves = before - outcome.fill_qty;
  if (update.leaves) update.order_state = State::PartlyFilled;
  update.exchange_time = exchange_time;
  update.filled = outcome.filled;
  if (step.order.knows_amount) update.filled_amount = step.order.filled_amount;
  add(Kind::Fill, update, fill_serial);
}

}  // namespace ordergate::gateway
