// Compares a run of the gateway's messages with what each should say.
#pragma once

#include <gtest/gtest.h>

#include "tests/core/protocol/fix/text.hpp"

namespace ordergate::test {

using Patterns = std::initializer_list<std::string_view>;

inline testing::AssertionResult say(const std::vector<FixMessage>& messages, Patterns patterns) {
  const auto fits = [](const FixMessage& message, std::string_view pattern) { return message.says(pattern); };
  if (std::equal(messages.begin(), messages.end(), patterns.begin(), patterns.end(), fits)) {
    return testing::AssertionSuccess();
  }
  testing::AssertionResult failure = testing::AssertionFailure() << messages.size() << " came:";
  for (const FixMessage& message : messages) failure << "\n  " << message.text();
  return failure << '\n';
}

}  // namespace ordergate::test
