// FIX sessions that lose their connection, their sequence numbers or their gateway, and a network that cuts messages.
#include <csignal>
#include <random>
#include <set>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "tests/e2e/fix/fix_trader.hpp"

namespace ordergate::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string kLogon = "98=0|108=30|553=demo|554=demo|";
const std::string kAnyTime = "|60=20270104-01:00:00|";

FixMessage read(RawFix& link) { return {link.read()}; }

// Without the fields that a resend may change.
std::string content_of(const FixMessage& message) {
  std::string content;
  for (const std::string_view field : split(message.text, '\x01')) {
    const std::string_view tag = field.substr(0, field.find('='));
    if (tag != "9" && tag != "10" && tag != "43" && tag != "52" && tag != "122") content.append(field).append("|");
  }
  return content;
}

TEST(FixRecovery, FillsThatWereMissed_ComeAfterTheNextLogon_Once) {
  FixRig rig;
  Trader other(rig);
  std::optional<FixTrader> firm(std::in_place, rig);
  firm->ask("D", buy("a", 10));
  firm->log_out();
  EXPECT_THAT(firm->received("5"), SizeIs(1));
  other.ask(limit_order(Side::Sell, 1, 8000, 11));
  other.ask(limit_order(Side::Sell, 2, 8000, 11));
  other.await_command("positions", "10\tXJFL9\t3\t");
  firm.emplace(rig);
  EXPECT_THAT(firm->next(), has("43=Y|11=a|150=F|32=1|151=9|14=1"));
  EXPECT_THAT(firm->next(), has("43=Y|11=a|150=F|32=2|151=7|14=3"));
  EXPECT_THAT(firm->unread(), IsEmpty());

  firm.reset();  // with no Logout
  other.ask(limit_order(Side::Sell, 3, 8000, 11));
  other.await_command("positions", "10\tXJFL9\t6\t");
  rig.restart_gateway();
  firm.emplace(rig);
  EXPECT_THAT(firm->next(), has("43=Y|11=a|150=F|32=3|151=4|14=6|6=8000"));
  EXPECT_THAT(firm->ask("F", "11=b|41=a|38=10" + kOfBuy), has("11=b|41=a|150=4|14=6"));
}

TEST(FixRecovery, GatewayThatStops_LogsOut_AndGoesOnWithTheSameNumbers) {
  FixRig rig;
  FixTrader firm(rig);
  firm.ask("D", buy("a", 10));
  rig.gateway->signal(SIGTERM);
  firm.poll_until([&] { return !firm.received("5").empty(); });
  EXPECT_EQ(rig.gateway->wait(), 0);
  rig.restart_gateway();
  EXPECT_THAT(firm.ask("G", buy("b", 9) + "|41=a"), has("11=b|41=a|150=5|151=9"));
  EXPECT_THAT(firm.received("A"), ElementsAre(has("34=1"), has("34=4")));
}

TEST(FixRecovery, EngineWhoseScheduleSurroundsTheRoll_BeginsTheNewDayAtOne) {
  using std::chrono::seconds;
  const WallTime roll = wall_now() + seconds(14);
  FixRig rig({roll_at(roll)}, {roll_at(roll)});
  FixTrader firm(rig, "demo",
                 {{"EndTime", time_of_day(roll - seconds(2))}, {"StartTime", time_of_day(roll + seconds(3))}});
  const FixMessage yesterdays = firm.ask("D", buy("a", 10));
  const std::filesystem::path first_day = rig.log_file();

  firm.await_next_logon();
  EXPECT_GT(rig.log_file(), first_day);
  EXPECT_THAT(firm.next(), has("34=1|11=a|150=C|43=Y")) << "it expired with the exchange's run, before the Logon";
  EXPECT_THAT(firm.ask("F", "11=b|41=a|38=10" + kOfBuy), has("35=9|102=0"));
  const FixMessage todays = firm.ask("D", buy("a", 5));
  EXPECT_THAT(todays, has("11=a|150=0|151=5|37=A0001"));
  EXPECT_NE(todays[17], yesterdays[17]);
}

