// Each account's position in each contract at the end of what a query covers, and how it got there.
#pragma once

#include "analyser/books/query.hpp"
#include "analyser/figures/rows.hpp"

namespace ordergate::analyser {

void list_positions(const Query& query, figures::RowSink& rows);

}  // namespace ordergate::analyser
