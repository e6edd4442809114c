// What each pair of account and symbol had at the start of the day, and what the configuration said of it. A pair whose
// names are not known yet waits, and is booked when they are. Part of the State.
#pragma once

#include "core/journal/records.hpp"
#include "core/oms/exposure.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

using AccountAndSymbol = std::pair<AccountId, std::string>;

class OpeningPositions {
 public:
  // The latest Position record of each pair.
  const std::map<AccountAndSymbol, journal::Position>& records() const noexcept { return records_; }
  // A configured position counts when it is new or has been edited. Otherwise the one carried over stands.
  std::optional<journal::Position> record_for(const OpeningPosition& configured) const;

  // It allocates. A later record for the same pair corrects the opening position, and leaves the day's trades alone.
  void on(const journal::Position& position, std::string_view symbol, const oms::Directory& directory,
          oms::Exposure& exposure);
  void book_waiting(const oms::Directory& directory, oms::Exposure& exposure) noexcept;
  void clear() noexcept;

 private:
  struct Waiting {
    // False if it must wait on.
    bool book(const oms::Directory& directory, oms::Exposure& exposure) const noexcept;

    AccountId account{};
    Symbol symbol;
    std::int64_t lots = 0;
  };

  std::map<AccountAndSymbol, journal::Position> records_;
  std::vector<Waiting> waiting_;
};

}  // namespace ordergate::gateway
