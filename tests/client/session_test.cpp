#include "client/session.hpp"

#include <gmock/gmock.h>

#include "tests/client/mock_gateway.hpp"

namespace ordergate::client {
namespace {

using namespace std::chrono_literals;
using test::frame_of;
using test::kWelcome;
using test::welcome_after;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Status = Submission::Status;

struct FromALaterRelease {
  static constexpr auto kType = native::MessageType{999};
};

// A session wired to the mock gateway, with a clock that the test moves. Callbacks are kept as lines.
class Rig final : public test::MockGateway, Handler {
 public:
  explicit Rig(const std::string& password = "secret")
      : session({.user = "ann", .password = password, .follow = true, .boot = {9}, .max_in_flight = 4}, *this) {
    session.connected(now);
  }

  void write(std::string_view bytes) override {
    ASSERT_TRUE(session.input().append(bytes));
    session.poll(now);
  }

  void reconnect_after(Nanos outage, const native::Welcome& welcome) {
    session.disconnected("cut", now);
    now += outage;
    session.connected(now);
    log_on(welcome);
  }

  RequestId submit() { return session.submit({}, "XJFL9", now).id; }
  std::vector<std::string> take_events() { return std::exchange(events_, {}); }

  Stamp now{100s};
  Session session;
  RoundTrip last_trip;

 private:
  std::string read() override {
    std::string bytes(session.output().view());
    session.output().clear();
    return bytes;
  }

  void on_answer(const Report& report, std::string_view symbol, RoundTrip trip) override {
    const std::string outcome(report.reject == RejectCode::None ? "ok" : name_of(report.reject));
    events_.push_back("answer " + std::to_string(raw(report.id)) + ' ' + outcome + ' ' + std::string(symbol));
    last_trip = trip;
  }
  void on_report(const Report& report, std::string_view) override {
    events_.push_back("report " + std::to_string(raw(report.number)));
  }
  void on_rows(RequestId, std::string_view lines) override { events_.push_back("rows " + std::string(lines)); }
  void on_done(RequestId, bool failed, std::string_view said) override {
    events_.push_back((failed ? "failed " : "done ") + std::string(said));
  }
  void on_link(Link link, std::string_view reason) override {
    events_.push_back((link == Link::Up ? "up " : link == Link::Down ? "down " : "closed ") + std::string(reason));
  }

  std::vector<std::string> events_;
};

class LiveSession : public testing::Test {
 protected:
  LiveSession() {
    rig.log_on();
    rig.take_events();
  }

