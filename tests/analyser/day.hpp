// Writes the log that a gateway would have written, given how long each request spent in each stage.
#pragma once

#include <optional>

#include "tests/support/log_builder.hpp"
#include "tests/support/process.hpp"

namespace ordergate::test {

using namespace std::chrono_literals;

struct Trip {
  Nanos t1{};  // since the start
  Nanos inbound = 10us;
  Nanos ring = 1us;
  Nanos core = 2us;
  Nanos standby{};
  Nanos send = 7us;
  Nanos exchange = 30us;
  std::optional<Nanos> late;  // makes it a paced request
  std::string client_order_id = "g:1";
  SessionId session{1};
  std::uint16_t ahead = 0;
  std::uint8_t request_flags = 0;
  std::uint8_t sent_flags = 0;
  std::uint8_t event_flags = journal::Event::kFromExchange;
  bool fills = false;  // all its lots trade on entry
  // With the kernel's stamps: how long before T1 and before T3 the bytes had come, and when after presend they left.
  std::optional<Nanos> unread;
  Nanos answer_unread = 1us;
  Nanos to_device = 3us;
};

class Day {
 public:
  static constexpr Stamp kStart{1000s};
  static constexpr WallTime kWall{std::chrono::sys_days(std::chrono::year(2027) / 1 / 4) + 1h};

  explicit Day(std::string_view conditions = "host=alpha\ncore.wait=busy\n") {
    log.add(journal::Start{.at = kStart, .wall = kWall, .boot = {1}}, conditions);
    log.add(journal::Session{.at = kStart, .session = SessionId{1}}, "demo\t127.0.0.1:5000");
  }

  // The next request, a new order, for a test that changes it before adding it.
  journal::Request request(const Trip& trip) {
    const Stamp t0 = kStart + trip.t1 - trip.inbound;
    serial_ = after(serial_);
    return {.planned = trip.late ? t0 - *trip.late : Stamp{},
            .t0 = t0,
            .t1 = kStart + trip.t1,
            .dequeued = kStart + trip.t1 + trip.ring,
            .terms = {.price = Price::from_scaled(8000, 0), .account = AccountId{10}, .qty = {33}, .side = Side::Buy},
            .tags = {.client_order_id = FixedText<16>::from(trip.client_order_id).value()},
            .serial = serial_,
            .order = serial_,
            .session = trip.session,
            .id = RequestId{raw(serial_)},
            .order_number = OrderNumber::from_rank(OrderNumber::parse("A0000")->rank() + raw(serial_) - 1),
            .kind = RequestKind::New,
            .disposition = journal::Disposition::Sending,
            .line = 0,
            .ahead = trip.ahead,
            .flags = trip.request_flags};
  }

  // Its Sent and its answer.
  void finish(const journal::Request& request, const Trip& trip, OrderState state = OrderState::Working) {
    const Stamp t2 = request.dequeued + trip.core + trip.standby + trip.send;
    log.add(journal::Sent{.presend = t2 - trip.send,
                          .t2 = t2,
                          .batch = 1,
                          .line = 0,
                          .flags = trip.sent_flags,
                          .held = trip.standby > 0ns ? request.dequeued + trip.core : Stamp{}},
            bytes_of(request.serial));
    journal::Event event{.at = t2 + trip.exchange,
                         .outcome = {.request = request.serial,
                                     .order = request.order,
                                     .order_number = request.order_number,
                                     .kind = state == OrderState::Working ? EventKind::Accepted : EventKind::Cancelled,
                                     .state = state,
                                     .flags = oms::Outcome::kAnswer},
                         .number = ReportNumber{raw(request.serial)},
                         .line = 0,
                         .flags = trip.event_flags};
    trip.fills ? add_fill(request, event) : static_cast<void>(log.add(event));
    if (!trip.unread) return;
    log.add(journal::Arrived{request.t1, request.t1 - *trip.unread});
    log.add(journal::Departed{t2 - trip.send, t2 - trip.send + trip.to_device});
    log.add(journal::Arrived{event.at, event.at - trip.answer_unread});
  }

  Day& add(const Trip& trip) {
    const journal::Request made = request(trip);
    log.add(made, "XJFL9");
    finish(made, trip);
    return *this;
  }

  Day& stall(journal::StallKind kind, Nanos from, Nanos to) {
    log.add(journal::Stall{.from = kStart + from, .to = kStart + to, .kind = kind});
    return *this;
  }

  std::string save() const {
    write_file(folder / "omstw.log", log.bytes());
    return folder / "omstw.log";
  }

  LogBuilder log;
  TempDir folder;

 private:
  void add_fill(const journal::Request& request, journal::Event event) {
    oms::Outcome& outcome = event.outcome;
    outcome.price = outcome.fill_price = request.terms.price;
    outcome.before = outcome.fill_qty = outcome.filled = request.terms.qty;
    outcome.state = OrderState::Filled;
    outcome.price_type = request.terms.price_type;
    outcome.time_in_force = request.terms.time_in_force;
    event.line_seq = raw(event.number);
    event.trade_date = TradeDate{20270104};
    log.add(event, bytes_of(journal::ExchangeDetails{kWall + (event.at - kStart), event.line_seq, event.line_seq}));
  }

  Serial serial_{};
};

inline Finished analyse(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program("oms-analyser"));
  return run({arguments});
}

}  // namespace ordergate::test
