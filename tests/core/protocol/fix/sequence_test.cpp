// A session's life: logon, sequence numbers and their repair, timers, logout.
#include "tests/core/protocol/fix/session_fixture.hpp"

namespace ordergate::fix {
namespace {

using Ranges = decltype(Acceptor::resends);

// Case 1S a, 17a
TEST_F(FixLogon, Valid_IsAnsweredWithItsHeartBtInt) {
  send(1, "A|98=0|108=45|553=demo|554=demo|384=1|372=D|385=S");
  EXPECT_TRUE(hears({"35=A|49=ORDERGATE|56=DEMO|98=0|108=45|141=|554="}));
  EXPECT_EQ(expected(), 2U);
}

// Case 1S a
TEST_F(FixLogon, NumberTooHigh_IsAnsweredAndThenTheGapIsAskedFor) {
  connect(3);
  send(5, kLogon);
  EXPECT_TRUE(hears({"35=A", "35=2|7=3|16=0"}));
  send(3, again(order("a")));
  send(4, again("4|123=Y|36=5"));
  send(6, order("b"));
  EXPECT_EQ(taken(), "ab");
  EXPECT_TRUE(hears({}));
}

// Case 2c
TEST_F(FixLogon, NumberTooLow_GetsALogoutThatNamesBoth) {
  connect(8);
  send(1, kLogon);
  EXPECT_TRUE(hears({"35=5|58=MsgSeqNum too low, expecting 8 but received 1"}));
  EXPECT_EQ(expected(), 8U);
}

// Case 1S d, 17b
TEST_F(FixLogon, Invalid_GetsALogoutThatSaysWhy) {
  for (const auto& [logon, answer] : {std::pair("A|98=0", "35=5|58=Required tag missing: 108"),
                                      {"A|108=30", "35=5|58=Required tag missing: 98"},
                                      {"A|98=0|108=-1", "35=5|58=Value is incorrect (out of range) for tag 108"},
                                      {"A|98=0|108=3601", "35=5|58=Value is incorrect (out of range) for tag 108"},
                                      {"A|98=0|108=soon", "35=5|58=Incorrect data format for tag 108"},
                                      {"A|98=0|108=30|141=yes", "35=5|58=Incorrect data format for tag 141"},
                                      {"A|98=0|108=30|108=30", "35=5|58=Tag appears more than once: 108"},
                                      {"A|98=0|108=30|464=Y", "35=5|58=Value is incorrect (out of range) for tag 464"},
                                      {"A|98=2|108=30", "35=5|58=Decryption problem: EncryptMethod must be 0"}}) {
    connect();
    send(1, logon);
    EXPECT_TRUE(hears({answer}));
    EXPECT_TRUE(ended());
    EXPECT_EQ(expected(), 1U);
  }
}

// Case 1S d, 2o
TEST_F(FixLogon, InLocalTime_GetsALogoutAndResetsNothing) {
  connect(8);
  acceptor().receive(test::client_message("DEMO", 1, kMorning + 8h, kLogon + "|141=Y"));
  EXPECT_TRUE(hears({"35=5|58=SendingTime accuracy problem*"}));
  EXPECT_EQ(expected(), 8U);
}

// Case 9
TEST_F(FixLogon, ResetSeqNumFlag_StartsBothSidesAtOne) {
  connect(8);
  send(1, kLogon + "|141=Y");
  EXPECT_TRUE(hears({"35=A|34=1|141=Y"}));
  EXPECT_EQ(expected(), 2U);
}

TEST_F(FixLogon, ResetSeqNumFlagWithAnotherNumber_IsRefused) {
  connect(8);
  send(8, kLogon + "|141=Y");
  EXPECT_TRUE(hears({"35=5|58=A Logon with ResetSeqNumFlag must have MsgSeqNum 1"}));
}

// Case 9
TEST_F(FixSession, ResetInMidSession_ForgetsWhatWaitedForItsTurn) {
  send(3, order("a"));
  send(1, kLogon + "|141=Y");
  send(2, order("b"));
  send(4, order("c"));
  EXPECT_TRUE(hears({"35=2", "35=A|34=1|141=Y", "35=2|7=3"}));
  EXPECT_EQ(taken(), "b");
}

TEST_F(FixSession, SecondLogonWithoutAReset_EndsIt) {
  send(2, kLogon);
  EXPECT_TRUE(hears({"35=5|58=The session is logged on already"}));
}

// Case 2a, 2h, 2j, 2l, 2n, 2p, 2s, 3a, 3d, 5
TEST_F(FixSession, MessagesInTheirTurn_AreTakenAndCounted) {
  acceptor().receive(message(2, order("a")) + message(3, "0") + message(4, order("b")));
  EXPECT_EQ(taken(), "ab");
  EXPECT_EQ(expected(), 5U);
  EXPECT_TRUE(hears({}));
}

// Case 2b
TEST_F(FixSession, Gap_IsAskedForOnceAndLaterOrdersWaitForIt) {
  send(4, order("c"));
  send(5, order("d"));
  EXPECT_TRUE(hears({"35=2|7=2|16=0"}));
  EXPECT_EQ(taken(), "");
  for (const std::uint32_t seq : {2U, 3U, 4U, 5U}) send(seq, again(order({static_cast<char>('a' + seq - 2)})));
  EXPECT_EQ(taken(), "abcd");
  EXPECT_EQ(expected(), 6U);
  EXPECT_TRUE(hears({}));
}

TEST_F(FixSession, SecondGapAmongTheWaiting_IsAskedForToo) {
  send(3, order("b"));
  send(5, order("d"));
  send(2, again(order("a")));
  acceptor().pass(1s);
  EXPECT_TRUE(hears({"35=2|7=2", "35=2|7=4"}));
  send(4, again(order("c")));
  EXPECT_EQ(taken(), "abcd");
}

TEST_F(FixSession, GapThatStaysOpen_IsAskedForAgain) {
  send(3, "0");
  acceptor().pass(29s);
  send(4, "0");
  EXPECT_TRUE(hears({"35=2|7=2"}));
  acceptor().pass(7s);
  EXPECT_TRUE(hears({"35=0", "35=2|7=2"}));
}

TEST_F(FixSession, GapThatIsAskedForThreeTimesInVain_EndsIt) {
  std::uint32_t seq = 4;
  const auto wait = [&] {
    acceptor().pass(18s);
    send(++seq, "0");
    acceptor().pass(18s);
    send(++seq, "0");
  };
  send(seq, "0");
  wait();
  wait();
  send(2, again(order("a")));  // progress, so the count begins again
  for (int i = 0; i < 3; ++i) wait();
  ASSERT_FALSE(ended());
  acceptor().sent.clear();
  wait();
  EXPECT_TRUE(ended());
  EXPECT_TRUE(test::FixMessage(acceptor().sent.back())[58].starts_with("MsgSeqNum 3 has not come after three"));
}

TEST_F(FixSession, MoreBehindAGapThanCanWait_IsTakenFromTheResend) {
  constexpr std::uint32_t kLast = 100;
  const auto large = [](std::uint32_t seq) { return order(std::to_string(seq)) + "|58=" + std::string(8000, 'x'); };
  for (std::uint32_t seq = 3; seq <= kLast; ++seq) send(seq, large(seq));
  send(2, again(large(2)));
  ASSERT_LT(expected(), kLast);
  for (std::uint32_t seq = 3; seq <= kLast; ++seq) send(seq, again(large(seq)));
  std::string all;
  for (std::uint32_t seq = 2; seq <= kLast; ++seq) all += std::to_string(seq);
  EXPECT_EQ(taken(), all);
  EXPECT_TRUE(hears({"35=2|7=2|16=0"}));
}

TEST_F(FixSession, WaitingOrderThatTheClientGapFills_IsNotCarriedOut) {
  send(3, order("a"));
  send(2, again("4|123=Y|36=4"));
  send(4, order("b"));
  EXPECT_EQ(taken(), "b");
}

// Case 2c
TEST_F(FixSession, NumberTooLow_EndsIt) {
  send(2, order("a"));
  send(2, order("b"));
  send(3, order("c"));
  EXPECT_TRUE(hears({"35=5|58=MsgSeqNum too low, expecting 3 but received 2"}));
  EXPECT_EQ(taken(), "a");
}

// Case 2e
TEST_F(FixSession, PossibleDuplicate_IsTakenOnlyIfItsNumberIsNew) {
  send(2, order("a"));
  acceptor().pass(1s);
  send(2, again(order("a")));
  send(3, again(order("b")));
  ASSERT_EQ(acceptor().taken.size(), 2U);
  EXPECT_TRUE(acceptor().taken[1].request.poss_dup);
  EXPECT_EQ(acceptor().taken[1].request.first_sent, kMorning);
  EXPECT_EQ(taken(), "ab");
  EXPECT_TRUE(hears({}));
}

// Case 4a
TEST_F(FixSession, NothingSentForTheInterval_SendsAHeartbeat) {
  acceptor().pass(10s);
  acceptor().session.on_sent(acceptor().moment.steady);
  acceptor().pass(20s);
  send(2, "0");
  acceptor().pass(9999ms);
  EXPECT_TRUE(hears({}));
  acceptor().pass(1ms);
  EXPECT_TRUE(hears({"35=0|112="}));
}

// Case 4b
TEST_F(FixSession, TestRequest_GetsAHeartbeatWithItsId) {
  send(2, "1|112=are you there?");
  EXPECT_TRUE(hears({"35=0|112=are you there?"}));
}

// Case 6
TEST_F(FixSession, Silence_GetsATestRequestWhoseAnswerKeepsItAlive) {
  acceptor().pass(35'999ms);
  EXPECT_TRUE(hears({"35=0"}));
  acceptor().pass(1ms);
  EXPECT_TRUE(hears({"35=1|112=TEST"}));
  send(2, "0|112=TEST");
  acceptor().pass(36s);
  EXPECT_TRUE(hears({"35=1"}));
}

// Case 6
TEST_F(FixSession, UnansweredTestRequest_EndsIt) {
  acceptor().pass(36s);
  acceptor().pass(35s);
  EXPECT_FALSE(ended());
  acceptor().pass(1s);
  acceptor().pass(1h);
  EXPECT_TRUE(hears({"35=1", "35=0", "35=5|58=No answer to a TestRequest"}));
}

TEST_F(FixSession, SilenceWhileTheGatewayIsNotReading_DoesNotCount) {
  acceptor().pass(29s);
  acceptor().session.excuse_silence(acceptor().moment.steady);
  acceptor().pass(29s);
  EXPECT_TRUE(hears({"35=0"}));
}

TEST_F(FixLogon, HeartBtIntOfZero_HasNoHeartbeatsButStillFindsADeadClient) {
  send(1, "A|98=0|108=0");
  acceptor().pass(59s);
  EXPECT_TRUE(hears({"35=A|108=0"}));
  acceptor().pass(1s);
  acceptor().pass(60s);
  EXPECT_TRUE(hears({"35=1", "35=5"}));
}

// Case 7
TEST_F(FixSession, RejectsFromTheClient_AreCountedAndNotAnswered) {
  send(2, "3|45=1|371=108|372=A|373=5|58=no");
  send(3, "j|45=1|372=8|380=3");
  send(4, order("a"));
  EXPECT_EQ(taken(), "a");
  EXPECT_TRUE(hears({}));
}

// Case 8
TEST_F(FixSession, ResendRequest_IsPassedOnUnlessItsRangeIsImpossible) {
  send(2, "2|7=1|16=0");
  send(3, "2|7=4|16=4");
  send(4, "2|7=0|16=0");
  send(5, "2|7=4|16=3");
  EXPECT_EQ(acceptor().resends, (Ranges{{1, 0}, {4, 4}}));
  EXPECT_TRUE(hears({"35=3|45=4|371=7|373=5", "35=3|45=5|371=16|373=5"}));
}

// Case 10a
TEST_F(FixSession, GapFillAheadOfItsTurn_MakesAGap) {
  send(4, "4|123=Y|36=9");
  EXPECT_TRUE(hears({"35=2|7=2"}));
  EXPECT_EQ(expected(), 2U);
}

// Case 10b
TEST_F(FixSession, GapFillInItsTurn_SetsTheNextNumber) {
  send(2, again("4|123=Y|36=9"));
  send(9, "4|43=Y|123=Y|36=12");  // some engines give it no OrigSendingTime
  EXPECT_EQ(expected(), 12U);
  EXPECT_TRUE(hears({}));
}

// Case 10c, 10d
TEST_F(FixSession, LateGapFill_IsIgnoredIfAPossibleDuplicateAndFatalOtherwise) {
  send(1, again("4|123=Y|36=9"));
  EXPECT_TRUE(hears({}));
  EXPECT_EQ(expected(), 2U);
  send(1, "4|123=Y|36=9");
  EXPECT_TRUE(hears({"35=5|58=MsgSeqNum too low, expecting 2 but received 1"}));
}

// Case 10e
TEST_F(FixSession, GapFillThatGoesNowhere_IsRejected) {
  send(2, "4|123=Y|36=2");
  EXPECT_TRUE(hears({"35=3|45=2|371=36|373=5|58=Attempt to lower the sequence number*"}));
  EXPECT_FALSE(ended());
}

// Case 11a, 11b
TEST_F(FixSession, Reset_SetsTheNextNumberWhateverItsOwn) {
  send(0, "4|36=10");
  EXPECT_EQ(expected(), 10U);
  send(99, "4|123=N|36=20");
  EXPECT_EQ(expected(), 20U);
  send(20, "4|36=20");
  EXPECT_EQ(expected(), 20U);
  EXPECT_TRUE(hears({}));
}

// Case 11c
TEST_F(FixSession, ResetToALowerNumber_IsRejectedAndNotCounted) {
  send(2, "4|36=1");
  EXPECT_TRUE(hears({"35=3|45=2|373=5"}));
  EXPECT_EQ(expected(), 2U);
}

// Case 13b
TEST_F(FixSession, Logout_IsCountedAndConfirmedAndNothingAfterItIsTaken) {
  acceptor().receive(message(2, "5|58=good night") + message(3, order("a")));
  EXPECT_TRUE(hears({"35=5|58="}));
  EXPECT_EQ(expected(), 3U);
  EXPECT_EQ(taken(), "");
}

TEST_F(FixSession, LogoutBehindAGap_IsConfirmedAndLeavesTheGapForTheNextLogon) {
  send(5, "5");
  EXPECT_TRUE(hears({"35=5"}));
  EXPECT_EQ(expected(), 2U);
}

// Case 19
TEST_F(FixSession, PossResend_IsLeftToTheOwnerWhoKnowsTheClOrdIds) {
  send(2, "F|97=Y|11=b|41=a");
  ASSERT_EQ(acceptor().taken.size(), 1U);
  EXPECT_TRUE(acceptor().taken[0].request.poss_resend);
  EXPECT_FALSE(acceptor().taken[0].request.poss_dup);
}

// Case 20
TEST_F(FixSession, ResendRequestBehindAGap_IsServedAtOnceAndTheGapIsAskedForAgain) {
  send(3, "0");
  EXPECT_TRUE(hears({"35=2|7=2"}));
  send(4, "2|7=1|16=0");
  EXPECT_EQ(acceptor().resends, (Ranges{{1, 0}}));
  EXPECT_TRUE(hears({"35=2|7=2"}));
  send(2, again(order("a")));
  EXPECT_EQ(expected(), 5U);
  EXPECT_EQ(acceptor().resends.size(), 1U) << "not again when its turn comes";
}

}  // namespace
}  // namespace ordergate::fix
