// The core allocates nothing, and frees nothing, whatever happens. Nor does the receive thread for a FIX message.
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/gateway/simulation/rig/audit.hpp"
#include "tests/gateway/simulation/rig/random_day.hpp"
#include "tests/gateway/simulation/rig/random_week.hpp"
#include "tests/gateway/simulation/rig/rc_trader.hpp"

namespace {

std::size_t calls_in_core = 0;
std::size_t calls_in_receiver = 0;

void count_call() noexcept {
  if (ordergate::simulation::World::in_core) ++calls_in_core;
  if (ordergate::simulation::World::in_receiver) ++calls_in_receiver;
}

}  // namespace

#ifdef ORDERGATE_SANITIZED
// The sanitizer owns the allocator, and calls these for every form of new and malloc.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) { count_call(); }
extern "C" void __sanitizer_free_hook(const volatile void* /*memory*/) { count_call(); }
#else
// Every form of operator new ends in one of these.
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* memory);

void* malloc(std::size_t size) noexcept { return count_call(), __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) noexcept { return count_call(), __libc_calloc(count, size); }
void* realloc(void* memory, std::size_t size) noexcept { return count_call(), __libc_realloc(memory, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return count_call(), __libc_memalign(alignment, size);
}
void free(void* memory) noexcept { count_call(), __libc_free(memory); }
}
#endif

