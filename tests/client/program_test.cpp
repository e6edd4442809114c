#include <gmock/gmock.h>

#include <csignal>

#include "tests/client/mock_gateway.hpp"
#include "tests/support/process.hpp"

namespace ordergate {
namespace {

using namespace std::chrono_literals;
using native::Change;
using native::NewOrder;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kTemplate = "set TwfNew Symbol=XJFL9|Side=B|Pri=8000|Qty=1|IvacNo=10\n";

class OmsClient : public testing::Test {
 protected:
  test::Launch launch(const std::string& script) const {
    return {{test::program("oms-client"), "-a", gateway.address(), "-u", "ann"},
            std::string(kTemplate) + script,
            {"OMS_PASSWORD=secret"}};
  }

  void start(const test::Launch& how) {
    client.emplace(how);
    gateway.accept();
    gateway.log_on();
  }
  void start(const std::string& script) { start(launch(script)); }

  // At a prompt, on a pseudo-terminal of script(1).
  void start_on_terminal() {
    const std::string line = "exec '" + test::program("oms-client").string() + "' -u ann -a " + gateway.address();
    start({{"script", "-qec", line, "/dev/null"}, {}, {"OMS_PASSWORD=secret", "TERM=xterm", "SHELL=/bin/sh"}, true});
    client->await("oms> ");
  }

  template <class Request = NewOrder>
  Request answer(RejectCode reject = RejectCode::None) {
    const auto request = gateway.expect<Request>();
    gateway.send(gateway.answer_to(request.id, reject));
    return request;
  }

  void answer_command(std::string_view line, std::string_view answer = {}) {
    const std::uint32_t id = gateway.expect<native::Command>().id;
    EXPECT_EQ(gateway.text, line);
    gateway.send(native::Done{id}, answer);
  }

  void list(std::string_view line, std::string_view rows, std::string_view closing) {
    const std::uint32_t id = gateway.expect<native::Command>().id;
    EXPECT_EQ(gateway.text, line);
    gateway.send(native::Rows{id}, rows);
    gateway.send(native::Done{id}, closing);
  }

  void refuse_command(std::string_view why) {
    gateway.send(native::Done{gateway.expect<native::Command>().id, native::Done::kFailed}, why);
  }

  test::TcpGateway gateway;
  std::optional<test::Process> client;
};

TEST_F(OmsClient, Rejects_AreCountedByReasonUnderLfZero_AndLeaveTheStatusAlone) {
  start("lf 0\nbatch 2\nsend TwfNew 5 g\nwait");
  for (int i = 0; i < 5; ++i) answer(i < 3 ? RejectCode::None : RejectCode::NoLine);
  EXPECT_EQ(client->wait(), 0);
  EXPECT_THAT(client->output(), HasSubstr("TwfNew g: sent=5 accepted=3 rejected=2 unanswered=0 in "));
  EXPECT_THAT(client->output(), HasSubstr("2 rejected (no_line): " + describe({RejectCode::NoLine})));
  EXPECT_THAT(client->output(), HasSubstr("\ntotal: sent=5 accepted=3 rejected=2 unanswered=0\n"));
}

TEST_F(OmsClient, WrongLine_StopsTheScriptBeforeAStaleTemplateIsSent) {
  start("set TwfNew Qty=70000\nsend TwfNew\n");
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 1);
  EXPECT_EQ(client->errors(), "oms-client: line 2: Qty is '70000', but takes a whole number from 1 to 65535\n");
}

TEST_F(OmsClient, HelpAndCfg_ShowTheirTables) {
  start("help\ncfg\n");
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 0);
  EXPECT_THAT(client->output(), testing::ContainsRegex("\nwait \\[SECONDS\\]  +[a-zA-Z]"));
  EXPECT_THAT(client->output(), testing::ContainsRegex("\n  Symbol  +XJFL9  +"));
}