  Rig rig;
};

TEST(Logon, StatesFlagsAndBoot_AndIsUpOnlyWhenCaughtUp) {
  Rig rig;
  rig.send(kWelcome, rig.challenge().value());
  EXPECT_EQ(rig.logon.flags, native::Logon::kFollow);
  EXPECT_EQ(rig.logon.boot, BootId{9});
  EXPECT_EQ(rig.session.submit({}, "X", rig.now).status, Status::LinkDown);
  rig.send(native::CaughtUp{});
  EXPECT_THAT(rig.take_events(), ElementsAre("up new session 5"));
}

TEST(Logon, WrongPassword_ClosesWithTheGatewaysReason) {
  Rig rig("guess");
  EXPECT_FALSE(rig.challenge());
  rig.send(native::Logout{native::Logout::kFinal}, "wrong password");
  EXPECT_THAT(rig.take_events(), ElementsAre("closed wrong password"));
}

TEST(Logon, GatewayWithoutTheVerifier_IsNotTrusted) {
  Rig rig;
  rig.challenge();
  rig.write(frame_of(kWelcome, "v=AAAA") + frame_of(native::CaughtUp{}));
  EXPECT_THAT(rig.take_events(), ElementsAre(HasSubstr("closed the gateway could not prove")));
}

TEST(Logon, MessagesOutOfTurn_EndTheConnection) {
  for (const std::string& early : {frame_of(kWelcome), frame_of(native::CaughtUp{}), frame_of(Report{})}) {
    Rig rig;
    rig.write(early);
    EXPECT_THAT(rig.take_events(), ElementsAre(HasSubstr("down the peer doesn't follow")));
  }
}

TEST(Logon, SilentPeer_TimesOut) {
  Rig rig;
  EXPECT_EQ(rig.session.deadline(), rig.now + Session::kLogonTimeout);
  rig.session.poll(rig.session.deadline());
  EXPECT_FALSE(rig.session.has_connection());
}

TEST_F(LiveSession, Request_CarriesIdAndT0_AndIsAnsweredOnce) {
  const Stamp t0 = rig.now;
  const RequestId id = rig.submit();
  const auto order = rig.expect<NewOrder>();
  EXPECT_EQ(order.id, RequestId{1});
  EXPECT_EQ(order.t0, t0);
  EXPECT_EQ(rig.text, "XJFL9");
  rig.now += 30us;
  rig.send(rig.answer_to(id), "XJFL9");
  rig.send(rig.answer_to(id), "XJFL9");
  EXPECT_THAT(rig.take_events(), ElementsAre("answer 1 ok XJFL9"));
  EXPECT_EQ(rig.last_trip.answered - rig.last_trip.sent, 30us);
}

TEST_F(LiveSession, AnotherSessionsAnswerWithTheSameId_IsOnlyAReport) {
  Report other = rig.answer_to(rig.submit());
  other.session = SessionId{6};
  rig.send(other);
  rig.send(other);
  EXPECT_THAT(rig.take_events(), ElementsAre("report 1"));
  EXPECT_EQ(rig.session.in_flight(), 1U);
}

TEST_F(LiveSession, EverySplitOfTheStream_GivesTheSameCallbacks) {
  for (std::uint32_t split = 0;; ++split) {
    const RequestId id = rig.submit();
    const std::uint32_t command = raw(rig.session.command("status", rig.now).id);
    rig.session.output().clear();
    std::string stream = frame_of(rig.answer_to(id), "X") + frame_of(native::Heartbeat{});
    Report fill = rig.answer_to(id);
    fill.flags = 0;
    stream += frame_of(FromALaterRelease{}, "?") + frame_of(fill) + frame_of(native::Rows{command}, "a\n") +
              frame_of(native::Done{command}, "ok");
    rig.write(stream.substr(0, split));
    rig.write(stream.substr(split));
    ASSERT_THAT(rig.take_events(), ElementsAre("answer " + std::to_string(split + 1) + " ok X",
                                               "report " + std::to_string(2 * split + 2), "rows a\n", "done ok"));
    if (split == stream.size()) break;
  }
}

TEST(Logon, OneByteAtATime_Succeeds) {
  Rig rig;
  for (const char byte : frame_of(kWelcome, rig.challenge().value()) + frame_of(native::CaughtUp{})) {
    EXPECT_EQ(rig.session.link(), Link::Down);
    rig.write({&byte, 1});
  }
  EXPECT_EQ(rig.session.link(), Link::Up);
}

TEST_F(LiveSession, MalformedFrame_EndsTheConnection_AndKeepsRequestsInFlight) {
  rig.submit();
  rig.write(std::string("\x03\0\x0c\0\0\0", 6));
  EXPECT_EQ(rig.session.link(), Link::Down);
  EXPECT_EQ(rig.session.in_flight(), 1U);
}

TEST_F(LiveSession, Idle_SendsHeartbeats_AndGivesUpAfterThreeSilentIntervals) {
  for (const auto due : {60s, 120s}) {
    ASSERT_EQ(rig.session.deadline(), rig.now + due);
    rig.session.poll(rig.now + due);
    rig.expect<native::Heartbeat>();
  }
  rig.session.poll(rig.now + 180s - 1ns);
  EXPECT_THAT(rig.take_events(), IsEmpty());
  rig.session.poll(rig.now + 180s);
  EXPECT_THAT(rig.take_events(), ElementsAre("down the gateway doesn't answer"));
}

TEST_F(LiveSession, FullWindow_HoldsBackNewOrders_ButNotCancels) {
  for (int i = 0; i < 4; ++i) rig.submit();
  EXPECT_EQ(rig.session.submit({}, "X", rig.now).status, Status::Busy);
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(rig.session.change({}, rig.now));
  EXPECT_EQ(rig.session.change({}, rig.now).status, Status::Busy);
}

TEST_F(LiveSession, OneSlowRequest_HoldsUpNoOther) {
  const RequestId slow = rig.submit();
  RequestId last = slow;
  for (int i = 0; i < 50; ++i) {
    const RequestId id = rig.submit();
    ASSERT_GT(id, std::exchange(last, id));
    rig.send(rig.answer_to(id));
  }
  EXPECT_EQ(rig.take_events().size(), 50U);
  rig.send(rig.answer_to(slow));
  EXPECT_THAT(rig.take_events(), ElementsAre("answer 1 ok "));
}

TEST_F(LiveSession, TextThatDoesNotFit_IsRefused) {
  EXPECT_EQ(rig.session.submit({}, std::string(41, 'X'), rig.now).status, Status::BadText);
  EXPECT_EQ(rig.session.command(std::string(1015, 'x'), rig.now).status, Status::BadText);
  EXPECT_TRUE(rig.session.output().empty());
  EXPECT_TRUE(rig.session.command(std::string(1014, 'x'), rig.now));
  rig.expect<native::Command>();
}

TEST_F(LiveSession, LinkDown_FailsOpenCommands_AndNewRequestsAtOnce) {
  rig.session.command("orders", rig.now);
  rig.session.disconnected("cut", rig.now);
  EXPECT_THAT(rig.take_events(), ElementsAre("down cut", HasSubstr("failed the link was lost")));
  EXPECT_EQ(rig.session.change({}, rig.now).status, Status::LinkDown);
  EXPECT_EQ(rig.session.command("orders", rig.now).status, Status::LinkDown);
}

TEST_F(LiveSession, Resume_AsksForWhatFollowsTheLastNumberedReport) {
  rig.send(rig.answer_to(rig.submit()));
  Report unlogged = rig.answer_to(rig.submit(), RejectCode::LogUnavailable);
  unlogged.number = {};
  rig.send(unlogged);
  EXPECT_EQ(rig.session.in_flight(), 0U);
  rig.write(frame_of(rig.answer_to({})).substr(0, 50));
  rig.reconnect_after(1s, kWelcome);
  EXPECT_EQ(rig.logon.last_report, ReportNumber{1});
  EXPECT_EQ(rig.logon.session, kWelcome.session);
  EXPECT_EQ(rig.logon.epoch, kWelcome.epoch);
}

TEST_F(LiveSession, Resume_ResendsYoungRequests_RefusesOldOnes_AndAwaitsReceivedOnes) {
  const RequestId received = rig.submit();
  rig.submit();
  rig.now += 1s;
  const Stamp t0 = rig.now;
  const RequestId young = rig.submit();
  const RequestId cancel = rig.session.change({.kind = RequestKind::Cancel}, rig.now).id;
  rig.reconnect_after(1500ms, welcome_after(received));
  EXPECT_THAT(rig.take_events(), ElementsAre("down cut", "answer 2 not_received XJFL9", "up resumed session 5"));

  const auto again = rig.expect<NewOrder>();
  EXPECT_EQ(again.id, young);
  EXPECT_EQ(again.t0, t0);
  EXPECT_EQ(rig.text, "XJFL9");
  EXPECT_EQ(rig.expect<Change>().id, cancel);
  for (const RequestId id : {received, young, cancel}) rig.send(rig.answer_to(id));
  EXPECT_THAT(rig.take_events(), ElementsAre("answer 1 ok ", "answer 3 ok ", "answer 4 ok "));
  EXPECT_EQ(rig.submit(), RequestId{5});
}

TEST_F(LiveSession, NewEpoch_AnswersOutcomeUnknown_AndResendsNothing) {
  rig.send(rig.answer_to(rig.submit()));
  rig.submit();
  rig.take_events();
  native::Welcome next_day = kWelcome;
  next_day.epoch = Epoch{78};
  rig.reconnect_after(1ms, next_day);
  EXPECT_THAT(rig.take_events(), ElementsAre("down cut", "answer 2 outcome_unknown XJFL9", "up new session 5"));
  EXPECT_TRUE(rig.session.output().empty());

  Report first = rig.answer_to(rig.submit());
  first.number = ReportNumber{1};
  rig.send(first);
  EXPECT_THAT(rig.take_events(), ElementsAre("answer 3 ok "));
}

TEST_F(LiveSession, LogOut_TellsTheGateway) {
  EXPECT_TRUE(rig.session.log_out());
  EXPECT_THAT(std::string(rig.session.output().view()), HasSubstr("the client has finished"));
}

TEST_F(LiveSession, LogOutDuringALogon_LeavesNothingToWaitFor) {
  rig.submit();
  rig.session.disconnected("cut", rig.now);
  rig.session.connected(rig.now);
  EXPECT_FALSE(rig.session.log_out());
  EXPECT_EQ(rig.session.link(), Link::Closed);
}

TEST_F(LiveSession, FinalLogout_AnswersWhatIsInFlight) {
  rig.submit();
  rig.send(native::Logout{native::Logout::kFinal}, "user removed");
  EXPECT_THAT(rig.take_events(), ElementsAre("closed user removed", "answer 1 outcome_unknown XJFL9"));
}

}  // namespace
}  // namespace ordergate::client
