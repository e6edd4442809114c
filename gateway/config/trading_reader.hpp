// What the readers of instruments, accounts and users share while they build the reference data of one configuration.
#pragma once

#include "gateway/config/config.hpp"
#include "gateway/config/limit_config.hpp"

namespace ordergate::gateway {

struct TradingReader {
  // Shows `visit` each item of a list and then each row of the CSV file that goes with it, both with these keys. The
  // first of them names the item.
  void for_each_item(std::string_view list, const std::vector<std::string_view>& keys, LimitLevel level,
                     const std::function<void(const Setting&)>& visit) const;
  // A CSV file is part of the configuration, so a relative path starts from the configuration's folder.
  std::filesystem::path path_of(const Setting& file) const;
  // Symbols come and go with the exchange's files. With those, a name that is gone is no error.
  bool has_product_files() const { return root["product_files"].present(); }

  const Setting& root;
  const Config& config;  // but for its `trading`
  WallTime now;
  TradingConfig& trading;
  ReferenceData reference;
};

// In this order. Each throws one line that says what is wrong, and where.
void read_instruments(TradingReader& reader);
void read_accounts(TradingReader& reader);
void read_users(TradingReader& reader);
void read_fix_sessions(TradingReader& reader);

}  // namespace ordergate::gateway
