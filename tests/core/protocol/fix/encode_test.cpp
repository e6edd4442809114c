// The gateway's messages, byte for byte, and the reason codes that a client's software acts on.
#include <gtest/gtest.h>

#include "core/protocol/fix/reasons.hpp"
#include "tests/core/protocol/fix/acceptor.hpp"

namespace ordergate::fix {
namespace {

using namespace std::chrono_literals;

constexpr Header kHeader{"ORDERGATE", "DEMO", 12, kMorning + 2min + 3s + 45'999us};

std::string text_of(const auto& message, const Header& header = kHeader) {
  Space space;
  return test::FixMessage(encode(space, header, message)).text();
}

// MsgType, and what lies between the header and CheckSum.
std::string body_of(const auto& message) {
  const std::string text = text_of(message);
  const std::size_t begin = text.find(".045|") + 4;
  return text.substr(text.find("|35=") + 4, 1) + text.substr(begin, text.size() - begin - 8);
}

Id id(std::string_view text) { return Id::from(text).value(); }

Report working() {
  return {.price = Price::from_scaled(800'025, 2),
          .exec_id = 0xABC,
          .account = AccountId{10},
          .order_qty = {5},
          .leaves_qty = {5},
          .order_number = *OrderNumber::parse("A0001"),
          .exec_type = ExecType::New,
          .ord_status = OrdStatus::New,
          .side = '1',
          .price_type = PriceType::Limit,
          .time_in_force = TimeInForce::Rod,
          .cl_ord_id = id("b"),
          .symbol = *Symbol::from("XJFL9")};
}

TEST(FixEncode, Logon) {
  EXPECT_EQ(text_of(Logon{.heartbeat_s = 30}),
            "8=FIX.4.4|9=69|35=A|49=ORDERGATE|56=DEMO|34=12|52=20270104-01:02:03.045|98=0|108=30|10=232|");
  EXPECT_EQ(body_of(Logon{.resets_sequence = true}), "A|98=0|108=0|141=Y");
}

TEST(FixEncode, PossibleDuplicate_HasBothTimes) {
  Header header = kHeader;
  header.resent = kMorning + 23h;
  EXPECT_EQ(text_of(GapFill{.new_seq = 20}, header),
            "8=FIX.4.4|9=100|35=4|49=ORDERGATE|56=DEMO|34=12|52=20270105-00:00:00.000|43=Y|122=20270104-01:02:03.045|"
            "123=Y|36=20|10=251|");
}

TEST(FixEncode, ResentAfterTheClockWasSetBack_IsNotSentBeforeItsOriginal) {
  Header header = kHeader;
  header.resent = kMorning;
  EXPECT_NE(text_of(working(), header).find("|52=20270104-01:02:03.045|43=Y|122=20270104-01:02:03.045|"),
            std::string::npos);
}

TEST(FixEncode, OtherSessionMessages) {
  EXPECT_EQ(body_of(Heartbeat{}), "0");
  EXPECT_EQ(body_of(TestRequest{.test_req_id = id("ping")}), "1|112=ping");
  EXPECT_EQ(body_of(ResendRequest{.begin_seq = 4}), "2|7=4|16=0");
  EXPECT_EQ(body_of(Logout{}), "5");
  EXPECT_EQ(body_of(Logout{.why = Why::Stopping}), "5|58=The gateway is stopping");
  EXPECT_EQ(body_of(SessionReject{7, Why::TagMissing, 55, {{'D'}}}),
            "3|45=7|371=55|372=D|373=1|58=Required tag missing: 55");
  EXPECT_EQ(body_of(BusinessReject{7, Why::ConditionalTagMissing, 44, {{'D'}}, id("a")}),
            "j|45=7|372=D|379=a|380=5|58=Conditionally required field missing: 44");
}

TEST(FixEncode, OverMessageRate_NamesTheLimit) {
  EXPECT_EQ(body_of(BusinessReject{.ref_seq = 7, .why = Why::OverMessageRate, .ref_type = {{'H'}}, .ref_id = id("a")}),
            "j|45=7|372=H|379=a|380=0|58=Over your max_messages_per_second; send it again later");
}

TEST(FixEncode, Acknowledgement) {
  EXPECT_EQ(text_of(working()),
            "8=FIX.4.4|9=174|35=8|49=ORDERGATE|56=DEMO|34=12|52=20270104-01:02:03.045|11=b|37=A0001|17=abc|150=0|39=0|"
            "1=10|55=XJFL9|54=1|38=5|40=2|44=8000.25|59=0|151=5|14=0|6=0|60=20270104-01:02:03.045|10=218|");
}

TEST(FixEncode, CopyOfAMarketOrdersFill_HasNoPrice) {
  Report report = working();
  report.exec_type = ExecType::Trade;
  report.ord_status = OrdStatus::PartiallyFilled;
  report.price = {};
  report.price_type = PriceType::ProtectedMarket;
  report.time_in_force = TimeInForce::Ioc;
  report.last_qty = {1};
  report.last_px = Price::from_millionths(-500'000);
  report.cum_qty = {3};
  report.leaves_qty = {2};
  report.avg_px = Price::from_millionths(-333'333);
  report.flags = Report::kCopy;
  EXPECT_EQ(body_of(report),
            "8|11=b|37=A0001|17=abc|150=F|39=1|1=10|55=XJFL9|54=1|38=5|40=K|59=3|32=1|31=-0.5|151=2|14=3|6=-0.333333|"
            "797=Y|60=20270104-01:02:03.045");
}

TEST(FixEncode, StatusOfAnUnknownOrder_StillHasEveryRequiredField) {
  EXPECT_EQ(body_of(Report{.exec_id = 1,
                           .reject = RejectCode::UnknownOrder,
                           .exec_type = ExecType::OrderStatus,
                           .ord_status = OrdStatus::Rejected,
                           .cl_ord_id = id("a"),
                           .other_id = id("why")}),
            "8|11=a|37=NONE|790=why|17=1|150=I|39=8|103=5|55=[N/A]|54=7|38=0|151=0|14=0|6=0|60=20270104-01:02:03.045|"
            "58=unknown_order: this session has no order with that ClOrdID");
}

TEST(FixEncode, OrderCancelReject) {
  Report report = working();
  report.type = MsgType::OrderCancelReject;
  report.answers = MsgType::OrderCancelReplaceRequest;
  report.other_id = id("a");
  report.reject = RejectCode::NothingToReduce;
  report.reject_limit = 5;
  report.reject_actual = 9;
  EXPECT_EQ(body_of(report),
            "9|11=b|37=A0001|41=a|39=0|434=2|102=2|60=20270104-01:02:03.045|58=nothing_to_reduce: cannot raise a "
            "quantity from 5 to 9");
}

TEST(FixEncode, OrderMassCancelReport) {
  Report report = working();
  report.type = MsgType::OrderMassCancelReport;
  report.mass_cancel_type = '1';
  EXPECT_EQ(body_of(report), "r|11=b|37=abc|530=1|531=1|55=XJFL9|54=1|60=20270104-01:02:03.045");
  report.reject = RejectCode::UnknownSymbol;
  EXPECT_TRUE(body_of(report).starts_with("r|11=b|37=abc|530=1|531=0|532=1|")) << body_of(report);
}

TEST(FixReasons, RejectedOrder_HasTheStandardsCode) {
  using enum RejectCode;
  for (const auto& [code, reason] : {std::pair(Halted, 0U),
                                     {UnknownSymbol, 1},
                                     {NoLine, 2},
                                     {MaxOrderQty, 3},
                                     {MaxPosition, 3},
                                     {DuplicateClOrdId, 6},
                                     {Stale, 8},
                                     {Unsupported, 11},
                                     {BadQty, 13},
                                     {UnknownAccount, 15},
                                     {OffTick, 99}}) {
    EXPECT_EQ(ord_rej_reason({code}), reason) << name_of(code);
  }
}

TEST(FixReasons, RejectedCancel_HasTheStandardsCode) {
  using enum RejectCode;
  for (const auto& [code, reason] : {std::pair(TooLate, 0U),
                                     {UnknownOrder, 1},
                                     {PriceAndQty, 2},
                                     {ChangePending, 3},
                                     {DuplicateClOrdId, 6},
                                     {NoLine, 99}}) {
    EXPECT_EQ(cxl_rej_reason({code}), reason) << name_of(code);
  }
}

TEST(FixEncode, CancelByTheExchange_HasItsTimeItsCauseAndTheEcho) {
  DetailedReport cancel{working(),
                        {.exchange_time = kMorning + 7ms, .exchange_status = 47, .cause = CancelCause::Exchange}};
  cancel.report.exec_type = ExecType::Canceled;
  cancel.report.ord_status = OrdStatus::Canceled;
  cancel.report.leaves_qty = {};
  std::ranges::copy(test::with_soh("57=ann|336=DAY|453=1|448=x|"), cancel.detail.echo.bytes.begin());
  EXPECT_EQ(
      body_of(cancel),
      "8|57=ann|11=b|37=A0001|453=1|448=x|336=DAY|17=abc|150=4|39=4|378=8|1=10|55=XJFL9|54=1|38=5|40=2|44=8000.25|"
      "59=0|151=0|14=0|6=0|60=20270104-01:00:00.007|58=exchange: exchange status 47: removed by the price band");
  cancel.report.type = MsgType::OrderCancelReject;
  EXPECT_TRUE(body_of(cancel).starts_with("9|57=ann|11=b|37=A0001|39=4|")) << "it has no Parties in FIX 4.4";
}

TEST(FixText, OfEveryRejectCode_FitsWithoutACut) {
  for (std::uint16_t number = 100; number < 600; ++number) {
    const RejectCode code{number};
    if (name_of(code) == "unknown" || pattern_of(code).find("%y") != std::string_view::npos) continue;
    const bool has_price = pattern_of(code).find("%A") != std::string_view::npos;
    const bool has_lots = code == RejectCode::NothingToReduce || code == RejectCode::MaxOrderQty;
    const std::int64_t large = has_price ? 123'456'750'000 : has_lots ? 65'534 : 999'999;
    Sentence space;
    const std::string_view text =
        explain(Reject{code, code == RejectCode::MarketClosed ? 28'800 : large, large + 1}, space);
    EXPECT_LE(text.size(), 63U) << text;
    EXPECT_TRUE(text.starts_with(std::string(name_of(code)) + ": ")) << text;
  }
}

TEST(FixText, OfEveryReasonAndCause_FitsWithoutACut) {
  for (std::uint8_t number = 0; number < UINT8_MAX; ++number) {
    Sentence space;
    const std::uint32_t largest = Why{number} < Why::Version ? 20'001 : 99'999'999;
    EXPECT_LE(explain(Logout{Why{number}, 0, largest, largest}, space).size(), 63U) << space.data();
    EXPECT_LE(explain(CancelCause{number}, 0, space).size(), 63U) << space.data();
  }
}

TEST(FixText, ThatIsStillTooLong_EndsAtAWord) {
  Report report = working();
  report.reject = RejectCode::Exchange;
  report.reject_actual = 19;
  EXPECT_EQ(test::FixMessage(test::with_soh(text_of(report)))[58],
            "exchange: 19 no order on the same side to protect the price...");
}

}  // namespace
}  // namespace ordergate::fix
