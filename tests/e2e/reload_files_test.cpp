// Reloads of a running gateway whose files are edited, rightly and wrongly, while its clients keep trading.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <future>

#include "core/protocol/native/scram.hpp"
#include "tests/e2e/rig/raw_fix.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

// About 400 bytes that stand for a thousand million values.
std::string nested_aliases() {
  std::string text = "a: &a [x,x,x,x,x,x,x,x,x,x]\n";
  for (char name = 'b'; name <= 'i'; ++name) {
    text += fmt::format("{0}: &{0} [*{1},*{1},*{1},*{1},*{1},*{1},*{1},*{1},*{1},*{1}]\n", name,
                        static_cast<char>(name - 1));
  }
  return text;
}

// Sends one order after another from a thread of its own. None of them rests.
class SteadyTrader {
 public:
  explicit SteadyTrader(const Rig& rig)
      : refused_(std::async(std::launch::async, [this, &rig] {
          Trader trader(rig);
          client::NewOrder order = limit_order(Side::Buy, 1);
          order.terms.time_in_force = TimeInForce::Ioc;
          int refused = 0;
          for (; !stop_; ++answered_) refused += trader.ask(order).reject != RejectCode::None ? 1 : 0;
          return refused;
        })) {}
  ~SteadyTrader() { stop_ = true; }

  void await_an_answer() const {
    await_true("an answer", [this, before = answered_.load()] { return answered_ > before; });
  }
  int stop_and_count_refusals() {
    stop_ = true;
    return refused_.get();
  }

 private:
  std::atomic<bool> stop_ = false;
  std::atomic<int> answered_ = 0;
  std::future<int> refused_;
};

class ReloadFiles : public testing::Test {
 protected:
  ReloadFiles() {
    rig.gateway_config = rig.dir / "gateway.yaml";
    write_files("", "");
  }

  // The shipped configuration ends with its users.
  void write_files(const std::string& user, const std::string& symbol) const {
    const std::string more =
        fmt::format("  - {{name: {}, verifier: '{}', roles: trader, accounts: all}}\n", user, verifier);
    write_file(rig.gateway_config, shipped + (user.empty() ? "" : more) + "instruments_file: instruments.csv\n");
    write_file(rig.dir / "instruments.csv", "symbol,decimals,tick,multiplier,reference_price,limit_down,limit_up\n" +
                                                (symbol.empty() ? "" : symbol + ",0,1,200,23000,20700,25300\n"));
  }

  Rig rig;
  const std::string shipped = read_file(source_dir() / "config/gateway.yaml");
  const std::string verifier = to_string(native::Verifier::from_password("secret", "salt"));
};

TEST_F(ReloadFiles, ListWithoutBracketsInAnOverride_StopsTheStart) {
  const Finished finished = run(rig.gateway_launch({"accounts={id: 10},{id: 11}"}));
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors,
              AllOf(HasSubstr("--set: accounts is not valid YAML"), HasSubstr("a list needs [ and ]")));
}

TEST_F(ReloadFiles, StrayCommaOrNestedAliases_AreRefusedWithALine_AndTradingGoesOn) {
  rig.start();
  Trader admin(rig);
  for (const std::string& text : {"," + shipped, nested_aliases()}) {
    write_file(rig.gateway_config, text);
    const Trader::Reply reply = admin.command("reload");
    EXPECT_TRUE(reply.failed);
    EXPECT_THAT(reply.text, ContainsRegex("nothing was reloaded: .*gateway.yaml:[0-9]+: "));
    EXPECT_EQ(admin.ask(limit_order(Side::Buy, 1)).state, OrderState::Working);
  }
  write_files("", "");
  EXPECT_THAT(admin.command("reload").text, HasSubstr("nothing changed"));
}

TEST_F(ReloadFiles, UsersAndInstrumentsComeAndGo_WhileOtherClientsKeepTrading) {
  const std::uint16_t fix_port = free_port();
  rig.start({fmt::format("fix.listen=127.0.0.1:{}", fix_port), "capacity.orders=1000000"},
            {"instruments.TXFH8={decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300}"});
  Trader admin(rig);
  RawFix fix(fix_port);
  fix.send("A", "98=0|108=30|553=demo|554=demo|");
  ASSERT_EQ(fix_field(fix.read(), 35), "A");
  int fix_orders = 0;
  const auto fix_buys = [&](const std::string& symbol) {
    fix.send("D", fmt::format("11=o{}|55={}|54=1|40=2|38=1|44=22000|60=20270104-01:00:00|", ++fix_orders, symbol));
    return std::string(fix_field(fix.read(), 150));
  };
  SteadyTrader steady(rig);

  for (const std::string user : {"ann", "bob", "ann"}) {
    steady.await_an_answer();
    write_files(user, "TXFH8");
    EXPECT_THAT(admin.command("reload").text, AllOf(HasSubstr(user), HasSubstr("TXFH8")));
    Trader newcomer(rig, user);
    const client::Report order = newcomer.ask(limit_order(Side::Buy, 1, 23'000), "TXFH8");
    EXPECT_EQ(order.state, OrderState::Working);
    EXPECT_EQ(fix_buys("TXFA7"), "0");

    write_files("", "");
    EXPECT_THAT(admin.command("reload").text, HasSubstr("open orders in TXFH8, so the symbol can't be dropped"));
    EXPECT_EQ(newcomer.ask(change_of(order, RequestKind::Cancel)).state, OrderState::Cancelled);
    const std::size_t news = newcomer.link_news.size();
    EXPECT_FALSE(admin.command("reload").failed);
    newcomer.poll_until([&] { return newcomer.link_news.size() > news; });
    EXPECT_EQ(admin.ask(limit_order(Side::Buy, 1, 23'000), "TXFH8").reject, RejectCode::UnknownSymbol);
    EXPECT_EQ(fix_buys("TXFH8"), "8");
  }
  EXPECT_THROW(Trader(rig, "bob"), std::exception);
  EXPECT_EQ(steady.stop_and_count_refusals(), 0);
}

}  // namespace
}  // namespace ordergate::test
