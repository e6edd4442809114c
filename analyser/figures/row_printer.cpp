#include "analyser/figures/row_printer.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/base/text.hpp"

namespace ordergate::figures {
namespace {

using Kind = Column::Kind;

constexpr std::size_t kBufferBytes = std::size_t{128} << 10U;
constexpr std::size_t kRowsMeasured = 10'000;
constexpr std::size_t kValueBytes = 40;     // of any cell but a text
constexpr std::size_t kBytesPerLetter = 5;  // in JSON, \\xNN
constexpr std::int64_t kSecond = 1'000'000'000;

char* put(char* at, std::string_view text) { return at + text.copy(at, text.size()); }

// Whether no format has to escape or quote any of it.
bool is_plain(std::string_view text) {
  static constexpr auto kPlain = [] {
    std::array<bool, 256> plain{};
    for (char c = ' '; c <= '~'; ++c)
      plain[static_cast<std::size_t>(c)] = c != '"' && c != '\\' && c != ',' && c != ';';
    return plain;
  }();
  return std::ranges::all_of(text, [](char c) { return kPlain[static_cast<unsigned char>(c)]; });
}

// A spreadsheet would run text that starts like a formula; a leading apostrophe keeps it text.
char* put_csv_text(char* at, std::string_view text) {
  const char first = text[text.front() > ' ' ? 0 : std::min(text.find_first_not_of(" \t\r\n"), text.size() - 1)];
  const bool is_formula = first == '=' || first == '+' || first == '-' || first == '@';
  const bool needs_quotes = !is_plain(text) && text.find_first_of("\",;\t\r\n") != std::string_view::npos;
  if (needs_quotes) *at++ = '"';
  if (is_formula) *at++ = '\'';
  if (!needs_quotes) return put(at, text);
  for (const char c : text) at = std::fill_n(at, c == '"' ? 2 : 1, c);
  return put(at, "\"");
}

char* put_json_text(char* at, std::string_view text) {
  if (is_plain(text)) return put(at, text);
  for (const char c : escaped(text)) {
    if (c == '"' || c == '\\') *at++ = '\\';
    *at++ = c;
  }
  return at;
}

}  // namespace

RowPrinter::RowPrinter(Format format, Zone zone, Write write)
    : format_(format), zone_(std::move(zone)), write_(std::move(write)), buffer_(kBufferBytes, '\0') {}

void RowPrinter::begin(std::span<const Column> columns) {
  columns_ = columns;
  latest_.resize(columns.size());
  std::string header;
  for (const Column& column : columns) {
    header.append(column.name) += ',';
    json_keys_.push_back(fmt::format("{}\"{}\":", json_keys_.empty() ? '{' : ',', column.name));
    row_bytes_ += json_keys_.back().size() + kValueBytes;
    if (format_ == Format::Table) first_cells_.emplace_back(column.name);
  }
  header.back() = '\n';
  if (format_ == Format::Csv) used_ = header.copy(room_for(header.size()), header.size());
}

void RowPrinter::add(std::initializer_list<Cell> row) {
  assert(row.size() == columns_.size());
  ++rows_;
  if (!first_cells_.empty()) {
    for (std::size_t i = 0; i < row.size(); ++i) first_cells_.emplace_back(shown(i, row.begin()[i]));
    if (rows_ == kRowsMeasured) print_first_rows();
    return;
  }
  std::size_t bytes = row_bytes_;
  for (const Cell& cell : row) bytes += kBytesPerLetter * cell.text.size();
  char* at = room_for(bytes);
  if (format_ == Format::Table) at = put_table(at, row);
  if (format_ == Format::Csv) at = put_csv(at, row);
  if (format_ == Format::Json) at = put_json(at, row);
  used_ = static_cast<std::size_t>(at - buffer_.data());
}

void RowPrinter::flush() {
  if (!first_cells_.empty()) print_first_rows();
  if (used_ != 0) write_({buffer_.data(), std::exchange(used_, 0)});
}

char* RowPrinter::room_for(std::size_t bytes) {
  if (used_ != 0 && used_ + bytes > buffer_.size()) write_({buffer_.data(), std::exchange(used_, 0)});
  if (bytes > buffer_.size()) buffer_.resize(bytes);
  return buffer_.data() + used_;
}

char* RowPrinter::put_value(char* at, std::size_t column, const Cell& cell) {
  const Kind kind = columns_[column].kind;
  if (kind == Kind::Integer) return std::to_chars(at, at + kValueBytes, cell.number).ptr;
  Latest& latest = latest_[column];
  if (kind == Kind::Time) return put_time(at, latest, cell.number);
  if (std::exchange(latest.value, cell.number) != cell.number) {
    latest.text = kind == Kind::Price ? to_string(Price::from_millionths(cell.number))
                                      : fmt::format("{:04}-{:02}-{:02}", cell.number / 10'000, cell.number / 100 % 100,
                                                    cell.number % 100);
  }
  return put(at, latest.text);
}

char* RowPrinter::put_time(char* at, Latest& latest, std::int64_t ns) const {
  constexpr std::size_t kFractionEnds = std::string_view("2027-01-04T01:02:03.456789").size();
  const std::int64_t second = std::chrono::floor<std::chrono::seconds>(Nanos(ns)).count();
  if (std::exchange(latest.value, second) != second) latest.text = zone_.iso_time(WallTime(Nanos(ns)));
  char* const end = put(at, latest.text);
  auto micros = static_cast<std::uint32_t>((ns % kSecond + kSecond) % kSecond / 1000);
  for (std::size_t digit = 1; digit <= 6; ++digit, micros /= 10) {
    at[kFractionEnds - digit] = static_cast<char>('0' + micros % 10);
  }
  return end;
}

char* RowPrinter::put_csv(char* at, std::initializer_list<Cell> row) {
  for (std::size_t i = 0; const Cell& cell : row) {
    if (!cell.is_empty) at = cell.text.empty() ? put_value(at, i, cell) : put_csv_text(at, cell.text);
    *at++ = ++i == row.size() ? '\n' : ',';
  }
  return at;
}

// A price is a string, so that no reader turns it into a float.
char* RowPrinter::put_json(char* at, std::initializer_list<Cell> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Cell& cell = row.begin()[i];
    at = put(at, json_keys_[i]);
    if (cell.is_empty) {
      at = put(at, "null");
    } else if (columns_[i].kind == Kind::Integer) {
      at = put_value(at, i, cell);
    } else {
      *at++ = '"';
      at = cell.text.empty() ? put_value(at, i, cell) : put_json_text(at, cell.text);
      *at++ = '"';
    }
  }
  return put(at, "}\n");
}

