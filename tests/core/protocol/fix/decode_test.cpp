// From a client's bytes to a request: frames, values, fields and the terms of an order.
#include <gtest/gtest.h>

#include "core/protocol/fix/values.hpp"
#include "tests/core/protocol/fix/acceptor.hpp"

namespace ordergate::fix {
namespace {

using namespace std::chrono_literals;
using test::fix_frame;
using test::with_soh;
using Status = Frame::Status;

const std::string kHeartbeat =
    with_soh("8=FIX.4.4|9=56|35=0|49=DEMO|56=ORDERGATE|34=2|52=20270104-01:00:00.000|10=123|");

TEST(FixFrame, Message_IsWholeWithItsLastByteAndNoSooner) {
  for (std::size_t size = 0; size < kHeartbeat.size(); ++size) {
    EXPECT_EQ(next_frame(kHeartbeat.substr(0, size)).status, Status::Incomplete) << size;
  }
  const std::string stream = kHeartbeat + "8=FI";
  EXPECT_EQ(next_frame(stream).status, Status::Whole);
  EXPECT_EQ(next_frame(stream).bytes, kHeartbeat);
}

TEST(FixFrame, BodyLengthWithLeadingZeros_IsTaken) {
  EXPECT_EQ(next_frame(test::with_check_sum("8=FIX.4.4|9=000005|35=0|")).status, Status::Whole);
}

TEST(FixFrame, Garbage_IsSkippedUpToWhatMayBeAMessage) {
  for (const std::string garbage : {"\r\n", "GET / HTTP/1.1\r\n", "8=FIX.4.4\0019=x\001", "58=FIX is fun\001a\001"}) {
    std::string stream = garbage + kHeartbeat;
    while (next_frame(stream).status == Status::Garbled) stream.erase(0, next_frame(stream).bytes.size());
    EXPECT_EQ(stream, kHeartbeat) << garbage;
  }
  EXPECT_EQ(next_frame("junk8=F").bytes, "junk");
}

TEST(FixFrame, BodyOverTheLimit_IsGarbledBeforeItHasCome) {
  EXPECT_EQ(next_frame(fix_frame("35=0|58=" + std::string(8183, 'x') + '|')).status, Status::Whole);
  EXPECT_EQ(next_frame(with_soh("8=FIX.4.4|9=8193|")).status, Status::Garbled);
  EXPECT_EQ(next_frame(with_soh("8=FIX.4.4|9=18446744073709551621|35=0|")).status, Status::Garbled);
}

TEST(FixFrame, CheckSum_CountsBytesAsUnsigned) {
  EXPECT_EQ(check_sum(""), 0);
  EXPECT_EQ(check_sum("\x80\x01"), 129);
  EXPECT_EQ(check_sum(std::string(1001, '\xff')), 23);
}

TEST(FixValues, Number_IsDigitsUpToTheLimit) {
  EXPECT_EQ(to_number("0"), 0U);
  EXPECT_EQ(to_number("00042"), 42U);
  EXPECT_EQ(to_number("2000000000"), 2'000'000'000U);
  for (const char* text : {"", "-1", "+1", "1.0", " 1", "1x", "2000000001", "18446744073709551617"}) {
    EXPECT_EQ(to_number(text), std::nullopt) << text;
  }
}

TEST(FixValues, Timestamp_HasAnyPrecisionThatEnginesSend) {
  EXPECT_EQ(to_time("20270104-01:00:00"), kMorning);
  EXPECT_EQ(to_time("20270104-01:02:03.004"), kMorning + 2min + 3s + 4ms);
  EXPECT_EQ(to_time("20270104-01:00:00.000005"), kMorning + 5us);
  EXPECT_EQ(to_time("20270104-01:00:00.123456789999"), kMorning + 123'456'789ns);
  EXPECT_EQ(to_time("20270104-00:59:60"), kMorning) << "a leap second";
  EXPECT_EQ(to_time("00010101-00:00:00"), WallTime::min());
  EXPECT_EQ(to_time("99991231-23:59:59"), WallTime::max());
}

TEST(FixValues, TimestampOfAnotherForm_IsNone) {
  for (const char* text : {"", "20270104", "20270104 01:00:00", "2027-01-04T01:00:00", "20270229-01:00:00",
                           "20271301-01:00:00", "20270104-24:00:00", "20270104-01:60:00", "20270104-01:00:61",
                           "20270104-01:00:00.", "20270104-01:00:00Z", "20270104-01:00:00.1x", "2027010x-01:00:00"}) {
    EXPECT_EQ(to_time(text), std::nullopt) << text;
  }
}

TEST(FixFields, DataField_MayHoldDelimitersAndWhatLooksLikeFields) {
  const std::string frame = fix_frame("35=D|354=9|355=a|11=evil|11=good|");
  const Message message(frame);
  EXPECT_FALSE(message.fault());
  EXPECT_EQ(message[Tag::ClOrdId], "good");
}

// The delimiters are looked for in blocks, so a field meets every place in one, and the frame's end too.
TEST(FixFields, FieldOfAnyLength_IsFoundWithThoseAroundIt) {
  for (std::size_t size = 1; size <= 200; ++size) {
    const std::string text(size, 'x');
    const std::string data = "354=" + std::to_string(size) + "|355=" + std::string(size, '|') + '|';
    for (const std::string& rest : {std::string("|55=B|"), "|" + data + "55=B|", "|55=B|" + data}) {
      std::string fields = "35=D|11=a|58=";
      const std::string frame = fix_frame(fields.append(text).append(rest));
      const Message message(frame);
      EXPECT_FALSE(message.fault()) << fields;
      EXPECT_EQ(message[Tag::Text], text);
      EXPECT_EQ(message[Tag::ClOrdId], "a");
      EXPECT_EQ(message[Tag::Symbol], "B");
    }
  }
}

TEST(FixFields, DataLengthThatIsWrong_IsAFault) {
  for (const char* length : {"2", "4", "2000000000"}) {
    const Fault fault = Message(fix_frame(std::string("35=D|354=") + length + "|355=abc|")).fault();
    EXPECT_EQ(fault.why, Why::BadValue) << length;
    EXPECT_EQ(raw(fault.tag), 354U);
  }
}

TEST(FixFields, Value_MayHoldAnEqualsSign) { EXPECT_EQ(Message(fix_frame("35=A|554=a=b==|"))[Tag::Password], "a=b=="); }

TEST(FixFields, DefinedTypes_AreThoseOfVersion44AndUsersOwn) {
  for (const char* type : {"0", "9", "E", "Z", "a", "z", "AA", "AZ", "BH", "U1", "U100"}) {
    EXPECT_TRUE(is_defined_type(type)) << type;
  }
  for (const char* type : {"", "I", "O", "*", "BI", "Aa", "ZZ", "AAA"}) EXPECT_FALSE(is_defined_type(type)) << type;
}

struct Decoded : Request {
  explicit Decoded(const std::string& fields) {
    const std::string frame = fix_frame("35=" + fields + '|');
    const Message message(frame);
    first_sent = kMorning;
    fault = message.fault() ? message.fault() : decode(message, *this);
  }

  Fault fault;
};

// A limit order in which these fields take the place of the usual ones.
Decoded order_with(const std::string& fields) {
  std::string text = "D|" + fields;
  for (const std::string usual : {"|11=a", "|55=TXFA7", "|54=1", "|38=1", "|40=2", "|44=23000"}) {
    if (text.find(usual.substr(0, 4)) == std::string::npos) text += usual;
  }
  return Decoded(text);
}

TEST(FixRequest, NewOrderSingle_GivesItsTerms) {
  const std::string frame = with_soh(
      "8=FIX.4.4|9=166|35=D|34=7|49=DEMO|52=20270104-01:00:00.000|56=ORDERGATE|1=1234567|11=g5:17|21=1|38=33|40=2|"
      "44=8000.25|54=2|55=XJFL9|59=4|60=20270104-01:00:00|77=C|20001=123456789012|10=139|");
  ASSERT_EQ(next_frame(frame).status, Status::Whole);
  const Message message(frame);
  Request request;
  ASSERT_FALSE(message.fault());
  ASSERT_FALSE(decode(message, request));
  EXPECT_EQ(request.type, MsgType::NewOrderSingle);
  EXPECT_EQ(request.unsupported, RejectCode::None);
  EXPECT_EQ(request.cl_ord_id.view(), "g5:17");
  EXPECT_EQ(request.symbol.view(), "XJFL9");
  EXPECT_EQ(request.t0, Stamp(123'456'789'012ns));
  EXPECT_EQ(request.terms.account, AccountId{1234567});
  EXPECT_EQ(request.terms.qty.lots, 33);
  EXPECT_EQ(request.terms.price.millionths, 8'000'250'000);
  EXPECT_EQ(request.terms.side, Side::Sell);
  EXPECT_EQ(request.terms.price_type, PriceType::Limit);
  EXPECT_EQ(request.terms.time_in_force, TimeInForce::Fok);
  EXPECT_EQ(request.terms.position_effect, 'C');
}

TEST(FixRequest, WhatAnOrderLeavesOut_HasItsDefault) {
  const Decoded order = order_with("54=1");
  EXPECT_EQ(order.terms.time_in_force, TimeInForce::Rod);
  EXPECT_EQ(order.terms.position_effect, 'O');
  EXPECT_EQ(order.terms.account, AccountId{});
  EXPECT_EQ(order.t0, Stamp{});
}

TEST(FixRequest, MarketOrder_IsImmediateAndHasNoPrice) {
  for (const auto& [field, type] : {std::pair("40=1", PriceType::Market), {"40=K", PriceType::ProtectedMarket}}) {
    const Decoded order = order_with(field);
    EXPECT_EQ(order.terms.price_type, type);
    EXPECT_EQ(order.terms.time_in_force, TimeInForce::Ioc);
    EXPECT_EQ(order.terms.price, Price{});
  }
}

TEST(FixRequest, Numbers_MayBeWrittenInAnyWayThatFixAllows) {
  for (const char* fields : {"38=5.0|44=23.5", "38=005|44=0023.50000000000", "38=5.|44=23.5"}) {
    const Decoded order = order_with(fields);
    EXPECT_EQ(order.terms.qty.lots, 5) << fields;
    EXPECT_EQ(order.terms.price.millionths, 23'500'000) << fields;
  }
  EXPECT_EQ(order_with("44=-.5").terms.price.millionths, -500'000) << "a spread's";
  EXPECT_EQ(order_with("38=65535").terms.qty.lots, 65535);
}

TEST(FixRequest, ValidFixThatTheExchangeLacks_IsRefusedAsAnOrder) {
  using enum RejectCode;
  const std::initializer_list<std::pair<std::string, RejectCode>> cases{
      {"54=5", BadSide},           {"38=0", BadQty},
      {"38=-1", BadQty},           {"38=1.5", BadQty},
      {"38=65536", BadQty},        {"38=4294967297", BadQty},
      {"44=1.0000001", BadPrice},  {"44=99999999999", BadPrice},
      {"40=3", BadPriceType},      {"59=1", BadTimeInForce},
      {"77=R", BadPositionEffect}, {"1=HOUSE", UnknownAccount},
      {"1=0", UnknownAccount},     {"18=6", Unsupported},
      {"99=22000", Unsupported},   {"110=1", Unsupported},
      {"111=1", Unsupported},      {"210=1", Unsupported},
      {"389=2", Unsupported},      {"168=20270104-02:00:00", Unsupported}};
  for (const auto& [field, code] : cases) {
    const Decoded order = order_with(field);
    EXPECT_FALSE(order.fault) << field;
    EXPECT_EQ(order.unsupported, code) << field;
    EXPECT_EQ(raw(order.unsupported_tag), std::stoul(field));
  }
  EXPECT_EQ(order_with("99=0|110=0.0|111=0").unsupported, None) << "some engines write a zero for none";
}

TEST(FixRequest, FieldThatIsNoValidFix_IsAFaultOfTheMessage) {
  const std::initializer_list<std::pair<std::string, Why>> cases{
      {"54=Z", Why::BadValue},    {"54=12", Why::BadFormat},     {"38=+1", Why::BadFormat},
      {"44=1e3", Why::BadFormat}, {"44=23,000", Why::BadFormat}, {"44=1.2.3", Why::BadFormat},
      {"60=now", Why::BadFormat}, {"20001=-5", Why::BadFormat},  {"11=" + std::string(49, 'x'), Why::BadLabel},
      {"11=a\tb", Why::BadLabel}, {"55=台指", Why::BadLabel}};
  for (const auto& [field, why] : cases) {
    const Fault fault = order_with(field).fault;
    EXPECT_EQ(fault.why, why) << field;
    EXPECT_EQ(raw(fault.tag), std::stoul(field));
  }
  EXPECT_EQ(order_with("11=" + std::string(48, 'x')).cl_ord_id.view(), std::string(48, 'x'));
}

TEST(FixRequest, Replace_LeavesZeroWhatItDoesNotState) {
  const Decoded replace("G|11=b|41=a|38=3");
  EXPECT_FALSE(replace.fault);
  EXPECT_EQ(replace.other_id.view(), "a");
  EXPECT_EQ(replace.terms.qty.lots, 3);
  EXPECT_FALSE(replace.has_price);
  EXPECT_EQ(replace.terms.price_type, PriceType{});
  EXPECT_EQ(replace.terms.time_in_force, TimeInForce{});
  EXPECT_TRUE(Decoded("G|11=b|41=a|44=0").has_price);
}

TEST(FixRequest, Cancel_MayRepeatTheOrdersFields) {
  const Decoded cancel("F|11=b|41=a|37=A0000|1=10|55=TXFA7|54=2|38=0|40=2|44=23000|59=0");
  EXPECT_FALSE(cancel.fault);
  EXPECT_EQ(cancel.unsupported, RejectCode::None);
  EXPECT_EQ(cancel.side, '2');
}

TEST(FixRequest, StatusAndMassCancel_KeepWhatIsEchoed) {
  EXPECT_EQ(Decoded("H|11=a|790=why").other_id.view(), "why");
  EXPECT_EQ(Decoded("q|11=a|530=7").mass_cancel_type, '7');
  const Decoded by_product("q|11=a|530=3");
  EXPECT_EQ(by_product.mass_cancel_type, '3');
  EXPECT_EQ(by_product.unsupported, RejectCode::Unsupported);
}

void expect_refused(const Decoded& request, RejectCode code, unsigned tag) {
  EXPECT_FALSE(request.fault);
  EXPECT_EQ(request.unsupported, code);
  EXPECT_EQ(raw(request.unsupported_tag), tag);
}

TEST(FixInstructions, OneThatTheGatewayLacks_RefusesTheOrder) {
  for (const std::string field : {"847=1",
                                  "847=1001",
                                  "211=-5",
                                  "388=0",
                                  "849=0.1",
                                  "126=20270104-05:00:00",
                                  "432=20270105",
                                  "152=1000000",
                                  "78=1|79=x|80=1",
                                  "100=XCME",
                                  "207=XSES",
                                  "15=EUR",
                                  "63=1",
                                  "65=WI",
                                  "117=quote",
                                  "423=1",
                                  "854=0",
                                  "640=5",
                                  "711=1|311=TAIEX",
                                  "454=1|455=FTF7|456=A",
                                  "232=1|233=MINQTY|234=2",
                                  "625=PREOPEN",
                                  "555=1|600=MXFA7"}) {
    SCOPED_TRACE(field);
    const auto tag = static_cast<unsigned>(std::stoul(field));
    expect_refused(order_with(field), RejectCode::Unsupported, tag);
    expect_refused(Decoded("G|11=b|41=a|38=1|" + field), RejectCode::Unsupported, tag);
    expect_refused(Decoded("F|11=b|41=a|" + field), RejectCode::None, 0);
  }
}

TEST(FixInstructions, HarmlessTagsAndValues_ArePassedOver) {
  for (const char* fields : {"21=1|528=A|529=1 A|581=1|582=04|376=x|526=y|107=TAIEX future|460=7|12=0.5|13=1",
                             "100=XTAF|207=TAIFEX|15=TWD|63=0|423=2|854=1|114=N|211=0|78=0", "47=A|109=fund|204=0",
                             "1028=N|1031=Y|1032=2|9999=ours"}) {
    SCOPED_TRACE(fields);
    expect_refused(order_with(fields), RejectCode::None, 0);
  }
}

// A tag gets onto this list only by a decision that it is harmless, or that its value is read.
TEST(FixInstructions, OfAllStandardTags_OnlyTheKnownOnesLeaveAPlainOrder) {
  std::string passed;
  for (int tag = 1; tag < 5000; ++tag) {
    for (const char* value : {"7", "1", "Y", "A", "20270104", "20270104-01:00:00", "US", "EUR"}) {
      const Decoded order("D|11=a|55=TXFA7|54=1|38=1|40=2|44=1|" + std::to_string(tag) + '=' + value);
      if (order.fault || order.unsupported != RejectCode::None) continue;
      passed += ' ' + std::to_string(tag);
      break;
    }
  }
  EXPECT_EQ(passed,
            " 1 12 13 21 22 37 47 58 60 66 70 75 76 89 93 106 107 109 140 198 200 203 204 229 231 336 348 349 350 351 "
            "354 355 376 377 460 470 471 472 479 526 528 529 541 544 581 582 583 586 590 591 635 660 854 1028 1029 "
            "1030 1031 1032 1091 1128 1129 1156");
}

TEST(FixInstructions, Parties_MayNameTheAccountButNoOtherOwner) {
  EXPECT_EQ(order_with("453=2|448=ann|452=11|448=11|447=D|452=24").terms.account, AccountId{11});
  expect_refused(order_with("1=11|453=1|448=11|452=38"), RejectCode::None, 0);
  expect_refused(order_with("1=10|453=1|448=11|452=24"), RejectCode::Unsupported, 448);
  expect_refused(order_with("453=1|448=FUND|452=24"), RejectCode::UnknownAccount, 448);
  expect_refused(order_with("453=1|448=F999|452=14"), RejectCode::Unsupported, 452);
}

TEST(FixInstructions, EveryTradingSessionOfTheGroup_Counts) {
  for (const auto& [fields, session] : {std::pair("386=2|336=DAY|336=REGULAR", TradingSession::Day),
                                        {"386=2|336=DAY|336=NIGHT", TradingSession::Unstated},
                                        {"386=3|336=DAY|336=TEA|336=NIGHT", kUnknownSession},
                                        {"336=NIGHT|386=1", TradingSession::AfterHours}}) {
    const Decoded order = order_with(fields);
    EXPECT_FALSE(order.fault) << fields;
    EXPECT_EQ(order.terms.session, session) << fields;
  }
  expect_refused(Decoded("q|11=a|530=7|336=DAY"), RejectCode::Unsupported, 336);
}

TEST(FixInstrument, ProductAndTerms_SpellTheSymbol) {
  for (const auto& [fields, symbol] : {std::pair("55=TXF|167=FUT|200=202701", "TXFA7"),
                                       {"55=TXF|200=202612|202=0", "TXFL6"},
                                       {"55=TXO|167=OPT|200=202702|201=1|202=23000", "TXO23000B7"},
                                       {"55=TXO|167=OPT|200=202712|201=0|202=9500.0", "TXO09500X7"},
                                       {"55=TXO|461=OPEICS|200=202701w2|202=23000", "TX223000M7"},
                                       {"55=MXF|200=202701w1", "MX1A7"},
                                       {"55=MXF|200=202701w3", "MXFA7"},
                                       {"55=TXF|48=TXFB7|22=8", "TXFB7"},
                                       {"55=[N/A]|48=MXFA7", "MXFA7"},
                                       {"55=TXO23000M7|48=TXO23000M7|200=202701|201=0|202=23000", "TXO23000M7"},
                                       {"55=CDO00625A7|202=62.5", "CDO00625A7"},
                                       {"55=TXFA7/B7|167=MLEG", "TXFA7/B7"}}) {
    SCOPED_TRACE(fields);
    const Decoded order = order_with(fields);
    expect_refused(order, RejectCode::None, 0);
    EXPECT_EQ(order.symbol.view(), symbol);
  }
  EXPECT_EQ(Decoded("D|11=a|48=MXFA7|54=1|38=1|40=1").symbol.view(), "MXFA7");
  EXPECT_EQ(order_with("200=20270120|231=200|167=FUT").claims,
            (InstrumentClaims{200, TradeDate{20270120}, Market::Futures}));
}

TEST(FixInstrument, TagThatDoesNotFitTheSymbol_RefusesTheRequest) {
  for (const auto& [fields, tag] : {std::pair("48=MXFA7", 48U),
                                    {"55=TXF|48=MXFA7", 48},
                                    {"200=202702", 200},
                                    {"200=203701", 200},
                                    {"55=TXF|200=201701", 200},
                                    {"55=TXF|200=202701w1", 200},
                                    {"201=1", 201},
                                    {"202=23000", 202},
                                    {"167=CS", 167},
                                    {"167=MLEG", 167},
                                    {"167=FUT|461=OCEICS", 461},
                                    {"55=TXO23000A7|201=0", 201},
                                    {"55=TXO23000A7|202=2300", 202},
                                    {"55=CDO00625A7|202=65", 202},
                                    {"55=TXO|167=OPT|200=202701|202=23000", 201},
                                    {"55=TXO|200=202701|201=1", 202},
                                    {"55=TXO|200=202701|201=1|202=23000.5", 202},
                                    {"55=TXF|167=FUT|200=202701|202=23000", 202},
                                    {"200=20270120|541=20270121", 541},
                                    {"55=TXFA7/B7|200=202701", 200}}) {
    SCOPED_TRACE(fields);
    expect_refused(order_with(fields), RejectCode::UnknownSymbol, tag);
  }
  expect_refused(Decoded("F|11=b|41=a|55=TXFA7|48=MXFA7"), RejectCode::UnknownSymbol, 48);
  expect_refused(Decoded("q|11=b|530=1|55=TXFA7|200=202702"), RejectCode::UnknownSymbol, 200);
}

TEST(FixEcho, HasTheAddressTurnedRound_AndOnlyWholeParts) {
  const auto echo_with = [](const std::string& fields) { return test::with_bars(order_with(fields).echo.view()); };
  EXPECT_EQ(echo_with("50=ann|57=desk|142=TPE|453=1|448=x|9000=ours|452=3|802=1|523=y|803=2|386=1|336=DAY"),
            "50=desk|57=ann|143=TPE|336=DAY|453=1|448=x|452=3|802=1|523=y|803=2|");
  EXPECT_EQ(echo_with("50=ann|453=2|448=x|448=" + std::string(175, 'y')), "57=ann|");
  EXPECT_EQ(echo_with("50=a\tb|453=1|448=x"), "453=1|448=x|");
  EXPECT_EQ(echo_with("142=" + std::string(187, 'x')).size(), sizeof(Echo));
  EXPECT_EQ(echo_with("142=" + std::string(188, 'x')), "");
}

}  // namespace
}  // namespace ordergate::fix
