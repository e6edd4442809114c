#include "core/platform/csv_table.hpp"

#include <fmt/format.h>

#include <cassert>
#include <cctype>
#include <stdexcept>

#include "core/base/text.hpp"

namespace ordergate {
namespace {

constexpr int kMaxHeaderLine = 100;
constexpr std::size_t kMaxShownBytes = 60;

void refuse_other_formats(std::string_view text, const std::string& path) {
  const char* format = nullptr;
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xD0\xCF\x11\xE0")) {
    format = "a workbook (xlsx, xls or ods)";
  } else if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    format = "in UTF-16";
  } else if (text.find('\0') != std::string_view::npos) {
    format = "in UTF-16, or not text: it has zero bytes";
  }
  if (format != nullptr) throw std::runtime_error(fmt::format("{} is {}; save it as CSV in UTF-8", path, format));
}

// "Max Position" and "max_position" are the same name.
std::string plain_name(std::string_view heading) {
  std::string name;
  for (const char c : heading) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isspace(byte) == 0 && c != '_' && c != '-' && c != '.') {
      name += static_cast<char>(std::tolower(byte));
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name;
}

// The column with this name, or else every column whose last part has it.
std::vector<std::string_view> columns_called(std::string_view heading, std::span<const std::string_view> known) {
  const std::string name = plain_name(heading);
  std::vector<std::string_view> found;
  for (const std::string_view column : known) {
    if (plain_name(column) == name) return {column};
    if (plain_name(column.substr(column.rfind('.') + 1)) == name) found.push_back(column);
  }
  return found;
}

bool is_remark(std::string_view heading) {
  std::string name = plain_name(heading);
  if (name.ends_with('s')) name.pop_back();
  return name == "name" || name == "note" || name == "comment" || name == "remark" || name == "description";
}

bool names_a_total(std::string_view cell) {
  return equal_ignoring_case(cell, "total") || equal_ignoring_case(cell, "totals") ||
         equal_ignoring_case(cell, "subtotal");
}

bool is_filled(std::string_view cell) { return !cell.empty(); }

// The separator with which this line names the column.
std::optional<char> separator_of_header(std::string_view line, std::string_view separators,
                                        std::span<const std::string_view> first_column) {
  for (const char separator : separators) {
    CsvReader reader(line, separator, 1);
    if (reader.next() != CsvReader::Result::Row) continue;
    for (const std::string_view cell : reader.cells()) {
      if (is_filled(cell) && !columns_called(cell, first_column).empty()) return separator;
    }
  }
  return std::nullopt;
}

}  // namespace

CsvTable::CsvTable(std::string_view text, std::string path, std::span<const std::string_view> known, Others others)
    : path_(std::move(path)), others_(others) {
  assert(!known.empty());
  refuse_other_formats(text, path_);
  text = without_byte_order_mark(text);
  const bool states_separator = text.size() > 4 && equal_ignoring_case(text.substr(0, 4), "sep=");
  const std::string_view separators = states_separator ? text.substr(4, 1) : ",;\t";

  std::string_view rest = text;
  for (int number = 1; number <= kMaxHeaderLine && !rest.empty(); ++number) {
    const std::size_t offset = text.size() - rest.size();
    const auto separator = separator_of_header(take_line(rest), separators, known.first(1));
    if (!separator) continue;
    reader_.emplace(text.substr(offset), *separator, number);
    read_header(known);
    refuse_data_among(text.substr(0, offset), *separator, known[0]);
    return;
  }
  throw std::runtime_error(fmt::format(
      "{} has no header: none of its first {} lines names the column '{}', between commas, semicolons or tabs", path_,
      kMaxHeaderLine, known[0]));
}

