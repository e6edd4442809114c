// What Tab offers in the console: commands and their words, forms and fields, and, by asking the gateway, symbols,
// accounts and the numbers of open orders.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/console/listing.hpp"

namespace ordergate::console {

struct Completion {
  static constexpr std::size_t kMaxNames = 100;  // that are taken from the gateway

  std::size_t typed = 0;             // characters before the cursor that a choice replaces
  std::vector<std::string> choices;  // each with the blank or = that follows it
  std::string caveat;                // why there may be other choices. If so, they are shown, and none is filled in
};

// Runs a command at the gateway. Nothing if there is no answer in good time.
using AskGateway = std::function<std::optional<Listing>(const std::string& command)>;

// Without `ask`, only the words that the console knows by itself are offered.
Completion complete(std::string_view before_cursor, const AskGateway& ask = {});

}  // namespace ordergate::console
