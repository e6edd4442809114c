// What FIX 4.4 says of each tag in the messages that the gateway takes, and whether the gateway may pass it over.
// A tag is harmless only if it is listed so here, so one that nobody has thought of can't be dropped from an order.
#pragma once

#include "core/protocol/fix/dictionary.hpp"
#include "core/protocol/fix/terms.hpp"

namespace ordergate::fix {

enum class Part : std::uint8_t { Header, Body, Trailer, Anywhere };

enum class Format : std::uint8_t {
  Text,
  Letter,
  Letters,  // with a space between them
  Flag,
  Integer,
  Count,
  Decimal,
  Timestamp,
  Date,
  MonthYear,
  Currency,
  Country,
};

struct FieldRule {
  std::uint16_t types = 0;  // that may have it: a bit for each of dictionary::kTypes
  std::uint16_t group = 0;  // the tag that counts the entries of its group, if it is in one
  std::uint8_t place_in_entry = 0;
  std::uint8_t defined_values = 0;   // a place in a list, counted from 1; 0 if FIX allows any
  std::uint8_t harmless_values = 0;  // likewise, of an instruction
  Format format = Format::Text;
  Part part = Part::Body;
  bool is_instruction : 1 = false;  // it could change what is traded, when or for whom, and nothing reads it
  bool counts_entries : 1 = false;
  bool may_stand_alone : 1 = false;  // some message has it outside its group
  bool is_length : 1 = false;        // of the data field after it, which may hold any byte
};

// Null for a tag that FIX 4.4 doesn't define, unless it is a harmless one of a later version.
const FieldRule* rule_of(unsigned tag) noexcept;
// None, BadFormat or BadValue.
Why check_value(unsigned tag, const FieldRule& rule, std::string_view value) noexcept;
// Whether the value of an instruction asks for more than a plain order at TAIFEX does anyway.
bool asks_for_something(const FieldRule& rule, std::string_view value) noexcept;

}  // namespace ordergate::fix
