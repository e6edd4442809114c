// The everyday commands without a gateway: their grammar, their checks, and what Tab offers for them.
#include <gmock/gmock.h>

#include "client/console/command.hpp"
#include "client/console/completion.hpp"
#include "client/console/trade_checks.hpp"

namespace ordergate::console {
namespace {

using client::Change;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

PlaceOrder order_of(std::string_view line) { return std::get<PlaceOrder>(parse_command(line)); }
Change reprice_of(std::string_view line) { return std::get<Reprice>(parse_command(line)).change; }
Change reduction_of(std::string_view line) { return std::get<Reduce>(parse_command(line)).change; }

std::string refusal_of(const auto& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_refusals(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { parse_command(each.first); }), HasSubstr(each.second)) << each.first;
  }
}

Listing listing_of(std::string_view rows, const std::string& closing = {}, bool failed = false) {
  Listing listing;
  listing.add(rows);
  listing.closing = closing;
  listing.failed = failed;
  return listing;
}

TEST(BuyAndSell, ShortestLine_IsALimitOrderForTheDay_WithNoAccount) {
  const PlaceOrder place = order_of("buy 2 TXFA7 23000");
  const OrderTerms& terms = place.order.terms;
  EXPECT_EQ(terms.side, Side::Buy);
  EXPECT_EQ(terms.qty.lots, 2);
  EXPECT_EQ(place.symbol.view(), "TXFA7");
  EXPECT_EQ(to_string(terms.price), "23000");
  EXPECT_EQ(terms.price_type, PriceType::Limit);
  EXPECT_EQ(terms.time_in_force, TimeInForce::Rod);
  EXPECT_EQ(terms.position_effect, 'O');
  EXPECT_FALSE(place.account);
}

TEST(BuyAndSell, Options_ComeInAnyOrderAndLetterCase) {
  const PlaceOrder place = order_of("SELL 65535 TXFA7/B7 -12.5 ClOrdId=Roll-1 Close FOK Account=9999999 # the roll");
  const OrderTerms& terms = place.order.terms;
  EXPECT_EQ(terms.side, Side::Sell);
  EXPECT_EQ(terms.qty.lots, 65535);
  EXPECT_EQ(place.symbol.view(), "TXFA7/B7");
  EXPECT_EQ(to_string(terms.price), "-12.5");
  EXPECT_EQ(terms.time_in_force, TimeInForce::Fok);
  EXPECT_EQ(terms.position_effect, 'C');
  EXPECT_EQ(place.order.tags.client_order_id.view(), "Roll-1");
  EXPECT_EQ(place.account, AccountId{9'999'999});
  EXPECT_EQ(order_of("buy 1 TXFA7 1 daytrade").order.terms.position_effect, 'D');
}

TEST(BuyAndSell, MarketOrder_IsIocUnlessItSaysFok) {
  const OrderTerms market = order_of("buy 1 TXFA7 Market").order.terms;
  EXPECT_EQ(market.price_type, PriceType::Market);
  EXPECT_EQ(market.time_in_force, TimeInForce::Ioc);
  const OrderTerms with_protection = order_of("buy 1 TXFA7 protected fok").order.terms;
  EXPECT_EQ(with_protection.price_type, PriceType::ProtectedMarket);
  EXPECT_EQ(with_protection.time_in_force, TimeInForce::Fok);
  EXPECT_EQ(order_of("buy 1 TXFA7/B7 0").order.terms.price_type, PriceType::Limit);
}

