// `reload` adds and revokes users and FIX sessions, and changes their rights and passwords.
#include "tests/gateway/simulation/live_scenario.hpp"

namespace ordergate::simulation {
namespace {

class LiveUsers : public LiveScenario {
 protected:
  // With the user bob, who has account 10 and the FIX session BOB.
  void begin_with_bob(const std::string& keys = "") {
    begin({.gateway = {"fix.listen=127.0.0.1:6602"}});  // never bound
    EXPECT_EQ(reload({"users.1=" + user("bob", "roles: trader, accounts: [10], " + keys),
                      "fix.sessions.1={comp_id: BOB, user: bob, account: 10}"}),
              "users: 1 added (bob); FIX sessions: 1 added (BOB)");
  }
  void revoke_bob() {
    std::vector<std::string>& overrides = world().config.source.overrides;
    overrides.resize(overrides.size() - 2);
    EXPECT_EQ(reload(), "users: 1 dropped (bob); FIX sessions: 1 dropped (BOB)");
  }
  void rest(FixTrader& trader, const std::string& id) {
    trader.post(fix_order(id));
    EXPECT_TRUE(hears(trader, {"150=0|11=" + id}));
  }
};

TEST_F(LiveUsers, NewUserAndSession_TradeAtOnce) {
  begin_with_bob();
  EXPECT_EQ(place_as(log_on("bob"), buy()).event, EventKind::Accepted);
  rest(log_on_by_fix("BOB"), "first");
  EXPECT_TRUE(command("orders user=bob").ends_with("2 orders"));
}

TEST_F(LiveUsers, ChangedRights_CountOnAConnectionThatIsOpen) {
  begin_with_bob();
  Trader& bob = log_on("bob");
  EXPECT_EQ(place_as(bob, sell()).reject, RejectCode::UnknownAccount);
  EXPECT_EQ(command_as(bob, "reload"), "reload needs the risk_admin role");
  EXPECT_EQ(reload({"users.1.accounts=[11]", "fix.sessions.1.account=11"}),
            "users: 1 changed (bob); FIX sessions: 1 changed (BOB)");
  EXPECT_EQ(place_as(bob, sell()).event, EventKind::Accepted);
  EXPECT_EQ(place_as(bob, buy()).reject, RejectCode::UnknownAccount);
  EXPECT_EQ(reload({"users.1.roles=risk_admin"}), "users: 1 changed (bob)");
  EXPECT_EQ(place_as(bob, sell()).reject, RejectCode::NotPermitted);
  EXPECT_EQ(command_as(bob, "cancel all account=11"), "cancelled 1 order");
}

TEST_F(LiveUsers, ChangedPassword_CountsFromTheNextLogon) {
  begin_with_bob();
  Trader& before = log_on("bob");
  EXPECT_EQ(reload({"users.1=" + user("bob", "roles: trader, accounts: [10]", "fresh")}), "users: 1 changed (bob)");
  EXPECT_EQ(place_as(before, buy()).event, EventKind::Accepted);
  EXPECT_FALSE(log_on("bob").up());
  EXPECT_TRUE(log_on("bob", "fresh").up());
  EXPECT_FALSE(log_on_by_fix("BOB").logged_on());
  EXPECT_TRUE(log_on_by_fix("BOB", "fresh").logged_on());
}

TEST_F(LiveUsers, Revoking_EndsBothKindsOfConnection_AndCancelsOnlyIfThatIsConfigured) {
  for (const bool cancels : {false, true}) {
    SCOPED_TRACE(cancels);
    begin_with_bob(cancels ? "cancel_on_disconnect: true" : "");
    Trader& bob = log_on("bob");
    FixTrader& by_fix = log_on_by_fix("BOB");
    place_as(bob, buy());
    rest(by_fix, "first");
    revoke_bob();
    serve(bob);
    EXPECT_EQ(bob.session.link(), client::Link::Closed);
    EXPECT_TRUE(hears(by_fix, {"35=5|58=The session or its user has been revoked"}));
    EXPECT_FALSE(by_fix.connected());
    world().pass(100ms);
    EXPECT_TRUE(command("orders state=open").ends_with(cancels ? "0 orders" : "2 orders"));
    EXPECT_FALSE(log_on("bob").up());
    EXPECT_FALSE(log_on_by_fix("BOB").logged_on());
    EXPECT_TRUE(Follower(world()).agrees());
  }
}

TEST_F(LiveUsers, RevokedUsersOrders_StillFill_AndCanBeCancelled_AfterARestartAndARoll) {
  begin_with_bob();
  FixTrader& by_fix = log_on_by_fix("BOB");
  rest(by_fix, "first");
  rest(by_fix, "second");
  revoke_bob();
  kill_and_restart();
  roll();
  world().trade_from_outside(Side::Sell, 1);
  world().settle();
  EXPECT_EQ(position_of(world().state(), kBuyer), 1);
  EXPECT_TRUE(command("orders user=bob state=open").ends_with("1 order"));
  EXPECT_EQ(command("cancel all account=10"), "cancelled 1 order");
}

TEST_F(LiveUsers, DropCopy_HearsFromWhenItIsAdded_UntilItIsRevoked) {
  begin_with_bob();
  EXPECT_EQ(reload({"users.2=" + user("audit", "roles: drop_copy, accounts: [11]"),
                    "fix.sessions.2={comp_id: COPY, user: audit}"}),
            "users: 1 added (audit); FIX sessions: 1 added (COPY)");
  FixTrader& copy = log_on_by_fix("COPY");
  place(buy(1, 22'990));
  place(sell());
  EXPECT_TRUE(hears(copy, {"35=8|150=0|1=11"}));
  EXPECT_EQ(reload({"fix.sessions=[{comp_id: DEMO, user: demo, account: 10}]"}), "FIX sessions: 2 dropped (BOB, COPY)");
  EXPECT_TRUE(hears(copy, {"35=5"}));
  place(sell());
  EXPECT_EQ(logged<journal::FixReport>().size(), 1U);
}

}  // namespace
}  // namespace ordergate::simulation
