// Rc's bytes, spelt out, and the rules for the values of its forms.
#include <gtest/gtest.h>

#include "core/protocol/rc/report.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::rc {
namespace {

using namespace std::chrono_literals;
using test::from_hex;
using test::to_hex;

constexpr WallTime kDay = std::chrono::sys_days(std::chrono::January / 4 / 2027);  // 0x6b3ae100

template <class Write>
std::string written(Write write) {
  std::string bytes;
  write(ItemWriter(bytes));
  return to_hex(bytes);
}

// '|' stands for the end of a cell.
std::string cells_of(std::string text) {
  std::ranges::replace(text, '|', kCellEnd);
  return text;
}

TEST(RcItems, Integers_AreAsShortAsCanBe_AndAnyWidthIsRead) {
  for (const auto& [number, hex] : {std::pair<std::int64_t, std::string>(0, "f0"),
                                    {1, "9001"},
                                    {255, "90ff"},
                                    {256, "910100"},
                                    {-1, "a000"},
                                    {-100, "a063"},
                                    {-257, "a10100"},
                                    {INT64_MAX, "977fffffffffffffff"},
                                    {INT64_MIN, "a77fffffffffffffff"}}) {
    EXPECT_EQ(written([value = number](ItemWriter items) { items.integer(value); }), hex);
    EXPECT_EQ(ItemReader(from_hex(hex)).integer(), number);
  }
  EXPECT_EQ(ItemReader(from_hex("93 00 00 00 07")).count(), 7U);
  for (const char* hex : {"", "91 01", "a0 01", "f9", "00 41"}) EXPECT_FALSE(ItemReader(from_hex(hex)).count()) << hex;
  EXPECT_FALSE(ItemReader(from_hex("97 80 00 00 00 00 00 00 00")).integer());
}

TEST(RcItems, Strings_HaveAHeadForEachSize) {
  for (const auto& [size, head] : {std::pair<std::size_t, std::string>(0, "f8"),
                                   {1, "00"},
                                   {128, "7f"},
                                   {129, "8000"},
                                   {385, "8100"},
                                   {640, "81ff"},
                                   {641, "820200"},
                                   {65'665, "830000"},
                                   {131'201, "84020000"}}) {
    const std::string text(size, 'x');
    const std::string bytes = from_hex(head) + text;
    EXPECT_EQ(written([&](ItemWriter items) { items.string(text); }), to_hex(bytes)) << size;
    EXPECT_EQ(ItemReader(bytes).string(), text);
    EXPECT_FALSE(ItemReader(std::string_view(bytes).substr(0, bytes.size() - 1)).string()) << size;
  }
}

TEST(RcItems, Times_AreWholeDecimalOrInMicroseconds) {
  EXPECT_EQ(written([](ItemWriter items) { items.time(kDay); }), "936b3ae100");
  EXPECT_EQ(written([](ItemWriter items) { items.time(WallTime(1500ms)); }), "b0080f");
  EXPECT_EQ(written([](ItemWriter items) { items.time(WallTime(1023us + 999ns)); }), "b033ff");
  for (const char* hex : {"b0 08 0f", "b2 30 16 e3 60", "b3 48 59 68 2f 00", "e0 00 00 00 00 16 e3 60"}) {
    const std::string bytes = from_hex(hex);
    ItemReader reader(bytes);
    EXPECT_EQ(reader.time(), WallTime(1500ms)) << hex;
    EXPECT_TRUE(reader.empty());
  }
  for (const char* hex : {"b0 0c 0f", "b0 48 01", "b1 08 0f", "e0 00", "97 7f ff ff ff ff ff ff ff", "f9"}) {
    EXPECT_FALSE(ItemReader(from_hex(hex)).time()) << hex;
  }
}

TEST(RcFrame, Checksum_RotatesAndAdds) {
  std::string bytes;
  append_frame(bytes, Function::Heartbeat, from_hex("90 05"));
  EXPECT_EQ(to_hex(bytes), "a04d03019005");  // the sum goes 0003, 8002, 4091, a04d
  const Frame frame = next_frame(bytes, true, kMaxFrameBytes);
  EXPECT_EQ(frame.function, Function::Heartbeat);
  EXPECT_EQ(to_hex(frame.items), "9005");
  EXPECT_EQ(frame.size_bytes, 6U);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_EQ(next_frame(bytes.substr(0, size), true, kMaxFrameBytes).status, Frame::Status::Incomplete);
  }
  EXPECT_EQ(next_frame(bytes.substr(2), false, kMaxFrameBytes).size_bytes, 4U);
  ++bytes.back();
  EXPECT_EQ(next_frame(bytes, true, kMaxFrameBytes).status, Frame::Status::WrongChecksum);
  EXPECT_EQ(next_frame(from_hex("07 87 ff ff ff ff"), false, kMaxFrameBytes).status, Frame::Status::TooLong);
  EXPECT_EQ(next_frame(from_hex("07 90"), false, kMaxFrameBytes).status, Frame::Status::NoString);
}

TEST(RcFrame, Greeting_IsKnownAtItsFirstWrongByte) {
  EXPECT_EQ(read_greeting("f9rc.0:Check").status, Greeting::Status::Incomplete);
  EXPECT_EQ(read_greeting("f9rc.1").status, Greeting::Status::Foreign);
  EXPECT_EQ(read_greeting("f9rc.0\nmore").size_bytes, 7U);
  EXPECT_TRUE(read_greeting("f9rc.0\n").checksums);
  EXPECT_FALSE(read_greeting("f9rc.0:Checksum=N\n").checksums);
}

TEST(RcCalls, AreToldApart_AndMustBeWhole) {
  const Subscription subscription =
      std::get<Subscription>(read_call(from_hex("f0 90 02 93 6b 3a e1 00 90 09 91 01 02")));
  EXPECT_EQ(subscription.day, kDay);
  EXPECT_EQ(subscription.first_serial, 9U);
  EXPECT_EQ(subscription.filter.bits, 0x102U);
  const std::string batch = from_hex("f9 90 02 90 01 00 4e 90 02 f8");
  ItemReader pairs(std::get<Requests>(read_call(batch)).pairs);
  EXPECT_EQ(next_request(pairs).value().cells, "N");
  EXPECT_EQ(next_request(pairs).value().form, RequestForm::TwfChg);
  for (const char* hex : {"", "f0", "f0 90 03", "f0 f0 f0", "f0 90 01", "f0 90 02 f0 f0", "90 03 f8", "90 01", "f9",
                          "f9 90 02 90 01 f8", "f9 97 ff ff ff ff ff ff ff ff", "f9 90 01 f0 f8"}) {
    EXPECT_TRUE(std::holds_alternative<BadCall>(read_call(from_hex(hex)))) << hex;
  }
}

TEST(RcRequest, NewOrder_HasEveryField_InF9omstwsOrder) {
  Request request;
  ASSERT_FALSE(read_request(
      {RequestForm::TwfNew, cells_of("n|o|a|mine|id|8610|B0001|TXO100A7|0050|desk|2|s|c|l|9.25|+7|i|d|abc|250|")},
      request));
  const OrderTerms& terms = request.terms;
  EXPECT_EQ(
      (std::string{raw(request.kind), raw(request.market), raw(terms.session), terms.account_flag, raw(terms.side),
                   terms.position_effect, raw(terms.price_type), raw(terms.time_in_force), terms.order_source}),
      "NoA2SCLID");
  EXPECT_EQ((std::vector{request.tags.user_data.view(), request.tags.client_order_id.view(), request.broker.view(),
                         request.order_number.view(), request.symbol.view(), request.sub_account.view(),
                         terms.info_source.view()}),
            (std::vector<std::string_view>{"mine", "id", "8610", "B0001", "TXO100A7", "desk", "abc"}));
  EXPECT_EQ(raw(terms.account), 50U);
  EXPECT_EQ(terms.price.millionths, 9'250'000);
  EXPECT_EQ(terms.qty.lots, 7);
  EXPECT_EQ(request.valid_ms, 250U);
}

TEST(RcRequest, DoubtfulValue_IsRefusedByItsFieldsName) {
  const auto fault_in = [](const std::string& tail) {
    Request request;
    const Fault fault = read_request({RequestForm::TwfNew, cells_of("||||id|||TXFA7|" + tail)}, request);
    EXPECT_EQ(request.tags.client_order_id.view(), "id");
    return fault.field;
  };
  EXPECT_EQ(fault_in("10|||B|||8000|1"), "");
  EXPECT_EQ(fault_in("10|||B||m||1|I"), "");
  for (const auto& [tail, field] : {std::pair("10|||B|||8000|70000", "Qty"),
                                    {"10|||B|||8000|0", "Qty"},
                                    {"10|||B|||8000|1O", "Qty"},
                                    {"10|||B|||8000", "Qty"},
                                    {"10|||B|||8,000|1", "Pri"},
                                    {"10|||B|||4294975296|1", "Pri"},
                                    {"10|||B||||1", "Pri"},
                                    {"10|||B||M|8000|1", "Pri"},
                                    {"10|||B|||8000|1|Z", "TimeInForce"},
                                    {"10|||Buy|||8000|1", "Side"},
                                    {"10||||||8000|1", "Side"},
                                    {"|||B|||8000|1", "IvacNo"},
                                    {"12345678|||B|||8000|1", "IvacNo"},
                                    {"10|a\tb||B|||8000|1", "SubacNo"},
                                    {"10|||B|||8000|1|||||x", "the request"}}) {
    EXPECT_EQ(fault_in(tail), field) << tail;
  }
}

TEST(RcRequest, Change_IsACancelOnlyIfItAsksForNothingElse) {
  // Kind, Qty, Pri, PriType and TimeInForce; '!' is a refusal.
  for (const auto& [head, kind] : {std::pair("||||", 'D'),
                                   {"|0|||", 'D'},
                                   {"d||||", 'D'},
                                   {"|-2|||", 'C'},
                                   {"|3|||", 'C'},
                                   {"||8000||", 'P'},
                                   {"|0||M|I", 'P'},
                                   {"Q|3|8000||", 'Q'},
                                   {"|abc|||", '!'},
                                   {"||abc||", '!'},
                                   {"|-0|||", '!'},
                                   {"||||I", '!'},
                                   {"D|3|||", '!'},
                                   {"D||8000||", '!'},
                                   {"|3|8000||", '!'},
                                   {"C||||", '!'},
                                   {"C|3|8000||", '!'},
                                   {"P||||", '!'},
                                   {"N||||", '!'}}) {
    Request request;
    const Fault fault = read_request({RequestForm::TwfChg, cells_of(std::string(head) + "||||||A0000")}, request);
    EXPECT_EQ(fault ? '!' : raw(request.kind), kind) << head;
  }
  Request request;
  EXPECT_EQ(read_request({RequestForm::TwfChg, ""}, request).code, RejectCode::UnknownOrder);
}

TEST(RcReport, IsItsFormItsSerialsAndItsCells) {
  ReportWriter writer;
  const auto items_of = [&](const auto& report) {
    return next_frame(writer.frame_of(report), true, kMaxFrameBytes).items;
  };
  const WallTime time = kDay + 1h + 2min + 3s + 45us;
  EXPECT_EQ(items_of(Fill{{7, 1}, 12, time, {3}, Price::from_scaled(-25, 2)}),
            from_hex("90 05 90 07 90 01 1f") + cells_of("12|20270104010203.000045|3|-0.25"));
  const Update update{.form = ReportForm::AfterFill,
                      .order_state = State::Filled,
                      .request_state = State::PartlyFilled,
                      .error = {0, "a\x01z"},
                      .before = {3},
                      .filled = {65'535},
                      .filled_amount = -Amount{2'000'000'000'500'000} * 65'535};
  EXPECT_EQ(items_of(update).substr(5), cells_of("f4|f3|0||3|0|0||a?z||65535|-131070000032767.5"));
}

}  // namespace
}  // namespace ordergate::rc
