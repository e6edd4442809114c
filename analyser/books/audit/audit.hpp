// Everything that the logs say happened, in their order and in words.
#pragma once

#include "analyser/books/query.hpp"
#include "analyser/figures/rows.hpp"

namespace ordergate::analyser {

void list_happenings(const Query& query, figures::RowSink& rows);

}  // namespace ordergate::analyser
