// The bytes that the log holds for each kind of notice. Logs written by earlier releases have the same ones.
#include "core/protocol/fix/notice.hpp"

#include <gtest/gtest.h>

#include "core/protocol/fix/encode.hpp"
#include "core/protocol/fix/frame.hpp"

namespace ordergate::fix {
namespace {

using namespace std::string_view_literals;

StoredNotice padded(std::string_view bytes) {
  StoredNotice stored{};
  bytes.copy(stored.data(), stored.size());
  return stored;
}

Id id(std::string_view text) { return Id::from(text).value(); }

// store() loses no member, so a restored notice of the right kind that stores the same bytes equals the original.
void expect_stored_as(const Notice& notice, std::string_view bytes) {
  EXPECT_EQ(store(notice), padded(bytes));
  const Notice restored = restore(padded(bytes));
  EXPECT_EQ(restored.index(), notice.index());
  EXPECT_EQ(store(restored), padded(bytes));
}

TEST(FixStoredNotice, Counted) { expect_stored_as(Counted{}, ""); }

TEST(FixStoredNotice, ResendWanted) {
  expect_stored_as(ResendWanted{.begin_seq = 0x04030201, .end_seq = 0x08070605}, "\1\2\3\4\5\6\7\x08"sv);
  expect_stored_as(ResendWanted{.begin_seq = 7, .by_logon = true}, "\7\0\0\0\0\0\0\0\x15\3"sv);
}

TEST(FixStoredNotice, Logon) {
  expect_stored_as(Logon{.heartbeat_s = 30}, "\x1e\0\0\0\0\0\0\0\0\0\0\0A"sv);
  expect_stored_as(Logon{.heartbeat_s = 30, .resets_sequence = true}, "\x1e\0\0\0\1\0\0\0\0\0\0\0A"sv);
}

TEST(FixStoredNotice, Heartbeat) {
  expect_stored_as(Heartbeat{id("ping")}, "\0\0\0\0\0\0\0\0\0\0\0\0\x30\0\0\0ping"sv);
}

TEST(FixStoredNotice, TestRequest) {
  expect_stored_as(TestRequest{id("TEST")}, "\0\0\0\0\0\0\0\0\0\0\0\0\x31\0\0\0TEST"sv);
}

TEST(FixStoredNotice, ResendRequest) {
  expect_stored_as(ResendRequest{.begin_seq = 4, .end_seq = 6}, "\4\0\0\0\6\0\0\0\0\0\0\0\x32"sv);
}

TEST(FixStoredNotice, GapFill) { expect_stored_as(GapFill{.new_seq = 5}, "\5\0\0\0\0\0\0\0\0\0\0\0\x34"sv); }

TEST(FixStoredNotice, SessionReject) {
  expect_stored_as(SessionReject{.ref_seq = 7, .why = Why::TagMissing, .tag = 55, .ref_type = {{'X', 'Y'}}},
                   "\7\0\0\0\0\0\0\0\x37\0\0\0\x33\2XY"sv);
}

TEST(FixStoredNotice, BusinessReject) {
  const std::string longest(48, 'x');
  expect_stored_as(
      BusinessReject{.ref_seq = 7, .why = Why::OverMessageRate, .tag = 44, .ref_type = {{'D'}}, .ref_id = id(longest)},
      std::string("\7\0\0\0\0\0\0\0\x2c\0\0\0j\x35\x44\0"sv) + longest);
}

TEST(FixStoredNotice, Logout) {
  expect_stored_as(Logout{.why = Why::SequenceTooLow, .tag = 34, .received_seq = 2, .expected_seq = 5},
                   "\2\0\0\0\5\0\0\0\x22\0\0\0\x35\x65"sv);
}

TEST(FixStoredNotice, AnyBytes_RestoreToNothingOrToAWholeMessage) {
  for (int type = 0; type < 256; ++type) {
    StoredNotice stored;
    stored.fill('\xff');
    stored[12] = static_cast<char>(type);
    const Notice notice = restore(stored);
    ASSERT_EQ(is_message(notice), "012345Aj"sv.find(stored[12]) != std::string_view::npos) << type;
    if (!is_message(notice)) continue;
    Space space;
    EXPECT_EQ(next_frame(encode(space, {"ORDERGATE", "DEMO", 1}, notice)).status, Frame::Status::Whole) << type;
  }
}

TEST(FixNotice, OnlyRejectsAreResent) {
  EXPECT_TRUE(is_resent(SessionReject{}));
  EXPECT_TRUE(is_resent(BusinessReject{}));
  for (const Notice& other : std::initializer_list<Notice>{Counted{}, ResendWanted{}, Logon{}, Heartbeat{},
                                                           TestRequest{}, ResendRequest{}, GapFill{}, Logout{}}) {
    EXPECT_FALSE(is_resent(other)) << other.index();
  }
}

TEST(FixNotice, OnlyALogonWithTheFlag_ResetsTheSequence) {
  EXPECT_TRUE(resets_sequence(Logon{.resets_sequence = true}));
  EXPECT_FALSE(resets_sequence(Logon{.heartbeat_s = 30}));
  EXPECT_FALSE(resets_sequence(Logout{.expected_seq = 1}));
}

TEST(FixNotice, ThatIsNoMessage_EncodesToNothing) {
  Space space;
  EXPECT_EQ(encode(space, {}, Counted{}), "");
  EXPECT_EQ(encode(space, {}, ResendWanted{.begin_seq = 1}), "");
}

}  // namespace
}  // namespace ordergate::fix
