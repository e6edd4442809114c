// The shipped config/taifex/ examples against each other. The symbols depend on the date, so they are asked for.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "tests/e2e/rig/scraper.hpp"

namespace ordergate::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr int kRetail = 1'000'001;       // max_group_position 20, max_margin 2,000,000
constexpr int kInstitution = 1'000'002;  // wide limits

class TaifexExample : public testing::Test {
 protected:
  TaifexExample() {
    const std::string files = "product_files=" + (rig.dir / "files").string();
    const std::string exchange_address = fmt::format("127.0.0.1:{}", rig.exchange_port);
    Launch exchange{{program("oms-exchange"), "--config", source_dir() / "config/taifex/exchange.yaml"}};
    for (const std::string& set : Sets{"always_open=true", "listen=" + exchange_address, files,
                                       "contracts.TXF.months=6", roll_at(wall_now() + std::chrono::hours(12))}) {
      exchange.arguments.push_back("--set=" + set);
    }
    rig.exchange = std::make_unique<Process>(exchange);
    rig.exchange->await("ready");

    write_file(rig.dir / "instruments.csv", "symbol\n");
    sets = {files, fmt::format("fix.listen=127.0.0.1:{}", free_port()),
            "instruments_file=" + (rig.dir / "instruments.csv").string()};
    for (const char* code : {"TXF", "MXF", "TMF", "TXO", "CDF"})
      sets.push_back(fmt::format("products.{}.hours={{}}", code));
    for (const int line : {1, 2, 3})
      sets.push_back(fmt::format("exchange.lines.{}.address={}", line, exchange_address));
    rig.gateway_config = source_dir() / "config/taifex/gateway.yaml";
    start_gateway();
  }

  void start_gateway() {
    rig.start_gateway(sets);
    rig.gateway->await(" is up", 4);
  }

  std::string console(const std::string& user, const std::string& script) const {
    const Finished finished =
        run({{program("oms-client"), "-a", rig.address(), "-u", user}, script, {"OMS_PASSWORD=demo"}});
    return finished.output + finished.errors;
  }

  // The furthest month comes last. The nearest may be on its last day, so no test trades it.
  std::vector<std::string> symbols(const std::string& prefix) const {
    std::vector<std::string> found;
    const std::string table = console("backoffice", "instruments symbol=" + prefix + "\n");
    for (const std::string_view row : split(table, '\n')) {
      if (row.starts_with(prefix)) found.emplace_back(cut(row, ' ').first);
    }
    if (found.empty()) throw std::runtime_error(table);
    return found;
  }

  // Each month lists a strike's call before its put.
  std::string call_at(const std::string& strike) const { return *(symbols("TXO" + strike).end() - 2); }

  std::string order(int account, char side, int lots, const std::string& symbol, const std::string& price,
                    const std::string& user = "desk") const {
    return console(user, fmt::format("set TwfNew IvacNo={}|Side={}|Qty={}|Symbol={}|Pri={}\nsend TwfNew\nwait\n",
                                     account, side, lots, symbol, price));
  }

  void set_reference_price(const std::string& symbol, const std::string& price) const {
    write_file(rig.dir / "instruments.csv", fmt::format("symbol,reference_price\n{},{}\n", symbol, price));
    EXPECT_THAT(console("risk", "reload\n"), HasSubstr("limits reloaded"));
  }

  void set_limit(const std::string& words) const {
    EXPECT_THAT(console("risk", "limit " + words + "\n"), HasSubstr("until it is cleared"));
  }

  Rig rig;
  Sets sets;
};

const auto kAccepted = HasSubstr("accepted=1");

