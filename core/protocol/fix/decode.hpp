// Reads a client's application message. Whatever it asks for is put into the request, or makes that unsupported.
#pragma once

#include "core/protocol/fix/message.hpp"
#include "core/protocol/fix/request.hpp"

namespace ordergate::fix {

// Reads the body into a blank request. The times and flags of the header are the session's to fill in before.
Fault decode(const Message& message, Request& request) noexcept;

}  // namespace ordergate::fix
