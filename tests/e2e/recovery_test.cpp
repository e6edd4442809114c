// The real programs, killed and starved, with the exchange's ledger as the witness.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <random>
#include <set>

#include "core/base/text.hpp"
#include "core/journal/reader.hpp"
#include "core/platform/clock.hpp"
#include "tests/e2e/rig/agreement.hpp"
#include "tests/e2e/rig/raw_client.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

int rounds_of_kills() {
  const char* rounds = std::getenv("ORDERGATE_KILL_ROUNDS");
  return rounds != nullptr ? parse_integer<int>(rounds).value() : 20;
}

TEST(Recovery, KilledAtRandomMomentsOfABurst_LosesNothingAndSendsNothingTwice) {
  constexpr std::size_t kLongestBurst = 1000;
  const int rounds = rounds_of_kills();
  const Sets sets{"capacity.orders=" + std::to_string(static_cast<std::size_t>(rounds + 1) * kLongestBurst),
                  "exchange.locks.disconnections=0"};
  const unsigned seed = std::random_device()();
  SCOPED_TRACE("seed " + std::to_string(seed));
  std::mt19937 random(seed);
  const auto order = [&] {
    const bool buys = random() % 2 == 0;
    return limit_order(buys ? Side::Buy : Side::Sell, static_cast<std::uint16_t>(1 + random() % 9),
                       7999 + static_cast<int>(random() % 3), buys ? 10 : 11);
  };

  Rig rig;
  rig.start(sets, {"locks.disconnections=0"});
  Trader trader(rig);
  std::size_t requests = 0;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t left = 1 + random() % kLongestBurst; left != 0; --left, ++requests) trader.send(order());
    rig.gateway->signal(SIGKILL);
    // Some are killed again before they have recovered.
    if (random() % 4 == 0) {
      rig.launch_gateway(sets);
      rig.gateway->await("orders so far");
    }
    rig.start_gateway(sets);
    trader.await_all_answers();
  }
  expect_agreement_with_ledger(rig, trader, requests);
  const auto doubts = std::ranges::count(trader.heard, EventKind::InDoubt, &client::Report::event);
  std::cout << rounds << " rounds, " << requests << " orders, " << doubts << " in doubt at a kill\n";
}

TEST(Recovery, LineThatKeepsDropping_LosesNothingAndSendsNothingTwice) {
  Rig rig;
  rig.start({}, {"faults={drop_after: 150, repeat_percent: 5, split_bytes: 700}"});
  Trader trader(rig);
  for (int round = 1; round <= 3; ++round) {
    for (int i = 0; i < 100; ++i) {
      trader.send(limit_order(Side::Buy, 3));
      trader.send(limit_order(Side::Sell, 2, 8000, 11));
    }
    trader.await_all_answers();
    trader.await_command("status", "\tup\t");
  }
  EXPECT_GE(count_of("is down", rig.gateway->errors()), 1U);
  expect_agreement_with_ledger(rig, trader, 600);
}

TEST(Recovery, PowerCut_AdoptsTheReplay_SkipsTheLease_AndChangesTheEpoch) {
  Rig rig;
  rig.start();
  const std::uintmax_t synced = fs::file_size(rig.log_file());
  auto trader = std::make_unique<Trader>(rig);
  trader->ask(limit_order(Side::Buy, 10));
  trader->ask(limit_order(Side::Sell, 4, 8000, 11));
  rig.gateway->signal(SIGSTOP);
  const RequestId in_flight = trader->send(limit_order(Side::Buy, 1));
  rig.gateway.reset();
  rig.lose_ring();
  fs::resize_file(rig.log_file(), synced + 5);

  rig.start_gateway();
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("cut a torn tail of 5 bytes"));
  EXPECT_THAT(rig.gateway->errors(), HasSubstr("adopted order A0000"));
  EXPECT_EQ(trader->answer_to(in_flight).reject, RejectCode::OutcomeUnknown);
  EXPECT_THAT(trader->command("orders").rows, HasSubstr("partly-filled\t10\t-\tXJFL9\tbuy\t8000\tROD\t10\t6\t4"));
  EXPECT_EQ(trader->ask(limit_order(Side::Buy, 1)).order_number.view(), "A16C8");  // 262,144 further on
}

TEST(Recovery, DamageInTheMiddle_IsRefusedWithItsOffset_AndLeftUntouched) {
  Rig rig;
  rig.start();
  rig.console(kSetOrder + "send TwfNew 5\n");
  rig.gateway->stop();
  journal::Reader reader(rig.log_file());
  while (reader.next()->type != journal::RecordType::Request) continue;
  std::string bytes = read_file(rig.log_file());
  bytes[reader.offset()] ^= 1;  // in the checksum of the next record
  write_file(rig.log_file(), bytes);

  const Finished gateway = run(rig.gateway_launch());
  EXPECT_EQ(gateway.status, 1);
  EXPECT_THAT(gateway.errors, HasSubstr("is damaged at offset " + std::to_string(reader.offset())));
  EXPECT_TRUE(read_file(rig.log_file()) == bytes);
}

