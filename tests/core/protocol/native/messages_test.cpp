// The bytes here are written from the tables of docs/client-protocol.md, a field to a word.
#include <gtest/gtest.h>

#include "core/protocol/native/frame.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::native {
namespace {

using test::from_hex;
using test::to_hex;
using Status = Frame::Status;

constexpr Stamp kPlanned{Nanos{0x0102030405060708}};
constexpr Stamp kT0{Nanos{0x1112131415161718}};
constexpr Tags kTags{*FixedText<16>::from("g:1"), *FixedText<16>::from("0123456789abcdef")};
constexpr OrderNumber kOrdNo = *OrderNumber::parse("A000z");
constexpr BrokerId kBroker = *BrokerId::from("8610");

template <class Message>
void expect_frame(const Message& message, std::string_view text, std::string_view hex) {
  const std::string bytes = from_hex(hex);
  ByteQueue queue(1024);
  ASSERT_TRUE(append_frame(queue, message, text));
  EXPECT_EQ(to_hex(queue.view()), to_hex(bytes));

  const Frame frame = next_frame(bytes, kMaxClientFrameBytes);
  ASSERT_EQ(frame.status, Status::Whole);
  EXPECT_EQ(frame.type, Message::kType);
  EXPECT_EQ(frame.text, text);
  EXPECT_EQ(to_hex(bytes_of(frame.as<Message>().value())), to_hex(bytes_of(message)));
}

TEST(NativeBytes, LogonAndLinkMessages) {
  expect_frame(
      Logon{.flags = Logon::kFollow,
            .session = SessionId{5},
            .epoch = Epoch{0x4d},
            .boot = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
            .last_report = ReportNumber{0x100}},
      "n", "2f00 0100 2800  0100 0100 05000000 4d00000000000000 0102030405060708090a0b0c0d0e0f10 00010000 00000000 6e");
  expect_frame(Challenge{}, "r", "0700 0200 0000  72");
  expect_frame(Proof{}, "c", "0700 0300 0000  63");
  expect_frame(Welcome{.epoch = Epoch{0x4d},
                       .session = SessionId{5},
                       .last_request = RequestId{6},
                       .last_report = ReportNumber{7},
                       .heartbeat_ms = 1000},
               "v", "1f00 0400 1800  4d00000000000000 05000000 06000000 07000000 e8030000 76");
  expect_frame(CaughtUp{}, "", "0600 0500 0000");
  expect_frame(Logout{Logout::kFinal}, "no", "0a00 0600 0200  0100 6e6f");
  expect_frame(Heartbeat{}, "", "0600 0700 0000");
}

TEST(NativeBytes, NewOrder) {
  const NewOrder order{.planned = kPlanned,
                       .t0 = kT0,
                       .terms = {.price = Price::from_millionths(109'250'000),
                                 .account = AccountId{10},
                                 .qty = Qty{33},
                                 .side = Side::Buy,
                                 .time_in_force = TimeInForce::Ioc,
                                 .position_effect = 'C',
                                 .account_flag = '2',
                                 .order_source = 'D',
                                 .session = TradingSession::AfterHours},
                       .tags = kTags,
                       .id = RequestId{9},
                       .valid_ms = 250,
                       .order_number = kOrdNo,
                       .broker = kBroker,
                       .sub_account = *SubAccount::from("sub"),
                       .market = Market::Futures};
  expect_frame(order, "XJFL9",
               "7300 0a00 6800"
               "0807060504030201 1817161514131211 d005830600000000 0a000000 2100"   // 0
               "42 4c 49 43 32 44 393939 41"                                        // 30
               "673a3100000000000000000000000000 30313233343536373839616263646566"  // 40
               "09000000 fa000000 413030307a 38363130000000"                        // 72
               "73756200000000000000 66 00"                                         // 92
               "584a464c39");
}

TEST(NativeBytes, Change) {
  const Change change{.planned = kPlanned,
                      .t0 = kT0,
                      .price = Price::from_millionths(-1),
                      .tags = kTags,
                      .id = RequestId{9},
                      .order = Serial{3},
                      .qty = -2,
                      .order_number = kOrdNo,
                      .broker = kBroker,
                      .kind = RequestKind::Reprice,
                      .price_type = PriceType::ProtectedMarket,
                      .time_in_force = TimeInForce::Fok,
                      .market = Market::Options,
                      .session = TradingSession::Day};
  expect_frame(change, "",
               "5e00 0b00 5800"
               "0807060504030201 1817161514131211 ffffffffffffffff"                 // 0
               "673a3100000000000000000000000000 30313233343536373839616263646566"  // 24
               "09000000 03000000 feffffff 413030307a 38363130000000"               // 56
               "50 6d 46 6f 4e 000000");                                            // 80
}

TEST(NativeBytes, Report) {
  const Report report{.number = ReportNumber{1},
                      .session = SessionId{2},
                      .id = RequestId{3},
                      .order = Serial{4},
                      .price = Price::from_millionths(5),
                      .fill_price = Price::from_millionths(6),
                      .reject_limit = 7,
                      .reject_actual = 8,
                      .tags = kTags,
                      .account = AccountId{9},
                      .ordered = Qty{10},
                      .open = Qty{11},
                      .filled = Qty{12},
                      .fill_qty = Qty{13},
                      .removed_qty = Qty{14},
                      .reject = RejectCode::MaxOrderQty,
                      .exchange_status = 248,
                      .order_number = kOrdNo,
                      .request_kind = RequestKind::Reduce,
                      .event = EventKind::Rejected,
                      .state = OrderState::PartlyFilled,
                      .side = Side::Sell,
                      .flags = Report::kAnswer,
                      .trade_date = TradeDate{15}};
  expect_frame(report, "X",
               "7f00 0c00 7800"
               "01000000 02000000 03000000 04000000"                                  // 0
               "0500000000000000 0600000000000000 0700000000000000 0800000000000000"  // 16
               "673a3100000000000000000000000000 30313233343536373839616263646566"    // 48
               "09000000 0a00 0b00 0c00 0d00 0e00 3101 f800"                          // 80
               "413030307a 43 07 04 53 01 00000000"                                   // 98
               "0f000000 00000000"                                                    // 112
               "58");
}

TEST(NativeBytes, ReportOfTheFirstRelease_IsReadWithoutATradeDate) {
  const Report sent{.flags = Report::kAnswer, .trade_date = TradeDate{15}};
  const auto read_first = [&](std::size_t size) {
    return Frame{.fields = bytes_of(sent).substr(0, size)}.as<Report>();
  };
  EXPECT_EQ(read_first(112).value().flags, Report::kAnswer);
  EXPECT_EQ(read_first(112).value().trade_date, TradeDate{});
  EXPECT_FALSE(read_first(111));
}

TEST(NativeBytes, CommandMessages) {
  expect_frame(Command{7}, "halt", "0e00 1400 0400  07000000 68616c74");
  expect_frame(Rows{7}, "a\tb\n", "0e00 1500 0400  07000000 6109620a");
  expect_frame(Done{7, Done::kFailed}, "no", "1000 1600 0800  07000000 01000000 6e6f");
}

TEST(NativeFrames, FieldsOfALaterRelease_AreIgnored_AndTheTextIsStillFound) {
  const std::string bytes = from_hex("1300 1600 0b00  07000000 01000000 aabbcc 6e6f");
  const Frame frame = next_frame(bytes, kMaxClientFrameBytes);
  EXPECT_EQ(frame.as<Done>().value().flags, Done::kFailed);
  EXPECT_EQ(frame.text, "no");
}

TEST(NativeFrames, MissingFields_AreNotReadFromTheText) {
  const std::string bytes = from_hex("1000 1600 0700  07000000 010000 006e6f");
  EXPECT_FALSE(next_frame(bytes, kMaxClientFrameBytes).as<Done>());
}

TEST(NativeFrames, EveryPrefix_IsIncomplete_AndWhatFollowsIsLeft) {
  const std::string bytes = from_hex("0a00 0600 0200 0100 6e6f  0600 0700 0000");
  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    const Frame frame = next_frame(std::string_view(bytes).substr(0, size), kMaxClientFrameBytes);
    EXPECT_EQ(frame.status, size < 10 ? Status::Incomplete : Status::Whole) << size;
    EXPECT_EQ(frame.text, size < 10 ? "" : "no");
  }
}

TEST(NativeFrames, ImpossibleSizes_AreMalformedFromTheHeaderAlone) {
  for (const char* header :
       {"0000 0700 0000", "0500 0700 0000", "0a00 0600 0500", "0a00 0600 ffff", "0104 1400 0400"}) {
    EXPECT_EQ(next_frame(from_hex(header), kMaxClientFrameBytes).status, Status::Malformed) << header;
  }
  EXPECT_EQ(next_frame(from_hex("0004 1400 0400"), kMaxClientFrameBytes).status, Status::Incomplete);
}

TEST(NativeFrames, WhatDoesNotFit_WritesNothing) {
  ByteQueue small(9);
  EXPECT_FALSE(append_frame(small, Command{}));
  EXPECT_TRUE(small.empty());
  ByteQueue large(100'000);
  EXPECT_FALSE(append_frame(large, Rows{}, std::string(65'526, 'x')));
  EXPECT_TRUE(append_frame(large, Rows{}, std::string(65'525, 'x')));
  EXPECT_EQ(large.size(), kMaxGatewayFrameBytes);
}

}  // namespace
}  // namespace ordergate::native
