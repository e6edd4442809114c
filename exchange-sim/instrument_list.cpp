#include "exchange-sim/instrument_list.hpp"

#include <algorithm>
#include <set>

#include "exchange-sim/contracts.hpp"
#include "exchange-sim/product_records.hpp"

namespace ordergate::sim {
namespace {

constexpr std::size_t kMaxInstruments = 65'535;  // an order names its instrument in 16 bits

void read_prices(const Setting& item, Instrument& instrument) {
  instrument.limit_down = read_price_on_tick(item["limit_down"], instrument);
  instrument.limit_up = read_price_on_tick(item["limit_up"], instrument);
  if (instrument.limit_up < instrument.limit_down) item["limit_up"].fail("must not be below limit_down");
  if (const Setting reference = item["reference_price"]; reference.present()) {
    instrument.reference_price = read_price_on_tick(reference, instrument);
    if (instrument.reference_price < instrument.limit_down || instrument.reference_price > instrument.limit_up) {
      reference.fail("must lie between limit_down and limit_up");
    }
  } else {
    const std::int64_t midway = (std::int64_t{instrument.limit_down} + instrument.limit_up) / 2;
    instrument.reference_price = static_cast<std::int32_t>(instrument.ticks.round_down(midway));
  }
}

Instrument read_instrument(const std::string& symbol, const Setting& item, const Products& products) {
  item.with_keys({"market", "decimals", "tick", "ticks", "multiplier", "largest_order", "largest_market_order", "hours",
                  "reference_price", "limit_down", "limit_up", "protection_ticks", "pseq", "kind", "last_day"});
  if (symbol.empty() || !Symbol::from(symbol) || symbol.find(' ') != std::string::npos) {
    item.fail("must be named by 1 to 40 ASCII characters without spaces");
  }
  Instrument result = products.terms_of(symbol, item);
  if (item["pseq"].present()) result.pseq = item["pseq"].integer<std::uint16_t>(1);
  read_prices(item, result);
  if (item["last_day"].present()) {
    result.last_day = read_date(item["last_day"]);
    if (!result.hours.last_day_close) {
      item["last_day"].fail(
          "needs a time to close at; give the instrument or its product hours.day or hours.last_day_close");
    }
  }
  return result;
}

// Gives the instruments that have no Pseq the lowest free ones of their market.
void fill_in_pseqs(std::vector<Instrument>& instruments, const ByMarket<std::set<std::uint16_t>>& taken) {
  ByMarket<std::uint16_t> latest;
  for (Instrument& instrument : instruments) {
    while (instrument.pseq == 0) {
      const std::uint16_t next = ++latest[instrument.market];
      if (!taken[instrument.market].contains(next)) instrument.pseq = next;
    }
  }
}

}  // namespace

std::vector<Instrument> read_instrument_list(const Setting& root, const Calendar& calendar, Date today,
                                             bool for_files) {
  const Products products(root["products"]);
  std::vector<Instrument> instruments;
  std::set<std::string> symbols;
  ByMarket<std::set<std::uint16_t>> pseqs;
  const auto add = [&](const Instrument& instrument, const Setting& item) {
    // An entry under `instruments` takes the place of the contract with its symbol.
    if (!symbols.insert(instrument.symbol).second) return;
    if (instrument.pseq != 0 && !pseqs[instrument.market].insert(instrument.pseq).second) {
      item["pseq"].fail("is that of an earlier instrument of the same market");
    }
    if (for_files && !fits_product_files(instrument)) {
      item.fail("does not fit the product files, which hold unsigned 9-digit prices and 7-digit multipliers");
    }
    instruments.push_back(instrument);
  };
  for (const auto& [symbol, item] : root["instruments"].entries()) add(read_instrument(symbol, item, products), item);
  for (const auto& [product, item] : root["contracts"].entries()) {
    for (const Instrument& contract : list_contracts(product, item, products, calendar, today)) add(contract, item);
  }
  if (instruments.empty() || instruments.size() > kMaxInstruments) {
    root["instruments"].fail("must name 1 to 65535 instruments, counting those of contracts");
  }
  if (for_files) fill_in_pseqs(instruments, pseqs);
  return instruments;
}

}  // namespace ordergate::sim
