// A record of the log as named values, ready to be written as text or as JSON.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/journal/format.hpp"

namespace ordergate::analyser {

struct Entry {
  using Value = std::variant<std::int64_t, std::string, std::vector<Serial>>;

  std::string_view type;
  std::vector<std::pair<std::string, Value>> fields;  // keys and texts are printable ASCII

  Entry& number(std::string_view key, std::int64_t value);
  // These three leave out what is zero or empty.
  Entry& nonzero(std::string_view key, std::int64_t value);
  Entry& stamp(std::string_view key, Stamp value);
  Entry& text(std::string_view key, std::string_view value);
  // Gives a key that it has another text.
  void replace(std::string_view key, std::string_view value);
};

Entry entry_of(const journal::Record& record);

// The text of a Sent record.
std::vector<Serial> serials_in(std::string_view text);

}  // namespace ordergate::analyser
