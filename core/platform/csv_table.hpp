// A table as a spreadsheet saves it. This finds the separator and the header, matches the header to the known
// columns, and checks that each row fits it. Anything else throws std::runtime_error with the file and the line.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform/csv_reader.hpp"

namespace ordergate {

// A table belongs to one thread.
class CsvTable {
 public:
  struct Column {
    std::string_view name;  // as in `known`
    std::size_t position;   // in a row
  };

  // What becomes of a column that isn't known. A file that someone else made has many that don't matter here.
  enum class Others : bool { Refuse, Skip };

  // The header is the first row that names known[0]. The text and the names must outlive the table.
  CsvTable(std::string_view text, std::string path, std::span<const std::string_view> known,
           Others others = Others::Refuse);

  // The known columns that the file has.
  const std::vector<Column>& columns() const noexcept { return columns_; }

  // Moves to the next row that has something in one of the columns.
  bool next_row();
  int line() const noexcept { return reader_->line(); }
  // Valid until next_row() is called again.
  std::string_view cell(const Column& column) const noexcept {
    return column.position < reader_->cells().size() ? reader_->cells()[column.position] : std::string_view();
  }
  // Throws, naming the file and the row's line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  bool read_row();
  void read_header(std::span<const std::string_view> known);
  void add_column(std::string_view name, std::size_t position);
  void refuse_data_among(std::string_view titles, char separator, std::string_view first_column) const;

  std::string path_;
  Others others_;
  std::optional<CsvReader> reader_;
  std::vector<Column> columns_;
  std::vector<std::size_t> unnamed_;  // positions whose heading is empty
  std::size_t width_ = 0;
};

}  // namespace ordergate