TEST(Recovery, FullDisk_RefusesNewOrders_LetsCancelsGo_AndTradingResumes) {
  Rig rig;
  rig.start();
  Trader trader(rig);
  for (int i = 0; i < 200; ++i) trader.send(limit_order(Side::Buy, 1));  // so that the log is the longest file
  const auto order = trader.ask(limit_order(Side::Buy, 1));
  trader.command("order " + std::string(order.order_number.view()));  // answered once the file has it
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(::prlimit(rig.gateway->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };

  limit_files_to(fs::file_size(rig.log_file()) + 10);
  trader.ask(change_of(order, RequestKind::Query));
  rig.gateway->await("new orders are refused until it can be written");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).reject, RejectCode::LogUnavailable);
  EXPECT_EQ(trader.ask(change_of(order, RequestKind::Cancel)).state, OrderState::Cancelled);

  limit_files_to(RLIM_INFINITY);
  rig.gateway->await("the log can be written again");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  EXPECT_EQ(rig.gateway->stop(), 0);
  EXPECT_EQ(rig.requests().size(), 205U);
}

TEST(Recovery, FullDisk_StillLetsAClientCatchUp) {
  Rig rig;
  rig.start();
  // The limit below holds for the file of the gateway's errors too, so the log must be the larger.
  rig.console(kSetOrder + "send TwfNew 50\n");
  rig.gateway->stop();
  rig.start_gateway();
  RawClient first(rig);
  const auto welcome = first.log_on("demo", "demo").as<native::Welcome>();
  const rlimit full{fs::file_size(rig.log_file()), RLIM_INFINITY};
  ASSERT_EQ(::prlimit(rig.gateway->pid(), RLIMIT_FSIZE, &full, nullptr), 0);
  client::NewOrder order = limit_order(Side::Buy, 1);
  for (const RequestId id : {RequestId{1}, RequestId{2}}) {
    order.id = id;
    first.write(RawClient::frame(order, "XJFL9"));
    const auto answer = first.read(native::MessageType::Report);

    const auto before = ReportNumber{raw(answer.as<native::Report>().number) - 1};
    first = RawClient(rig);
    first.log_on("demo", "demo", {.session = welcome.session, .epoch = welcome.epoch, .last_report = before});
    EXPECT_EQ(first.read().fields, answer.fields);
    EXPECT_EQ(first.read().type, native::MessageType::CaughtUp);
  }
  rig.gateway->await("until it can be written");
}

TEST(Recovery, OrderCapacityAndOrderNumbers_RunOutWithAReason_AndCancelsStillWork) {
  for (const auto& [set, code] : {std::pair("capacity.orders=62", RejectCode::OrderCapacity),
                                  std::pair("order_numbers.prefix=ABCD", RejectCode::OrderNumbersUsedUp)}) {
    Rig rig;
    rig.start({set});
    Trader trader(rig);
    for (int i = 0; i < 61; ++i) trader.send(limit_order(Side::Buy, 1));
    const auto last = trader.ask(limit_order(Side::Buy, 1));
    EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).reject, code);
    EXPECT_EQ(trader.ask(change_of(last, RequestKind::Cancel)).state, OrderState::Cancelled);
    rig.start_gateway({set});
    EXPECT_EQ(Trader(rig).ask(limit_order(Side::Buy, 1)).reject, code);
  }
}

TEST(Recovery, RestartedExchange_StopsTheLineByDefault_OrExpiresTheOrders) {
  Rig rig;
  rig.start({"exchange.on_reset=stop"});
  Trader trader(rig);
  trader.ask(limit_order(Side::Buy, 1));
  rig.start_exchange();
  rig.gateway->await("the exchange's last report is number 0, but our log has 1");
  trader.await_command("status", "\tstopped\t");
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).reject, RejectCode::NoLine);

  rig.start_gateway();
  trader.poll_until([&] { return trader.heard.back().event == EventKind::Expired; });
  EXPECT_EQ(trader.heard.back().reject, RejectCode::ExchangeReset);
  EXPECT_EQ(trader.ask(limit_order(Side::Buy, 1)).order_number.view(), "A0001");
}

TEST(Recovery, ConfigurationThatDropsWhatTheLogNeeds_IsRefused) {
  Rig rig;
  rig.start();
  rig.console(kSetOrder + "send TwfNew 2\n");
  rig.gateway->stop();
  EXPECT_THAT(run(rig.gateway_launch({"capacity.orders=1"})).errors, HasSubstr("capacity.orders is 1"));
  EXPECT_THAT(run(rig.gateway_launch({"exchange.lines.0.session_id=7"})).errors, HasSubstr("used line 279/50"));
}

}  // namespace
}  // namespace ordergate::test
