// Random days at a model exchange, whose reports are then delivered in any order and any number of times.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "tests/core/oms/desk.hpp"

namespace ordergate::oms {
namespace {

using enum EventKind;

// Both ends included.
int between(int low, int high) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1)); }

// One order as the exchange has it. Making it sends the order and its changes, and collects the reports.
class Story {
 public:
  explicit Story(Desk& desk)
      : order(
            desk.send(terms_of(between(0, 1) == 0 ? Side::Buy : Side::Sell, static_cast<std::uint16_t>(between(1, 30))),
                      static_cast<AccountIndex>(between(0, 1)), static_cast<InstrumentIndex>(between(0, 1)))),
        open(order.open.lots),
        desk_(desk) {
    enter();
    for (int steps = between(0, 10); steps != 0; --steps) open != 0 ? step() : refuse(desk.cancel(order));
  }

  const Order& order;
  std::vector<Execution> reports;
  int open;
  int filled = 0;
  Price price = at(100);
  OrderState state = OrderState::Working;

 private:
  void enter() {
    const int how = between(0, 9);
    if (how == 0) {
      refuse(order.origin.serial);
      open = 0;
      state = OrderState::Rejected;
      return;
    }
    const int lots = how < 4 ? between(0, open) : 0;
    take(Accepted, order.origin.serial, lots, how == 1 ? open - lots : 0);
  }

  void step() {
    const int lots = between(1, open);
    const int what = between(0, 14);
    if (what < 5) return take(Fill, order.origin.serial, lots, 0);
    if (what < 7) return take(Reduced, desk_.reduce(order, lots), 0, lots);
    if (what == 7) return take(Fill, order.origin.serial, lots - 1, open - lots + 1);
    if (what == 8) return take(Cancelled, desk_.cancel(order), 0, open);
    if (what == 9) return take(Status, desk_.query(order), 0, 0);
    const Price asked = at(between(90, 110));
    if (what == 10) return refuse(desk_.reprice(order, asked));
    reports.push_back(repriced(desk_.reprice(order, asked), open, price = asked));
  }

  void take(EventKind kind, Serial request, int traded, int removed) {
    reports.push_back(report(kind, request, traded, open, open - traded - removed));
    reports.back().price = price;
    open -= traded + removed;
    filled += traded;
    if (filled != 0) state = OrderState::PartlyFilled;
    if (open == 0) state = removed != 0 ? OrderState::Cancelled : OrderState::Filled;
  }

  void refuse(Serial request) { reports.push_back(report(Rejected, request, 0, 0, 0, 10)); }

  Desk& desk_;
};

void check_against_recount(Desk& desk) {
  for (const Order& order : desk.book.orders().slots()) {
    const std::uint32_t index = desk.book.orders().index_of(order);
    RC_ASSERT((desk.book.open_orders().first_from(index) == index) == static_cast<bool>(order.open));
  }
  for (const AccountIndex account : {kFirst, kSecond}) {
    AccountUse use;
    for (const InstrumentIndex instrument : {kBig, kSmall}) {
      const Holding& holding = *desk.exposure.find_or_add(account, instrument);
      Holding counted;
      for (const Order& order : desk.book.orders().slots()) {
        if (&desk.exposure.holding_of(order) != &holding) continue;
        const bool buys = order.terms.side == Side::Buy;
        counted.position += buys ? order.filled.lots : -order.filled.lots;
        (buys ? counted.open_buy : counted.open_sell) += order.open.lots;
        use.open_orders += order.open ? 1 : 0;
        use.open_value += Value{order.lot_value} * order.open.lots;
        const std::int64_t at_its_price = order.terms.price.millionths / Price::kOne * (instrument == kBig ? 200 : 50);
        RC_ASSERT(order.lot_value >= at_its_price);
        if (order.pending_changes == 0) RC_ASSERT(order.lot_value == at_its_price);
      }
      RC_ASSERT(std::tie(holding.position, holding.open_buy, holding.open_sell) ==
                std::tie(counted.position, counted.open_buy, counted.open_sell));
    }
    RC_ASSERT(desk.exposure.use_of(account).open_orders == use.open_orders);
    RC_ASSERT_FALSE(static_cast<bool>(desk.exposure.use_of(account).open_value - use.open_value));
  }
}

