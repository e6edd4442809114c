// The release's logs in today's analyser and gateway: one that was stopped cleanly, and one that was killed.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "core/base/text.hpp"
#include "tests/compatibility/expect_kept.hpp"
#include "tests/compatibility/rig/tmp_replay.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/support/etcd_server.hpp"
#include "tests/support/rc_link.hpp"

namespace ordergate::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class ReleasedLog : public testing::TestWithParam<std::string> {
 protected:
  std::string pinned(const std::string& name) const { return site.pinned(day + '/' + name); }

  // One Text of the release had 64 bytes, which locks some engines out at every resend. It has lost its last word.
  std::string pinned_resend() const {
    constexpr std::string_view kEnd = "with that ClOrdID today";
    std::string text = pinned("resend.fix");
    return text.replace(text.find(kEnd), kEnd.size(), "with that ClOrdID");
  }

  // The analyser reads the file alone, so of the killed day it sees the morning.
  void expect_dump_begins_as_released(const std::string& log) const {
    const std::vector<std::string> today = lines_of(site.analyse({"dump", log, "--format", "json"}));
    auto next = today.begin();
    for (const std::string& line : lines_of(pinned("dump.jsonl"))) {
      json released = json::parse(line);
      next = std::find_if(next, today.end(),
                          [&](const auto& each) { return json::parse(each)["type"] == released["type"]; });
      ASSERT_NE(next, today.end()) << line;
      const json record = json::parse(*next++);
      const std::string type = released["type"];
      // These have no stamp of their own.
      if (type.starts_with("fix") || type == "lease" || type == "position") released.erase("time");
      for (const auto& [key, value] : released.items())
        EXPECT_EQ(record.value(key, json()), value) << key << " in " << line;
    }
  }

  void expect_released_state() const {
    expect_tables_kept(pinned("tables.txt"), tables(site, kDayCommands));
    expect_each_line_kept(pinned("halts.txt"), halts(site));
  }

  void expect_session_resumes() const {
    const std::vector<std::string> released = lines_of(pinned("resumed.frames"));
    const std::vector<std::string> today = lines_of(resumed_session(site, day));
    ASSERT_EQ(today.size(), released.size());
    for (std::size_t i = 0; i < today.size(); ++i) expect_frame_kept(frame_from(released[i]), frame_from(today[i]));
  }

  std::size_t released_requests() const { return pinned("requests.tmp").size() / kR01Bytes; }

  // Queries aside, which a gateway may send as it likes.
  std::vector<std::string> sent_since_the_release() const {
    std::vector<std::string> sent;
    const Rows ledger = site.rig.ledger();
    for (std::size_t i = released_requests(); i < ledger.size(); ++i) {
      const auto& row = ledger[i];
      if (row.at("exec_type") != "I")
        sent.push_back(row.at("exec_type") + ' ' + row.at("ordno") + ' ' + row.at("result"));
    }
    return sent;
  }

  static constexpr std::size_t kR01Bytes = 80;
  const std::string day = GetParam();
  Site site;
};

// The values of these tags in the next message.
std::string read_fields(RawFix& fix, std::initializer_list<int> tags) {
  const std::string message = fix.read();
  std::string text;
  for (const int tag : tags) text.append(std::to_string(tag)).append("=").append(fix_field(message, tag)).append("|");
  return text;
}

client::Change cancel_of(std::string_view order_number) {
  return {.order_number = OrderNumber::parse(order_number).value(), .kind = RequestKind::Cancel};
}

TEST_P(ReleasedLog, Dump_KeepsEveryRecordAndField) { expect_dump_begins_as_released(site.release / day / "omstw.log"); }

TEST_P(ReleasedLog, Csv_KeepsEveryRowAndColumn) {
  const std::string folder = site.release / day / "";
  std::string today = site.analyse({folder + "omstw.log", "--format", "csv"});
  for (std::size_t at = 0; (at = today.find(folder, at)) != std::string::npos;) today.erase(at, folder.size());
  const std::string released = pinned("requests.csv");
  expect_tables_kept(released, today, ',');
  EXPECT_THAT(today, testing::StartsWith(lines_of(released).front())) << "scripts take columns by their place too";
}