TEST_F(OmsClient, Buy_NeitherReadsNorChangesTheTemplate) {
  start("set TwfNew ClOrdId=form|TimeInForce=F\nsell 2 TXFA7 23000 account=11\nsend TwfNew\nwait\n");
  const NewOrder typed = answer();
  EXPECT_EQ(gateway.text, "TXFA7");
  EXPECT_EQ(typed.terms.time_in_force, TimeInForce::Rod);
  EXPECT_TRUE(typed.tags.client_order_id.empty());
  const NewOrder of_form = answer();
  EXPECT_EQ(gateway.text, "XJFL9");
  EXPECT_EQ(of_form.terms.account, AccountId{10});
  EXPECT_EQ(client->wait(), 0);
  EXPECT_THAT(client->output(), HasSubstr("total: sent=2 accepted=2 "));
}

TEST_F(OmsClient, OnlyAccount_IsAskedForAtEachOrder) {
  start("buy 1 TXFA7 23000\nbuy 1 TXFA7 23000\n");
  list("accounts first=5", "account\n12\n", "1 account");
  EXPECT_EQ(answer().terms.account, AccountId{12});
  list("accounts first=5", "account\n12\n13\n", "2 accounts");
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->errors(), HasSubstr("line 3: which account? You have 12, 13;"));
}

TEST_F(OmsClient, GatewayWithoutTheAccountsCommand_GetsNoOrder) {
  start("buy 1 TXFA7 23000\n");
  refuse_command("unknown command");
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->errors(), HasSubstr("which account?"));
}

TEST_F(OmsClient, LinkLostWhileAScriptAsksForItsAccount_AsksAgain) {
  start("buy 1 TXFA7 23000\n");
  gateway.expect<native::Command>();
  gateway.hang_up();
  gateway.accept();
  gateway.log_on();
  list("accounts first=5", "account\n12\n", "1 account");
  EXPECT_EQ(answer().terms.account, AccountId{12});
  EXPECT_EQ(client->wait(), 0);
}

TEST_F(OmsClient, Reduce_DoesNotWaitForTheOrdersHistory) {
  start("reduce A0000 by 1\n");
  gateway.send(native::Rows{gateway.expect<native::Command>().id}, "open\tfilled\tpending\n2\t0\t0\n\nrequest\n");
  EXPECT_EQ(answer<Change>().qty, -1);
  EXPECT_EQ(client->wait(), 0);
}

TEST_F(OmsClient, PacedSend_KeepsAnAbsoluteSchedule) {
  start("send TwfNew 5/2.5\n");
  const Stamp first = answer().planned;
  for (int i = 1; i < 5; ++i) {
    const NewOrder order = answer();
    EXPECT_EQ(order.planned, first + i * 2500us);
    EXPECT_GE(order.t0, order.planned);
  }
}

TEST_F(OmsClient, Plus_KeepsTheSteppedOrdNo) {
  start("set TwfChg Qty=0|OrdNo=A0000\nsend TwfChg 1 d1\nsend TwfChg 2 d2 +\nsend TwfChg 1 d3 +\n");
  for (const char* number : {"A0000", "A0001", "A0002", "A0003"}) {
    const auto change = answer<Change>();
    EXPECT_EQ(change.order_number.view(), number);
    EXPECT_EQ(change.kind, RequestKind::Cancel);
  }
}

TEST_F(OmsClient, LongBurst_KeepsItsReportsOffTheScreen_ButNotOutOfAFile) {
  const test::TempDir folder;
  start("send TwfNew 101\nlf 3 " + (folder / "log").string() + "\nsend TwfNew 101\n");
  for (int i = 0; i < 202; ++i) answer();
  EXPECT_EQ(client->wait(), 0);
  EXPECT_THAT(client->output(), HasSubstr("101 lines not shown"));
  EXPECT_THAT(client->output(), Not(HasSubstr("----- accepted")));
  EXPECT_EQ(test::count_of("----- accepted", test::read_file(folder / "log")), 101U);
  EXPECT_EQ(test::count_of("new buy 1 XJFL9", test::read_file(folder / "log")), 101U);
}

