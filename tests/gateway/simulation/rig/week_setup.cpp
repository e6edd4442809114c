#include "tests/gateway/simulation/rig/week_setup.hpp"

namespace ordergate::simulation {

Setup with_more_options(Setup more) {
  const std::string rules = "market: options, decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300";
  const auto list = [&](std::size_t place, const std::string& symbol) {
    more.gateway.push_back("instruments." + std::to_string(place) + "={symbol: " + symbol + ", " + rules +
                           ", multiplier: 50, reference_price: 23000}");
    more.exchange.push_back("instruments." + symbol + "={" + rules + "}");
  };
  for (std::size_t i = 0; i < kMoreOptions.size(); ++i) list(5 + i, std::string(kMoreOptions[i]));
  return more;
}

Setup week_setup(Knows knows, const Setup& more) {
  const std::string index = "{hours: {day: '08:30-13:45', after_hours: '14:50-05:00', last_day_close: '13:30'}}";
  const std::string products = "products={TXF: " + index + ", TXO: " + index + ", MXF: " + index +
                               ", XJF: {hours: {day: '08:30-16:15', after_hours: '17:15-05:00'}}}";
  const std::string closed = "trading_day.closed=[saturday, sunday, 2027-01-07]";
  const std::string rules = "decimals: 0, tick: 1, limit_down: 20700, limit_up: 25300";
  const std::string value = ", multiplier: 50, reference_price: 23000}";

  Setup setup = more;
  setup.lines = std::max<std::size_t>(more.lines, 4);
  setup.gateway = {closed,
                   "exchange.on_reset=stop",
                   "clients.heartbeat_ms=3600000",
                   "instruments.0={symbol: XJFL9, " + rules + value,
                   "instruments.3={symbol: TXFB7, " + rules + ", multiplier: 200, reference_price: 23000}",
                   "instruments.4={symbol: TXO23000A7, market: options, " + rules + value};
  if (knows != Knows::Nothing) setup.gateway.push_back(products);
  if (knows == Knows::HoursAndLastDay) setup.gateway.emplace_back("instruments.1.last_day=2027-01-06");
  setup.exchange = {closed,
                    products,
                    "systems={day: '07:30-18:30', after_hours: '14:30-06:30'}",
                    "instruments.TXFA7.last_day=2027-01-06",
                    "instruments.XJFL9={" + rules + "}",
                    "instruments.TXFB7={" + rules + "}",
                    "instruments.TXO23000A7={market: options, " + rules + "}"};

  for (std::size_t line = kFuturesAfterHours; line <= kOptionsAfterHours; ++line) {
    const std::string key = "lines." + std::to_string(line);
    for (const std::string& each :
         {key + ".session_id=50", key + (line % 2 == 0 ? ".session=day" : ".session=after_hours"),
          key + (line < kOptionsByDay ? ".market=futures" : ".market=options")}) {
      setup.exchange.push_back(each);
      setup.gateway.push_back("exchange." + each);
    }
    setup.exchange.push_back(key + ".listen=127.0.0.1:900" + std::to_string(line));
  }
  setup.gateway.insert(setup.gateway.end(), more.gateway.begin(), more.gateway.end());
  setup.exchange.insert(setup.exchange.end(), more.exchange.begin(), more.exchange.end());
  return setup;
}

}  // namespace ordergate::simulation
