// The answer to a command that the console asks for its own use: the first table, by column, and the closing line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ordergate::console {

class Listing {
 public:
  // A page of whole lines, as the gateway sends it.
  void add(std::string_view lines);
  // Whether a second table has begun, so that the first is complete.
  bool has_first_table() const { return past_first_table_; }
  // A cell for each row, escaped. Empty if there is no such column.
  std::vector<std::string> column(std::string_view name) const;

  std::string closing;  // or why the gateway refused the command
  bool failed = false;

 private:
  std::vector<std::string> lines_;  // the first names the columns
  bool past_first_table_ = false;
};

}  // namespace ordergate::console