TEST_P(ReleasedLog, Upgrade_KeepsOrdersPositionsAndHalts) {
  site.resume(day);
  expect_released_state();
  EXPECT_EQ(site.rig.gateway->errors().find("from the journal ring") != std::string::npos, day == "killed");
  EXPECT_EQ(Trader(site.rig).ask(limit_order(Side::Buy, 1, 8000, 1234567)).reject, RejectCode::Halted);
  EXPECT_EQ(Trader(site.rig, "alice").ask(limit_order(Side::Buy, 1)).reject, RejectCode::Halted);
  site.rig.exchange->stop();
  EXPECT_THAT(sent_since_the_release(), testing::IsEmpty());
}

TEST_P(ReleasedLog, Upgrade_RcClientGetsTheDaysReports) {
  const std::string address = "127.0.0.1:" + std::to_string(free_port());
  site.resume(day, {"rc.listen=" + address});
  const RcLink client(address);
  EXPECT_GE(client.reports.size(), 2 * released_requests());
  expect_released_state();
}

TEST_P(ReleasedLog, Upgrade_ToAPair_GivesTheStandbyTheWholeDay) {
  if (!EtcdServer::is_installed()) GTEST_SKIP() << "needs Debian's package etcd-server";
  const EtcdServer etcd;
  const auto as_node = [&](const std::string& name) {
    return "cluster={name: north, node: " + name + ", listen: '127.0.0.1:0', etcd: '" + etcd.url() + "'}";
  };
  site.resume(day, {as_node("a")});
  Process standby(site.gateway_launch({as_node("b"), "log_dir=" + (site.rig.dir / "standby").string()}));
  standby.await("standby: ");
  site.rig.gateway.reset();
  standby.await("ready: ");
  expect_tables_kept(pinned("tables.txt"), tables(site, kDayCommands));
  EXPECT_THAT(halts(site), HasSubstr("halted: user alice, account 1234567;"));
  expect_session_resumes();
}

TEST_P(ReleasedLog, Upgrade_NativeSessionResumesWithItsMissedReports) {
  site.resume(day);
  expect_session_resumes();
}

TEST_P(ReleasedLog, Upgrade_FixSessionsKeepTheirNumbersAndGetTheSameResend) {
  site.resume(day);
  RawFix fix(site.fix_port);
  expect_each_line_kept(pinned_resend(), resent_messages(fix, "demo", next_fix_seq(site, day)));
  RawFix copies(site.fix_port, "BACKOFFICE");
  expect_each_line_kept(pinned("drop-copy.fix"), resent_messages(copies, "secret", 1));
}

TEST_P(ReleasedLog, Upgrade_FixClOrdIdsStayUsedAndTheirChainGoesOn) {
  site.resume(day);
  RawFix fix(site.fix_port);
  log_on(fix, "demo", next_fix_seq(site, day));
  for (const std::string used : {"f1", "f5", "f8"}) {
    fix.send("D", "11=" + used + "|55=TXFA7|54=1|38=1|40=2|44=22000|");
    EXPECT_EQ(read_fields(fix, {11, 150, 103}), "11=" + used + "|150=8|103=6|");
  }
  fix.send("G", "11=n1|41=f2|38=7|");  // f2 is not the latest of its chain
  EXPECT_EQ(read_fields(fix, {35, 11}), "35=9|11=n1|");
  fix.send("G", "11=n2|41=f3|38=7|");
  EXPECT_EQ(read_fields(fix, {150, 11, 41, 37, 14, 151, 6}), "150=5|11=n2|41=f3|37=A0009|14=3|151=4|6=22995|");
  fix.send("F", "11=n3|41=f1|");
  EXPECT_EQ(read_fields(fix, {150, 11, 37, 14, 151}), "150=4|11=n3|37=A0009|14=3|151=0|");
  site.rig.exchange->stop();
  EXPECT_THAT(sent_since_the_release(), testing::ElementsAre("5 A0009 accepted", "4 A0009 accepted"));
}

