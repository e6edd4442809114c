// A table of text, which can be shown on a terminal or, through page.hpp, in a page.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "analyser/figures/distribution.hpp"

namespace ordergate::figures {

using Cells = std::vector<std::string>;

struct Table {
  Cells headings;
  std::vector<bool> is_text;  // such a column is set to the left, and numbers to the right
  std::vector<Cells> rows;    // a row may be short; a row of one cell is a caption, and runs across the columns

  Table& text_columns(const Cells& names);
  Table& number_columns(const Cells& names);
};

// With the columns lined up.
std::string to_text(const Table& table);

// A table too long to keep, whose rows come in parts. Each part is made once to be measured, and again to be printed,
// unless it is costly.
struct LongTable {
  Table columns;
  std::size_t parts = 0;
  std::function<std::vector<Cells>(std::size_t part)> rows_of;
  std::function<bool(std::size_t part)> is_costly;
};
void print(std::ostream& out, const LongTable& table);

// Up to so many samples take less time to go through again than their figures take room.
inline constexpr std::size_t kCheapSamples = 1000;

// The columns of kPercentiles, in microseconds. A percentile that has too few samples is in parentheses.
Cells percentile_headings();
Cells percentile_cells(const Distribution& distribution);
inline constexpr std::string_view kTooFewNote = "(n): too few samples for this percentile; it is just the worst one";

Cells operator+(Cells left, const Cells& right);

}  // namespace ordergate::figures
