// The numbers, flags and letters in a record's fields, as the words that dump shows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ordergate::analyser {

using Names = std::initializer_list<std::string_view>;

// Of an enumeration that counts from one.
inline std::string name_in(Names names, std::size_t value) {
  return value >= 1 && value <= names.size() ? std::string(names.begin()[value - 1]) : std::to_string(value);
}

// From the lowest bit up.
inline std::string flag_names(Names names, std::uint32_t flags) {
  std::string text;
  for (const std::string_view name : names) {
    if ((flags & 1U) != 0) text.append(text.empty() ? "" : ",").append(name);
    flags >>= 1U;
  }
  return text;
}

template <class Letter>
std::string letter(Letter value) {
  return std::string(value == Letter{} ? 0 : 1, static_cast<char>(value));
}

}  // namespace ordergate::analyser
