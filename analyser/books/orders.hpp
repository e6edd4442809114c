// A row for each order, as its last event left it. One that lived through a roll has a single row.
#pragma once

#include "analyser/books/query.hpp"
#include "analyser/figures/rows.hpp"

namespace ordergate::analyser {

void list_orders(const Query& query, figures::RowSink& rows);

}  // namespace ordergate::analyser