TEST(FixRecovery, ResetSeqNumFlag_StartsBothNumbersAgain_ButKeepsTheOrders) {
  FixRig rig;
  std::optional<FixTrader> firm(std::in_place, rig);
  const FixMessage ack = firm->ask("D", buy("a", 10));
  firm->ask("D", buy("b", 10));
  firm->log_out();
  firm.emplace(rig, "demo", FixTrader::Settings{{"ResetOnLogon", "Y"}});
  EXPECT_THAT(firm->received("A"), ElementsAre(has("34=1|141=Y")));
  const FixMessage replaced = firm->ask("G", buy("c", 9) + "|41=a");
  EXPECT_THAT(replaced, has("11=c|41=a|150=5"));
  EXPECT_NE(replaced[17], ack[17]);
  EXPECT_THAT(firm->ask("D", buy("b", 10)), has("150=8|103=6"));
  firm->log_out();

  // A number now stands for the message that had it after the reset.
  rig.restart_gateway();
  firm.emplace(rig);
  firm->sync();
  firm->send("2", "7=" + replaced[34] + "|16=" + replaced[34]);
  firm->poll_until([&] { return !firm->received("8").empty(); });
  EXPECT_THAT(firm->received("8"), ElementsAre(has("43=Y|11=c|17=" + replaced[17] + "|122=" + replaced[52])));
}

// What a firm makes of its execution reports, checking each against those before it.
struct Blotter {
  struct Order {
    std::string order_id;
    int answers = 0;
    int filled = 0;
    long long value = 0;
  };

  void take(const FixMessage& report) {
    SCOPED_TRACE(report);
    EXPECT_TRUE(exec_ids.insert(report[17]).second);
    Order& order = orders.at(report[11]);
    if (report[150] == "F") {
      EXPECT_EQ(report[37], order.order_id);
      order.filled += report.number(32);
      order.value += report.number(32) * std::stoll(report[31]);
      EXPECT_NEAR(std::stod(report[6]), static_cast<double>(order.value) / order.filled, 1e-6);
      EXPECT_EQ(report[39], report.number(151) == 0 ? "2" : "1");
      lots += report.number(32);
    } else {
      EXPECT_EQ(++order.answers, 1);
      ++answered;
      if (report[150] == "8") {
        EXPECT_THAT(report, has("58~never_arrived"));
        return;
      }
      EXPECT_EQ(report[150], "0");
      EXPECT_TRUE(accepted.insert(order.order_id = report[37]).second);
    }
    EXPECT_EQ(report.number(14), order.filled);
    EXPECT_EQ(report.number(38), order.filled + report.number(151));
  }

  std::map<std::string, Order> orders;  // by ClOrdID
  std::set<std::string> exec_ids;
  std::set<std::string> accepted;
  std::size_t answered = 0;
  long long lots = 0;
};

void expect_ledger_to_agree(const Rows& ledger, const Blotter& blotter) {
  std::set<std::string> at_exchange;
  long long traded = 0;
  for (const auto& row : ledger) {
    if (row.at("exec_type") != "0") continue;
    EXPECT_TRUE(at_exchange.insert(row.at("ordno")).second) << row.at("ordno") << " reached the exchange twice";
    traded += std::stoll(row.at("filled"));
  }
  EXPECT_TRUE(blotter.accepted == at_exchange) << blotter.accepted.size() << " against " << at_exchange.size();
  EXPECT_GT(traded, 0);
  EXPECT_EQ(blotter.lots, 2 * traded);
}

void expect_resend_to_repeat_every_report(FixTrader& firm) {
  std::map<int, std::string> first;
  const std::vector<FixMessage> before = firm.received("8");
  for (const FixMessage& report : before) {
    EXPECT_EQ(first.emplace(report.number(34), content_of(report)).first->second, content_of(report));
  }
  firm.send("2", "7=1|16=0");
  firm.sync();
  const std::vector<FixMessage> all = firm.received("8");
  ASSERT_EQ(all.size() - before.size(), first.size());
  for (const FixMessage& again : std::span(all).last(first.size())) {
    ASSERT_EQ(again[43], "Y");
    ASSERT_EQ(content_of(again), first.at(again.number(34)));
  }
}

