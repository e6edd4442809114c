#include "core/protocol/tmp/codec.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/files.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::tmp {
namespace {

using test::from_hex;
using test::to_hex;

constexpr Header kHeader{7, {1'700'000'000, 123}, 100, 1};
constexpr std::string_view kL10 = "00 14 00 00 00 00 65 53 F1 00 00 7B 0A 00 64 00 01 00 00 00 00 00 A7";
// The fields of order() before and after its symbol.
constexpr std::string_view kIds = "30 0102 0304 4130303078 00050607 7573657264617461";
constexpr std::string_view kTerms = "fffffffe 0021 0012d687 31 02 02 03 43";

template <class Message>
std::string encoded(const Message& message) {
  std::string bytes(kMaxFrameBytes, '\x55');
  bytes.resize(encode(bytes, message));
  return bytes;
}

// The pieces, with their checksum.
std::string frame_of(std::initializer_list<std::string_view> hex_pieces) {
  std::string bytes;
  for (const auto piece : hex_pieces) bytes += from_hex(piece);
  unsigned sum = 0;
  for (const char byte : bytes) sum += static_cast<unsigned char>(byte);
  return bytes + static_cast<char>(sum);
}

template <class Message>
void expect_bytes(const Message& message, std::initializer_list<std::string_view> hex_pieces) {
  const std::string frame = frame_of(hex_pieces);
  EXPECT_EQ(to_hex(encoded(message)), to_hex(frame));
  EXPECT_EQ(next_frame(frame).framing, Framing::Complete);
  EXPECT_EQ(to_hex(encoded(decode<Message>(frame).value())), to_hex(frame));
  EXPECT_FALSE(decode<Message>(frame.substr(0, kMinFrameBytes - 1)));
  std::string tight(frame.size() - 1, 'x');
  EXPECT_EQ(encode(tight, message), 0U);
}

std::string padded_symbol(std::size_t size) { return to_hex("TXFA7" + std::string(size - 5, ' ')); }

OrderFields order(bool long_symbol) {
  return {.ord_id = 0x050607,
          .price = -2,
          .ivac_no = 1234567,
          .cm_id = 0x0102,
          .fcm_id = 0x0304,
          .qty = 33,
          .exec_type = ExecType::New,
          .ord_no = *OrderNumber::parse("A000x"),
          .user_define = {'u', 's', 'e', 'r', 'd', 'a', 't', 'a'},
          .long_symbol = long_symbol,
          .symbol = text_symbol("TXFA7"),
          .ivac_flag = '1',
          .side = to_wire(Side::Sell),
          .pri_type = to_wire(PriceType::Limit),
          .time_in_force = to_wire(TimeInForce::Ioc),
          .pos_eff = 'C'};
}

Report report(MessageType type) {
  Report result{order(false), kHeader, 0x1122, 0x0100000002, 3, 4, 5, 6, {1, 2}, {3, 4}, 8, 9};
  result.header.message_type = type;
  result.header.status_code = status::kFlowAt80;
  return result;
}

TEST(TmpCodec, LinkMessages_HaveTheSpecifiedBytes) {
  EXPECT_EQ(encoded(L10{{0, kHeader.msg_time, 100, 1}}), from_hex(kL10));
  expect_bytes(L20{kHeader}, {"0010 00000007 6553f100007b 14 0064 0001 00"});
  expect_bytes(L30{kHeader, 571, 18, 20}, {"0018 00000007 6553f100007b 1e 0064 0001 00 023b 00000012 14 00"});
  expect_bytes(L40{kHeader, 571, 279, 50, 20, 4, 94, 17, 3},
               {"001e 00000007 6553f100007b 28 0064 0001 00 023b 0117 0032 14 04 5e 00000011 03"});
  expect_bytes(L41{kHeader, 1, 300, "ab"}, {"0017 00000007 6553f100007b 29 0064 0001 00 01 0000012c 6162"});
  expect_bytes(L50{kHeader, 30, 500}, {"0013 00000007 6553f100007b 32 0064 0001 00 1e 01f4"});
}

TEST(TmpCodec, Requests_HaveTheSpecifiedBytes) {
  expect_bytes(Request{order(false), kHeader, 'A', {'9', '9', '9'}},
               {"004d 00000007 6553f100007b 65 0064 0001", kIds, "02", padded_symbol(20), kTerms, "41 393939"});
  expect_bytes(Request{order(true), kHeader, 'A', {'9', '9', '9'}},
               {"0061 00000007 6553f100007b 83 0064 0001", kIds, "04", padded_symbol(40), kTerms, "41 393939"});
}

TEST(TmpCodec, Reports_HaveTheSpecifiedBytes) {
  constexpr std::string_view kResult =
      "00001122 0003 0000000100000002 0004 0005 0006 0000 0000000000000000 00000000"
      "000000010002 000000030004 04 00000008 00000009 01";
  constexpr std::string_view kShortIds = "30 0304 4130303078 00050607 7573657264617461";
  expect_bytes(report(MessageType::R02),
               {"0082 00000007 6553f100007b 66 0064 0001 f8", kIds, "02", padded_symbol(20), kTerms, kResult});
  expect_bytes(report(MessageType::R32),
               {"0096 00000007 6553f100007b 84 0064 0001 f8", kIds, "04", padded_symbol(40), kTerms, kResult});
  expect_bytes(report(MessageType::R03), {"0029 00000007 6553f100007b 67 0064 0001 f8", kShortIds, "00000009 02"});
  expect_bytes(report(MessageType::R22),
               {"0049 00000007 6553f100007b 7a 0064 0001 f8", kShortIds,
                "02 43 0005 0006 00001122 00000000 0003 0000 000000030004 00000008 00000009 01 fffffffe"});
}

TEST(TmpCodec, ShortReport_HasItsFillInLastPxAndZeroForWhatItLacks) {
  const Report decoded = decode<Report>(encoded(report(MessageType::R22))).value();
  EXPECT_EQ(decoded.last_px, 0x1122);
  EXPECT_EQ(decoded.last_qty, 3);
  EXPECT_EQ(decoded.cum_qty, 0);
  EXPECT_EQ(symbol_text(decoded.symbol), "");
}

TEST(TmpCodec, Decode_RefusesAnotherTypeOrSize) {
  const std::string frame = encoded(report(MessageType::R02));
  EXPECT_FALSE(decode<Request>(frame));
  EXPECT_FALSE(decode<L41>(frame));
  EXPECT_FALSE(decode<Report>(frame + "x"));
  for (std::size_t size = 0; size < frame.size(); ++size) EXPECT_FALSE(decode<Report>(frame.substr(0, size)));
}

TEST(TmpFraming, EveryPrefixIsIncomplete_AndLaterBytesAreLeft) {
  const std::string frame = from_hex(kL10);
  for (std::size_t size = 0; size < frame.size(); ++size) {
    EXPECT_EQ(next_frame(frame.substr(0, size)).framing, Framing::Incomplete);
  }
  EXPECT_EQ(next_frame(frame + frame).bytes.size(), frame.size());
}

TEST(TmpFraming, AnyChangedBit_IsFound) {
  const std::string frame = encoded(report(MessageType::R02));
  for (std::size_t bit = 0; bit < frame.size() * 8; ++bit) {
    std::string damaged = frame;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    const Framing framing = next_frame(damaged).framing;
    EXPECT_TRUE(framing == Framing::BadLength || framing == Framing::BadChecksum) << bit;
  }
  EXPECT_EQ(next_frame(from_hex("000f")).framing, Framing::BadLength);
}

TEST(TmpValues, KeyValueAndSystemType_FollowTheSpecification) {
  EXPECT_EQ(key_value(123, 4567), 17);
  EXPECT_EQ(key_value(571, 9999), 94);
  EXPECT_EQ(system_type(Market::Futures, TradingSession::Day), 20);
  EXPECT_EQ(system_type(Market::Options, TradingSession::AfterHours), 11);
  EXPECT_EQ(price_type_from(3), PriceType::ProtectedMarket);
  EXPECT_EQ(time_in_force_from(4), TimeInForce::Fok);
  EXPECT_FALSE(side_from(0) || price_type_from(0) || time_in_force_from(8));
}

template <class... Messages>
std::string reencoded(std::string_view frame) {
  return ((decode<Messages>(frame) ? encoded(*decode<Messages>(frame)) : "") + ...);
}

// What the trace's note on this frame must contain.
std::string summary_of(std::string_view frame) {
  std::ostringstream text;
  if (const auto m = decode<Request>(frame)) {
    text << "exec=" << raw(m->exec_type) << " order_no=" << m->ord_no.view() << " wire_qty=" << m->qty << ' ';
  } else if (const auto r = decode<Report>(frame); r && r->header.message_type == MessageType::R03) {
    text << "status=" << +r->header.status_code << " exec=" << raw(r->exec_type) << ';';
  } else if (r) {
    text << "exec=" << raw(r->exec_type) << " before=" << r->before_qty << " leaves=" << r->leaves_qty
         << " last=" << r->last_qty << '@' << r->last_px << ';';
  } else if (const auto l30 = decode<L30>(frame)) {
    text << "append_no=" << l30->append_no << " system_type=" << +l30->system_type
         << " end_out_bound_num=" << l30->end_out_bound_num;
  } else if (const auto l40 = decode<L40>(frame)) {
    text << "%100=" << +l40->key_value << " request_start_seq=" << l40->request_start_seq;
  } else if (const auto l50 = decode<L50>(frame)) {
    text << "heartbeat " << +l50->heart_bt_int << " s, max_flow_ctrl_cnt " << l50->max_flow_ctrl_cnt;
  } else if (const auto l41 = decode<L41>(frame)) {
    text << "is_eof=" << +l41->is_eof << (decode<Report>(l41->data) ? ", holds one R02" : ", holds something else");
  }
  return text.str();
}

TEST(TmpCodec, Bulletins_HaveTheSpecifiedBytes) {
  expect_bytes(R14{kHeader, 0x01020304, 9, {5, 6}, 21, "P08.21"},
               {"0025 00000007 6553f100 007b 72 0064 0001 00", "01020304 00000009 00000005 0006 15 5030382e3231"});
  expect_bytes(R14{kHeader}, {"001f 00000007 6553f100 007b 72 0064 0001 00", "00000000 00000000 00000000 0000 00"});
  expect_bytes(R18{kHeader, "K102"}, {"0014 00000007 6553f100 007b 76 0064 0001 00", "4b313032"});
  expect_bytes(R18{kHeader}, {"0010 00000007 6553f100 007b 76 0064 0001 00"});
}

TEST(TmpCodec, R14ShorterThanItsFields_IsAFrameButDoesNotDecode) {
  const std::string frame =
      frame_of({"001e 00000007 6553f100 007b 72 0064 0001 00", "00000000 00000000 00000000 0000"});
  EXPECT_EQ(next_frame(frame).framing, Framing::Complete);
  EXPECT_FALSE(decode<R14>(frame));
  EXPECT_FALSE(decode<R18>(frame));
}

TEST(TmpCodec, RecordedLine_DecodesAsNotedAndEncodesToTheSameBytes) {
  const auto path = test::reference_data("f9omstw/tmp-trace.txt");
  if (!path) GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  std::istringstream trace(test::read_file(*path));
  int frames = 0;
  for (std::string line; std::getline(trace, line);) {
    if (line.starts_with('#')) continue;
    SCOPED_TRACE(line);
    std::string direction, name, hex;
    std::istringstream(line) >> direction >> name >> hex;
    const std::string bytes = from_hex(hex);
    const Frame frame = next_frame(bytes);
    ASSERT_EQ(frame.framing, Framing::Complete);
    EXPECT_EQ(raw(frame.type), std::stoi(name.substr(1)) + (name[0] == 'R' ? 100 : 0));
    EXPECT_EQ(decode_header(bytes)->session_fcm_id, 279);
    EXPECT_NE(line.find(summary_of(bytes)), std::string::npos) << summary_of(bytes);
    EXPECT_EQ(to_hex(reencoded<L10, L20, L30, L40, L41, L42, L50, L60, R04, R05, Request, Report>(bytes)), hex);
    ++frames;
  }
  EXPECT_GT(frames, 50);
}

TEST(Checksum, IsTheSumOfTheBytes_AtEveryLength) {
  std::string data;
  for (std::size_t size = 0; size < 600; ++size, data += static_cast<char>(255 - size % 7)) {
    std::string frame = encoded(R18{kHeader, data});
    unsigned sum = 0;
    for (const char c : frame.substr(0, frame.size() - 1)) sum += static_cast<std::uint8_t>(c);
    ASSERT_EQ(static_cast<std::uint8_t>(frame.back()), sum % 256) << size;
    ASSERT_EQ(next_frame(frame).framing, Framing::Complete);
    ++frame[frame.size() - 2];
    ASSERT_EQ(next_frame(frame).framing, Framing::BadChecksum);
  }
}

}  // namespace
}  // namespace ordergate::tmp