TEST(BuyAndSell, Slips_AreRefusedByName) {
  expect_refusals({{"buy", "the quantity is missing; write buy QTY SYMBOL PRICE"},
                   {"sell 2", "the symbol is missing; write sell QTY"},
                   {"buy 2 TXFA7", "the price is missing"},
                   {"buy 2 TXFA7 #23000", "the price is missing"},
                   {"buy 2 TXFA7 ioc", "the price is 'ioc'"},
                   {"buy 2 TXFA7 account=10", "the price is 'account=10'"},
                   {"buy 2 TXFA7 m", "the price is 'm'"},
                   {"buy TXFA7 2 23000", "the quantity is 'TXFA7'"},
                   {"buy 2 23000 TXFA7", "the symbol is '23000', which is a price"},
                   {"buy 2 market TXFA7", "the symbol is 'market', which is a price"},
                   {"buy 2 account=10 23000", "the symbol is 'account=10'"},
                   {"buy 2,000 TXFA7 23000", "the quantity is '2,000'"},
                   {"buy 0 TXFA7 23000", "the quantity is '0'"},
                   {"sell -2 TXFA7 23000", "the quantity is '-2'"},
                   {"buy 1.5 TXFA7 23000", "the quantity is '1.5'"},
                   {"buy 65536 TXFA7 23000", "the quantity is '65536'"},
                   {"buy 2 TXFA7 23,000", "the price is '23,000'"},
                   {"buy 2 TXFA7 2e4", "the price is '2e4'"},
                   {"buy 2 TXFA7 1.0000001", "the price is '1.0000001'"},
                   {"buy 2 TXFA7 23 000", "unexpected '000'"},
                   {"buy 2 TXFA7 23000 10", "unexpected '10'"},
                   {"buy 2 TXFA7 23000 market", "unexpected 'market'"},
                   {"buy 2 TXFA7 23000 acount=10", "unexpected 'acount=10'"},
                   {"buy 2 TXFA7 23000 account 10", "unexpected 'account'"},
                   {"buy 2 TXFA7 23000 account= 10", "the account is ''"},
                   {"buy 2 TXFA7 23000 account=10000000", "the account is '10000000'"},
                   {"buy 2 TXFA7 23000 account=10 account=11", "the account is given twice"},
                   {"buy 2 TXFA7 23000 ioc fok", "the time in force is given twice"},
                   {"buy 2 TXFA7 23000 open close", "the position effect is given twice"},
                   {"buy 2 TXFA7 23000 clordid=12345678901234567", "1 to 16 ASCII characters"},
                   {"buy 2 TXFA7 23000 clordid='a'", "without quotes"},
                   {"buy 2 TXFA7 market rod", "a market order can't rest"}});
}

TEST(RepriceCommand, KeepsTheTimeInForce_UnlessItNamesOneOrGoesToMarket) {
  const Change change = reprice_of("Reprice A000a 22990.5");
  EXPECT_EQ(change.kind, RequestKind::Reprice);
  EXPECT_EQ(change.order_number.view(), "A000a");
  EXPECT_EQ(to_string(change.price), "22990.5");
  EXPECT_EQ(change.time_in_force, TimeInForce{});
  EXPECT_EQ(reprice_of("reprice A0000 22990 fok").time_in_force, TimeInForce::Fok);
  EXPECT_EQ(reprice_of("reprice A0000 market").price_type, PriceType::Market);
  EXPECT_EQ(reprice_of("reprice A0000 market").time_in_force, TimeInForce::Ioc);
  expect_refusals({{"reprice A0000", "the price is missing"},
                   {"reprice 22990", "the price is missing"},
                   {"reprice 22990 A0000", "the price is 'A0000'"},
                   {"reprice A000 22990", "the order number is 'A000'"},
                   {"reprice A0000 22990 2", "unexpected '2'"}});
}

TEST(ReduceCommand, SaysByOrTo) {
  EXPECT_EQ(reduction_of("reduce A0000 by 2").kind, RequestKind::Reduce);
  EXPECT_EQ(reduction_of("reduce A0000 by 2").qty, -2);
  EXPECT_EQ(reduction_of("REDUCE A0000 To 2").qty, 2);
  expect_refusals({{"reduce A0000", "'by' or 'to' is missing"},
                   {"reduce A0000 2", "'2' is neither 'by' nor 'to'"},
                   {"reduce A0000 by", "the quantity is missing"},
                   {"reduce A0000 to 0", "the quantity is '0'"},
                   {"reduce A0000 by 0", "the quantity is '0'"},
                   {"reduce A0000 by -2", "the quantity is '-2'"},
                   {"reduce A0000 by 1 0", "unexpected '0'"}});
}

