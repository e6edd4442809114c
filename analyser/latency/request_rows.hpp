// One row for each request, with its stamps as they were logged.
#pragma once

#include "analyser/figures/rows.hpp"
#include "analyser/input/selection.hpp"

namespace ordergate::analyser {

void begin_requests(figures::RowSink& rows);
void add_requests(figures::RowSink& rows, const Selection& selection);

// "sending", "queued", "rejected", "abandoned", "local", "adopted", "carried".
std::string_view name_of(journal::Disposition disposition);

}  // namespace ordergate::analyser
