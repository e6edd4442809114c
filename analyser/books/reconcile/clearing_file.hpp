// Another record of our fills: the simulator's trades file, or a CSV from the clearing side.
#pragma once

#include <vector>

#include "analyser/books/reconcile/trade_line.hpp"

namespace ordergate::analyser {

// As the user typed it.
struct ClearingLayout {
  std::vector<std::string> columns;  // "qty=Lots": a field, and its heading if that isn't the field's name
  std::string date_format;           // strptime's; without it, only spellings that can't be read in two ways
  std::string decimal_mark;          // "." or ","; the other one then groups digits
};

struct ClearingFile {
  std::vector<TradeLine> trades;
  std::vector<std::string> lines;  // the simulator's file also has other brokers' trades: each one's "279/50"
  bool has_dates = false;
  bool has_order_numbers = false;
};

// Throws, naming the line and the cause, for anything that it would have to guess.
ClearingFile read_clearing_file(const std::string& path, const ClearingLayout& layout);

}  // namespace ordergate::analyser
