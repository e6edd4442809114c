// What the user asks of the books, as it was typed. An empty member lets everything through.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/platform/zone.hpp"

namespace ordergate::analyser {

// Told what the reader of the rows should know, such as that a log is still being written.
using Note = std::function<void(const std::string&)>;

struct Query {
  std::vector<std::string> logs;  // logs, days' folders or log_dirs
  std::vector<std::string> accounts;
  std::vector<std::string> users;
  std::vector<std::string> symbols;
  std::string from;
  std::string to;           // itself left out
  std::string trade_dates;  // "2027-01-04", "2027-01-04..2027-01-08", with either end left open, or "all"
  Zone zone;                // of `from` and `to`
  Note note = [](const std::string&) {};
};

}  // namespace ordergate::analyser
