// Brings a fresh simulator to the state of a recorded day: the same requests give the same orders and report numbers.
#pragma once

#include "tests/e2e/rig/rig.hpp"

namespace ordergate::test {

// Logs on as line 279/50 and sends the TMP frames. Returns once they have been carried out and the line is free again.
void replay_to_exchange(const Rig& rig, std::string_view requests);

}  // namespace ordergate::test