TEST_P(ReleasedLog, Upgrade_TradesOn_AndTheMixedLogSurvivesAKillAndIsReadWhole) {
  site.resume(day);
  std::string new_number;
  {
    Trader trader(site.rig);
    const client::Report sold = trader.ask(limit_order(Side::Sell, 1, 7990, 11));  // to the release's A0001
    EXPECT_EQ(sold.state, OrderState::Filled);
    new_number = sold.order_number.view();
    EXPECT_THAT(pinned("requests.tmp"), testing::Not(HasSubstr(new_number)));
    const client::Report cancelled = trader.ask(cancel_of("A0001"));
    EXPECT_EQ(cancelled.state, OrderState::Cancelled);
    EXPECT_EQ(cancelled.filled.lots, 14);
    EXPECT_EQ(cancelled.removed_qty.lots, 16);
  }
  const std::string before_the_kill = tables(site, {"positions", "orders"});

  site.start_gateway();
  EXPECT_EQ(tables(site, {"positions", "orders"}), before_the_kill);
  expect_each_line_kept(pinned("halts.txt"), halts(site));
  {
    RawFix fix(site.fix_port);
    expect_each_line_kept(pinned_resend(), resent_messages(fix, "demo", next_fix_seq(site, day)));
  }
  EXPECT_EQ(Trader(site.rig).ask(cancel_of("A0009")).state, OrderState::Cancelled);
  EXPECT_EQ(site.rig.gateway->stop(), 0);
  site.rig.exchange->stop();
  EXPECT_THAT(sent_since_the_release(),
              testing::ElementsAre("0 " + new_number + " accepted", "4 A0001 accepted", "4 A0009 accepted"));

  expect_dump_begins_as_released(site.rig.log_file());
  std::multiset<std::string> analysed;
  for (const auto& row : site.rig.requests()) {
    if (row.at("disposition") == "sending" && row.at("kind") != "query") analysed.insert(row.at("ordno"));
  }
  std::multiset<std::string> at_the_exchange;
  for (const auto& row : site.rig.ledger()) {
    if (row.at("exec_type") != "I") at_the_exchange.insert(row.at("ordno"));
  }
  EXPECT_EQ(analysed, at_the_exchange);
}

TEST_P(ReleasedLog, Roll_WhileTheExchangesRunGoesOn_CarriesPositionsHaltsAndOrdersOver) {
  site.restore(day, Site::kEarlierDay);
  site.start_exchange();
  replay_to_exchange(site.rig, pinned("requests.tmp"));
  site.start_gateway();
  expect_each_line_kept(pinned("halts.txt"), halts(site));
  Trader trader(site.rig);
  EXPECT_THAT(trader.command("positions").rows,
              testing::AllOf(HasSubstr("10\tXJFL9\t46\t17\t0"), HasSubstr("10\tTXFA7\t3\t5\t0")));
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1, 7000)).state, OrderState::Working);
  EXPECT_EQ(trader.ask(cancel_of("A0001")).removed_qty.lots, 17);

  RawFix fix(site.fix_port);
  EXPECT_EQ(fix_field(log_on(fix, "demo", 1), 34), "1");
  fix.send("F", "11=n1|41=f3|");
  EXPECT_EQ(read_fields(fix, {150, 37, 14, 6}), "150=4|37=A0009|14=3|6=22995|");
}

TEST_P(ReleasedLog, Roll_AfterTheExchangesRun_KeepsPositionsAndHalts_AndHaltsWhoeverHadOrdersOpen) {
  site.restore(day, Site::kEarlierDay);
  site.start_exchange();
  site.start_gateway();
  expect_tables_kept(pinned("next-day.txt"), tables(site, kNextDayCommands));
  EXPECT_THAT(halts(site), HasSubstr("account 10"));
  site.console("resume account 10\nresume account 11\n");
  expect_each_line_kept(pinned("halts.txt"), halts(site));
  EXPECT_EQ(Trader(site.rig).ask(limit_order(Side::Buy, 1)).order_number.view(), "A0000");
}

TEST_P(ReleasedLog, Roll_KeepsWhatTheConfigurationHasDropped_UntilItIsBack) {
  site.restore(day, Site::kEarlierDay);
  site.start_exchange();
  site.start_gateway({"instruments.2.symbol=MXFB7", "users.2.name=bob", "accounts.2.id=12"});
  EXPECT_THAT(tables(site, {"positions"}), testing::AllOf(HasSubstr("XJFL9"), testing::Not(HasSubstr("MXFA7"))));
  site.console("resume account 10\nresume account 11\n");  // they had orders open
  EXPECT_EQ(Trader(site.rig, "bob").ask(limit_order(Side::Buy, 1, 8000, 11)).state, OrderState::Working);
  site.console("halt user bob\nwait\nresume user bob\n");
  EXPECT_EQ(site.rig.gateway->stop(), 0);

  site.start_gateway();
  expect_rows_kept(pinned("next-day.txt"), tables(site, kNextDayCommands));
  expect_each_line_kept(pinned("halts.txt"), halts(site));
}

INSTANTIATE_TEST_SUITE_P(Release010, ReleasedLog, testing::Values("stopped", "killed"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace ordergate::test
