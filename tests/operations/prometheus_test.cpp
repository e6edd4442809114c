// The metrics and the shipped rules under Prometheus's own programs, and two gateways under one Prometheus.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "core/base/text.hpp"
#include "tests/e2e/rig/scraper.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/operations/tools.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path kShipped = source_dir() / "deploy/prometheus";

// What follows each `mark`, for as long as it is a name.
std::set<std::string> names_after(const std::string& mark, const std::string& text) {
  constexpr const char* kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  std::set<std::string> names;
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
    at += mark.size();
    names.insert(text.substr(at, text.find_first_not_of(kLetters, at) - at));
  }
  return names;
}

std::string scrape_of_a_gateway() {
  Rig rig;
  const Scraper metrics;
  rig.start({metrics.set()});
  rig.console(kSetOrder + "send TwfNew 10\n");
  return metrics.text();
}

// A node that waits for its etcd has the metrics of a pair already.
std::string scrape_of_a_node() {
  Rig rig;
  const Scraper metrics;
  const std::string etcd = "http://127.0.0.1:" + std::to_string(free_port());
  const std::string cluster = "cluster={name: north, node: a, listen: '127.0.0.1:0', etcd: '" + etcd + "'}";
  Process node(rig.gateway_launch({metrics.set(), cluster}));
  node.await("metrics on ");
  return metrics.text();
}

TEST(Manual, NamesEveryMetricAndAlert_AndTheRulesUseNoOtherMetric) {
  const std::string scraped = scrape_of_a_gateway() + scrape_of_a_node();
  const std::string manual = read_file(source_dir() / "docs/operations.md");
  const std::string rules = read_file(kShipped / "alerts.yml");
  EXPECT_EQ(names_after("`ordergate_", manual), names_after("# TYPE ordergate_", scraped));
  EXPECT_EQ(names_after("| `Ordergate", manual), names_after("alert: Ordergate", rules));
  EXPECT_THAT(names_after("ordergate_", rules), testing::IsSubsetOf(names_after("\nordergate_", scraped)));
}

// A server with the shipped configuration, but our ports and a faster pace.
class Server {
 public:
  Server(const Scraper& first, const Scraper& second) {
    std::string config = read_file(kShipped / "prometheus.yml");
    const auto replace = [&](std::string_view text, const std::string& by) {
      config.replace(config.find(text), text.size(), by);
    };
    replace("127.0.0.1:9660", first.address());
    replace("127.0.0.1:9661", second.address());
    replace("scrape_interval: 5s", "scrape_interval: 1s");
    replace("evaluation_interval: 5s", "evaluation_interval: 200ms");
    write_file(dir_ / "prometheus.yml", config);
    fs::copy(kShipped / "alerts.yml", dir_.path());
    process_.emplace(Launch{{"prometheus", "--config.file", dir_ / "prometheus.yml", "--storage.tsdb.path",
                             dir_ / "data", "--web.listen-address", "127.0.0.1:" + std::to_string(port_)}});
  }

  // Until the query's result is this one value.
  void await(std::string_view query, const std::string& value) const {
    std::string path = "/api/v1/query?query=";
    for (const char letter : query) {
      constexpr std::string_view kHex = "0123456789ABCDEF";
      path += {'%', kHex[static_cast<std::size_t>(letter) / 16], kHex[static_cast<std::size_t>(letter) % 16]};
    }
    await_true(std::string(query) + " to be " + value, [&] {
      auto result = nlohmann::json::parse(http_get(port_, path).value_or("{}"))["data"]["result"];
      return result.size() == 1 && result[0]["value"][1] == value;
    });
  }

 private:
  TempDir dir_;
  std::uint16_t port_ = free_port();
  std::optional<Process> process_;
};

struct Prometheus : testing::Test {
  void SetUp() override {
    if (!is_installed("promtool") || !is_installed("prometheus")) GTEST_SKIP() << "needs Debian's package prometheus";
  }

  static void expect_success(const Launch& launch) {
    const Finished tool = run(launch);
    EXPECT_EQ(tool.status, 0) << tool.output << tool.errors;
  }
};

TEST_F(Prometheus, Metrics_PassItsLint) {
  const std::string scraped = scrape_of_a_gateway();
  EXPECT_THAT(scraped, HasSubstr("\nordergate_orders 10\n"));
  expect_success({{"promtool", "check", "metrics"}, scraped});
  expect_success({{"promtool", "check", "metrics"}, scrape_of_a_node()});
}

