// What all the checks of one new order cost together, by the number of accounts and of orders in the book.
#include <benchmark/benchmark.h>

#include <random>

#include "core/oms/book.hpp"
#include "core/oms/halts.hpp"
#include "core/oms/risk.hpp"
#include "core/platform/mapping.hpp"

namespace ordergate::oms {
namespace {

constexpr Price kReference = Price::from_scaled(8000, 0);
constexpr std::size_t kInstruments = 3;

Directory directory_of(std::uint32_t accounts) {
  Directory directory;
  for (std::size_t i = 0; i < kInstruments; ++i) {
    directory.add(Instrument{Symbol{{static_cast<char>('A' + i)}}, Market::Futures, 2, 200});
  }
  for (std::uint32_t id = 1; id <= accounts; ++id) directory.add(Account{AccountId{id}});
  directory.add(User{"trader"});
  return directory;
}

// Every limit is set, and none is reached.
std::shared_ptr<LimitTable> limits_of(std::uint32_t accounts) {
  auto table = std::make_shared<LimitTable>();
  table->defaults.values.fill(kUnlimited / 2);
  table->defaults[Limit::Collar] = 10 * Price::kOne;
  table->instruments.assign(kInstruments,
                            {Price::from_millionths(10'000), kReference, Price::from_millionths(Price::kOne),
                             Price::from_millionths(10 * kReference.millionths)});
  table->accounts.resize(accounts);
  table->users.resize(1);
  return table;
}

// Small, so that the list of them doesn't crowd the caches.
struct Asked {
  AccountIndex account;
  InstrumentIndex instrument;
  std::uint8_t size;
  Side side;

  OrderTerms terms() const {
    return {.price = Price::from_millionths(kReference.millionths + std::int64_t{size} * 10'000),
            .qty = {size},
            .side = side};
  }
};

// In random order, so that the caches get no help; and too many for the branch predictor to learn.
std::vector<Asked> requests_of(std::uint32_t accounts) {
  std::mt19937 random(accounts);
  std::vector<Asked> requests(std::size_t{1} << 16U);
  for (Asked& each : requests) {
    each = {static_cast<AccountIndex>(random() % accounts), static_cast<InstrumentIndex>(random() % kInstruments),
            static_cast<std::uint8_t>(1 + random() % 50), random() % 2 == 0 ? Side::Buy : Side::Sell};
  }
  return requests;
}

void all_checks(benchmark::State& state) {
  const auto accounts = static_cast<std::uint32_t>(state.range(0));
  const auto orders = static_cast<std::uint32_t>(state.range(1));
  const Directory directory = directory_of(accounts);
  const std::vector<Asked> requests = requests_of(accounts);
  const Halts halts(directory);
  Exposure exposure(directory, bands_in(*limits_of(accounts)), accounts * kInstruments, huge_page_memory());
  Risk risk(exposure, limits_of(accounts));
  Book book(exposure, orders, 2, huge_page_memory());
  for (std::uint32_t i = 0; i < orders; ++i) {
    const Asked& asked = requests[i % requests.size()];
    book.add(*exposure.find_or_add(asked.account, asked.instrument), OrderNumber::from_rank(i), asked.terms(), {}, {});
  }

  for (const Asked& asked : requests) exposure.find_or_add(asked.account, asked.instrument);

  Stamp now;
  const auto refuses = [&](const Asked& asked) {
    return halts.halted(UserIndex{}, asked.account) || risk.check_rate(UserIndex{}, now += Nanos{1000}) ||
           risk.check_new(asked.account, asked.instrument, asked.terms());
  };
  bool refused = std::ranges::any_of(requests, refuses);  // a pair's first order of the day also looks up its limits
  std::uint16_t next = 0;
  for ([[maybe_unused]] const auto step : state) refused |= refuses(requests[next++]);
  if (refused) state.SkipWithError("an order was refused, so not every check ran");
}

BENCHMARK(all_checks)->ArgNames({"accounts", "orders"})->ArgsProduct({{10, 1000, 10'000}, {1000, 5'000'000}});

}  // namespace
}  // namespace ordergate::oms
