#include "analyser/figures/table.hpp"

#include <algorithm>
#include <map>
#include <ostream>

#include "analyser/figures/units.hpp"

namespace ordergate::figures {
namespace {

class Aligner {
 public:
  explicit Aligner(const Table& table) : is_text_(table.is_text), widths_(table.headings.size()) {
    measure(table.headings);
  }

  void measure(const Cells& cells) {
    if (cells.size() == 1) return;
    for (std::size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], cells[i].size());
  }

  std::string line_of(const Cells& cells) const {
    if (cells.size() == 1) return cells[0] + '\n';
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(widths_[i] - cells[i].size(), ' ');
      line += "  " + (is_text_[i] ? cells[i] + padding : padding + cells[i]);
    }
    return line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }

 private:
  std::vector<bool> is_text_;
  std::vector<std::size_t> widths_;
};

}  // namespace

Cells operator+(Cells left, const Cells& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Table& Table::text_columns(const Cells& names) {
  headings = headings + names;
  is_text.resize(headings.size(), true);
  return *this;
}

Table& Table::number_columns(const Cells& names) {
  headings = headings + names;
  is_text.resize(headings.size(), false);
  return *this;
}

std::string to_text(const Table& table) {
  Aligner aligner(table);
  for (const Cells& cells : table.rows) aligner.measure(cells);
  std::string text = aligner.line_of(table.headings);
  for (const Cells& cells : table.rows) text += aligner.line_of(cells);
  return text;
}

void print(std::ostream& out, const LongTable& table) {
  Aligner aligner(table.columns);
  std::map<std::size_t, std::vector<Cells>> kept;
  for (std::size_t part = 0; part < table.parts; ++part) {
    std::vector<Cells> rows = table.rows_of(part);
    for (const Cells& cells : rows) aligner.measure(cells);
    if (table.is_costly(part)) kept[part] = std::move(rows);
  }
  out << aligner.line_of(table.columns.headings);
  for (std::size_t part = 0; part < table.parts; ++part) {
    for (const Cells& cells : kept.contains(part) ? kept[part] : table.rows_of(part)) out << aligner.line_of(cells);
  }
}

Cells percentile_headings() {
  Cells cells;
  for (const Percentile& percentile : kPercentiles) cells.emplace_back(percentile.label);
  return cells;
}

Cells percentile_cells(const Distribution& distribution) {
  Cells cells(kPercentiles.size(), "-");
  for (std::size_t i = 0; i < cells.size() && distribution.count > 0; ++i) {
    const std::string value = micros(distribution.percentiles[i]);
    cells[i] = too_few_for(kPercentiles[i], distribution.count) ? '(' + value + ')' : value;
  }
  return cells;
}

}  // namespace ordergate::figures
