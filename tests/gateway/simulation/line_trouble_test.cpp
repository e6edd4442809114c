// Lines that drop, split or stall, kills around a send, and a clock that jumps.
#include "core/protocol/tmp/codec.hpp"
#include "tests/gateway/simulation/scenario.hpp"

namespace ordergate::simulation {
namespace {

using journal::RecordType;

TEST_F(Scenario, EveryLineDown_RejectsAtOnceAndNeverSendsLater) {
  begin({.lines = 2});
  world().unreachable = {true, true};
  world().cut_lines();
  world().settle();
  const Asked& asked = ask(buy());
  world().settle();
  EXPECT_EQ(asked.answer().reject, RejectCode::NoLine);
  world().unreachable = {false, false};
  world().await_trading();
  EXPECT_EQ(at_exchange(), 0U);
}

TEST_F(Scenario, OrderLostWithTheLine_CountsAgainstLimitsUntilAQuerySettlesIt) {
  begin({.gateway = {"risk.max_open_orders=1"}, .lines = 2});
  world().exchange_reads = false;
  const Asked& lost = ask(buy());
  world().settle();
  const std::size_t line = order("A0000")->route;
  world().unreachable[line] = true;
  std::ranges::find(world().links, line, &ExchangeLink::line)->wire.cut();
  world().exchange_reads = true;
  world().pass(5s);
  EXPECT_EQ(order("A0000")->state, OrderState::InDoubt);
  EXPECT_EQ(answer_to(buy()).reject, RejectCode::MaxOpenOrders);

  world().unreachable[line] = false;
  EXPECT_EQ(world().await_answer(lost).reject, RejectCode::NeverArrived);
  ASSERT_EQ(at_exchange(), 1U);
  EXPECT_EQ(world().exchange.ledger()[0].request.exec_type, tmp::ExecType::Query);
  EXPECT_EQ(world().exchange.ledger()[0].request.header.session_id, 50 + line);
  EXPECT_EQ(answer_to(buy()).event, EventKind::Accepted);
}

TEST_F(Scenario, ExchangeTooBusyForTheQuery_IsAskedAgain) {
  begin();
  world().exchange_reads = false;
  const Asked& lost = ask(buy());
  world().settle();
  world().cut_lines();
  world().exchange_reads = true;
  world().settle();
  world().move_clock(1s);
  while (world().line().phase.get() != gateway::LinePhase::Settling) {
    for (ExchangeLink& link : world().links) {
      world().to_exchange(link, kAll);
      world().from_exchange(link, kAll);
    }
    world().step_receiver();
    world().step_core();
  }
  ExchangeLink& link = world().links.front();
  world().to_exchange(link, tmp::frame_bytes(tmp::MessageType::L60));
  const tmp::Report refusal{tmp::decode<tmp::Request>(link.wire.read(kAll)).value(),
                            {.message_type = tmp::MessageType::R03, .status_code = tmp::status::kBusy}};
  std::array<char, tmp::kMaxReportBytes> frame{};
  link.wire.write({frame.data(), tmp::encode(frame, refusal)});
  world().await_trading();
  EXPECT_EQ(order("A0000")->state, OrderState::InDoubt);
  world().pass(3s);
  EXPECT_EQ(lost.answer().reject, RejectCode::NeverArrived);
}

TEST_F(Scenario, AckLostWithTheLine_ComesByReplay) {
  begin({.exchange = {"faults.drop_after=1"}});
  EXPECT_EQ(answer_to(buy()).event, EventKind::Accepted);
  EXPECT_EQ(world().trader().heard.front().second.event, EventKind::InDoubt);
  EXPECT_EQ(at_exchange(), 1U);
}

TEST_F(Scenario, QueryWhoseAnswerWasLost_GetsTheOrdersState) {
  begin();
  const Asked& bought = ask(buy(3));
  world().await_answer(bought);
  world().exchange_writes = false;
  const Asked& query = ask(bought.change(RequestKind::Query));
  world().settle();
  world().cut_lines();
  world().exchange_writes = true;
  EXPECT_EQ(world().await_answer(query).event, EventKind::Status);
  EXPECT_EQ(query.answer().open.lots, 3);
}

TEST_F(Scenario, FillsWhileTheGatewayIsDown_CountBeforeAnOrderIsTaken) {
  begin({.gateway = {"risk.max_position=5"}});
  answer_to(buy(5));
  world().death = World::Death::AfterSend;
  const Asked& sold = ask(sell(5));
  world().settle();
  ASSERT_FALSE(world().running());

  world().exchange_writes = false;
  world().start();
  world().await("the client", [&] { return world().trader().up(); });
  client::NewOrder unwinding = sell(10, 23'010);  // within the limit only from a position of +5
  unwinding.terms.account = kBuyer;
  EXPECT_NE(answer_to(unwinding).reject, RejectCode::None);
  world().exchange_writes = true;
  world().await_trading();
  EXPECT_EQ(sold.answer().filled.lots, 5);
  EXPECT_EQ(answer_to(unwinding).event, EventKind::Accepted);
}

TEST_F(Scenario, KilledJustBeforeTheSend_AnswersNeverArrived) {
  begin();
  world().death = World::Death::BeforeSend;
  const Asked& asked = ask(buy());
  world().settle();
  restart();
  EXPECT_EQ(asked.answer().reject, RejectCode::NeverArrived);
}

// A logon of each kind, a replay of each kind, and requests and reports that follow each other closely.
TEST_F(Scenario, StreamsSplitAnywhere_GiveTheSameReports) {
  begin(
      {.gateway = {"exchange.locks.disconnections=0"}, .exchange = {"faults.drop_after=2", "locks.disconnections=0"}});
  const auto play = [&](std::size_t piece_bytes) {
    Trader& trader = world().trader();
    world().piece_bytes = world().send_bytes = piece_bytes;
    const std::size_t from = trader.heard.size();
    ask(buy(3));
    world().await_answer(ask(sell(3)));
    world().await_trading();
    std::vector<std::tuple<EventKind, Side, std::uint16_t, std::uint16_t>> reports;
    for (const auto& [epoch, report] : std::span(trader.heard).subspan(from)) {
      reports.emplace_back(report.event, report.side, report.open.lots, report.fill_qty.lots);
    }
    return reports;
  };
  const auto whole = play(kAll);
  EXPECT_EQ(whole.size(), 4U);
  for (std::size_t piece_bytes = 1; piece_bytes <= 300; ++piece_bytes) {  // longer than any message here
    ASSERT_EQ(play(piece_bytes), whole) << piece_bytes;
    if (piece_bytes > 3 && piece_bytes % 32 != 0) continue;
    world().trader().wire.cut();
    world().pass(1ms);
    world().await_trading();
  }
}

TEST_F(Scenario, WallClockStepped_ChangesNoSpanAndNoDeadline) {
  begin({.exchange = {"faults.delay_us=300000"}});
  for (const Nanos step : {Nanos(3h), Nanos(-6h)}) {
    const Asked& asked = ask(buy());
    world().settle();
    world().wall_error += step;
    const Stamp before = world().now();
    world().move_clock(300ms);
    world().settle();
    EXPECT_EQ(asked.answer().event, EventKind::Accepted);
    EXPECT_EQ(logged<journal::Request>().back().t1, before);
    EXPECT_EQ(logged<journal::Sent>().back().t2, before);
    EXPECT_EQ(logged<journal::Event>().back().at, before + 300ms);
  }
  EXPECT_EQ(logged<journal::Line>().back().change, journal::LineChange::Up);
  EXPECT_EQ(logged<journal::Line>().size(), 2U);
}

TEST_F(Scenario, ExchangeStopsReading_T2ShowsTheWaitAndClientsAreHeldBack) {
  begin({.gateway = {"capacity.orders=20000"}, .traders = 12, .ring_bytes = std::size_t{4} << 20U});
  const Stamp began = world().now();
  const Asked& first = ask(buy());
  world().exchange_writes = false;
  world().settle();
  world().exchange_reads = false;
  for (Trader& trader : world().traders) {
    for (int i = 0; i < 1000; ++i) trader.ask(buy());
    world().settle();
  }
  world().exchange_writes = true;
  EXPECT_EQ(world().await_answer(first).event, EventKind::Accepted) << "reports must get past the held-back clients";
  EXPECT_TRUE(world().gateway().channels().congested);
  EXPECT_LT(world().state().book().orders().size(), 12'000U);
  const std::uint64_t in_socket = world().line().requests_sent.get();
  EXPECT_LT(world().line().unsent_bytes.get(), std::size_t{1} << 20U);

  world().move_clock(3s);
  world().exchange_reads = true;
  world().settle();
  EXPECT_EQ(at_exchange(), 12'001U);
  std::map<Stamp, std::uint64_t> by_t2;
  world().read_log([&](const journal::Record& record) {
    if (record.type == RecordType::Sent) by_t2[record.as<journal::Sent>().t2] += journal::Sent::count_in(record.text);
  });
  EXPECT_EQ(by_t2, (std::map<Stamp, std::uint64_t>{{began, in_socket}, {began + 3s, 12'001 - in_socket}}));
}

}  // namespace
}  // namespace ordergate::simulation
