#include "gateway/access/rc/rc_ledger.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::uint32_t kHostNumbers = 999'999;

}  // namespace

RcLedger::RcLedger(std::size_t order_capacity) {
  requests_.reserve(2 * order_capacity);
  orders_.reserve(order_capacity);
}

RcLedger::RequestRow RcLedger::row_of(Serial request) const noexcept {
  return request != Serial{} && raw(request) <= requests_.size() ? requests_[raw(request) - 1] : RequestRow{};
}

RcStep RcLedger::add(const journal::Request& request, oms::UserIndex user) {
  assert(raw(request.serial) == requests_.size() + 1);
  const OrderTerms& terms = request.terms;
  RcOrder asked{.price = terms.price,
                .account = terms.account,
                .number = request.order_number,
                .price_type = terms.price_type,
                .time_in_force = terms.time_in_force,
                .position_effect = terms.position_effect};
  RequestRow row{++steps_, row_of(request.order).order};
  if (request.order == request.serial) {
    asked.step = row.step;
    asked.open = terms.qty;
    asked.state = request.disposition == journal::Disposition::Queued ? OrderState::Queued : OrderState::Sent;
    orders_.push_back(asked);
    row.order = static_cast<std::uint32_t>(orders_.size());
  }
  requests_.push_back(row);
  const bool lacks_order = request.kind != RequestKind::New && row.order == 0;
  return latest_request_ = {.order = row.order != 0 ? orders_[row.order - 1] : asked,
                            .stamps_begin = stamps_begin_,
                            .number = row.step,
                            .request = row.step,
                            .user = user,
                            .is_of_new_order = request.kind == RequestKind::New,
                            .is_abandoned = request.disposition == journal::Disposition::Abandoned || lacks_order};
}

RcStep RcLedger::add(const journal::Event& event, WallTime exchange_time) {
  const oms::Outcome& outcome = event.outcome;
  const RequestRow row = row_of(outcome.request);
  // The gateway's refusal comes straight after its request.
  RcStep step = row.step == latest_request_.number
                    ? latest_request_
                    : RcStep{.request = row.step, .is_of_new_order = outcome.request == outcome.order};
  step.number = ++steps_;
  step.stamps_begin = stamps_begin_;
  if (row.order == 0) return step;

  RcOrder& order = orders_[row.order - 1];
  order.filled_amount += rc::Amount{outcome.fill_price.millionths} * outcome.fill_qty.lots;
  if (exchange_time != WallTime{} && outcome.kind != EventKind::Fill) {
    order.exchange_time = exchange_time;
    if (outcome.kind == EventKind::Accepted || outcome.kind == EventKind::Repriced) order.price_time = exchange_time;
  }
  order.price = outcome.price;
  order.open = outcome.open;
  order.filled = outcome.filled;
  order.number = outcome.order_number;
  order.state = outcome.state;
  order.price_type = outcome.price_type;
  order.time_in_force = outcome.time_in_force;
  step.order = order;
  return step;
}

RcStep RcLedger::add(const journal::CarriedOrder& carried) {
  assert(!orders_.empty() && orders_.back().step == latest_request_.number);
  RcOrder& order = orders_.back();
  order.filled_amount = rc::Amount{carried.filled_value_high} * (rc::Amount{1} << 64U) + carried.filled_value_low;
  order.knows_amount = !carried.filled || order.filled_amount != 0;
  order.open = carried.open;
  order.filled = carried.filled;
  order.state = carried.state;
  RcStep step = latest_request_;
  step.number = ++steps_;
  step.order = order;
  return step;
}

void RcLedger::add(const journal::Start& start) noexcept {
  stamps_begin_ = start.stamps_begin();
  if (host_ == 0) {
    host_ = static_cast<std::uint32_t>(raw(start.epoch) % kHostNumbers) + 1;
  } else if (start.epoch != epoch_) {
    ++fresh_starts_;
  }
  epoch_ = start.epoch;
}

std::optional<RcStep> RcLedger::add(const journal::Record& record, oms::UserIndex user) {
  switch (record.type) {
    case journal::RecordType::Request:
      return add(record.as<journal::Request>(), user);
    case journal::RecordType::Event:
      return add(record.as<journal::Event>(), fields_from<journal::ExchangeDetails>(record.text).time);
    case journal::RecordType::CarriedOrder:
      return add(record.as<journal::CarriedOrder>());
    case journal::RecordType::Start:
      add(record.as<journal::Start>());
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

Serial RcLedger::request_with(std::uint64_t rc_serial) const noexcept {
  const auto serial_of = [](const RequestRow& row) { return first_serial_of(row.step); };
  const auto found = std::ranges::lower_bound(requests_, rc_serial, {}, serial_of);
  if (found == requests_.end() || serial_of(*found) != rc_serial) return Serial{UINT32_MAX};
  return Serial{static_cast<std::uint32_t>(found - requests_.begin() + 1)};
}

}  // namespace ordergate::gateway
