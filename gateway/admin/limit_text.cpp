#include "gateway/admin/limit_text.hpp"

#include <fmt/core.h>

#include "core/journal/format.hpp"

namespace ordergate::gateway {

std::string limit_text(const oms::LimitSet& set, oms::Limit limit) {
  const std::int64_t value = set.value(limit);
  if (value == oms::kUnlimited) return "unlimited";
  return limit == oms::Limit::Collar ? to_string(Price::from_millionths(value)) : std::to_string(value);
}

std::vector<std::string> describe_limits(const oms::LimitTable& table, const oms::Directory& directory,
                                         std::string_view who) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view place, std::string_view key, std::string_view value) {
    const std::string line = fmt::format("{}.{}={}\n", place, key, value);
    if (parts.empty() || parts.back().size() + line.size() > journal::kMaxTextBytes) {
      parts.push_back(fmt::format("{}\n", who));
    }
    parts.back() += line;
  };
  const auto add_set = [&](std::string_view place, const oms::LimitSet& set) {
    for (std::size_t i = 0; i < set.values.size(); ++i) {
      if (set.values[i]) add(place, oms::kLimitNames[i], limit_text(set, static_cast<oms::Limit>(i)));
    }
  };

  add_set("risk", table.defaults);
  for (std::size_t i = 0; i < table.instruments.size(); ++i) {
    const oms::InstrumentRules& rules = table.instruments[i];
    const std::string place = fmt::format("instrument.{}", directory.instruments()[i].symbol.view());
    add(place, "tick", to_string(rules.tick));
    add(place, "reference_price", to_string(rules.reference));
    add(place, "limit_down", to_string(rules.limit_down));
    add(place, "limit_up", to_string(rules.limit_up));
    add(place, "restricted", rules.restricted ? "true" : "false");
    add_set(place, rules.limits);
  }
  for (std::size_t i = 0; i < table.accounts.size(); ++i) {
    const std::string place = fmt::format("account.{}", raw(directory.accounts()[i].id));
    add_set(place, table.accounts[i].limits);
    for (const auto& [instrument, set] : table.accounts[i].by_instrument) {
      add_set(fmt::format("{}.{}", place, directory[instrument].symbol.view()), set);
    }
  }
  for (std::size_t i = 0; i < table.users.size(); ++i) add_set("user." + directory.users()[i].name, table.users[i]);
  return parts;
}

}  // namespace ordergate::gateway
