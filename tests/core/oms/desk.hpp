// A book and its risk, worked as the gateway works them, with two or more instruments, two accounts and two users.
#pragma once

#include "core/oms/life_cycle.hpp"
#include "core/oms/risk.hpp"
#include "core/oms/validation.hpp"

namespace ordergate::oms {

inline constexpr InstrumentIndex kBig{0};    // multiplier 200
inline constexpr InstrumentIndex kSmall{1};  // multiplier 50, as have any further ones
inline constexpr AccountIndex kFirst{0};
inline constexpr AccountIndex kSecond{1};

constexpr Price at(std::int64_t whole) { return Price::from_millionths(whole * Price::kOne); }

inline OrderTerms terms_of(Side side, std::uint16_t lots, Price price = at(100)) {
  return {.price = price, .qty = {lots}, .side = side, .account_flag = '1', .session = TradingSession::Day};
}

// A report on `request`, in the order of the wire's LastQty, BeforeQty and LeavesQty.
inline Execution report(EventKind kind, Serial request, int last, int before, int leaves, int status = 0) {
  const auto narrow = [](int number) { return static_cast<std::uint16_t>(number); };
  return {kind, short_id(request), narrow(status), {narrow(before)}, {narrow(leaves)}, {narrow(last)}, at(100), at(99)};
}

inline Execution repriced(Serial request, int open, Price price) {
  Execution result = report(EventKind::Repriced, request, 0, open, open);
  result.price = price;
  return result;
}

class Desk {
 public:
  explicit Desk(std::size_t instruments = 2) : directory(make_directory(instruments)) {
    limits.instruments.assign(instruments,
                              {.ticks = {kTick}, .reference = at(100), .limit_down = at(50), .limit_up = at(150)});
    limits.accounts.resize(2);
    limits.users.resize(2);
    exposure.make_room(2, 2 * instruments);
    reload();
  }

  // Makes a copy of `limits` the table in force.
  void reload(bool instruments_changed = true) {
    in_force_ = limits;
    exposure.use(directory, in_force_, instruments_changed);
  }

  Reject check(const OrderTerms& terms, AccountIndex account = kFirst, InstrumentIndex instrument = kBig) {
    return risk.check_new(account, instrument, terms);
  }

  const Order& send(const OrderTerms& terms, AccountIndex account = kFirst, InstrumentIndex instrument = kBig) {
    const auto number = OrderNumber::from_rank(static_cast<std::uint32_t>(book.orders().size()));
    const Order& order =
        book.add(*exposure.find_or_add(account, instrument), number, terms, {.serial = next_serial()}, UserIndex{});
    book.mark_sent(order, nullptr, 0);
    return order;
  }

  const Order& rest(const OrderTerms& terms, AccountIndex account = kFirst, InstrumentIndex instrument = kBig) {
    const Order& order = send(terms, account, instrument);
    hear(order, report(EventKind::Accepted, order.origin.serial, 0, terms.qty.lots, terms.qty.lots));
    return order;
  }

  Serial send(const Order& order, Change change) {
    change.origin.serial = next_serial();
    book.mark_sent(order, &book.add(order, change), 0);
    return change.origin.serial;
  }

  Serial cancel(const Order& order) { return send(order, {.kind = RequestKind::Cancel}); }
  Serial query(const Order& order) { return send(order, {.kind = RequestKind::Query}); }
  Serial reduce(const Order& order, int lots) {
    return send(order, {.qty = {static_cast<std::uint16_t>(lots)}, .kind = RequestKind::Reduce});
  }
  Serial reprice(const Order& order, Price price, PriceType type = PriceType::Limit) {
    const TimeInForce time_in_force = type == PriceType::Limit ? TimeInForce::Rod : TimeInForce::Ioc;
    return send(order,
                {.price = price, .kind = RequestKind::Reprice, .price_type = type, .time_in_force = time_in_force});
  }

  // Applies a report, and returns its outcomes.
  std::vector<Outcome> hear(const Order& order, const Execution& execution) {
    const bool may_answer = execution.kind != EventKind::Fill && execution.kind != EventKind::Accepted;
    const Change* change = may_answer ? book.find_change(order, execution.request) : nullptr;
    std::vector<Outcome> outcomes;
    if (const auto outcome = reinstatement(book, order, execution)) {
      book.apply(order, nullptr, outcomes.emplace_back(*outcome));
    }
    if (const auto outcome = implied_acceptance(order, execution)) {
      book.apply(order, nullptr, outcomes.emplace_back(*outcome));
    }
    if (const auto outcome = on_execution(book, order, change, execution)) {
      book.apply(order, change, outcomes.emplace_back(*outcome));
    }
    return outcomes;
  }

  void fill(const Order& order, int lots) {
    hear(order, report(EventKind::Fill, order.origin.serial, lots, order.open.lots, order.open.lots - lots));
  }

  static constexpr Price kTick = Price::from_millionths(Price::kOne / 2);

  Directory directory;
  LimitTable limits;
  Overrides overrides{8};
  Exposure exposure;
  Risk risk{exposure, overrides, 2};
  Book book{exposure, 64, 256};
  Serial last_serial{};

 private:
  static Directory make_directory(std::size_t instruments) {
    Directory made;
    for (std::size_t i = 0; i < instruments; ++i) {
      made.add(Instrument{Symbol{{static_cast<char>('A' + i)}}, Market::Futures, 1, i == raw(kBig) ? 200 : 50});
    }
    made.add(Account{AccountId{10}});
    made.add(Account{AccountId{11}});
    made.add(User{"one"});
    made.add(User{"two"});
    return made;
  }

  Serial next_serial() { return last_serial = after(last_serial); }

  LimitTable in_force_;
};

}  // namespace ordergate::oms
