#include "gateway/cluster/etcd/claim.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"

namespace ordergate::gateway {
namespace {

template <class T>
void make_set(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class T>
std::vector<T> in_either(const std::vector<T>& a, const std::vector<T>& b) {
  std::vector<T> result;
  std::ranges::set_union(a, b, std::back_inserter(result));
  return result;
}

template <class T>
std::vector<T> in_both(const std::vector<T>& a, const std::vector<T>& b) {
  std::vector<T> result;
  std::ranges::set_intersection(a, b, std::back_inserter(result));
  return result;
}

std::string ranges_text(const std::vector<std::uint32_t>& accounts) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < accounts.size(); first = ++last) {
    while (last + 1 < accounts.size() && accounts[last + 1] == accounts[last] + 1) ++last;
    if (first != 0) text += ',';
    text += std::to_string(accounts[first]);
    if (last != first) text += fmt::format("-{}", accounts[last]);
  }
  return text;
}

// The ranges must rise, which also bounds the memory that they take.
std::optional<std::vector<std::uint32_t>> parse_ranges(std::string_view text) {
  std::vector<std::uint32_t> accounts;
  if (text.empty()) return accounts;
  for (const std::string_view range : split(text, ',')) {
    const auto [from, to] = cut(range, '-');
    const auto first = parse_integer<std::uint32_t>(from);
    const auto last = parse_integer<std::uint32_t>(from == range ? from : to);
    if (!first || !last || *first > *last || *last > kMaxAccount) return std::nullopt;
    if (!accounts.empty() && *first <= accounts.back()) return std::nullopt;
    for (std::uint32_t account = *first; account <= *last; ++account) accounts.push_back(account);
  }
  return accounts;
}

}  // namespace

Claim Claim::of(const Config& config) {
  Claim claim{.prefixes = {config.order_number_prefix}};
  for (const LineConfig& line : config.lines) claim.lines.push_back(line.full_name());
  if (config.trading.reference != nullptr) {
    for (const oms::Account& account : config.trading.reference->directory.accounts()) {
      if (account.listed) claim.accounts.push_back(raw(account.id));
    }
  }
  make_set(claim.accounts);
  make_set(claim.lines);
  return claim;
}

std::optional<Claim> Claim::parse(const std::string& text) try {
  const auto json = nlohmann::json::parse(text);
  auto accounts = parse_ranges(json.at("accounts").get_ref<const std::string&>());
  if (!accounts) return std::nullopt;
  Claim claim{std::move(*accounts)};
  json.at("lines").get_to(claim.lines);
  json.at("prefixes").get_to(claim.prefixes);
  make_set(claim.lines);
  make_set(claim.prefixes);
  return claim;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

std::string Claim::text() const {
  return nlohmann::json{{"accounts", ranges_text(accounts)}, {"lines", lines}, {"prefixes", prefixes}}.dump();
}

Claim Claim::joined_with(const Claim& other) const {
  return {in_either(accounts, other.accounts), in_either(lines, other.lines), in_either(prefixes, other.prefixes)};
}

Claim Claim::shared_with(const Claim& other) const {
  return {in_both(accounts, other.accounts), in_both(lines, other.lines), in_both(prefixes, other.prefixes)};
}

std::optional<std::string> Claim::obstacle_to(const Claim& wanted) const {
  const Claim shared = shared_with(wanted);
  if (!shared.accounts.empty()) return fmt::format("account {}", shared.accounts.front());
  if (!shared.lines.empty()) return "line " + escaped(shared.lines.front());
  if (!shared.prefixes.empty()) return "order-number prefix " + escaped(shared.prefixes.front());
  for (const std::string& ours : prefixes) {
    for (const std::string& other : wanted.prefixes) {
      if (!ours.starts_with(other) && !other.starts_with(ours)) continue;
      return fmt::format("order-number prefix {}, which overlaps {},", escaped(ours), escaped(other));
    }
  }
  return std::nullopt;
}

}  // namespace ordergate::gateway
