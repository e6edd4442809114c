// The folder of the exchange's product files: P08, P11 and perhaps P09, for each of its four systems.
#pragma once

#include <unordered_map>

#include "gateway/config/config.hpp"
#include "gateway/config/instrument_keys.hpp"

namespace ordergate::gateway {

class ProductFolder {
 public:
  // What one system's files say of a symbol. Prices are as the files have them, so they may be zero.
  struct Listing {
    ExchangeSystem system;
    int decimals = 0;
    Price reference;
    Price limit_down;
    Price limit_up;
    Price strike;
    Date last_day;
    std::int64_t multiplier = 0;
    Qty largest_market_order;
    bool is_put = false;
    bool suspended = false;

    InstrumentKeys keys() const;
    std::string p08() const;
  };

  struct Contract {
    std::string symbol;
    std::array<std::optional<Listing>, kTradingSessions.size()> by_session;  // at least one is set
  };

  // Every file that would be read, whether it is there or not.
  static std::vector<SourceFile> files_in(const std::filesystem::path& folder);

  ProductFolder() = default;
  // Throws unless all the files are whole and agree with each other.
  ProductFolder(const std::filesystem::path& folder, std::vector<std::string>& warnings);

  const std::vector<Contract>& contracts() const noexcept { return contracts_; }
  const Contract* find(const std::string& symbol) const;

 private:
  void read(const std::filesystem::path& folder, ExchangeSystem system, std::vector<std::string>& warnings);
  void add(const std::string& symbol, const Listing& listing);

  std::vector<Contract> contracts_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace ordergate::gateway
