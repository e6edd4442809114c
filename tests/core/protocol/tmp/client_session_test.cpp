#include "core/protocol/tmp/client_session.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "core/protocol/tmp/codec.hpp"
#include "tests/support/files.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::tmp {
namespace {

using namespace std::chrono_literals;
using News = ClientSession::News;

// "00 14" as said() gives it.
std::string bytes(std::string_view hex) { return test::to_hex(test::from_hex(hex)); }

class TmpClient : public testing::Test {
 protected:
  void prepare(const Credentials& credentials) { session.emplace(credentials, last_seq, out); }
  void SetUp() override { prepare({.fcm_id = 100, .session_id = 1, .password = 4567, .system_type = 20}); }

  std::string said() {
    std::string hex = test::to_hex(out.view());
    out.clear();
    return hex;
  }
  News hear(const LinkMessage& message) { return session->on_link(message, at); }
  News hear_report(std::uint32_t seq) { return session->on_report({.msg_seq_num = seq}, at.steady); }
  News at_deadline() {
    at.steady = session->deadline();
    return session->on_time(at);
  }
  void log_on(std::uint16_t flow_limit = 0) {
    session->open(at);
    hear(L10{});
    hear(L30{.end_out_bound_num = last_seq, .system_type = 20});
    ASSERT_EQ(hear(L50{.heart_bt_int = 30, .max_flow_ctrl_cnt = flow_limit}), News::LoggedOn);
    out.clear();
  }
  std::uint32_t send(ExecType type) {
    Request request{{.exec_type = type}};
    session->send(request, at);
    return request.header.msg_seq_num;
  }