TEST_F(OmsClient, GatewayCommands_AreAligned_AndAFailedOneEndsTheScript) {
  start("orders state=open\nreload\nsend TwfNew\n");
  const std::uint32_t id = gateway.expect<native::Command>().id;
  EXPECT_EQ(gateway.text, "orders state=open");
  gateway.send(native::Rows{id}, "ordno\tstate\n");
  gateway.send(native::Rows{id}, "A\tworking\n");
  gateway.send(native::Done{id}, "1 order");
  gateway.send(native::Done{gateway.expect<native::Command>().id, native::Done::kFailed}, "no\x1b[2J");
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->output(), HasSubstr("ordno  state\nA      working\n1 order\n"));
  EXPECT_EQ(client->errors(), "oms-client: line 3: no\\x1b[2J\n");
}

TEST_F(OmsClient, CancelOfOneOrderOrWithFilters_IsLeftToTheGateway) {
  start("cancel A000a\ncancel all account=10\nwait\n");
  answer_command("cancel A000a");
  answer_command("cancel all account=10", "3 orders cancelled");
  answer_command("orders state=cancelling last=1");  // the gateway counts for two seconds only
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 0);
  EXPECT_THAT(client->output(), HasSubstr("3 orders cancelled\n"));
}

TEST_F(OmsClient, Wait_AsksWhatIsLeftAfterABareCancelAllOrAHalt) {
  start("cancel all\nwait\nhalt symbol TXFA7\nwait\n");
  for (const char* line : {"cancel all", "halt symbol TXFA7"}) {
    answer_command(line);
    answer_command("orders state=cancelling last=1");
  }
  EXPECT_EQ(client->wait(), 0);
}

TEST_F(OmsClient, DroppedLink_IsResumedInTheMiddleOfAScript) {
  start("send TwfNew\nsend TwfNew\nwait\n");
  const RequestId first = gateway.expect<NewOrder>().id;
  gateway.hang_up();
  gateway.accept();
  gateway.log_on(test::welcome_after(first));
  gateway.send(gateway.answer_to(first));
  EXPECT_EQ(answer().id, after(first));
  EXPECT_EQ(client->wait(), 0);
  EXPECT_THAT(client->output(), HasSubstr("link up: resumed session 5"));
  EXPECT_THAT(client->output(), HasSubstr("total: sent=2 accepted=2 rejected=0 unanswered=0"));
}

TEST_F(OmsClient, SessionThatIsNotResumed_FailsTheScript) {
  start("send TwfNew\n");
  gateway.expect<NewOrder>();
  gateway.hang_up();
  gateway.accept();
  gateway.log_on({.epoch = Epoch{78}, .session = SessionId{1}, .heartbeat_ms = 60'000});
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->output(), HasSubstr("total: sent=1 accepted=0 rejected=0 unanswered=1"));
}

TEST_F(OmsClient, Wait_TimesOutOnAQueuedRequest) {
  start("send TwfNew\nwait 0.01\n");
  gateway.send(native::Report{
      .session = test::kWelcome.session, .id = gateway.expect<NewOrder>().id, .event = EventKind::Queued});
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->errors(), HasSubstr("line 3: timed out with 1 unanswered"));
}

TEST_F(OmsClient, CtrlC_StopsTheBurstAndTheScript) {
  start("send TwfNew 1000/60000\nsend TwfNew\n");
  answer();
  client->signal(SIGINT);
  gateway.expect<native::Logout>();
  EXPECT_EQ(client->wait(), 130);
  EXPECT_THAT(client->output(), HasSubstr("TwfNew (stopped): sent=1 "));
}

TEST_F(OmsClient, Follower_ShowsReportsAndSendsHeartbeatsWhileItsInputIsSilent) {
  test::Launch how = launch("");
  how.arguments.emplace_back("--follow");
  how.keep_input_open = true;
  client.emplace(how);
  gateway.accept();
  gateway.log_on({.session = SessionId{1}, .heartbeat_ms = 1000});
  EXPECT_EQ(gateway.logon.flags, native::Logon::kFollow);
  gateway.send(native::Report{.ordered = Qty{2}, .event = EventKind::Cancelled, .side = Side::Sell}, "X\n");
  client->await("cancelled sell 2 X\\x0a");
  gateway.expect<native::Heartbeat>();
}