TEST(ReduceCommand, ThatWouldLeaveNothingOpen_IsRefused) {
  const auto check = [](const std::string& how, const std::string& row) {
    const Listing order = listing_of("state\topen\tfilled\tpending\n" + row + "\n\nrequest\tstep\n1\tT0\n");
    return refusal_of([&] { check_leaves_lots_open(reduction_of("reduce A0000 " + how), order); });
  };
  const std::string partly_filled = "partly-filled\t3\t2\t0";
  EXPECT_EQ(check("by 2", partly_filled), "accepted");
  EXPECT_EQ(check("by 3", partly_filled),
            "A0000 has 3 open and 2 filled, so reducing it by 3 would cancel it; for that: cancel A0000");
  EXPECT_EQ(check("to 3", partly_filled), "accepted");
  EXPECT_THAT(check("to 2", partly_filled), HasSubstr("to a total of 2 would cancel it"));
  EXPECT_THAT(check("by 1", "working\t5\t0\t1"), HasSubstr("an earlier change of A0000 awaits its answer"));
  EXPECT_EQ(check("by 1", "filled\t0\t5\t0"), "order A0000 is filled already");
  EXPECT_THAT(check("by 1", "working\t5"), HasSubstr("lacks the order's 'filled'"));
}

TEST(AccountCommand, TakesTheSpellingOfAnOrdersLineToo) {
  for (const char* line : {"account 11", "Account=11", "account = 11 # hedges"}) {
    EXPECT_EQ(std::get<ChooseAccount>(parse_command(line)).typed, "11") << line;
  }
  EXPECT_EQ(std::get<ChooseAccount>(parse_command("account 1 1")).typed, "1 1");
  expect_refusals({{"accounts=11", "unknown command 'accounts=11'"}});
}

TEST(OnlyAccount, IsNeverOneOfSeveral) {
  EXPECT_EQ(only_account(listing_of("account\tuse\n11\t0\n", "1 account")), AccountId{11});
  const auto refusal = [](const Listing& accounts) { return refusal_of([&] { only_account(accounts); }); };
  EXPECT_EQ(refusal(listing_of("account\n11\n10\n", "2 accounts")),
            "which account? You have 11, 10; add account=N to the line, or choose one for all orders with: account N");
  EXPECT_THAT(refusal(listing_of("account\n11\n", "40 accounts")), HasSubstr("You have 11 and 39 more;"));
  EXPECT_THAT(refusal(listing_of("", "0 accounts")), HasSubstr("you have no account"));
  for (const Listing& unclear : {listing_of("", "unknown command", true), listing_of("account\n11\n", "done"),
                                 listing_of("id\n11\n", "1 account"), listing_of("account\n11\n", "1 error", true)}) {
    EXPECT_THAT(refusal(unclear), HasSubstr("which account? The gateway did not list yours; add account=N"));
  }
}

class Tab : public testing::Test {
 protected:
  Completion press(std::string_view line) {
    asked.clear();
    return complete(line, [&](const std::string& command) {
      asked = command;
      return command == "products" ? products : answer;
    });
  }

  std::optional<Listing> answer;
  std::optional<Listing> products;
  std::string asked;
};

TEST_F(Tab, OffersTheWordsOfTheEverydayCommands_ButNoMarketOrderUnasked) {
  EXPECT_THAT(press("b").choices, ElementsAre("buy ", "batch "));
  EXPECT_THAT(press("rep").choices, ElementsAre("reprice "));
  EXPECT_THAT(press("buy 2 TXFA7 ").choices, IsEmpty());
  EXPECT_THAT(press("reprice A0000 ").choices, IsEmpty());
  EXPECT_THAT(press("buy 2 TXFA7 m").choices, ElementsAre("market "));
  EXPECT_THAT(press("sell 2 TXFA7 23000 a").choices, ElementsAre("account="));
  EXPECT_THAT(press("reduce A0000 ").choices, ElementsAre("by ", "to "));
  EXPECT_THAT(press("buy ").choices, IsEmpty());
  EXPECT_EQ(asked, "");
}

