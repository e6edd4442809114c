// The back office's rows, from the simulation's logs, and their audit against the exchange's own trades.
#pragma once

#include "analyser/books/query.hpp"
#include "analyser/figures/rows.hpp"
#include "tests/gateway/simulation/rig/world.hpp"

namespace ordergate::simulation {

// By column. Times are in Taipei, dates are yyyymmdd, and an empty cell is "".
using BookRow = std::map<std::string, std::string>;
using ListRows = void(const analyser::Query&, figures::RowSink&);

// The query gets the world's log_dir.
std::vector<BookRow> rows_of(World& world, ListRows* list, analyser::Query query = {});
// The cells of these columns, with spaces between them.
std::vector<std::string> cells_of(const std::vector<BookRow>& rows, const std::vector<std::string>& columns);

// Returns what is wrong, line by line. After trouble, fills may be lost, so the books need only agree with each other.
std::string audit_books(World& world, bool after_trouble);

}  // namespace ordergate::simulation