TEST_F(OmsClient, WrongPassword_IsOneLine) {
  client.emplace(launch(""));
  gateway.accept();
  gateway.challenge();
  gateway.send(native::Logout{native::Logout::kFinal}, "wrong user or password");
  EXPECT_EQ(client->wait(), 1);
  EXPECT_EQ(client->errors(), "oms-client: cannot log on to " + gateway.address() + ": wrong user or password\n");
}

TEST_F(OmsClient, LogonThatIsPushedOut_IsTriedAgain) {
  client.emplace(launch(""));
  gateway.accept();
  gateway.challenge();
  gateway.send(native::Logout{}, "256 connections are waiting to log on");
  gateway.accept();
  gateway.hang_up();
  gateway.accept();
  gateway.log_on();
  EXPECT_EQ(client->wait(), 0);
  EXPECT_EQ(client->errors(), "");
}

TEST_F(OmsClient, LogonThatIsAlwaysRefused_GivesUpAfterFiveTries) {
  client.emplace(launch(""));
  for (int tries = 0; tries < 5; ++tries) {
    gateway.accept();
    gateway.challenge();
    gateway.send(native::Logout{}, "all are in use");
  }
  EXPECT_EQ(client->wait(), 1);
  EXPECT_EQ(client->errors(), "oms-client: cannot log on to " + gateway.address() + ": all are in use\n");
}

TEST_F(OmsClient, NobodyListening_IsOneLine) {
  test::Launch how = launch("");
  how.arguments[2] = "127.0.0.1:" + std::to_string(test::free_port());
  const test::Finished finished = test::run(how);
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.errors, "oms-client: cannot connect to " + how.arguments[2] + ": Connection refused\n");
}

TEST_F(OmsClient, AtThePrompt_AReportKeepsTheLineBeingTyped_AndTabCompletesIt) {
  start_on_terminal();
  client->type("stat");
  client->await("oms> stat");
  gateway.send(native::Report{.event = EventKind::Expired});
  client->await("oms> stat", 2);
  client->type("\t\n");
  gateway.expect<native::Command>();
  EXPECT_EQ(gateway.text, "status");
}

TEST_F(OmsClient, AtThePrompt_ARefusedAccount_UndoesTheEarlierChoice) {
  start_on_terminal();
  client->type("account 10\naccount 1l\nbuy 1 TXFA7 23000\n");
  answer_command("orders account=10 last=0");
  list("accounts first=5", "account\n10\n11\n", "2 accounts");
  client->await("now no account is chosen");
  client->await("which account?");
}

TEST_F(OmsClient, AtThePrompt_TabGivesUpOnASilentGateway_AndItsLateAnswerIsNotShown) {
  start_on_terminal();
  client->type("buy 1 TX\t");
  const std::uint32_t id = gateway.expect<native::Command>().id;
  client->await("the gateway gave no list");
  client->type("FA7 23000 account=10\n");
  const RequestId order = gateway.expect<NewOrder>().id;
  EXPECT_EQ(gateway.text, "TXFA7");
  gateway.send(native::Rows{id}, "symbol\nTXFB7\n");
  gateway.send(gateway.answer_to(order));
  client->await("accepted");
  EXPECT_THAT(client->output(), Not(HasSubstr("TXFB7")));
}

TEST_F(OmsClient, AtThePrompt_ASessionThatEndsDuringTab_EndsTheConsole) {
  start_on_terminal();
  client->type("buy 1 TX\t");
  gateway.expect<native::Command>();
  gateway.send(native::Logout{native::Logout::kFinal}, "the user was removed");
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->output(), HasSubstr("the session has ended: the user was removed"));
}

TEST_F(OmsClient, AtThePrompt_ASendAfterARefusedSet_DoesNotCancel) {
  start_on_terminal();
  client->type("set TwfChg OrdNo=A0000\nset TwfChg Qty=\xef\xbc\x91\nsend TwfChg\nset TwfChg Qty=-1\nsend TwfChg\n");
  EXPECT_EQ(answer<Change>().kind, RequestKind::Reduce);
  client->await("this would cancel");
}

}  // namespace
}  // namespace ordergate
