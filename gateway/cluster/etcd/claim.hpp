// What one pair owns, and its text in etcd:
// {"accounts":"10-12,20","lines":["279/50/futures-day"],"prefixes":["A"]}
#pragma once

#include "gateway/config/config.hpp"

namespace ordergate::gateway {

struct Claim {
  // It has no accounts if the configuration has no reference data.
  static Claim of(const Config& config);
  static std::optional<Claim> parse(const std::string& text);

  std::string text() const;
  Claim joined_with(const Claim& other) const;
  Claim shared_with(const Claim& other) const;
  // The first thing of ours that stands in the way of `wanted`: "account 10".
  std::optional<std::string> obstacle_to(const Claim& wanted) const;
  bool operator==(const Claim&) const = default;

  // Each is sorted, and has nothing twice.
  std::vector<std::uint32_t> accounts;
  std::vector<std::string> lines;
  std::vector<std::string> prefixes;  // more than one only after Firm::claim_also()
};

}  // namespace ordergate::gateway
