#include "gateway/config/product_folder.hpp"

#include <fmt/core.h>

#include "core/platform/whole_file.hpp"
#include "core/protocol/tmp/product_files.hpp"

namespace ordergate::gateway {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSystems{
    ExchangeSystem{Market::Futures, TradingSession::Day}, ExchangeSystem{Market::Futures, TradingSession::AfterHours},
    ExchangeSystem{Market::Options, TradingSession::Day}, ExchangeSystem{Market::Options, TradingSession::AfterHours}};

std::string file_name(std::string_view code, ExchangeSystem system) {
  return fmt::format("{}.{}", code, tmp::system_type(system.market, system.session));
}

template <class Parse>
auto records_in(const fs::path& path, Parse parse) {
  return parse(read_whole_file(path, Setting::kMaxFileBytes), path);
}

// The files' numbers have nine digits. A symbol with more decimals than a Price has is left out later.
Price price_of(std::int64_t scaled, int decimals) {
  if (decimals > Price::kDecimals) return {};
  return Price::from_scaled(static_cast<std::int32_t>(scaled), decimals);
}

void add_product(ProductFolder::Listing& listing, const tmp::ListedProduct& product) {
  constexpr std::int64_t kScale = 10'000;
  listing.suspended = product.state == 'P';
  const bool fits =
      product.multiplier_e4 % kScale == 0 && product.multiplier_e4 / kScale <= oms::Instrument::kMaxMultiplier;
  if (fits) listing.multiplier = product.multiplier_e4 / kScale;
}

}  // namespace

InstrumentKeys ProductFolder::Listing::keys() const {
  InstrumentKeys keys{.market = system.market,
                      .decimals = decimals,
                      .reference = reference,
                      .limit_down = limit_down,
                      .limit_up = limit_up,
                      .is_put = is_put,
                      .last_day = last_day};
  if (multiplier != 0) keys.multiplier = multiplier;
  if (strike != Price{}) keys.strike = strike;
  if (suspended) keys.restricted = true;
  if (largest_market_order) keys.largest_market_order = largest_market_order;
  return keys;
}

std::string ProductFolder::Listing::p08() const { return file_name("P08", system); }

std::vector<SourceFile> ProductFolder::files_in(const fs::path& folder) {
  std::vector<SourceFile> files;
  for (const ExchangeSystem system : kSystems) {
    for (const std::string_view code : {"P08", "P11"})
      files.push_back(SourceFile::at(folder / file_name(code, system), system));
    files.push_back(SourceFile::at(folder / file_name("P09", system)));
  }
  return files;
}

ProductFolder::ProductFolder(const fs::path& folder, std::vector<std::string>& warnings) {
  for (const ExchangeSystem system : kSystems) {
    const fs::path p08 = folder / file_name("P08", system);
    if (exists(p08)) {
      read(folder, system, warnings);
    } else if (exists(folder / file_name("P11", system))) {
      // Without the day's P08 a whole market would be dropped. The night's comes later, and the day's stands in for it.
      const std::string problem = fmt::format("{} is missing, but {} is there", p08.string(), file_name("P11", system));
      if (system.session == TradingSession::Day) throw std::runtime_error(problem);
      warnings.push_back(problem);
    }
  }
  if (contracts_.empty()) {
    throw std::runtime_error(fmt::format(
        "product_files is {}, which {}; fetch the exchange's files first", escaped(absolute(folder).string()),
        is_directory(folder) ? "holds none of P08.20, P08.21, P08.10 and P08.11" : "is not a folder"));
  }
}

void ProductFolder::read(const fs::path& folder, ExchangeSystem system, std::vector<std::string>& warnings) {
  const fs::path p08 = folder / file_name("P08", system);
  const fs::path p09 = folder / file_name("P09", system);
  const fs::path p11 = folder / file_name("P11", system);
  const auto contracts = records_in(p08, tmp::parse_p08);
  std::unordered_map<std::string, tmp::ListedLimits> limits;
  const auto all_limits = records_in(p11, tmp::parse_p11);
  for (const auto& each : all_limits) limits.emplace(each.symbol, each);
  std::unordered_map<std::string, tmp::ListedProduct> products;
  if (exists(p09)) {
    for (const auto& each : records_in(p09, tmp::parse_p09)) products.emplace(each.code, each);
  }

  for (std::size_t i = 0; i < contracts.size(); ++i) {
    const tmp::ListedContract& contract = contracts[i];
    const auto its_limits = limits.extract(contract.symbol);
    if (!its_limits) {
      throw std::runtime_error(
          fmt::format("{} has no limits for {}, which is record {} of {}; it may be cut off or old", p11.string(),
                      contract.symbol, i + 1, p08.string()));
    }
    Listing listing{.system = system,
                    .decimals = contract.decimals,
                    .reference = price_of(contract.reference_price, contract.decimals),
                    .limit_down = price_of(its_limits.mapped().lower, contract.decimals),
                    .limit_up = price_of(its_limits.mapped().upper, contract.decimals),
                    .strike = price_of(contract.strike, contract.strike_decimals),
                    .last_day = contract.last_day,
                    .largest_market_order = {static_cast<std::uint16_t>(contract.largest_market_order)},
                    .is_put = contract.put_or_call == 'P'};
    if (const auto product = products.find(contract.kind); product != products.end())
      add_product(listing, product->second);
    add(contract.symbol, listing);
  }
  if (limits.empty()) return;
  const std::string problem =
      fmt::format("{} ends after record {} and lacks {} of the symbols in {}, such as {}", p08.string(),
                  contracts.size(), limits.size(), p11.string(), limits.begin()->first);
  // A P08 that is cut off between two records looks whole by itself, but lacks just the end of P11. By night the
  // exchange does issue an incomplete one, and the day's stands in for the rest.
  const bool lacks_the_end = std::ranges::all_of(std::span(all_limits).last(limits.size()),
                                                 [&](const auto& each) { return limits.contains(each.symbol); });
  if (lacks_the_end && system.session == TradingSession::Day) throw std::runtime_error(problem + "; it may be cut off");
  warnings.push_back(problem);
}

void ProductFolder::add(const std::string& symbol, const Listing& listing) {
  const auto [place, is_new] = places_.try_emplace(symbol, contracts_.size());
  if (is_new) contracts_.push_back({symbol});
  auto& by_session = contracts_[place->second].by_session;
  for (const std::optional<Listing>& other : by_session) {
    if (other && (other->system.market != listing.system.market || other->decimals != listing.decimals)) {
      throw std::runtime_error(
          fmt::format("{} and {} give {} different markets or decimals", other->p08(), listing.p08(), symbol));
    }
  }
  by_session[place_of(listing.system.session)] = listing;
}

const ProductFolder::Contract* ProductFolder::find(const std::string& symbol) const {
  const auto place = places_.find(symbol);
  return place == places_.end() ? nullptr : &contracts_[place->second];
}

}  // namespace ordergate::gateway
