// The analyser's rows, gathered column by column in the layouts that pandas takes over without a copy.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyser/figures/rows.hpp"
#include "analyser/input/selection.hpp"

namespace ordergate::python {

class GatheredColumn {
 public:
  explicit GatheredColumn(const figures::Column& column) : heading(column) {}
  GatheredColumn(GatheredColumn&&) noexcept = default;  // a copy's views would point into the original

  void reserve(std::size_t rows);
  void add(const figures::Cell& cell) {
    if (heading.kind == figures::Column::Kind::Text) return codes.push_back(cell.is_empty ? -1 : code_of(cell.text));
    numbers.push_back(cell.number);
    is_empty.push_back(cell.is_empty ? Flag::Yes : Flag::No);
  }

  // Not a character type, a store of which would make the compiler reload every vector.
  enum class Flag : std::uint8_t { No, Yes };

  figures::Column heading;
  std::vector<std::int64_t> numbers;
  std::vector<Flag> is_empty;
  // Of a Text column: each row's place in `texts`, or -1. A text may be there more than once.
  std::vector<std::int32_t> codes;
  std::deque<std::string> texts;

 private:
  std::int32_t code_of(std::string_view text) { return text == last_text_ ? last_code_ : look_up(text); }
  std::int32_t look_up(std::string_view text);

  std::unordered_map<std::string_view, std::int32_t> known_;
  std::string_view last_text_;
  std::int32_t last_code_ = -1;
};

class Columns final : public figures::RowSink {
 public:
  void begin(std::span<const figures::Column> headings) override;
  void add(std::initializer_list<figures::Cell> row) override;

  std::vector<GatheredColumn> all;
};

// The analyser's row for each request, then its time and its spans. A span between two clocks is empty.
void gather_requests(const analyser::Selection& selection, Columns& columns);

}  // namespace ordergate::python
