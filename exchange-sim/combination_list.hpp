// The combinations that have been named so far, and their books. There are too many pairs of contracts to list at the
// start, so each is listed when it is first named.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "exchange-sim/book.hpp"
#include "exchange-sim/combination.hpp"
#include "exchange-sim/systems.hpp"

namespace ordergate::sim {

// From a symbol to its index among the configured instruments.
using InstrumentsBySymbol = std::unordered_map<std::string_view, std::uint16_t>;

class CombinationList {
 public:
  explicit CombinationList(std::span<const Instrument> instruments)
      : instruments_(instruments), by_leg_(instruments.size()) {}

  // Nothing unless the symbol names two of the instruments that can be combined.
  std::optional<CombinationIndex> find_or_list(std::string_view symbol, const InstrumentsBySymbol& outrights);

  // Null for kOutright.
  const Combination* at(CombinationIndex index) const noexcept {
    return index == kOutright ? nullptr : &listings_[index - 1].combination;
  }
  Book& book(CombinationIndex index, TradingSession session) noexcept { return listings_[index - 1].books[session]; }
  std::span<const CombinationIndex> with_leg(std::size_t instrument) const noexcept { return by_leg_[instrument]; }
  void clear_books(TradingSession session);

 private:
  struct Listing {
    Combination combination;
    BySession<Book> books;
  };

  std::span<const Instrument> instruments_;
  std::deque<Listing> listings_;  // a deque, because ledger rows and the keys below point into it
  std::unordered_map<std::string_view, CombinationIndex> by_symbol_;
  std::vector<std::vector<CombinationIndex>> by_leg_;
};

}  // namespace ordergate::sim