TEST(FixRecovery, GatewayKilledInTheMiddleOfBursts_LosesNothing_DoublesNothing_AndResendsTheSame) {
  constexpr unsigned kBurst = 100;
  const unsigned seed = std::random_device()();
  SCOPED_TRACE("seed " + std::to_string(seed));
  std::mt19937 random(seed);
  FixRig rig({}, {"faults.delay_us=1000"});
  FixTrader firm(rig);
  Blotter blotter;
  const auto send = [&](const auto& side, const std::string& price) {
    const std::string id = "o" + std::to_string(blotter.orders.size());
    blotter.orders[id];
    firm.send("D", side(id, static_cast<int>(1 + random() % 9), price));
  };
  const auto await_answers = [&] {
    while (blotter.answered < blotter.orders.size()) blotter.take(firm.next());
  };

  for (int round = 0; round < 8; ++round) {
    const auto fatal = random() % kBurst;
    for (unsigned i = 0; i < kBurst; ++i) {
      send(random() % 2 == 0 ? buy : sell, std::to_string(7999 + random() % 3));
      if (i == fatal) rig.gateway->signal(SIGKILL);
    }
    rig.restart_gateway();
    // Every other round, the next kill comes while the two sides are still resending to each other.
    firm.await_next_logon();
    if (round % 2 == 1) await_answers();
  }
  send(buy, "7000");  // behind every earlier report
  await_answers();
  EXPECT_THAT(firm.unread(), IsEmpty());
  expect_resend_to_repeat_every_report(firm);
  rig.exchange->stop();
  expect_ledger_to_agree(rig.ledger(), blotter);
}

TEST(FixRecovery, OrderInDoubt_IsSettledWhenTheLineIsBack) {
  FixRig rig({}, {"faults.drop_after=2"});
  FixTrader firm(rig);
  firm.ask("D", sell("a", 4));
  EXPECT_THAT(firm.ask("D", buy("b", 10)), has("11=b|37=A0001|150=0|151=10"));
  EXPECT_THAT((std::vector{firm.next(), firm.next()}),
              testing::UnorderedElementsAre(has("11=a|150=F|39=2|14=4"), has("11=b|150=F|39=1|14=4")));
  EXPECT_THAT(firm.unread(), IsEmpty());
}

TEST(FixRecovery, ExchangeThatStartsAfresh_ExpiresTheOrders) {
  FixRig rig;
  FixTrader firm(rig);
  firm.ask("D", buy("a", 10));
  rig.start_exchange();
  EXPECT_THAT(firm.next(), has("11=a|150=C|39=C|38=10|151=0|14=0"));
  EXPECT_THAT(firm.ask("H", "11=a" + kOfBuy), has("11=a|150=I|39=C|151=0"));
}

TEST(FixRecovery, CancelOnDisconnect_IsReportedAfterTheNextLogon) {
  FixRig rig({"users.0.cancel_on_disconnect=true"});
  std::optional<FixTrader> firm(std::in_place, rig);
  firm->ask("D", buy("a", 10));
  firm.reset();
  Trader(rig).await_command("orders state=cancelled", "1 order");
  firm.emplace(rig);
  EXPECT_THAT(firm->next(), has("43=Y|11=a|41=|150=4|39=4|151=0"));
}

TEST(FixRecovery, PowerCut_LetsTheSessionGoOn_AndSendsNoOrderAgain) {
  FixRig rig;
  FixTrader firm(rig);
  firm.ask("D", buy("kept", 10));
  rig.gateway->stop();
  rig.restart_gateway();
  const std::uintmax_t synced = std::filesystem::file_size(rig.log_file());
  firm.sync();
  firm.ask("D", sell("lost", 4));
  const std::vector fills{firm.next(), firm.next()};
  rig.gateway.reset();
  rig.lose_ring();
  std::filesystem::resize_file(rig.log_file(), synced);

  rig.restart_gateway();
  firm.sync();
  const FixMessage& fill = fills[0][11] == "kept" ? fills[0] : fills[1];
  EXPECT_THAT(firm.unread(),
              testing::UnorderedElementsAre(has("11=kept|150=F|14=4|17=" + fill[17]), has("35=j|379=lost")));
  EXPECT_THAT(firm.ask("F", "11=b|41=kept|38=10" + kOfBuy), has("11=b|150=4|14=4"));
  rig.exchange->stop();
  EXPECT_EQ(std::ranges::count(rig.ledger(), "0", [](const auto& row) { return row.at("exec_type"); }), 2);
}

