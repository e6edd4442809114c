// Splits CSV text into rows of cells, and knows the line on which each row begins. A reader belongs to one thread.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ordergate {

// Removes the first line from the text and returns it, with its LF, CRLF or CR.
std::string_view take_line(std::string_view& text) noexcept;

class CsvReader {
 public:
  enum class Result { Row, End, UnclosedQuote, StrayQuote, RowTooLong };
  static constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20U;

  // The text must outlive the reader. `first_line` is the number of its first line.
  CsvReader(std::string_view text, char separator, int first_line);
  ~CsvReader();

  // Blank lines are skipped. After any result but Row, the reader is of no further use.
  Result next();

  // The cells of the last row, without their quotes and padding. They are valid until next() is called again.
  const std::vector<std::string_view>& cells() const noexcept { return cells_; }
  int line() const noexcept { return row_line_; }
  // False for a last row that stops at the end of the text.
  bool has_line_end() const noexcept { return has_line_end_; }

 private:
  struct Parser;

  std::unique_ptr<Parser> parser_;
  std::string_view rest_;
  std::vector<std::string_view> cells_;
  int next_line_;
  int row_line_ = 0;
  bool has_line_end_ = true;
};

}  // namespace ordergate
