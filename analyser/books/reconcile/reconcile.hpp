// Our fills against another record of them.
#pragma once

#include "analyser/books/query.hpp"
#include "analyser/books/reconcile/clearing_file.hpp"
#include "analyser/figures/rows.hpp"

namespace ordergate::analyser {

struct Reconciled {
  std::size_t differences = 0;
  std::string summary;  // what was compared, and what was left out
};

// Adds a row for each difference. Of the query's filters it takes accounts, symbols and trade dates.
Reconciled reconcile(Query query, const ClearingFile& file, figures::RowSink& rows);

}  // namespace ordergate::analyser