TEST(FixRecovery, ResendOfAWholeDay_GoesAtTheClientsPace_AndHoldsUpNoOrder) {
  constexpr int kOrders = 25'000;  // their reports overfill the client's buffer and the kernel's together
  const auto id = [](int i) { return std::string(40, 'x') + std::to_string(i); };
  FixRig rig({"clients.buffer_mb=1", "capacity.orders=30000"});
  std::optional<RawFix> link(std::in_place, rig.fix_port);
  link->send("A", kLogon);
  read(*link);
  for (int sent = 0; sent < kOrders; sent += 500) {
    std::string orders;
    for (int i = sent; i < sent + 500; ++i) orders += link->frame("D", buy(id(i), 1) + kAnyTime);
    link->write(orders);
    for (int i = 0; i < 500; ++i) ASSERT_EQ(read(*link)[150], "0");
  }
  link->send("5", "");
  EXPECT_THAT(read(*link), has("35=5"));
  const std::uint32_t next_seq = link->next_seq;
  link.emplace(rig.fix_port).next_seq = next_seq;
  link->send("A", kLogon);
  EXPECT_THAT(read(*link), has("35=A"));
  link->send("2", "7=2|16=0|");
  EXPECT_THAT(read(*link), has("34=2|43=Y|11=" + id(0)));

  // With the rest unread, its own next order and another client's are carried out.
  link->send("D", buy("live", 7, "7777") + kAnyTime);
  Trader other(rig);
  other.await_command("order A06VE", "working");
  EXPECT_EQ(other.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);

  for (int i = 1; i < kOrders; ++i) ASSERT_EQ(read(*link)[11], id(i));
  EXPECT_THAT(read(*link), has("35=4|123=Y|34=" + std::to_string(kOrders + 2) + "|36=" + std::to_string(kOrders + 4)));
  EXPECT_THAT(read(*link), has("11=live|150=0|34=" + std::to_string(kOrders + 4)));
}

TEST(FixRecovery, LogonsThatFail_ChangeNothingForTheRealUser) {
  FixRig rig;
  const auto expect_refused = [&](const std::string& logon) {
    RawFix link(rig.fix_port);
    std::string bytes(link.frame("A", logon));
    link.write(bytes += link.frame("D", buy("stray", 1) + kAnyTime));
    while (const auto answer = link.poll(Process::kPatience)) EXPECT_EQ(fix_field(*answer, 35), "5") << logon;
    EXPECT_TRUE(link.ended()) << logon;
  };
  const std::string wrong = "98=0|108=30|141=Y|553=demo|554=wrong|";
  std::optional<FixTrader> firm(std::in_place, rig);
  firm->ask("D", buy("a", 1));
  expect_refused(wrong);
  expect_refused(kLogon + "141=Y|");
  expect_refused(kLogon);
  EXPECT_THAT(firm->ask("D", buy("b", 1)), has("34=3|37=A0001|150=0"));
  firm->log_out();

  expect_refused(wrong);
  firm.emplace(rig);
  EXPECT_THAT(firm->ask("D", buy("c", 1)), has("34=6|37=A0002|150=0"));
  EXPECT_THAT(firm->received("2"), IsEmpty());
  EXPECT_THAT(firm->sent("2"), IsEmpty());
}

TEST(FixRecovery, MessagesSplitOrJoinedAnywhere_GiveTheSameResult) {
  FixRig rig;
  Trader other(rig);
  RawFix link(rig.fix_port);
  // A round trip of another client lets the gateway read each piece by itself.
  const auto write_alone = [&](std::string_view piece) {
    link.write(piece);
    other.command("status");
  };
  for (const char byte : std::string(link.frame("A", kLogon))) write_alone({&byte, 1});
  EXPECT_THAT(read(link), has("35=A"));

  // The second piece is joined to a whole order.
  for (std::size_t cut = 1, size = 2; cut < size; ++cut) {
    const std::string id = std::to_string(1000 + cut);
    std::string bytes(link.frame("D", buy("split" + id, 3).append(kAnyTime)));
    size = bytes.size();
    bytes += link.frame("D", buy("joined" + id, 5).append(kAnyTime));
    write_alone(bytes.substr(0, cut));
    link.write(bytes.substr(cut));
    ASSERT_THAT(read(link), has("150=0|38=3|44=8000|11=split" + id));
    ASSERT_THAT(read(link), has("150=0|38=5|44=8000|11=joined" + id));
  }
}

TEST(FixRecovery, OrdersJoinedToTheLogon_AreCarriedOutAfterIt) {
  FixRig rig;
  RawFix link(rig.fix_port);
  std::string bytes(link.frame("A", kLogon));
  for (const char* id : {"a", "b"}) bytes += link.frame("D", buy(id, 1) + kAnyTime);
  link.write(bytes);
  EXPECT_THAT((std::vector{read(link), read(link), read(link)}),
              ElementsAre(has("35=A"), has("11=a|150=0"), has("11=b|150=0")));
}

}  // namespace
}  // namespace ordergate::test
