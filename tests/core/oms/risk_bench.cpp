// What all the checks of one new order cost together, by the number of accounts and of orders in the book.
// `all_checks` has the name, arguments and requests that it had in release 0.1.0, so that the two can be compared.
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

enum class Setting : std::uint8_t { EveryLimit, OnALadder, NoProductLimits };

// No limit is reached. The instruments are of one group, and the last is a put.
LimitTable limits_of(std::uint32_t accounts, Setting setting) {
  LimitTable table;
  table.defaults.values.fill(kUnlimited / 2);
  table.defaults[Limit::Collar] = 10 * Price::kOne;
  table.defaults[Limit::CollarTicks] = 5;
  table.defaults[Limit::GroupPosition] = kMaxGroupPosition;
  if (setting == Setting::NoProductLimits) {
    table.defaults[Limit::GroupPosition] = table.defaults[Limit::Margin] = kUnlimited;
  }
  InstrumentRules rules{.ticks = {Price::from_millionths(10'000)},
                        .reference = kReference,
                        .limit_down = Price::from_millionths(Price::kOne),
                        .limit_up = Price::from_millionths(10 * kReference.millionths),
                        .has_margin = true,
                        .weight = Price::kOne / 4,
                        .margin = {80'000, 90'000}};
  if (setting == Setting::OnALadder) {
    std::vector<TickStep> steps;  // as many as TXO has, and every price is above them all
    for (const std::int32_t below : {10, 50, 500, 1000})
      steps.push_back({Price::from_scaled(below, 0), rules.ticks.top});
    rules.ticks.lower = std::make_shared<const std::vector<TickStep>>(steps);
  }
  table.instruments.assign(kInstruments, rules);
  table.instruments.back().is_put = true;
  table.accounts.resize(accounts);
  table.users.resize(1);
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

void measure(benchmark::State& state, Setting setting) {
  const auto accounts = static_cast<std::uint32_t>(state.range(0));
  const auto orders = static_cast<std::uint32_t>(state.range(1));
  const Directory directory = directory_of(accounts);
  const std::vector<Asked> requests = requests_of(accounts);
  const Halts halts{.users = std::vector<HaltStatus>(1),
                    .accounts = std::vector<HaltStatus>(accounts),
                    .instruments = std::vector<HaltStatus>(kInstruments)};
  const LimitTable limits = limits_of(accounts, setting);
  const Overrides overrides(1);
  Exposure exposure(huge_page_memory());
  exposure.make_room(accounts, accounts * kInstruments);
  exposure.use(directory, limits);
  Risk risk(exposure, overrides, 1);
  Book book(exposure, orders, 2, huge_page_memory());
  for (std::uint32_t i = 0; i < orders; ++i) {
    const Asked& asked = requests[i % requests.size()];
    book.add(*exposure.find_or_add(asked.account, asked.instrument), OrderNumber::from_rank(i), asked.terms(), {}, {});
  }

  for (const Asked& asked : requests) exposure.find_or_add(asked.account, asked.instrument);

  Stamp now;
  const auto refuses = [&](const Asked& asked) {
    return halts.halted(UserIndex{}, asked.account, {asked.instrument}) ||
           halts.accounts[raw(asked.account)].close_only || risk.check_rate(UserIndex{}, now += Nanos{1000}) ||
           risk.check_new(asked.account, asked.instrument, asked.terms());
  };
  bool refused = std::ranges::any_of(requests, refuses);  // a pair's first order of the day also looks up its limits
  std::uint16_t next = 0;
  for ([[maybe_unused]] const auto step : state) refused |= refuses(requests[next++]);
  if (refused) state.SkipWithError("an order was refused, so not every check ran");
}

void all_checks(benchmark::State& state) { measure(state, Setting::EveryLimit); }
void on_a_ladder(benchmark::State& state) { measure(state, Setting::OnALadder); }
void without_group_and_margin(benchmark::State& state) { measure(state, Setting::NoProductLimits); }

BENCHMARK(all_checks)->ArgNames({"accounts", "orders"})->ArgsProduct({{10, 1000, 10'000}, {1000, 5'000'000}});
BENCHMARK(on_a_ladder)->ArgNames({"accounts", "orders"})->ArgsProduct({{10, 10'000}, {1000}});
BENCHMARK(without_group_and_margin)->ArgNames({"accounts", "orders"})->ArgsProduct({{10, 10'000}, {1000}});

}  // namespace
}  // namespace ordergate::oms
