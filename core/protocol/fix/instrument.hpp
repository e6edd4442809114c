// Finds the exchange's symbol for the instrument that a message names: by Symbol, by SecurityID, or by its product,
// month, kind and strike. Whatever else the message says of the instrument must fit that symbol.
#pragma once

#include "core/protocol/fix/message.hpp"
#include "core/protocol/fix/request.hpp"

namespace ordergate::fix {

// Sets the request's symbol, which holds the message's Symbol so far, and its claims. Returns the first tag that
// doesn't fit, or zero.
Tag read_instrument(const Message& message, Request& request) noexcept;

}  // namespace ordergate::fix
