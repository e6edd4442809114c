// Compares two records of the same trades. Either may split or join the fills of an order at one price, so it is
// their lots in all that must agree.
#pragma once

#include <vector>

#include "analyser/books/reconcile/trade_line.hpp"

namespace ordergate::analyser {

// With one side only, the other lacks the trade. With both, they seem to be the same trade, told differently.
struct Difference {
  std::optional<TradeLine> ours;
  std::optional<TradeLine> theirs;
};

// Which of the fields that a record may lack take part.
struct Compared {
  bool dates = false;
  bool order_numbers = false;
};

std::vector<Difference> differences_between(const std::vector<TradeLine>& ours, const std::vector<TradeLine>& theirs,
                                            Compared compared);

// "price 23001 in the file, 23000 in the log".
std::string explain(const Difference& difference, Compared compared);

}  // namespace ordergate::analyser
