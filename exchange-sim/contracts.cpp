#include "exchange-sim/contracts.hpp"

#include <algorithm>
#include <utility>

#include "exchange-sim/symbols.hpp"

namespace ordergate::sim {
namespace {

// The third Wednesday, or the next business day.
Date last_day_in(Month month, const Calendar& calendar) {
  const Date third_wednesday = cctz::next_weekday(Date(month) + 13, cctz::weekday::wednesday);
  return calendar.business_day_after(third_wednesday - 1);
}

Month nearest_month(Date today, const Calendar& calendar) {
  Month month = Month(today) - 1;  // a long holiday can push a last day into the next month
  while (last_day_in(month, calendar) < today) ++month;
  return month;
}

// The limits lie `limit_percent` of `base` from the reference price, rounded towards it, and never below one tick.
void set_prices(Instrument& contract, std::int64_t reference, std::int64_t base, const Setting& item) {
  const TickLadder& ticks = contract.ticks;
  const std::int64_t range = base * item["limit_percent"].integer<int>(1, 100) / 100;
  const std::int64_t lowest = ticks.tick_at(0);
  reference = std::max(ticks.round_down(reference), lowest);
  const std::int64_t limit_up = ticks.round_down(reference + range);
  if (!std::in_range<std::int32_t>(limit_up)) item["reference_price"].fail("gives a limit beyond a 32-bit price");
  contract.reference_price = static_cast<std::int32_t>(reference);
  contract.limit_down = static_cast<std::int32_t>(std::max(ticks.round_up(reference - range), lowest));
  contract.limit_up = static_cast<std::int32_t>(limit_up);
}

// No pricing model, only the right shape: the time value is about 2 % of the index at the money, grows with the months,
// and falls away on both sides.
std::int64_t premium(std::int64_t index, std::int64_t in_the_money, int months_ahead) {
  const std::int64_t at_the_money = index * (months_ahead + 2) / 120;
  const std::int64_t width = 4 * at_the_money + 1;
  const std::int64_t divisor = width + std::abs(in_the_money);
  return std::max<std::int64_t>(in_the_money, 0) + at_the_money * width / divisor * width / divisor;
}

// In whole points, around the strike that is nearest to the index.
std::vector<int> read_strikes(const Setting& item) {
  const Setting section = item["strikes"].with_keys({"step", "each_side"});
  const std::int64_t step = section["step"].integer<int>(1, kMaxStrike);
  const std::int64_t reach = step * section["each_side"].integer<int>(0, 500);
  const std::int64_t middle = (item["reference_price"].price().millionths / Price::kOne + step / 2) / step * step;
  if (middle - reach < 1 || middle + reach > kMaxStrike) {
    section.fail("gives strikes from " + std::to_string(middle - reach) + " to " + std::to_string(middle + reach) +
                 ", but a symbol has room for 1 to " + std::to_string(kMaxStrike));
  }
  std::vector<int> strikes;
  for (auto strike = middle - reach; strike <= middle + reach; strike += step) {
    strikes.push_back(static_cast<int>(strike));
  }
  return strikes;
}

Instrument future(const std::string& product, const Setting& item, const Products& products, Month month) {
  Instrument contract = products.terms_of(future_symbol(product, month), item);
  const std::int32_t reference = read_price_on_tick(item["reference_price"], contract);
  set_prices(contract, reference, reference, item);
  return contract;
}

std::vector<Instrument> options(const std::string& product, const Setting& item, const Products& products, Month month,
                                int months_ahead) {
  std::vector<Instrument> series;
  for (const int strike : read_strikes(item)) {
    for (const bool put : {false, true}) {
      Instrument contract = products.terms_of(option_symbol(product, strike, put, month), item);
      const std::int64_t index = read_price(item["reference_price"], contract.decimals);
      const std::int64_t point = Price::kOne / Price::from_scaled(1, contract.decimals).millionths;
      const std::int64_t above_strike = index - strike * point;
      set_prices(contract, premium(index, put ? -above_strike : above_strike, months_ahead), index, item);
      series.push_back(std::move(contract));
    }
  }
  return series;
}

}  // namespace

std::vector<Instrument> list_contracts(const std::string& product, const Setting& item, const Products& products,
                                       const Calendar& calendar, Date today) {
  item.with_keys({"months", "reference_price", "limit_percent", "strikes", "kind"});
  if (!is_product_code(product)) item.fail("must be named by three capital letters or digits, such as TXF");
  if (item["reference_price"].price() <= Price{}) item["reference_price"].fail("must be above zero");
  const bool is_option = products.terms_of(product, item).market == Market::Options;
  if (is_option != item["strikes"].present()) {
    item["strikes"].fail(is_option ? "is missing; an option needs some, such as { step: 100, each_side: 20 }"
                                   : "is only for a product with market: options");
  }

  std::vector<Instrument> contracts;
  const Month nearest = nearest_month(today, calendar);
  const int months = item["months"].integer<int>(1, 12);
  for (int ahead = 0; ahead < months; ++ahead) {
    const Month month = nearest + ahead;
    auto of_month = is_option ? options(product, item, products, month, ahead)
                              : std::vector{future(product, item, products, month)};
    for (Instrument& contract : of_month) {
      contract.last_day = last_day_in(month, calendar);
      // A product without hours trades to the end of that date.
      if (!contract.hours.last_day_close) contract.hours.last_day_close = std::chrono::days(1);
      contracts.push_back(std::move(contract));
    }
  }
  return contracts;
}

}  // namespace ordergate::sim
