// The log's records of FIX sessions; docs/log-format.md gives their bytes. Each message that the gateway sends has one,
// which holds all that it takes to send the message again.
#pragma once

#include "core/journal/records.hpp"

namespace ordergate::journal {

// Names a FIX session whatever its place in the configuration: the CRC-32C of the client's CompID.
enum class FixKey : std::uint32_t {};

}  // namespace ordergate::journal