  Moment at{Stamp(1h), WallTime(1'700'000'000'123ms)};
  std::uint32_t last_seq = 0;
  ByteQueue out{4096};
  std::optional<ClientSession> session;
};

TEST_F(TmpClient, LogonWithReplay_SaysTheseBytes) {
  last_seq = 7;
  session->open(at);
  EXPECT_EQ(said(), bytes("0014 00000000 6553f100007b 0a 0064 0001 00 00000000 a7"));
  EXPECT_EQ(hear(L10{}), News::None);
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 14 0064 0001 00 ad"));
  EXPECT_EQ(hear(L30{.append_no = 123, .end_out_bound_num = 9, .system_type = 20}), News::None);
  EXPECT_EQ(said(), bytes("001e 00000000 6553f100007b 28 0064 0001 00 007b 0064 0001 14 04 11 00000007 00 df"));
  EXPECT_EQ(hear_report(8), News::None);
  EXPECT_EQ(hear_report(9), News::None);
  EXPECT_EQ(hear(L41{}), News::None);
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 2a 0064 0001 00 c3"));
  EXPECT_FALSE(session->logged_on());
  EXPECT_EQ(hear(L50{}), News::LoggedOn);
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 3c 0064 0001 00 d5"));
  EXPECT_EQ(hear(R04{}), News::None);
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 69 0064 0001 00 02"));
  EXPECT_EQ(last_seq, 9U);
}

TEST_F(TmpClient, RecordedLogon_IsRepeatedByteForByte) {
  const auto path = test::reference_data("f9omstw/tmp-trace.txt");
  if (!path) GTEST_SKIP() << "needs third-party files in ORDERGATE_REFERENCE_DATA; see docs/development.md";
  prepare({.fcm_id = 279, .session_id = 50, .password = 9999, .system_type = 20});
  std::istringstream trace(test::read_file(*path));
  std::optional<LinkMessage> prompt;
  std::string name;
  for (std::string line; name != "R05" && std::getline(trace, line);) {
    if (line.starts_with('#')) continue;
    std::string direction, hex;
    std::istringstream(line) >> direction >> name >> hex;
    const std::string frame = test::from_hex(hex);
    if (direction == "OMS>EXG") {
      at.wall = decode_header(frame).value().msg_time.wall();
      prompt ? static_cast<void>(hear(*prompt)) : session->open(at);
      EXPECT_EQ(said(), hex) << name;
    }
    if (const auto message = decode<L10>(frame)) prompt = *message;
    if (const auto message = decode<L30>(frame)) prompt = *message;
    if (const auto message = decode<L50>(frame)) prompt = *message;
    if (const auto message = decode<R04>(frame)) prompt = *message;
  }
  EXPECT_EQ(name, "R05");
}

TEST_F(TmpClient, LogonThatGoesWrong_SaysWhy) {
  session->open(at);
  EXPECT_EQ(hear(L50{}), News::OutOfTurn);
  EXPECT_EQ(hear_report(1), News::OutOfTurn);
  EXPECT_EQ(hear(L10{{.status_code = status::kBadKeyValue}}), News::Refused);
  EXPECT_EQ(session->detail(), 204U);
  EXPECT_EQ(hear(L10{{.status_code = status::kClockOff}}), News::None);
  last_seq = 5;
  EXPECT_EQ(hear(L30{.end_out_bound_num = 5, .system_type = 21}), News::WrongSystem);
  EXPECT_EQ(hear(L30{.end_out_bound_num = 4, .system_type = 20}), News::Behind);
  EXPECT_FALSE(session->spent_logon());
  EXPECT_EQ(session->deadline(), at.steady + 10s);
  EXPECT_EQ(at_deadline(), News::LogonTimeout);
}

TEST_F(TmpClient, WarningDuringTheLogon_IsNoRefusal) {
  for (const std::uint8_t warning : std::to_array<std::uint8_t>({200, 248, 249, 250})) {
    session->open(at);
    EXPECT_EQ(hear(L10{{.status_code = warning}}), News::None);
    EXPECT_EQ(hear(L30{.header = {.status_code = warning}, .system_type = 20}), News::None);
    EXPECT_EQ(hear(L50{{.status_code = warning}}), News::LoggedOn);
  }
}

TEST_F(TmpClient, L10DuringTheLogon_RestartsIt_ButNotForEver) {
  session->open(at);
  hear(L10{});
  for (int restarts = 0; restarts < 3; ++restarts) {
    hear(L30{.system_type = 20});
    said();
    EXPECT_EQ(hear(L10{}), News::None);
    EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 14 0064 0001 00 ad"));
  }
  EXPECT_EQ(hear(L10{}), News::OutOfTurn);
}

TEST_F(TmpClient, OneMissingReport_IsAskedForWithTheOneBefore_AndAwaitedIfItIsSkipped) {
  last_seq = 7;
  session->open(at);
  hear(L10{});
  said();
  hear(L30{.end_out_bound_num = 8, .system_type = 20});
  EXPECT_EQ(decode<L40>(out.view()).value().request_start_seq, 6U);
  EXPECT_EQ(hear_report(7), News::Repeat);
  EXPECT_EQ(hear(L50{}), News::None);
  EXPECT_FALSE(session->has_caught_up());
  EXPECT_EQ(session->deadline(), at.steady + 10s);
  EXPECT_EQ(hear_report(8), News::None);
  EXPECT_TRUE(session->has_caught_up());
}

TEST_F(TmpClient, Reports_CountOnceAndInOrder) {
  log_on();
  EXPECT_EQ(hear_report(1), News::None);
  EXPECT_EQ(hear_report(1), News::Repeat);
  EXPECT_EQ(hear_report(0), News::None);
  EXPECT_EQ(hear_report(3), News::Gap);
  EXPECT_EQ(last_seq, 1U);
}

TEST_F(TmpClient, Requests_AreNumberedExceptQueries) {
  log_on();
  EXPECT_EQ(send(ExecType::New), 1U);
  EXPECT_EQ(send(ExecType::Query), 0U);
  EXPECT_EQ(send(ExecType::Cancel), 2U);
}

TEST_F(TmpClient, L10InMidSession_RerunsTheLogon) {
  log_on();
  EXPECT_EQ(hear(L10{{.status_code = status::kFlowExceeded}}), News::Restarted);
  EXPECT_FALSE(session->logged_on());
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 14 0064 0001 00 ad"));
}

TEST_F(TmpClient, Silence_IsProbedAndThenEndsTheLine) {
  log_on();
  const Stamp began = at.steady;
  EXPECT_EQ(at_deadline(), News::None);
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 68 0064 0001 00 01"));
  hear(R05{});
  EXPECT_EQ(at_deadline(), News::None);
  EXPECT_EQ(at_deadline(), News::Silent);
  EXPECT_EQ(at.steady, began + 65s);
}

TEST_F(TmpClient, FlowLimit_CountsTheLogonAndLetsAHeartbeatGoFirst) {
  log_on(5);
  EXPECT_LE(session->next_credit(), at.steady);
  send(ExecType::New);
  out.clear();
  EXPECT_EQ(session->next_credit(), at.steady + 1050ms);
  hear(R04{});
  EXPECT_EQ(said(), "");
  EXPECT_EQ(session->next_credit(), kNever);
  at_deadline();
  EXPECT_EQ(said(), bytes("0010 00000000 6553f100007b 69 0064 0001 00 02"));
  EXPECT_LE(session->next_credit(), at.steady);
}

TEST_F(TmpClient, FlowLimit_WaitsOutALogonOfOverThreeSecondsOfMessages) {
  const Stamp began = at.steady;
  session->open(at);
  hear(L10{});
  hear(L30{.system_type = 20});
  for (int part = 0; part < 30; ++part) hear(L41{});
  ASSERT_EQ(hear(L50{.max_flow_ctrl_cnt = 10}), News::LoggedOn);
  EXPECT_EQ(session->next_credit(), began + 3150ms);

  at.steady = session->next_credit();
  for (int i = 0; i < 10; ++i) {
    EXPECT_LE(session->next_credit(), at.steady);
    send(ExecType::New);
  }
  EXPECT_EQ(session->next_credit(), at.steady + 1050ms);
}

}  // namespace
}  // namespace ordergate::tmp
