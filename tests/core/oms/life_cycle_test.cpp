// What each kind of report makes of an order, also when it is early, late or repeated.
#include <gtest/gtest.h>

#include "tests/core/oms/desk.hpp"

namespace ordergate::oms {
namespace {

using enum EventKind;

class LifeCycle : public testing::Test, public Desk {
 protected:
  // Each outcome as "kind state open/filled", with a * if it answers a request.
  std::string told(const Execution& execution) {
    std::string text;
    for (const Outcome& outcome : hear(order, execution)) {
      text.append(text.empty() ? "" : "; ").append(name_of(outcome.kind)).append(outcome.answers() ? "* " : " ");
      text.append(name_of(outcome.state)).append(" ");
      text += std::to_string(outcome.open.lots) + "/" + std::to_string(outcome.filled.lots);
    }
    return text;
  }

  std::string ack() { return told(report(Accepted, own, 0, 10, 10)); }
  std::string fill(int lots, int before) { return told(report(Fill, own, lots, before, before - lots)); }

  Reject resolved(const Amendment& asked) { return resolve(asked, order, directory[kBig], change = {}); }

  const Order& order = send(terms_of(Side::Buy, 10));
  Serial own = order.origin.serial;
  Change change;
};

TEST_F(LifeCycle, Ack_MakesItWorking_Once) {
  EXPECT_EQ(book.unanswered(), 1U);
  EXPECT_EQ(ack(), "accepted* working 10/0");
  EXPECT_EQ(ack(), "");
  EXPECT_EQ(book.unanswered(), 0U);
}

TEST_F(LifeCycle, AckWithZeroBeforeQty_RemovesNothing) {
  EXPECT_EQ(told(report(Accepted, own, 0, 0, 10)), "accepted* working 10/0");
}

TEST_F(LifeCycle, MergedAck_ThenFillReduceRepriceQueryAndCancel) {
  EXPECT_EQ(told(report(Accepted, own, 3, 10, 7)), "accepted* partly-filled 7/3");
  EXPECT_EQ(fill(2, 7), "fill partly-filled 5/5");
  EXPECT_EQ(told(report(Reduced, reduce(order, 1), 0, 5, 4)), "reduced* partly-filled 4/5");
  EXPECT_EQ(told(repriced(reprice(order, at(101)), 4, at(101))), "repriced* partly-filled 4/5");
  EXPECT_EQ(told(report(Status, query(order), 0, 4, 4)), "status* partly-filled 4/5");
  EXPECT_EQ(told(report(Cancelled, cancel(order), 0, 4, 0)), "cancelled* cancelled 0/5");
  EXPECT_EQ(order.terms.price, at(101));
  EXPECT_EQ(order.cancelled().lots, 5);
  EXPECT_EQ(exposure.holding_of(order).position, 5);
}

TEST_F(LifeCycle, UnfilledIocOrFok_IsCancelledByItsAck) {
  EXPECT_EQ(told(report(Accepted, own, 0, 10, 0, 53)), "accepted* cancelled 0/0");
}

TEST_F(LifeCycle, IocRemainder_IsRemovedByAZeroLotFill) {
  told(report(Accepted, own, 3, 10, 7));
  EXPECT_EQ(told(report(Fill, own, 0, 7, 0, 52)), "cancelled cancelled 0/3");
}

TEST_F(LifeCycle, RemainderInTheLastFill_IsFoundByQuantitiesAlone) {
  ack();
  EXPECT_EQ(told(report(Fill, own, 3, 10, 0)), "fill cancelled 0/3");
}

TEST_F(LifeCycle, PriceBandRemoval_IgnoresTheReportOfTheBandsLimit) {
  EXPECT_EQ(told(report(Accepted, own, 0, 10, 0, 47)), "accepted* cancelled 0/0");
  Execution band = report(Fill, own, 0, 0, 0, 48);
  band.price = at(120);
  EXPECT_EQ(told(band), "");
  EXPECT_EQ(order.terms.price, at(100));
}

TEST_F(LifeCycle, FillBeforeAck_KeepsOrderFilled) {
  EXPECT_EQ(fill(10, 10), "accepted* working 10/0; fill filled 0/10");
  EXPECT_EQ(ack(), "");
}

TEST_F(LifeCycle, FillBeforeMergedAck_CountsBoth) {
  EXPECT_EQ(fill(7, 7), "accepted* working 10/0; fill partly-filled 3/7");
  EXPECT_EQ(told(report(Accepted, own, 3, 10, 7)), "fill filled 0/10");
}

TEST_F(LifeCycle, CancelThatCrossesTheLastFill_IsTooLate) {
  ack();
  const Serial request = cancel(order);
  EXPECT_EQ(fill(10, 10), "fill filled 0/10");
  EXPECT_EQ(told(report(Rejected, request, 0, 0, 0, 6)), "rejected* filled 0/10");
  EXPECT_EQ(resolved({RequestKind::Cancel}).code, RejectCode::TooLate);
  EXPECT_FALSE(resolved({RequestKind::Query}));
}

TEST_F(LifeCycle, CancelResultAheadOfAFill_LeavesThoseLotsOpen) {
  ack();
  EXPECT_EQ(told(report(Cancelled, cancel(order), 0, 6, 0)), "cancelled* working 4/0");
  EXPECT_EQ(exposure.holding_of(order).open_buy, 4);
  EXPECT_EQ(fill(4, 10), "fill cancelled 0/4");
}

TEST_F(LifeCycle, FillWhileChangesArePending_IsToldAgainstTheOrderAsItStands) {
  ack();
  const Serial smaller = reduce(order, 3);
  const Serial dearer = reprice(order, at(105));
  const Outcome outcome = hear(order, report(Fill, own, 4, 10, 6)).at(0);
  EXPECT_EQ(std::tuple(outcome.open.lots, outcome.price, outcome.fill_price), std::tuple(6, at(100), at(99)));
  EXPECT_EQ(told(report(Reduced, smaller, 0, 6, 3)), "reduced* partly-filled 3/4");
  EXPECT_EQ(told(repriced(dearer, 3, at(105))), "repriced* partly-filled 3/4");
}

TEST_F(LifeCycle, ReductionBeyondWhatIsLeft_Cancels) {
  ack();
  const Serial request = reduce(order, 5);
  fill(8, 10);
  EXPECT_EQ(told(report(Reduced, request, 0, 2, 0, 32)), "reduced* cancelled 0/8");
}

TEST_F(LifeCycle, RepeatedFill_CountsOnce_WhetherEarlyOrNot) {
  ack();
  EXPECT_EQ(fill(2, 8), "fill partly-filled 8/2");
  EXPECT_EQ(fill(2, 8), "");
  EXPECT_EQ(fill(2, 10), "fill partly-filled 6/4");
  EXPECT_EQ(fill(2, 10) + fill(2, 8), "");
}

TEST_F(LifeCycle, RepeatedFill_CountsOnce_InABookRebuiltFromOutcomes) {
  Desk restarted;
  const Order& recovered = restarted.send(order.terms);
  for (const Outcome& outcome : hear(order, report(Fill, own, 2, 8, 6)))
    restarted.book.apply(recovered, nullptr, outcome);
  EXPECT_TRUE(restarted.hear(recovered, report(Fill, own, 2, 8, 6)).empty());
  EXPECT_EQ(restarted.exposure.holding_of(recovered).position, 2);
}

TEST_F(LifeCycle, RejectedNewOrder_IsDead_AndSoIsTheChangeBehindIt) {
  const Serial request = cancel(order);
  EXPECT_EQ(told(report(Rejected, own, 0, 0, 0, 21)), "rejected* rejected 0/0");
  EXPECT_EQ(told(report(Rejected, request, 0, 0, 0, 5)), "rejected* rejected 0/0");
  EXPECT_EQ(exposure.use_of(kFirst).open_orders, 0);
  EXPECT_TRUE(contradicts(book, order, report(Accepted, own, 0, 10, 10)));
}

TEST_F(LifeCycle, FillOfAnOrderThatNeverArrived_ReinstatesItAndCountsOnce) {
  book.apply(order, nullptr, on_refusal(order, nullptr, RejectCode::NeverArrived));
  ASSERT_EQ(book.open_orders().first_from(0), IndexSet::kNone);
  EXPECT_EQ(told(report(Fill, own, 1, 11, 10)), "") << "these lots are not the order's";
  EXPECT_EQ(told(report(Fill, own, 4, 10, 6)), "accepted working 10/0; fill partly-filled 6/4");
  EXPECT_EQ(told(report(Fill, own, 4, 10, 6)), "");
  EXPECT_EQ(exposure.holding_of(order).position, 4);
  EXPECT_EQ(exposure.holding_of(order).open_buy, 6);
  EXPECT_EQ(book.open_orders().first_from(0), 0U);
}

TEST_F(LifeCycle, AckOfAnOrderThatNeverArrived_ReinstatesIt) {
  book.apply(order, nullptr, on_refusal(order, nullptr, RejectCode::NeverArrived));
  EXPECT_EQ(told(report(Accepted, own, 0, 10, 10)), "accepted working 10/0");
}

TEST_F(LifeCycle, ExpiredOrder_IsReinstatedByANewFill_ButNotByARepeatOrAnAck) {
  ack();
  hear(order, report(Fill, own, 3, 10, 7));
  book.apply(order, nullptr, on_removal(order, Expired, RejectCode::ExchangeReset));
  EXPECT_EQ(told(report(Accepted, own, 0, 10, 10)), "");
  EXPECT_EQ(told(report(Fill, own, 3, 10, 7)), "");
  EXPECT_EQ(told(report(Fill, own, 7, 7, 0)), "accepted partly-filled 7/3; fill filled 0/10");
  EXPECT_EQ(exposure.holding_of(order).position, 10);
}

TEST_F(LifeCycle, RejectedChange_LeavesAnUnacknowledgedOrderAsItWas) {
  const Execution refusal = report(Rejected, reduce(order, 3), 0, 0, 0, 5);
  EXPECT_EQ(told(refusal), "rejected* sent 10/0");
  EXPECT_EQ(told(refusal), "");
  EXPECT_FALSE(order.pending_reduction);
}

TEST_F(LifeCycle, OrderInDoubt_IsSettledByAQuerysAnswer) {
  book.apply(order, nullptr, on_line_lost(order, nullptr));
  EXPECT_EQ(order.state, OrderState::InDoubt);
  EXPECT_EQ(told(report(Status, query(order), 0, 10, 10)), "accepted* working 10/0; status* working 10/0");
}

TEST_F(LifeCycle, CancelInDoubt_NoLongerHoldsBackAnother) {
  ack();
  const Serial request = cancel(order);
  const Change* pending = book.find_change(order, short_id(request));
  book.apply(order, pending, on_line_lost(order, pending));
  EXPECT_EQ(order.pending_cancels, 0U);
  EXPECT_EQ(told(report(Cancelled, request, 0, 10, 0)), "cancelled* cancelled 0/0");
  EXPECT_EQ(order.pending_cancels, 0U);
}

TEST_F(LifeCycle, ImpossibleLots_AreFlaggedAndIgnored) {
  ack();
  fill(8, 10);
  for (const Execution& wrong :
       {report(Fill, own, 1, 11, 10), report(Fill, own, 3, 2, 0), report(Fill, own, 1, 2, 2)}) {
    EXPECT_TRUE(contradicts(book, order, wrong));
    EXPECT_EQ(told(wrong), "");
  }
}

TEST_F(LifeCycle, ProtectedMarketOrder_TakesThePriceThatTheExchangeGave) {
  OrderTerms terms = terms_of(Side::Buy, 1, {});
  terms.price_type = PriceType::ProtectedMarket;
  EXPECT_EQ(rest(terms).terms.price, at(100));
}

TEST_F(LifeCycle, LateAck_DoesNotUndoARepriceToProtectedMarket) {
  told(repriced(reprice(order, {}, PriceType::ProtectedMarket), 10, at(104)));
  EXPECT_EQ(ack(), "");
  EXPECT_EQ(order.terms.price, at(104));
}

TEST_F(LifeCycle, RepricesAcrossTheWrapOfShortIds_KeepTheLatest) {
  ack();
  last_serial = Serial{kShortIds - 1};
  const Execution older = repriced(reprice(order, at(101)), 10, at(101));
  const Execution newer = repriced(reprice(order, at(102)), 10, at(102));
  EXPECT_EQ(std::pair(older.request, newer.request), std::pair(9'999'999U, 1U));
  EXPECT_EQ(told(newer), "repriced* working 10/0");
  EXPECT_EQ(told(older), "repriced* working 10/0");
  EXPECT_EQ(told(older) + told(newer), "");
  EXPECT_EQ(order.terms.price, at(102));
}

TEST_F(LifeCycle, RepricesMillionsOfRequestsApart_EachTakeEffect) {
  ack();
  for (const std::int64_t price : {101, 102, 103}) {
    told(repriced(reprice(order, at(price)), 10, at(price)));
    EXPECT_EQ(order.terms.price, at(price));
    last_serial = Serial{raw(last_serial) + 6'000'000};
  }
}

TEST_F(LifeCycle, Reduction_CountsFillsAndThoseStillPending) {
  fill(2, 10);
  reduce(order, 3);
  EXPECT_FALSE(resolved({RequestKind::Reduce, 6}));
  EXPECT_EQ(std::pair(change.kind, change.qty), std::pair(RequestKind::Reduce, Qty{1}));
  EXPECT_EQ(resolved({RequestKind::Reduce, 7}).code, RejectCode::NothingToReduce);
  for (const std::int32_t leaves_nothing : {2, 1, -5, -65535}) {
    EXPECT_FALSE(resolved({RequestKind::Reduce, leaves_nothing}));
    EXPECT_EQ(change.kind, RequestKind::Cancel);
  }
}

TEST_F(LifeCycle, SenselessChange_IsRefusedByItsField) {
  using enum RejectCode;
  const std::vector<std::pair<Amendment, RejectCode>> cases{
      {{RequestKind::New}, BadKind},
      {{RequestKind::Reduce, 0}, BadQty},
      {{RequestKind::Reduce, INT32_MIN}, BadQty},
      {{RequestKind::Reduce, -1, at(5)}, PriceAndQty},
      {{RequestKind::Reprice, 1, at(5)}, PriceAndQty},
      {{RequestKind::Reprice, 0, Price::from_millionths(1)}, BadPrice},
      {{RequestKind::Reprice, 0, Price::from_millionths(INT64_MIN)}, BadPrice},
      {{RequestKind::Reprice, 0, at(5), PriceType::Market, TimeInForce::Ioc}, BadPrice},
      {{RequestKind::Reprice, 0, {}, PriceType::Market}, BadTimeInForce},
      {{RequestKind::Reprice, 0, at(5), PriceType{'x'}}, BadPriceType}};
  for (const auto& [asked, code] : cases) EXPECT_EQ(name_of(resolved(asked).code), name_of(code));
}

TEST_F(LifeCycle, SenselessOrder_IsRefusedByItsField) {
  const auto verdict = [&]<class Field>(Field OrderTerms::* field, Field value) {
    OrderTerms terms = order.terms;
    terms.*field = value;
    return name_of(validate(terms, directory[kBig]).code);
  };
  EXPECT_EQ(verdict(&OrderTerms::side, Side::Sell), "");
  EXPECT_EQ(verdict(&OrderTerms::side, Side{}), "bad_side");
  EXPECT_EQ(verdict(&OrderTerms::qty, Qty{}), "bad_qty");
  EXPECT_EQ(verdict(&OrderTerms::price, Price::from_millionths(INT64_MAX)), "bad_price");
  EXPECT_EQ(verdict(&OrderTerms::position_effect, '\0'), "bad_position_effect");
  EXPECT_EQ(verdict(&OrderTerms::account_flag, 'a'), "bad_account_flag");
  EXPECT_EQ(verdict(&OrderTerms::order_source, 'X'), "bad_source");
  EXPECT_EQ(verdict(&OrderTerms::session, TradingSession{'x'}), "bad_session");
}

}  // namespace
}  // namespace ordergate::oms
