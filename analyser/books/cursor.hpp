// Names one row of `fills` for good, so that a feed can go on after it. Cursors sort as their rows do, also as text.
#pragma once

#include "core/journal/format.hpp"

namespace ordergate::analyser {

struct Cursor {
  using Text = std::array<char, 30>;  // "20270104-0000000017-0-9f3a0c11"

  static Cursor of(TradeDate log_day, const journal::Record& event, std::uint8_t leg);
  // Throws for any text that text() can't have made.
  static Cursor parse(std::string_view text);
  Text text() const;

  friend auto operator<=>(const Cursor&, const Cursor&) = default;

  TradeDate log_day{};
  ReportNumber report{};
  std::uint8_t leg = 0;
  // Of the event. Report numbers are given out again after a salvage or a power cut, and this shows it.
  std::uint32_t checksum = 0;
};

}  // namespace ordergate::analyser
