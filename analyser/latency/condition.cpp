#include "analyser/latency/condition.hpp"

#include <cmath>
#include <stdexcept>

namespace ordergate::analyser {
namespace {

constexpr std::uint32_t kMillion = 1'000'000;

// Takes a plain decimal number off the front of the text.
std::optional<double> take_number(std::string_view& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc{} && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool read_statistic(std::string_view text, Condition& condition) {
  if (equal_ignoring_case(text, "mean")) return true;
  if (equal_ignoring_case(text, "min")) text = "p0";
  if (equal_ignoring_case(text, "max")) text = "p100";
  if (!equal_ignoring_case(text.substr(0, 1), "p")) return false;
  text.remove_prefix(1);
  const auto percent = take_number(text);
  if (!percent || !text.empty() || *percent < 0 || *percent > 100) return false;
  condition.per_million = static_cast<std::uint32_t>(std::lround(*percent * kMillion / 100));
  return true;
}

bool read_limit(std::string_view text, Condition& condition) {
  constexpr std::array<std::pair<std::string_view, double>, 7> kUnits{
      {{"x", 1}, {"ns", 1}, {"us", 1e3}, {"\u00b5s", 1e3}, {"\u03bcs", 1e3}, {"ms", 1e6}, {"s", 1e9}}};
  const auto number = take_number(text);
  for (const auto& [unit, ns] : kUnits) {
    if (!number || !equal_ignoring_case(trimmed(text), unit)) continue;
    condition.is_ratio = unit == "x";
    condition.limit = condition.is_ratio ? *number : std::round(*number * ns);
    return true;
  }
  return false;
}

}  // namespace

double Condition::statistic(figures::Samples& samples) const {
  if (!per_million) return figures::distribution_of(samples).mean;
  if (*per_million == kMillion) return static_cast<double>(std::ranges::max(samples));
  return static_cast<double>(figures::percentile_of(samples, {*per_million, ""}));
}

Condition parse_condition(const std::string& text) {
  const auto wrong = [&](const std::string& remedy) {
    return std::runtime_error("--fail-if '" + escaped(text) + "': " + remedy);
  };
  const std::string_view all = text;
  const std::size_t colon = all.find(':');
  const std::size_t sign = all.find_first_of("<>", colon);
  if (sign == std::string_view::npos) throw wrong("write it like 'T2-T1:p99>20us', in quotes for the shell");
  Condition condition{.text = text,
                      .span = span_named(trimmed(all.substr(0, colon))),
                      .above = all[sign] == '>',
                      .or_equal = all.substr(sign + 1).starts_with('=')};
  if (!read_statistic(trimmed(all.substr(colon + 1, sign - colon - 1)), condition)) {
    throw wrong("the statistic must be a percentile such as p99.9, or min, mean or max");
  }
  if (!read_limit(trimmed(all.substr(sign + (condition.or_equal ? 2 : 1))), condition)) {
    throw wrong("the limit must be a number with ns, us, ms or s, or with x for a ratio to the first log");
  }
  return condition;
}

}  // namespace ordergate::analyser