// What a client knows by adding up what it is told.
struct Told {
  int filled = 0;
  int removed = 0;
};

RC_GTEST_PROP(AnyDelivery, EndsAsTheExchangeHasIt_WithEveryLotAccountedForAtEachStep, ()) {
  Desk desk;
  desk.last_serial = Serial{*rc::gen::element(0U, kShortIds - 5)};
  const Serial before_first = desk.last_serial;
  std::vector<Story> stories;
  std::vector<std::pair<std::size_t, Execution>> deliveries;
  for (int count = between(1, 5); count != 0; --count) {
    for (const Execution& each : stories.emplace_back(desk).reports) {
      deliveries.insert(deliveries.end(), static_cast<std::size_t>(between(1, 3)), {stories.size() - 1, each});
    }
  }

  std::vector<Told> told(stories.size());
  std::vector<int> answers(raw(desk.last_serial) - raw(before_first));
  while (!deliveries.empty()) {
    const auto next = deliveries.begin() + between(0, static_cast<int>(deliveries.size()) - 1);
    const auto [index, execution] = *next;
    deliveries.erase(next);
    const Order& order = stories[index].order;
    const OrderState before = order.state;
    RC_ASSERT_FALSE(contradicts(desk.book, order, execution));
    for (const Outcome& outcome : desk.hear(order, execution)) {
      told[index].filled += outcome.fill_qty.lots;
      told[index].removed += outcome.removed_qty.lots;
      if (outcome.answers()) ++answers.at(raw(outcome.request) - raw(before_first) - 1);
      RC_ASSERT(told[index].filled + told[index].removed + outcome.open.lots == order.terms.qty.lots);
    }
    RC_ASSERT(told[index].filled == order.filled.lots);
    RC_ASSERT(order.open.lots >= stories[index].open);
    RC_ASSERT(is_final(order.state) == !order.open);
    RC_ASSERT(!is_final(before) || order.state == before);
    check_against_recount(desk);
  }

  RC_ASSERT(answers == std::vector<int>(answers.size(), 1));
  RC_ASSERT(desk.book.unanswered() == 0U);
  for (const Story& story : stories) {
    const Order& order = story.order;
    RC_ASSERT(std::tuple(raw(order.state), order.open.lots, order.filled.lots, order.terms.price.millionths) ==
              std::tuple(raw(story.state), story.open, story.filled, story.price.millionths));
    RC_ASSERT(order.pending_cancels + order.pending_reduction.lots == 0U);
  }
}

RC_GTEST_PROP(AnyReports, EvenImpossibleOnes_NeverTakeMoreLotsThanWereOrdered, ()) {
  Desk desk;
  const Order& order = desk.send(terms_of(Side::Sell, 6));
  int taken = 0;
  for (int count = between(1, 30); count != 0; --count) {
    const auto kind = static_cast<EventKind>(between(raw(Accepted), raw(Rejected)));
    const Serial request = between(0, 3) == 0 ? desk.cancel(order) : order.origin.serial;
    for (const Outcome& outcome :
         desk.hear(order, report(kind, request, between(0, 3), between(0, 7), between(0, 7)))) {
      taken += outcome.fill_qty.lots + outcome.removed_qty.lots;
    }
    RC_ASSERT(taken + order.open.lots == 6);
    check_against_recount(desk);
  }
}

RC_GTEST_PROP(ShortIds, HaveSevenDigits_AndKeepTheirOrderAcrossTheWrap, ()) {
  const auto first = static_cast<std::uint32_t>(between(1, 400'000'000));
  const std::uint32_t earlier = short_id(Serial{first});
  const std::uint32_t later = short_id(Serial{first + static_cast<std::uint32_t>(between(1, 4'999'998))});
  RC_ASSERT(earlier >= 1U && earlier <= 9'999'999U);
  RC_ASSERT(is_later(later, earlier) && !is_later(earlier, later) && !is_later(earlier, earlier));
}

}  // namespace
}  // namespace ordergate::oms
