// Prints rows as they come, in little memory: as a table, as CSV, or as JSON lines.
#pragma once

#include <cstring>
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
  static constexpr std::size_t kValueBytes = 32;  // of any cell but a text, and of a JSON key

  // All of its bytes can be copied at once, which is quicker than copying just so many.
  struct ShortText {
    void assign(std::string_view text) { size = text.copy(bytes.data(), bytes.size()); }
    std::string_view view() const { return {bytes.data(), size}; }
    char* put(char* at) const { return static_cast<char*>(std::memcpy(at, bytes.data(), bytes.size())) + size; }

    std::array<char, kValueBytes> bytes{};
    std::size_t size = 0;
  };

  struct Place {
    const ShortText& text_of(std::int64_t number, const Zone& zone);
    void make_text(std::int64_t number, const Zone& zone);

    Column::Kind kind{};
    bool is_number = false;  // so a table sets it to the right
    std::size_t width = 0;
    ShortText json_key;
    // The latest value as text, because the next row mostly has the same one, or a time in the same second.
    std::int64_t value = 0;
    ShortText text;
  };

  char* room_for(std::size_t bytes);
  char* put_csv(char* at, std::span<const Cell> row);
  char* put_json(char* at, std::span<const Cell> row);
  char* put_table(char* at, std::span<const Cell> row);
  std::string shown(Place& place, const Cell& cell) const;
  void print_measured();

  Format format_;
  Zone zone_;
  Write write_;
  std::vector<Place> places_;
  // A table's first rows wait here, to set the widths. So does a later one that widens a column from there on.
  std::vector<std::string> unmeasured_;
  std::size_t table_width_ = 0;
  std::size_t row_bytes_ = 0;  // the most that a row of CSV or JSON takes, besides its texts
  std::string buffer_;
  std::size_t used_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace ordergate::figures
