// The rows of a command's answer, and the function that produces them page by page.
#pragma once

#include "gateway/channels/commands.hpp"

namespace ordergate::gateway {

// Rows of text. The first of each table names its columns.
class Table {
 public:
  void row(std::initializer_list<std::string_view> cells) {
    for (const std::string_view cell : cells) text_.append(escaped(cell)) += '\t';
    text_.back() = '\n';
  }
  void next_table() { text_ += '\n'; }
  std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

// Adds a few hundred rows at most. It ends the answer by returning the closing line, or by throwing why it failed.
using Step = std::function<std::optional<std::string>(Table&)>;

}  // namespace ordergate::gateway
