#include "core/platform/csv_reader.hpp"

#include <csv.h>

#include <algorithm>

namespace ordergate {
namespace {

std::string_view without_padding(std::string_view cell) noexcept {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!cell.empty() && (is_space(cell.front()) || cell.starts_with(kNoBreakSpace))) {
    cell.remove_prefix(is_space(cell.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!cell.empty() && (is_space(cell.back()) || cell.ends_with(kNoBreakSpace))) {
    cell.remove_suffix(is_space(cell.back()) ? 1 : kNoBreakSpace.size());
  }
  return cell;
}

}  // namespace

std::string_view take_line(std::string_view& text) noexcept {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const auto length = static_cast<std::size_t>(end - text.begin());
  const std::string_view line = text.substr(0, length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

// libcsv's state, and the row that its callbacks are collecting.
struct CsvReader::Parser {
  explicit Parser(char separator) {
    csv_init(&state, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&state, static_cast<unsigned char>(separator));
  }
  ~Parser() { csv_free(&state); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  static void on_cell(void* data, std::size_t size, void* self) noexcept {
    auto& parser = *static_cast<Parser*>(self);
    if (size != 0) parser.bytes.append(static_cast<const char*>(data), size);
    parser.cell_ends.push_back(parser.bytes.size());
  }
  static void on_row(int /*terminator*/, void* self) noexcept { static_cast<Parser*>(self)->has_row = true; }

  bool feed(std::string_view line) {
    return csv_parse(&state, line.data(), line.size(), on_cell, on_row, this) == line.size();
  }
  bool finish() { return csv_fini(&state, on_cell, on_row, this) == 0; }

  csv_parser state{};
  std::string bytes;
  std::vector<std::size_t> cell_ends;
  bool has_row = false;
};

CsvReader::CsvReader(std::string_view text, char separator, int first_line)
    : parser_(std::make_unique<Parser>(separator)), rest_(text), next_line_(first_line) {}

CsvReader::~CsvReader() = default;

// libcsv gets one line at a time. So it stops after each row, and no exception has to pass through its C code.
CsvReader::Result CsvReader::next() {
  parser_->bytes.clear();
  parser_->cell_ends.clear();
  parser_->has_row = false;
  std::size_t row_bytes = 0;
  while (!parser_->has_row && !rest_.empty()) {
    if (row_bytes == 0) row_line_ = next_line_;
    const std::string_view line = take_line(rest_);
    ++next_line_;
    if (row_bytes == 0 && without_padding(line).empty()) continue;
    row_bytes += line.size();
    if (row_bytes > kMaxRowBytes) return row_bytes == line.size() ? Result::RowTooLong : Result::UnclosedQuote;
    // Only an open quote carries a row on to another line.
    if (!parser_->feed(line)) return row_bytes == line.size() ? Result::StrayQuote : Result::UnclosedQuote;
  }
  has_line_end_ = parser_->has_row;
  if (!parser_->has_row && !parser_->finish()) return Result::UnclosedQuote;
  if (!parser_->has_row) return Result::End;

  cells_.clear();
  std::size_t begin = 0;
  for (const std::size_t end : parser_->cell_ends) {
    cells_.push_back(without_padding(std::string_view(parser_->bytes).substr(begin, end - begin)));
    begin = end;
  }
  return Result::Row;
}

}  // namespace ordergate