void CsvTable::read_header(std::span<const std::string_view> known) {
  read_row();
  width_ = reader_->cells().size();
  for (std::size_t position = 0; position < width_; ++position) {
    const std::string_view heading = reader_->cells()[position];
    if (heading.empty()) {
      unnamed_.push_back(position);
      continue;
    }
    const auto found = columns_called(heading, known);
    const std::string shown = escaped(heading.substr(0, kMaxShownBytes));
    if (found.size() == 1) {
      add_column(found[0], position);
    } else if (!found.empty()) {
      fail(fmt::format("the column '{}' could be {}; write its full name", shown, fmt::join(found, " or ")));
    } else if (others_ == Others::Refuse && !is_remark(heading)) {
      fail(fmt::format("'{}' is not a known column; the columns are {}", shown, fmt::join(known, ", ")));
    }
  }
}

void CsvTable::add_column(std::string_view name, std::size_t position) {
  const auto is_inside = [](std::string_view inner, std::string_view outer) {
    return inner.starts_with(outer) && inner.substr(outer.size()).starts_with('.');
  };
  for (const Column& earlier : columns_) {
    if (earlier.name == name) {
      fail(fmt::format("the column {} is given twice, as columns {} and {}", name, earlier.position + 1, position + 1));
    }
    if (is_inside(name, earlier.name) || is_inside(earlier.name, name)) {
      fail(fmt::format("the columns {} and {} overlap; keep one of them", earlier.name, name));
    }
  }
  columns_.push_back({name, position});
}

// Sorting a sheet can move its header down. The rows above it would then be taken for titles, and be lost.
void CsvTable::refuse_data_among(std::string_view titles, char separator, std::string_view first_column) const {
  const auto key = std::ranges::find(columns_, first_column, &Column::name);
  for (int number = 1; key != columns_.end() && !titles.empty(); ++number) {
    CsvReader title(take_line(titles), separator, number);
    if (title.next() != CsvReader::Result::Row || title.cells().size() <= key->position) continue;
    const std::string_view cell = title.cells()[key->position];
    const auto filled = static_cast<std::size_t>(std::ranges::count_if(title.cells(), is_filled));
    const bool is_full = filled > 1 && 2 * filled > width_ - unnamed_.size();
    const bool is_one_word = is_filled(cell) && cell.find_first_of(" :") == std::string_view::npos;
    if (parse_integer<std::int64_t>(cell) || (is_one_word && is_full)) {
      throw std::runtime_error(fmt::format(
          "{}:{}: the row looks like data, but is above the header on line {}; move it below the header, or remove it",
          path_, number, line()));
    }
  }
}

bool CsvTable::read_row() {
  switch (reader_->next()) {
    using enum CsvReader::Result;
    case Row:
      return true;
    case End:
      break;
    case UnclosedQuote:
      fail("a quote is opened in this row and not closed");
    case StrayQuote:
      fail("a quote is in the middle of a cell; put the whole cell in quotes, and double the quotes inside it");
    case RowTooLong:
      fail(fmt::format("the row is longer than the limit of {} MB", CsvReader::kMaxRowBytes >> 20U));
  }
  return false;
}

bool CsvTable::next_row() {
  while (read_row()) {
    const std::vector<std::string_view>& cells = reader_->cells();
    if (std::ranges::none_of(cells, is_filled)) continue;
    if (cells.size() > width_) {
      fail(fmt::format("the row has {} cells, but the header has {}; a cell that contains the separator needs quotes",
                       cells.size(), width_));
    }
    if (cells.size() < width_ && !reader_->has_line_end()) {
      fail(fmt::format("the file ends after {} of this row's {} cells; it may be cut off", cells.size(), width_));
    }
    // Its sums could pass for the values of one more item.
    if (names_a_total(cells.front())) fail("the row is a total; remove it");
    for (const std::size_t position : unnamed_) {
      if (position >= cells.size() || cells[position].empty()) continue;
      fail(fmt::format("column {} has a value, but no name in the header", position + 1));
    }
    if (std::ranges::any_of(columns_, [this](const Column& column) { return is_filled(cell(column)); })) return true;
  }
  return false;
}

void CsvTable::fail(std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", path_, line(), problem));
}

}  // namespace ordergate
