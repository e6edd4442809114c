// The console's everyday commands, against the real gateway and simulator.
#include <gmock/gmock.h>

#include "tests/e2e/rig/rig.hpp"

namespace ordergate::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// ann has account 10 alone, and bob has 11 alone. demo has three, and is a risk admin too.
class EverydayCommands : public testing::Test {
 protected:
  void SetUp() override {
    rig.start({add_user(1, "ann", "roles: trader, accounts: [10]"), add_user(2, "bob", "roles: trader, accounts: [11]"),
               add_user(3, "eve", "roles: drop_copy, accounts: all")});
  }

  std::string output_of(const std::string& script, const std::string& user) const {
    const Finished finished = rig.console(script, user);
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return finished.output;
  }

  std::string refusal_of(const std::string& script, const std::string& user) const {
    const Finished finished = rig.console(script, user);
    EXPECT_EQ(finished.status, 1) << finished.output;
    return finished.errors;
  }

  std::size_t requests_at_the_exchange() const {
    rig.exchange->stop();
    return rig.ledger().size();
  }

  Rig rig;
};

TEST_F(EverydayCommands, TraderWithOneAccount_BuysRepricesReducesAndCancels) {
  const std::string output = output_of(
      "buy 9 TXFA7 23000\nreprice A0000 22990\nreduce A0000 by 2\nreduce A0000 to 4\ncancel A0000\nwait\n", "ann");
  EXPECT_THAT(output, HasSubstr("A0000 accepted buy 9 TXFA7 @ 23000 [working open=9 filled=0] IvacNo=10 "));
  EXPECT_THAT(output, HasSubstr("A0000 repriced buy 9 TXFA7 @ 22990 [working open=9 "));
  EXPECT_THAT(output, HasSubstr("A0000 reduced buy 9 TXFA7 @ 22990, removed 2 [working open=7 "));
  EXPECT_THAT(output, HasSubstr("A0000 reduced buy 9 TXFA7 @ 22990, removed 3 [working open=4 "));
  EXPECT_THAT(output, HasSubstr("A0000 cancelled buy 9 TXFA7 @ 22990, removed 4 [cancelled open=0 "));
  EXPECT_THAT(output, HasSubstr("total: sent=5 accepted=5 rejected=0 unanswered=0"));
}

TEST_F(EverydayCommands, UserWithSeveralAccounts_MustNameOne_AndTheLineBeatsTheChoice) {
  const std::string refusal = refusal_of(kSetOrder + "buy 1 TXFA7 23000\n", "demo");
  EXPECT_THAT(refusal, HasSubstr("line 2: which account? You have "));
  EXPECT_THAT(refusal, HasSubstr("1234567"));
  EXPECT_THAT(refusal_of("account 10\naccount none\nbuy 1 TXFA7 23000\n", "demo"), HasSubstr("3: which account?"));
  EXPECT_THAT(refusal_of("account 11\n", "ann"), HasSubstr("account '11' is not one of your accounts"));

  const std::string output = output_of("account 11\nbuy 1 TXFA7 23000\nbuy 2 TXFA7 23000 account=10\n", "demo");
  EXPECT_THAT(output, HasSubstr("A0000 accepted buy 1 TXFA7 @ 23000 [working open=1 filled=0] IvacNo=11 "));
  EXPECT_THAT(output, HasSubstr("A0001 accepted buy 2 TXFA7 @ 23000 [working open=2 filled=0] IvacNo=10 "));
  EXPECT_EQ(requests_at_the_exchange(), 2U);
}

TEST_F(EverydayCommands, ReductionThatWouldLeaveNothingOpen_IsNotSent) {
  output_of("buy 5 TXFA7 23000\n", "ann");
  output_of("sell 2 TXFA7 market\n", "bob");
  EXPECT_THAT(refusal_of("reduce A0000 by 3\n", "ann"), HasSubstr("A0000 has 3 open and 2 filled"));
  EXPECT_THAT(refusal_of("reduce A0000 to 2\n", "ann"), HasSubstr("would cancel it"));
  EXPECT_THAT(refusal_of("reduce A0000 by 1\n", "bob"), HasSubstr("your accounts have no order A0000"));
  EXPECT_THAT(output_of("reduce A0000 to 3\n", "ann"), HasSubstr("removed 2 [partly-filled open=1 filled=2]"));
  EXPECT_EQ(requests_at_the_exchange(), 3U);
}

TEST_F(EverydayCommands, Cancel_GivesNobodyMoreRightsThanBefore) {
  output_of("buy 1 TXFA7 23000\n", "ann");
  for (const char* stranger : {"bob", "eve"}) {
    EXPECT_THAT(output_of("cancel A0000\nwait\n", stranger), HasSubstr("sent=1 accepted=0 rejected=1")) << stranger;
  }
  const std::string as_admin = output_of("cancel A0000\nwait\n", "demo");
  EXPECT_THAT(as_admin, HasSubstr("cancelled 1 order\n"));
  EXPECT_THAT(as_admin, HasSubstr("total: sent=0 "));
  EXPECT_THAT(refusal_of("cancel A0000\n", "demo"), HasSubstr("order A0000 is cancelled already"));
  EXPECT_EQ(requests_at_the_exchange(), 2U);
}

TEST_F(EverydayCommands, GatewaysReports_AreShown) {
  const std::string output = output_of("whoami\naccounts first=1\nhealth\nproducts\nlatency history\n", "ann");
  for (const char* part : {"ann   trader\n", "\n1 account\n", "orders can be sent\n", "\nTXF ", "\nT2-T1 "}) {
    EXPECT_THAT(output, HasSubstr(part));
  }
}

TEST_F(EverydayCommands, AtThePrompt_TabCompletesASymbolAnAccountAndAnOrder) {
  const std::string line = "exec '" + program("oms-client").string() + "' -u demo -a " + rig.address();
  Process console(
      {{"script", "-qec", line, "/dev/null"}, {}, {"OMS_PASSWORD=demo", "TERM=xterm", "SHELL=/bin/sh"}, true});
  console.await("oms> ");
  console.type("account 12\t\n");
  console.await("oms[1234567]> ");
  console.type("buy 2 mx\t23000\n");
  console.await("A0000 accepted buy 2 MXFA7 @ 23000");
  console.await("oms[1234567]> ", 2);
  console.type("reprice \t22990\n");
  console.await("A0000 repriced buy 2 MXFA7 @ 22990");
  EXPECT_THAT(console.output(), Not(HasSubstr("error")));
}

}  // namespace
}  // namespace ordergate::test
