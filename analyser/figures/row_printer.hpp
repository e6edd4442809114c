// Prints rows as they come, in little memory: as a table, as CSV, or as JSON lines.
#pragma once

#include <functional>
#include <vector>

#include "analyser/figures/rows.hpp"
#include "core/platform/zone.hpp"

namespace ordergate::figures {

class RowPrinter final : public RowSink {
 public:
  enum class Format : std::uint8_t { Table, Csv, Json };
  using Write = std::function<void(std::string_view whole_lines)>;

  RowPrinter(Format format, Zone zone, Write write);

  void begin(std::span<const Column> columns) override;
  void add(std::initializer_list<Cell> row) override;
  // Writes what is held back. Call it after the last row.
  void flush();

  std::size_t rows() const { return rows_; }

 private:
  // The text of a column's latest second or date, because the next row mostly has the same.
  struct Latest {
    std::int64_t value = INT64_MIN;
    std::string text;
  };

  char* room_for(std::size_t bytes);
  char* put_value(char* at, std::size_t column, const Cell& cell);
  char* put_time(char* at, Latest& latest, std::int64_t ns) const;
  char* put_csv(char* at, std::initializer_list<Cell> row);
  char* put_json(char* at, std::initializer_list<Cell> row);
  char* put_aligned(char* at, std::size_t column, std::string_view text);
  char* put_table(char* at, std::initializer_list<Cell> row);
  std::string_view shown(std::size_t column, const Cell& cell);
  void print_first_rows();

  Format format_;
  Zone zone_;
  Write write_;
  std::span<const Column> columns_;
  std::vector<Latest> latest_;
  std::vector<std::string> json_keys_;
  // A table's first rows wait here, to set the widths. A later cell that is wider widens its column from there on.
  std::vector<std::string> first_cells_;
  std::vector<std::size_t> widths_;
  std::string shown_;
  std::size_t row_bytes_ = 0;  // the most that a row takes, besides its texts
  std::string buffer_;
  std::size_t used_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace ordergate::figures
