// Starts and stops, logons, lines, halts and corrections of positions, in words.
#pragma once

#include "analyser/books/audit/happening.hpp"
#include "analyser/books/day_reader.hpp"

namespace ordergate::analyser {

// For the record that the reader gave last. It tells nothing of a record of another kind.
void tell_of_gateway(const DayReader& day, const journal::Record& record, const Tell& tell);

}  // namespace ordergate::analyser