TEST_F(TaifexExample, EveryProductTrades_AndEachUserHasOnlyTheirRole) {
  EXPECT_THAT(rig.gateway->output() + rig.gateway->errors(),
              AllOf(Not(HasSubstr("left out")), Not(HasSubstr("stale"))));
  for (const auto& [prefix, price] : {std::pair("MXF", "23000"), {"TMF", "23000"}, {"CDF", "1005"}}) {
    EXPECT_THAT(order(kInstitution, 'B', 1, symbols(prefix).back(), price), kAccepted);
  }
  const std::string future = symbols("TXF").back();
  EXPECT_THAT(order(kRetail, 'B', 2, future, "23000"), kAccepted);
  EXPECT_THAT(order(2'000'001, 'S', 2, future, "23000", "algo"), kAccepted);
  await_true("the fill",
             [&] { return console("backoffice", "orders state=filled\n").find("2 orders") != std::string::npos; });

  EXPECT_THAT(order(kInstitution, 'B', 101, future, "23000"), HasSubstr("over 100, the exchange's largest order"));
  EXPECT_THAT(order(1'000'003, 'B', 1, future, "23000"), HasSubstr("the account is restricted"));
  EXPECT_THAT(order(2'000'001, 'B', 1, future, "23000"), HasSubstr("not one of your accounts"));
  for (const char* user : {"risk", "backoffice"}) {
    EXPECT_THAT(order(kRetail, 'B', 1, future, "23000", user), HasSubstr("your roles do not allow"));
  }
}

TEST_F(TaifexExample, OptionPrices_FollowTheLadder) {
  const std::string call = call_at("25000");
  set_reference_price(call, "10");
  for (const char* price : {"10.1", "50.5", "501", "1005"}) {
    EXPECT_THAT(order(kRetail, 'B', 1, call, price), HasSubstr("is not a multiple of the tick")) << price;
  }
  for (const char* price : {"9.9", "10.5"}) EXPECT_THAT(order(kRetail, 'B', 1, call, price), kAccepted);
}

TEST_F(TaifexExample, CollarOfACheapOption_HasALeastWidthInTicks) {
  const std::string call = call_at("25000");
  set_reference_price(call, "0.5");
  set_limit("symbol=" + call + " price_collar_percent=5");
  set_limit("symbol=" + call + " price_collar_min_ticks=0");
  EXPECT_THAT(order(kRetail, 'B', 1, call, "0.6"), HasSubstr("Pri 0.6 is beyond 0.525"));
  set_limit("symbol=" + call + " price_collar_min_ticks=2");
  EXPECT_THAT(order(kRetail, 'B', 1, call, "0.6"), kAccepted);
  EXPECT_THAT(order(kRetail, 'B', 1, call, "0.8"), HasSubstr("Pri 0.8 is beyond 0.7"));
}

TEST_F(TaifexExample, GroupLimit_CoversAllMonthsAndTheSmallContracts) {
  const std::vector<std::string> months = symbols("TXF");
  set_limit("account=1000002 max_group_position=45");
  for (std::size_t from_last = 2; from_last <= 5; ++from_last) {
    EXPECT_THAT(order(kInstitution, 'B', 10, months.at(months.size() - from_last), "22900"), kAccepted);
  }
  EXPECT_THAT(order(kInstitution, 'B', 10, months.back(), "22900"),
              HasSubstr("position 50 is over max_group_position 45"));
  EXPECT_THAT(order(kInstitution, 'B', 20, symbols("MXF").back(), "22900"), kAccepted);
  EXPECT_THAT(order(kInstitution, 'B', 1, symbols("TMF").back(), "22900"), HasSubstr("position 45.05 is over"));
  EXPECT_THAT(order(kInstitution, 'S', 10, months.back(), "23100"), kAccepted);
}

TEST_F(TaifexExample, SellingCheapCalls_CountsTheirMargin) {
  const std::string call = call_at("25000");
  set_reference_price(call, "0.5");
  set_limit("account=1000002 max_margin=800000");
  // Each lot has a premium of 25, and is so far out of the money that it takes the least amount, 41,000.
  EXPECT_THAT(order(kInstitution, 'S', 20, call, "0.5"), HasSubstr("margin 820500 is over max_margin 800000"));
  EXPECT_THAT(order(kInstitution, 'B', 20, call, "0.5"), kAccepted);
}

TEST_F(TaifexExample, CutOffFile_IsRefused_AndARestartCanStillCancel) {
  EXPECT_THAT(order(kRetail, 'B', 1, symbols("TXF").back(), "23000"), kAccepted);
  std::filesystem::resize_file(rig.dir / "files/P08.20", 200);
  EXPECT_THAT(console("risk", "reload\n"), AllOf(HasSubstr("nothing was reloaded"), HasSubstr("P08.20: record 2")));

  start_gateway();
  rig.gateway->await("P08.20: record 2");
  console("desk", "cancel all\nwait\n");
  EXPECT_THAT(console("risk", "orders state=cancelled\n"), HasSubstr("1 order"));
}

}  // namespace
}  // namespace ordergate::test
