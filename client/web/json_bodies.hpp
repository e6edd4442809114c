// The JSON that the page sends, and that it gets back. See "The calls" in docs/web.md.
#pragma once

#include <vector>

#include "client/web/http.hpp"
#include "core/base/order_number.hpp"
#include "core/base/text.hpp"
#include "core/base/time.hpp"

namespace ordergate::web {

struct Credentials {
  std::string user;
  std::string password;
};

// Which rows of each table are wanted. The others are only counted.
struct RowWindow {
  static constexpr std::size_t kMaxRows = 1000;

  std::size_t skip = 0;
  std::size_t take = kMaxRows;
};

struct CommandLine {
  bool is(std::string_view verb) const { return equal_ignoring_case(cut(text, ' ').first, verb); }

  std::string text;
  RowWindow window;
};

// These throw std::invalid_argument with what is wrong.
Credentials credentials_in(std::string_view body);
CommandLine command_in(std::string_view body);
OrderNumber order_number_in(std::string_view body);
// When the person asked for it, if the body says.
std::optional<WallTime> time_asked_in(std::string_view body);

Response token_response(std::string_view token);

// Collects a command's tables as they come from the gateway.
class AnswerTables {
 public:
  explicit AnswerTables(RowWindow window = {}) : window_(window) {}

  // Whole lines, with tabs between the cells. An empty line ends a table, and a table's first line names its columns.
  void add(std::string_view lines);
  Response response(bool failed, std::string_view closing) const;

 private:
  struct Table {
    std::string columns;
    std::vector<std::string> rows;
    std::size_t count = 0;
  };

  RowWindow window_;
  std::vector<Table> tables_;
  bool table_is_open_ = false;
};

}  // namespace ordergate::web
