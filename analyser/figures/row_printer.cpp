#include "analyser/figures/row_printer.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"

namespace ordergate::figures {
namespace {

using Kind = Column::Kind;

constexpr std::size_t kBufferBytes = std::size_t{128} << 10U;
constexpr std::size_t kRowsMeasured = 10'000;
constexpr std::size_t kGap = 2;
constexpr std::size_t kBytesPerLetter = 5;  // in JSON, \\xNN
constexpr std::int64_t kSecond = 1'000'000'000;

char* put(char* at, std::string_view text) {
  std::memcpy(at, text.data(), text.size());
  return at + text.size();
}

// Copies the text, and tells whether no format has to escape or quote any of it.
bool put_if_plain(char* at, std::string_view text) {
  static constexpr auto kPlain = [] {
    std::array<bool, 256> plain{};
    for (unsigned char c = ' '; c <= '~'; ++c) plain[c] = c != '"' && c != '\\' && c != ',' && c != ';';
    return plain;
  }();
  for (const char c : text) {
    if (!kPlain[static_cast<unsigned char>(c)]) return false;
    *at++ = c;
  }
  return true;
}

// A spreadsheet would run text that starts like a formula; a leading apostrophe keeps it text.
char* put_csv_text(char* at, std::string_view text) {
  const char first = text[text.front() > ' ' ? 0 : std::min(text.find_first_not_of(" \t\r\n"), text.size() - 1)];
  const bool is_formula = first == '=' || first == '+' || first == '-' || first == '@';
  if (!is_formula && put_if_plain(at, text)) return at + text.size();
  const std::string_view quote = text.find_first_of("\",;\t\r\n") == std::string_view::npos ? "" : "\"";
  at = put(put(at, quote), is_formula ? "'" : "");
  for (const char c : text) at = std::fill_n(at, c == '"' ? 2 : 1, c);
  return put(at, quote);
}

char* put_json_text(char* at, std::string_view text) {
  if (put_if_plain(at, text)) return at + text.size();
  for (const char c : escaped(text)) {
    if (c == '"' || c == '\\') *at++ = '\\';
    *at++ = c;
  }
  return at;
}

}  // namespace

inline const RowPrinter::ShortText& RowPrinter::Place::text_of(std::int64_t number, const Zone& zone) {
  if (number != value || text.size == 0) make_text(number, zone);
  return text;
}

void RowPrinter::Place::make_text(std::int64_t number, const Zone& zone) {
  const std::int64_t before = std::exchange(value, number);
  auto& bytes = text.bytes;
  if (kind == Kind::Integer) {
    text.size = static_cast<std::size_t>(std::to_chars(bytes.begin(), bytes.end(), number).ptr - bytes.begin());
  } else if (kind == Kind::Price) {
    PriceText space;
    text.assign(to_text(Price::from_millionths(number), space));
  } else if (kind == Kind::Date) {
    text.assign(fmt::format("{:04}-{:02}-{:02}", number / 10'000, number / 100 % 100, number % 100));
  } else if (number < kSecond || number / kSecond != before / kSecond) {
    text.assign(zone.iso_time(WallTime(Nanos(number))));
  } else {
    constexpr std::size_t kFractionAt = std::string_view("2027-01-04T01:02:03.").size();
    auto micros = static_cast<std::uint32_t>(number % kSecond / 1000);
    for (std::size_t digit = 6; digit-- > 0; micros /= 10)
      bytes[kFractionAt + digit] = static_cast<char>('0' + micros % 10);
  }
}

RowPrinter::RowPrinter(Format format, Zone zone, Write write)
    : format_(format), zone_(std::move(zone)), write_(std::move(write)), buffer_(kBufferBytes, '\0') {}

void RowPrinter::begin(std::span<const Column> columns) {
  std::string header;
  for (const Column& column : columns) {
    header.append(column.name) += ',';
    const std::string key = fmt::format("{}\"{}\":", places_.empty() ? '{' : ',', column.name);
    assert(key.size() <= kValueBytes);
    places_.push_back({.kind = column.kind, .is_number = column.kind == Kind::Integer || column.kind == Kind::Price});
    places_.back().json_key.assign(key);
    row_bytes_ += 3 * kValueBytes;
    if (format_ == Format::Table) unmeasured_.emplace_back(column.name);
  }
  header.back() = '\n';
  if (format_ == Format::Csv) used_ = header.copy(room_for(header.size()), header.size());
}

void RowPrinter::add(std::initializer_list<Cell> row) {
  assert(row.size() == places_.size());
  ++rows_;
  char* end = nullptr;
  if (format_ != Format::Table) {
    std::size_t letters = 0;
    for (const Cell& cell : row) letters += cell.text.size();
    char* const at = room_for(row_bytes_ + kBytesPerLetter * letters);
    end = format_ == Format::Csv ? put_csv(at, row) : put_json(at, row);
  } else if (unmeasured_.empty()) {
    end = put_table(room_for(table_width_), row);
  }
  if (end != nullptr) {
    used_ = static_cast<std::size_t>(end - buffer_.data());
    return;
  }
  for (std::size_t i = 0; i < row.size(); ++i) unmeasured_.push_back(shown(places_[i], row.begin()[i]));
  if (table_width_ != 0 || rows_ == kRowsMeasured) print_measured();
}

void RowPrinter::flush() {
  if (!unmeasured_.empty()) print_measured();
  if (used_ != 0) write_({buffer_.data(), std::exchange(used_, 0)});
}

char* RowPrinter::room_for(std::size_t bytes) {
  if (used_ != 0 && used_ + bytes > buffer_.size()) write_({buffer_.data(), std::exchange(used_, 0)});
  if (bytes > buffer_.size()) buffer_.resize(bytes);
  return buffer_.data() + used_;
}

char* RowPrinter::put_csv(char* at, std::span<const Cell> row) {
  for (Place* place = places_.data(); const Cell& cell : row) {
    if (!cell.is_empty)
      at = cell.text.empty() ? place->text_of(cell.number, zone_).put(at) : put_csv_text(at, cell.text);
    *at++ = ',';
    ++place;
  }
  at[-1] = '\n';
  return at;
}

// A price is a string, so that no reader turns it into a float.
char* RowPrinter::put_json(char* at, std::span<const Cell> row) {
  for (Place* place = places_.data(); const Cell& cell : row) {
    at = place->json_key.put(at);
    if (cell.is_empty) {
      at = put(at, "null");
    } else if (place->kind == Kind::Integer) {
      at = place->text_of(cell.number, zone_).put(at);
    } else {
      *at++ = '"';
      at = cell.text.empty() ? place->text_of(cell.number, zone_).put(at) : put_json_text(at, cell.text);
      *at++ = '"';
    }
    ++place;
  }
  return put(at, "}\n");
}

// Null if a cell is too wide, or may need escaping.
char* RowPrinter::put_table(char* at, std::span<const Cell> row) {
  std::memset(at, ' ', table_width_);
  char* end = at;
  for (Place* place = places_.data(); const Cell& cell : row) {
    if (cell.is_empty) {
      end = put(place->is_number ? at + place->width - 1 : at, "-");
    } else if (cell.text.empty()) {
      const std::string_view text = place->text_of(cell.number, zone_).view();
      if (text.size() > place->width) return nullptr;
      end = put(place->is_number ? at + place->width - text.size() : at, text);
    } else {
      if (cell.text.size() > place->width || !put_if_plain(at, cell.text)) return nullptr;
      end = at + cell.text.size();
    }
    at += place++->width + kGap;
  }
  return put(end, "\n");
}

std::string RowPrinter::shown(Place& place, const Cell& cell) const {
  if (cell.is_empty) return "-";
  return cell.text.empty() ? std::string(place.text_of(cell.number, zone_).view()) : escaped(cell.text);
}

void RowPrinter::print_measured() {
  const std::size_t columns = places_.size();
  for (std::size_t i = 0; i < unmeasured_.size(); ++i) {
    places_[i % columns].width = std::max(places_[i % columns].width, unmeasured_[i].size());
  }
  table_width_ = 0;
  for (const Place& place : places_) table_width_ += place.width + kGap;
  for (auto cell = unmeasured_.begin(); cell != unmeasured_.end();) {
    char* at = room_for(table_width_);
    char* end = at;
    std::memset(at, ' ', table_width_);
    for (const Place& place : places_) {
      end = put(place.is_number ? at + place.width - cell->size() : at, *cell);
      at += place.width + kGap;
      ++cell;
    }
    used_ = static_cast<std::size_t>(put(end, "\n") - buffer_.data());
  }
  unmeasured_.clear();
}

}  // namespace ordergate::figures