char* RowPrinter::put_table(char* at, std::initializer_list<Cell> row) {
  for (std::size_t i = 0; i < row.size(); ++i) at = put_aligned(at, i, shown(i, row.begin()[i]));
  return at;
}

std::string_view RowPrinter::shown(std::size_t column, const Cell& cell) {
  if (cell.is_empty) return "-";
  if (!cell.text.empty()) return is_plain(cell.text) ? cell.text : std::string_view(shown_ = escaped(cell.text));
  if (shown_.size() < kValueBytes) shown_.resize(kValueBytes);
  return {shown_.data(), put_value(shown_.data(), column, cell)};
}

char* RowPrinter::put_aligned(char* at, std::size_t column, std::string_view text) {
  if (text.size() > widths_[column]) row_bytes_ += text.size() - std::exchange(widths_[column], text.size());
  const bool is_last = column + 1 == columns_.size();
  const bool is_number = columns_[column].kind == Kind::Integer || columns_[column].kind == Kind::Price;
  const std::size_t width = is_last && !is_number ? text.size() : widths_[column];
  std::memset(at, ' ', width + 2);
  put(at + (is_number ? width - text.size() : 0), text);
  return is_last ? put(at + width, "\n") : at + width + 2;
}

void RowPrinter::print_first_rows() {
  const std::vector<std::string> cells = std::exchange(first_cells_, {});
  widths_.resize(columns_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::size_t& width = widths_[i % widths_.size()];
    width = std::max(width, cells[i].size());
  }
  for (const std::size_t width : widths_) row_bytes_ += width;
  for (std::size_t first = 0; first < cells.size(); first += columns_.size()) {
    char* at = room_for(row_bytes_);
    for (std::size_t i = 0; i < columns_.size(); ++i) at = put_aligned(at, i, cells[first + i]);
    used_ = static_cast<std::size_t>(at - buffer_.data());
  }
}

}  // namespace ordergate::figures
