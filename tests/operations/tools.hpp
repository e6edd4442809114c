// Programs that these tests borrow from the system. A test that lacks its program is skipped.
#pragma once

#include "tests/support/process.hpp"

namespace ordergate::test {

inline bool is_installed(const std::string& tool) { return run({{"sh", "-c", "command -v " + tool}}).status == 0; }

}  // namespace ordergate::test
