// What one source says of an instrument: its own entry, the exchange's files, or a prefix under `products`.
#pragma once

#include "core/oms/limits.hpp"
#include "gateway/config/products.hpp"

namespace ordergate::gateway {

// How the initial margin of one lot is found.
struct MarginRule {
  enum class Kind : std::uint8_t { Amount, Rate, ShortOption };

  Kind kind{};
  std::int64_t amount = 0;  // for a rate, in millionths of a per cent; for a short option, TAIFEX's A
  std::int64_t least = 0;   // TAIFEX's B
};

struct InstrumentKeys {
  // Takes what it lacks from a source that counts less.
  void fill_from(const InstrumentKeys& weaker);

  std::optional<Market> market;
  std::optional<int> decimals;
  std::optional<std::int64_t> multiplier;
  std::optional<oms::TickLadder> ticks;
  std::optional<Price> reference;
  std::optional<Price> limit_down;
  std::optional<Price> limit_up;
  std::optional<Price> strike;
  std::optional<bool> is_put;
  std::optional<bool> restricted;
  std::optional<Hours> hours;
  std::optional<Date> last_day;
  std::optional<Qty> largest_order;
  std::optional<Qty> largest_market_order;
  std::optional<std::string> group;
  std::optional<Price> weight;
  std::optional<MarginRule> margin;
  std::optional<std::string> underlying;
  oms::LimitSet limits;
};

// A prefix under `products` may have the first kProductKeys of these.
inline constexpr auto kInstrumentKeys = std::to_array<std::string_view>(
    {"market",   "decimals", "tick",     "ticks",      "multiplier", "hours", "largest_order",   "largest_market_order",
     "group",    "weight",   "margin",   "underlying", "restricted", "risk",  "reference_price", "limit_down",
     "limit_up", "strike",   "last_day", "symbol"});
inline constexpr std::size_t kProductKeys = 14;

// Both throw what is wrong. The first leaves it to the caller to refuse unknown keys.
InstrumentKeys read_instrument_keys(const Setting& section);
// 1 to `most` ASCII characters without spaces. The text is the setting's value or its key.
std::string read_code(const Setting& setting, const std::string& text, std::size_t most);

}  // namespace ordergate::gateway