TEST_F(Tab, AsksTheGatewayForSymbols_WhereverOneIsDue) {
  answer = listing_of("symbol\tmarket\nTXFB7\tfutures\nTXFA7\tfutures\n");
  EXPECT_THAT(press("buy 2 txf").choices, ElementsAre("TXFA7 ", "TXFB7 "));
  EXPECT_EQ(asked, "instruments symbol=txf state=open last=101");
  EXPECT_THAT(press("positions symbol=TXFA").choices, ElementsAre("symbol=TXFA7 "));
  EXPECT_EQ(asked, "instruments symbol=TXFA last=101");
  EXPECT_THAT(press("set TwfNew Qty=1|Symbol=TXFB").choices, ElementsAre("Symbol=TXFB7"));
  EXPECT_THAT(press("halt symbol TXFB").choices, ElementsAre("TXFB7 "));
  EXPECT_THAT(press("buy 2 " + std::string(2000, 'T')).choices, IsEmpty());
  EXPECT_EQ(asked, "");
}

TEST_F(Tab, TooManySymbols_AreCutShort_AndItSaysSo) {
  std::string rows = "symbol\n";
  for (int i = 0; i < 100; ++i) rows += "TXO" + std::to_string(i) + '\n';
  answer = listing_of(rows);
  EXPECT_EQ(press("buy 1 T").caveat, "");
  answer = listing_of(rows + "TXO100\n");
  EXPECT_EQ(press("buy 1 T").choices.size(), 100U);
  EXPECT_THAT(press("buy 1 T").caveat, HasSubstr("over 100"));
}

TEST_F(Tab, TooManySymbols_OffersTheirProductsFirst) {
  std::string rows = "symbol\n";
  for (int i = 0; i <= 100; ++i) rows += "TXO" + std::to_string(i) + '\n';
  answer = listing_of(rows);
  products = listing_of("product\tsession\nMXF\tday\nTXF\tday\nTXF\tafter_hours\nTXO\tday\n");
  EXPECT_THAT(press("buy 1 tx").choices, ElementsAre("TXF", "TXO"));
  EXPECT_EQ(press("buy 1 tx").caveat, "");
  EXPECT_THAT(press("orders symbol=").choices, ElementsAre("symbol=MXF", "symbol=TXF", "symbol=TXO"));
  EXPECT_THAT(press("buy 1 TXO").caveat, HasSubstr("over 100"));
}

TEST_F(Tab, OffersOpenOrders_AndNeverTurnsTheStartOfOneIntoAll) {
  answer = listing_of("ordno\nA000A\nA000a\n");
  EXPECT_THAT(press("reprice A000a").choices, ElementsAre("A000a "));
  EXPECT_EQ(asked, "orders state=open last=101");
  EXPECT_THAT(press("cancel ").choices, ElementsAre("all ", "A000A ", "A000a "));
  answer = listing_of("", "0 orders");
  EXPECT_THAT(press("cancel A").choices, IsEmpty());
  answer.reset();
  EXPECT_EQ(press("cancel ").caveat, "the gateway gave no list");
}

TEST_F(Tab, CancelAll_IsCompletedWithoutTheGateway) {
  const Completion completion = press("cancel a");
  EXPECT_THAT(completion.choices, ElementsAre("all "));
  EXPECT_EQ(completion.caveat, "");
  EXPECT_EQ(asked, "");
}

TEST_F(Tab, OffersTheWordsOfTheGatewaysReports) {
  EXPECT_THAT(press("he").choices, ElementsAre("health ", "help "));
  EXPECT_THAT(press("latency ").choices, ElementsAre("history "));
  EXPECT_THAT(press("accounts ").choices, ElementsAre("account=", "first="));
  EXPECT_THAT(press("orders b").choices, ElementsAre("before="));
  EXPECT_THAT(press("fills b").choices, ElementsAre("before="));
}

TEST_F(Tab, OffersAccounts) {
  answer = listing_of("account\n11\n10\n20\n", "3 accounts");
  EXPECT_THAT(press("account 1").choices, ElementsAre("10 ", "11 "));
  EXPECT_THAT(press("buy 2 TXFA7 23000 account=2").choices, ElementsAre("account=20 "));
  EXPECT_THAT(press("fills account=").choices, ElementsAre("account=10 ", "account=11 ", "account=20 "));
  EXPECT_THAT(press("halt account 2").choices, ElementsAre("20 "));
}

TEST(GatewaysReports, GoToTheGatewayAsTheyAre) {
  for (const char* line : {"accounts", "accounts first=3", "whoami", "latency history", "health", "products"}) {
    EXPECT_EQ(std::get<Remote>(parse_command(line)).line, line);
  }
}

}  // namespace
}  // namespace ordergate::console