TEST_F(Prometheus, ShippedFiles_AreValid_AndEveryAlertPassesItsTest) {
  const fs::path cases = source_dir() / "tests/operations/alerts_test.yml";
  expect_success({{"promtool", "check", "config", kShipped / "prometheus.yml"}});
  expect_success({{"promtool", "check", "rules", kShipped / "alerts.yml"}});
  expect_success({{"promtool", "test", "rules", cases}});
  EXPECT_EQ(names_after("alertname: ", read_file(cases)), names_after("alert: ", read_file(kShipped / "alerts.yml")));
}

// North has line 50, account 10 and prefix A; south has line 51, account 11 and prefix B.
struct TwoGateways {
  TwoGateways() {
    south.exchange_port = north.exchange_port;
    north.start({north_metrics.set(), "accounts=[{id: 10}]", "fix={}"}, Rig::second_exchange_line());
    start_south();
  }

  void start_south() {
    south.start_gateway({south_metrics.set(), "accounts=[{id: 11}]", "fix={}", "exchange.lines.0.session_id=51",
                         "order_numbers.prefix=B"});
  }

  // 30 purchases at north, of which 20 are sold to from south.
  void trade() const {
    Trader buyer(north);
    Trader seller(south);
    for (int i = 0; i < 30; ++i) buyer.send(limit_order(Side::Buy, 2, 8000, 10));
    buyer.await_all_answers();
    for (int i = 0; i < 20; ++i) seller.send(limit_order(Side::Sell, 2, 8000, 11));
    seller.await_all_answers();
    buyer.await_command("positions", "10\tXJFL9\t40\t");
    seller.await_command("positions", "11\tXJFL9\t-40\t");
  }

  Rig north;
  Rig south;
  Scraper north_metrics;
  Scraper south_metrics;
};

TEST(TwoGateways, TradeWithEachOther_AndTheirLogsTogetherAreTheLedger) {
  TwoGateways site;
  site.trade();
  site.start_south();
  EXPECT_EQ(Trader(site.south).ask(limit_order(Side::Sell, 1, 9000, 11)).order_number.view(), "B000K");
  for (Process* server : {site.north.gateway.get(), site.south.gateway.get(), site.north.exchange.get()}) {
    EXPECT_EQ(server->stop(), 0);
  }

  std::multiset<std::string> at_exchange;
  for (const auto& row : site.north.ledger()) {
    const std::string owner = row.at("ordno").substr(0, 1) + ' ' + row.at("line") + ' ' + row.at("account");
    EXPECT_THAT(owner, testing::AnyOf("A 50 10", "B 51 11"));
    at_exchange.insert(row.at("ordno"));
  }
  const Finished both = run({{program("oms-analyser"), site.north.log_dir(), site.south.log_dir(), "--format", "csv"}});
  std::multiset<std::string> in_logs;
  const auto rows = split(trimmed(both.output), '\n');
  for (std::size_t row = 1; row < rows.size(); ++row) in_logs.emplace(split(rows[row], ',').at(2));
  EXPECT_EQ(at_exchange.size(), 51U);
  EXPECT_EQ(in_logs, at_exchange);
}

TEST(TwoGateways, AHalt_BindsOnlyItsOwn) {
  const TwoGateways site;
  Trader buyer(site.north);
  buyer.command("halt");
  EXPECT_EQ(buyer.ask(limit_order(Side::Buy, 1, 8000, 10)).reject, RejectCode::Halted);
  EXPECT_EQ(Trader(site.south).ask(limit_order(Side::Sell, 1, 8000, 11)).state, OrderState::Working);
}

TEST_F(Prometheus, OverTwoGateways_AddsThemUp_AndAlertsOnTheOneInTrouble) {
  TwoGateways site;
  const Server prometheus(site.north_metrics, site.south_metrics);
  site.trade();
  prometheus.await("sum(ordergate_ready)", "2");
  prometheus.await("sum(ordergate_line_requests_total)", "50");
  prometheus.await(R"(ordergate_line_requests_total{line="279/51"})", "20");
  prometheus.await("sum(ordergate_filled_lots_total)", "80");
  prometheus.await(R"(sum(ordergate_stage_seconds_bucket{stage="t1_t2",le="+Inf"}))", "50");
  EXPECT_EQ(site.north.ledger().size(), 50U);

  site.north.console("halt\n");
  site.south.gateway.reset();
  const auto alert = [](const std::string& name, const Scraper& about) {
    return "ALERTS{alertname=\"" + name + "\",instance=\"" + about.address() + "\"}";
  };
  prometheus.await(alert("OrdergateHalted", site.north_metrics), "1");
  prometheus.await(alert("OrdergateDown", site.south_metrics), "1");
  prometheus.await(R"(count(ALERTS{alertname=~"OrdergateHalted|OrdergateDown"}))", "2");
}

}  // namespace
}  // namespace ordergate::test
