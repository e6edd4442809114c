// Rows of typed cells, on their way from whatever makes them to a printer or into a data frame.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/base/ids.hpp"
#include "core/base/price.hpp"
#include "core/base/time.hpp"

namespace ordergate::figures {

struct Column {
  enum class Kind : std::uint8_t {
    Integer,
    Price,  // millionths
    Time,   // ns since 1970
    Date,   // yyyymmdd
    Text,
  };

  std::string_view name;
  Kind kind;
};

// Its column says what the number means. A text of no characters, and a time or a date of zero, are empty cells.
struct Cell {
  Cell() = default;
  Cell(std::integral auto value) : number(static_cast<std::int64_t>(value)), is_empty(false) {}
  Cell(Price price) : number(price.millionths), is_empty(false) {}
  Cell(WallTime time) : number(time.time_since_epoch().count()), is_empty(number == 0) {}
  Cell(TradeDate date) : number(raw(date)), is_empty(number == 0) {}
  Cell(std::string_view value) : text(value), is_empty(value.empty()) {}
  Cell(const std::string& value) : Cell(std::string_view(value)) {}
  template <class Value>
  Cell(const std::optional<Value>& value) : Cell(value ? Cell(*value) : Cell()) {}

  std::int64_t number = 0;
  std::string_view text;
  bool is_empty = true;
};

// For an id, of which zero means none.
inline Cell if_any(std::uint32_t id) { return id == 0 ? Cell() : Cell(id); }

// It refers to the letter, which must outlast it.
inline Cell letter(const char& value) { return std::string_view(&value, value == 0 ? 0 : 1); }

class RowSink {
 public:
  virtual ~RowSink() = default;

  // Once, before any row. The columns outlive the sink.
  virtual void begin(std::span<const Column> columns) = 0;
  // A cell for each column. The texts last only until this returns.
  virtual void add(std::initializer_list<Cell> row) = 0;
};

}  // namespace ordergate::figures