namespace ordergate::simulation {
namespace {

class Allocation : public testing::Test {
  void SetUp() override { calls_in_core = calls_in_receiver = 0; }
};

TEST_F(Allocation, Counter_SeesEachFormOnTheCore) {
  World world;
  const auto calls_of = [&](void (*task)()) {
    world.gateway().channels().core.post(task);
    world.settle();
    return std::exchange(calls_in_core, 0);
  };
  struct alignas(256) Wide {};
  EXPECT_EQ(calls_of([] {}), 0U);
  EXPECT_EQ(calls_of([] { std::make_unique<int>().reset(); }), 2U);
  EXPECT_EQ(calls_of([] { std::make_unique<Wide>().reset(); }), 2U);
  EXPECT_EQ(calls_of([] {
              void* volatile memory = std::malloc(1);
              std::free(memory);
            }),
            2U);
}

TEST_F(Allocation, EveryKindOfWork_MakesNone) {
  World world({.exchange = {"faults.flow_limit=12"}});
  world.await_trading();
  Trader& trader = world.trader();
  const Asked& order = trader.ask(buy(9));
  world.await_answer(order);
  EXPECT_EQ(world.await_answer(trader.ask(sell(2))).fill_qty.lots, 2);
  EXPECT_EQ(world.await_answer(trader.ask(buy(1, 1))).event, EventKind::Rejected);
  for (const RequestKind kind : {RequestKind::Reduce, RequestKind::Reprice, RequestKind::Query, RequestKind::Cancel}) {
    client::Change change = order.change(kind);
    if (kind == RequestKind::Reduce) change.qty = -1;
    if (kind == RequestKind::Reprice) change.price = Price::from_scaled(22'990, 0);
    EXPECT_EQ(world.await_answer(trader.ask(change)).reject, RejectCode::None);
  }
  EXPECT_EQ(world.await_answer(trader.ask(order.change(RequestKind::Cancel))).reject, RejectCode::TooLate);

  for (int i = 0; i < 20; ++i) trader.ask(buy());
  world.settle();
  EXPECT_TRUE(trader.asked.back().answers.empty()) << "it should wait in the queue";
  world.await_answer(trader.asked.back());

  world.exchange_reads = false;
  const Asked& lost = trader.ask(buy());
  world.pass(2s);
  world.cut_lines();
  world.exchange_reads = true;
  EXPECT_EQ(world.await_answer(lost).reject, RejectCode::NeverArrived);

  for (const char* line : {"reload", "status", "orders", "order A0000", "positions", "limits", "halt", "resume"}) {
    trader.commands_done.clear();
    trader.command(line);
    world.await(line, [&] { return !trader.commands_done.empty(); });
    EXPECT_EQ(trader.commands_done.front().starts_with("limits reloaded"), line == std::string_view("reload"));
  }
  world.kill();
  EXPECT_EQ(audit(world), "");
  EXPECT_EQ(calls_in_core, 0U);
}

TEST_F(Allocation, ReloadAndARiskAdminsCommands_MakeNone) {
  World world(with_fix({}));
  world.await_trading();
  for (int i = 0; i < 3; ++i) world.await_answer(world.trader().ask(buy()));
  std::vector<std::string>& overrides = world.config.source.overrides;
  overrides.insert(overrides.end(),
                   {"instruments.0.symbol=XJFA7", "instruments.2.last_day=2027-01-01", "accounts.3.id=12",
                    "risk.max_group_position=50", "fix.sessions.1.comp_id=NEW", "fix.sessions.1.user=auditor"});
  for (const auto& [line, answer] : {std::pair("reload", "1 added (NEW)"),
                                     {"limit account=12 max_position=5", "is now 5"},
                                     {"limit", "1 override"},
                                     {"limits", "group_long"},
                                     {"limit account=12 max_position=clear", "cleared"},
                                     {"instruments state=expired", "1 instrument"},
                                     {"position 10 MXFA7 3", "3"},
                                     {"reload", "nothing changed"},
                                     {"positions symbol=MXFA7", "0 positions"},
                                     {"close-only account 11", "may only close"},
                                     {"cancel A0001", "cancelled 1 order"},
                                     {"cancel all account=10 product=TXF", "cancelled 2 orders"},
                                     {"halt symbol XJFA7", "halted symbol"},
                                     {"status", "close-only: account 11"}}) {
    const std::string heard = world.command(line);
    EXPECT_NE(heard.find(answer), std::string::npos) << line << ": " << heard;
    EXPECT_EQ(calls_in_core, 0U) << line;
  }
  EXPECT_EQ(world.await_answer(world.trader().ask(buy())).event, EventKind::Accepted);
  EXPECT_EQ(calls_in_core, 0U);
}

TEST_F(Allocation, RandomWeeks_MakeNone) {
  for (std::uint32_t seed = 0; seed < 2; ++seed) EXPECT_EQ(run_random_week(seed, Week::Troubled).breaches, "");
  EXPECT_EQ(calls_in_core, 0U);
}

TEST_F(Allocation, RandomDays_MakeNone) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) EXPECT_EQ(run_random_day(seed).breaches, "");
  EXPECT_EQ(run_random_day(0, Fix::With).breaches, "");
  EXPECT_EQ(calls_in_core, 0U);
}

TEST_F(Allocation, FixMessages_MakeNoneOnEitherThread) {
  World world(with_fix({}));
  world.await_trading();
  FixTrader& trader = world.add_fix_trader("DEMO");
  world.connect(trader);
  world.connect(world.add_fix_trader("BACKOFFICE"));
  world.pass(100ms);  // a tick frees what the logons needed
  EXPECT_NE(std::exchange(calls_in_receiver, 0), 0U) << "a logon does allocate, and the counter must see that";

  const auto calls_of = [&](const std::string& request, std::string_view answer) {
    trader.news.clear();
    trader.post(request);
    world.settle();
    EXPECT_TRUE(answer.empty() ? trader.news.empty() : trader.news.at(0).says(answer)) << request;
    return std::exchange(calls_in_receiver, 0);
  };
  calls_of(fix_order("first"), "150=0");  // lists grow to their size
  for (const auto& [request, answer] :
       {std::pair<std::string, std::string_view>(fix_order("a", 5), "150=0"),
        {fix_order("b", 2, 23000, Side::Sell), "150=0"},
        {"G|11=c|41=a|38=4", "150=5"},
        {"H|11=c", "150=I"},
        {"F|11=d|41=c", "150=4"},
        {"F|11=e|41=c", "35=9"},
        {"q|11=f|530=7", "35=r"},
        {fix_order("g", 1, 1), "150=8"},
        {"D|50=ann|11=n|55=MXF|200=202701|54=1|38=1|40=2|44=23000|453=1|448=x", "150=0|57=ann"},
        {"AF|584=all|585=7", "912=Y"},
        {"AN|710=held|724=0", "35=AO"},
        {fix_order("a"), "103=6"},
        {"D|11=h", "35=3"},
        {"V|262=quotes", "35=j"},
        {"1|112=ping", "35=0"},
        {"0", ""}}) {
    EXPECT_EQ(calls_of(request, answer), 0U) << request;
  }
  world.pass(31s);
  EXPECT_TRUE(trader.news.at(0).says("35=0"));
  EXPECT_EQ(calls_in_receiver, 0U);
  EXPECT_EQ(calls_in_core, 0U);
}

TEST_F(Allocation, RcRequestsAndReports_MakeNoneOnEitherThread) {
  World world(with_rc({}));
  world.await_trading();
  RcTrader trader(world);
  trader.subscribe();
  trader.ask(test::rc_order("first"));  // lists grow to their size
  world.pass(100ms);                    // a tick frees what the logon needed
  EXPECT_NE(std::exchange(calls_in_receiver, 0), 0U) << "a logon does allocate, and the counter must see that";

  for (const std::string request :
       {"TwfNew Symbol=TXFA7|IvacNo=10|Side=B|Pri=23000|Qty=5|ClOrdId=g:1|UsrDef=1799024400000000",
        "TwfNew Symbol=TXFA7|IvacNo=11|Side=S|Pri=23000|Qty=2", "TwfNew Symbol=TXFA7|IvacNo=10|Side=B|Pri=1|Qty=1",
        "TwfNew Symbol=NONE|IvacNo=10|Side=B|Pri=1|Qty=1", "TwfNew Qty=abc", "TwfChg OrdNo=A0001|Pri=22990",
        "TwfChg OrdNo=A0001", "TwfChg IniSNO=1"}) {
    EXPECT_FALSE(trader.ask(request).empty()) << request;
    EXPECT_EQ(std::exchange(calls_in_receiver, 0), 0U) << request;
  }
  EXPECT_EQ(calls_in_core, 0U);
}

TEST_F(Allocation, KeepingWarm_MakesNone) {
  World world(with_fix({.gateway = {"core.wait=busy", "core.keep_warm=true"}}));
  world.await_trading();
  world.await_answer(world.trader().ask(buy()));
  const auto& warming_orders = world.gateway().channels().meters.core.warming_orders;
  const std::uint64_t before = warming_orders.get();
  for (int turn = 0; turn < 4000; ++turn) {  // enough for the warmer's log to wrap
    world.move_clock(50us);
    world.poll_core();
  }
  EXPECT_GT(warming_orders.get(), before);
  EXPECT_EQ(calls_in_core, 0U);
}

}  // namespace
}  // namespace ordergate::simulation
