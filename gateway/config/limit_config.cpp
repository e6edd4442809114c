#include "gateway/config/limit_config.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"

namespace ordergate::gateway {
namespace {

using oms::Limit;

constexpr std::int64_t kMaxCollarTicks = 1000;  // so many of the largest tick still fit a Price

std::int64_t most_of(Limit limit) {
  if (limit == Limit::CollarTicks) return kMaxCollarTicks;
  return limit == Limit::GroupPosition ? oms::kMaxGroupPosition : oms::kUnlimited;
}

std::vector<std::string_view> names_at(LimitLevel level) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < oms::kLimitNames.size(); ++i) {
    if (may_be_set(static_cast<Limit>(i), level)) names.push_back(oms::kLimitNames[i]);
  }
  return names;
}

}  // namespace

bool may_be_set(Limit limit, LimitLevel level) noexcept {
  if (level == LimitLevel::Defaults) return true;
  if (limit == Limit::MessageRate || level == LimitLevel::User) {
    return limit == Limit::MessageRate && level == LimitLevel::User;
  }
  return level == LimitLevel::Account ||
         (limit != Limit::OpenValue && limit != Limit::OpenOrders && limit != Limit::Margin);
}

std::optional<std::int64_t> parse_limit(Limit limit, std::string_view text) {
  if (limit != Limit::CollarTicks && equal_ignoring_case(text, "unlimited")) return oms::kUnlimited;
  std::int64_t value = parse_integer<std::int64_t>(text).value_or(-1);
  if (limit == Limit::Collar) value = Price::parse(text).value_or(Price::from_millionths(-1)).millionths;
  return value >= 0 && value <= most_of(limit) ? std::optional(value) : std::nullopt;
}

std::string rule_for(Limit limit) {
  if (limit == Limit::Collar) return "must be a number that is not negative, or unlimited";
  return fmt::format("must be a whole number from 0 to {}{}", most_of(limit),
                     limit == Limit::CollarTicks ? "" : ", or unlimited");
}

oms::LimitSet read_limits(const Setting& section, LimitLevel level) {
  oms::LimitSet set;
  if (!section.present()) return set;
  section.with_keys(names_at(level));
  for (const auto& [name, setting] : section.entries()) {
    if (!setting.present()) continue;
    const auto limit = static_cast<Limit>(std::ranges::find(oms::kLimitNames, name) - oms::kLimitNames.begin());
    const auto value = parse_limit(limit, setting.text());
    if (!value) setting.fail(fmt::format("is '{}', but {}", escaped(setting.text()), rule_for(limit)));
    set[limit] = *value;
  }
  return set;
}

std::vector<std::string> columns_with_limits(std::span<const std::string_view> keys, LimitLevel level) {
  std::vector<std::string> columns(keys.begin(), keys.end());
  std::erase(columns, "risk");
  for (const std::string_view name : names_at(level)) columns.push_back("risk." + std::string(name));
  return columns;
}

}  // namespace ordergate::gateway
