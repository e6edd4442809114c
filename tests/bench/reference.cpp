// A large broker's reference data: the time and memory of a start and of a reload, and what a reload costs the orders.
#include <fmt/core.h>

#include <future>

#include "core/platform/clock.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

constexpr int kInstruments = 50'000;
constexpr int kAccounts = 100'000;
constexpr int kFirstAccount = 2'000'000;

template <class Row>
std::string rows(int count, Row row) {
  std::string text;
  for (int i = 0; i < count; ++i) text += row(i);
  return text;
}

// The same data as two CSV files, and within the shipped configuration.
struct Book {
  explicit Book(int price) {
    test::write_file(instruments, "symbol,decimals,tick,multiplier,reference_price,limit_down,limit_up\n" +
                                      rows(kInstruments, [&](int i) {
                                        return fmt::format("TXO{:05}A7,1,0.1,50,{},0.1,2500\n", i, price);
                                      }));
    test::write_file(accounts, "id,max_position\n" +
                                   rows(kAccounts, [](int i) { return fmt::format("{},100\n", kFirstAccount + i); }));
    std::string text = test::read_file(test::source_dir() / "config/gateway.yaml");
    const auto insert_after = [&](std::string_view key, const std::string& items) {
      text.insert(text.find(key) + key.size(), items);
    };
    insert_after("\ninstruments:\n", rows(kInstruments, [&](int i) {
                   return fmt::format(
                       "  - {{ symbol: TXO{:05}A7, decimals: 1, tick: 0.1, multiplier: 50, reference_price: {}, "
                       "limit_down: 0.1, limit_up: 2500 }}\n",
                       i, price);
                 }));
    insert_after("\naccounts:\n", rows(kAccounts, [](int i) {
                   return fmt::format("  - {{ id: {}, risk: {{ max_position: 100 }} }}\n", kFirstAccount + i);
                 }));
    test::write_file(yaml, text);
  }

  test::TempDir dir;
  fs::path instruments = dir / "instruments.csv";
  fs::path accounts = dir / "accounts.csv";
  fs::path yaml = dir / "gateway.yaml";
};

// Every reference price differs between the two books. The gateway's files are links to one's or the other's.
struct Books {
  Books() { swap(); }

  void swap() {
    const Book& book = books.at(++swaps % 2);
    for (const fs::path& file : {book.instruments, book.accounts, book.yaml}) {
      fs::remove(dir / file.filename().string());
      fs::create_symlink(file, dir / file.filename().string());
    }
  }
  test::Sets files() const {
    return {"instruments_file=" + std::string(dir / "instruments.csv"),
            "accounts_file=" + std::string(dir / "accounts.csv")};
  }

  std::array<Book, 2> books{Book(400), Book(401)};
  test::TempDir dir;
  std::size_t swaps = 0;
};

struct Cost {
  double start_s = 0;
  double reload_s = 0;
  double peak_mb = 0;
  bool reloaded = false;
};

Cost cost_of(Books& books, bool in_files) {
  test::Rig rig;
  rig.start_exchange();
  test::Sets sets = gateway_sets({"block"}, 10'000);
  const Stamp began = monotonic_now();
  if (in_files) {
    std::ranges::copy(books.files(), std::back_inserter(sets));
    rig.start_gateway(sets);
  } else {
    rig.gateway_config = books.dir / "gateway.yaml";
    start_gateway(rig, sets);
  }
  Cost cost{seconds(monotonic_now() - began)};
  books.swap();
  const Stamp asked = monotonic_now();
  cost.reloaded = rig.console("reload\n").status == 0;
  cost.reload_s = seconds(monotonic_now() - asked);
  cost.peak_mb = peak_bytes(*rig.gateway) / 1e6;
  return cost;
}

void print_costs(Books& books, unsigned rounds) {
  std::vector<std::pair<Cost, Cost>> costs;
  while (costs.size() < rounds) costs.emplace_back(cost_of(books, true), cost_of(books, false));
  if (!costs.back().first.reloaded) throw std::runtime_error("the reload was refused");
  fmt::print("\n{} instruments and {} accounts; a reload changes every price\n", kInstruments, kAccounts);
  fmt::print("  {:<16} {:>8} {:>8} {:>8}\n", "", "CSV", "YAML", "ratio");
  for (const auto& [name, figure] :
       {std::pair("start, s", &Cost::start_s), {"reload, s", &Cost::reload_s}, {"peak memory, MB", &Cost::peak_mb}}) {
    std::array<std::vector<double>, 3> columns;
    for (const auto& [files, yaml] : costs) {
      columns[0].push_back(files.*figure);
      columns[1].push_back(yaml.*figure);
      columns[2].push_back(files.*figure / yaml.*figure);
    }
    fmt::print("  {:<16} {:8.2f} {:8.2f} {:8.3f}\n", name, median(columns[0]), median(columns[1]), median(columns[2]));
  }
  if (!costs.back().second.reloaded) fmt::print("  the reload of the YAML was refused\n");
  std::fflush(stdout);
}

}  // namespace

void reference(unsigned rounds) {
  Books books;
  print_costs(books, rounds);
  if (std::getenv("ORDERGATE_BENCH_GATEWAY") != nullptr) return;  // it may not know the files

  for (const std::string wait : {"busy", "block"}) {
    std::size_t reloads = 0;
    // Both gateways get this load. Only the subject has a user who reloads.
    const auto load = [&](unsigned seed) -> Load {
      return [&, seed](const std::string& address) {
        auto orders = std::async(std::launch::async, paced(3000, 1ms, seed), address);
        for (; orders.wait_for(0s) != std::future_status::ready; ++reloads) {
          books.swap();
          const test::Launch reload{
              {test::program("oms-client"), "-a", address, "-u", "reloader"}, "reload\n", {"OMS_PASSWORD=secret"}};
          if (test::run(reload).status != 0) break;
        }
        return orders.get();
      };
    };
    Subject reloading{.wait = wait, .sets = books.files(), .label = "reloading without a pause"};
    reloading.sets.push_back(test::add_user(1, "reloader", "roles: risk_admin, accounts: all"));
    compare("one per ms", {reloading}, {.wait = wait, .sets = books.files()}, load, paced_measures(), rounds);
    if (reloads == 0) throw std::runtime_error("no reload succeeded");
    fmt::print("  {} reloads in a block of 3 s\n", reloads / rounds);
  }
}

}  // namespace ordergate::bench
