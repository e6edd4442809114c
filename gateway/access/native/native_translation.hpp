// Where the native protocol's messages meet the engine's types. Live reports and replayed ones both pass through here,
// so that a client can't tell them apart.
#pragma once

#include "core/protocol/native/frame.hpp"
#include "gateway/access/native/subscriber.hpp"
#include "gateway/channels/requests.hpp"
#include "gateway/history/page.hpp"

namespace ordergate::gateway {

// What the receive thread knows of a request besides its message.
struct Arrival {
  Stamp t1;
  SessionId session{};
  std::uint16_t ahead = 0;
};

template <class Message>
in::RequestHeader header_of(const Message& message, const Arrival& arrival) noexcept {
  return {.planned = message.planned,
          .t0 = message.t0,
          .t1 = arrival.t1,
          .tags = message.tags,
          .session = arrival.session,
          .id = message.id,
          .ahead = arrival.ahead,
          .order_number = message.order_number,
          .broker = message.broker,
          .market = message.market};
}

inline in::NewOrder to_request(const native::NewOrder& message, std::string_view symbol,
                               const Arrival& arrival) noexcept {
  return {header_of(message, arrival), message.terms, Symbol::from(symbol).value_or(Symbol{}), message.sub_account,
          message.valid_ms};
}

inline in::Change to_request(const native::Change& message, const Arrival& arrival) noexcept {
  return {header_of(message, arrival),
          {message.kind, message.qty, message.price, message.price_type, message.time_in_force},
          message.order,
          message.session};
}

// For a report whose event has legs.
std::array<native::LegFill, 2> leg_fills_in(const out::Report& report) noexcept;

void add_times_and_user(native::Report& message, const out::Report& report, const oms::Directory& directory) noexcept;

inline native::Report to_message(const out::Report& report, const Subscriber& reader,
                                 const oms::Directory& directory) noexcept {
  const oms::Outcome& outcome = report.event.outcome;
  native::Report message{.number = report.event.number,
                         .session = report.asker.session,
                         .id = report.asker.id,
                         .order = outcome.order,
                         .price = outcome.price,
                         .fill_price = outcome.fill_price,
                         .reject_limit = report.event.reject_limit,
                         .reject_actual = reject_of(report.event).actual,
                         .tags = report.asker.tags,
                         .account = report.terms.account,
                         .ordered = report.terms.qty,
                         .open = outcome.open,
                         .filled = outcome.filled,
                         .fill_qty = outcome.fill_qty,
                         .removed_qty = outcome.removed_qty,
                         .reject = outcome.reject,
                         .exchange_status = outcome.exchange_status,
                         .order_number = outcome.order_number,
                         .request_kind = report.kind,
                         .event = outcome.kind,
                         .state = outcome.state,
                         .side = report.terms.side,
                         .flags = outcome.answers() ? native::Report::kAnswer : std::uint8_t{0},
                         .trade_date = report.event.trade_date,
                         .price_type = outcome.order != Serial{} ? outcome.price_type : report.terms.price_type};
  if ((report.event.flags & journal::Event::kHasLegs) != 0) message.legs = leg_fills_in(report);
  if (reader.follows || outcome.fill_qty) add_times_and_user(message, report, directory);
  return message;
}

template <class Message>
void add_frame(Page& page, const Message& message, std::string_view text = {}) {
  ByteQueue frame(sizeof(native::FrameHeader) + sizeof message + text.size());
  if (native::append_frame(frame, message, text)) page.frames += frame.view();
}

}  // namespace ordergate::gateway
