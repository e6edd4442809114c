// What the console makes sure of, from the gateway's answers, before it sends an everyday command's request.
// Each check throws an InputError that says what to type instead. Nothing here does I/O.
#pragma once

#include "client/console/forms.hpp"
#include "client/console/listing.hpp"

namespace ordergate::console {

// The user's account, from the answer to `accounts`, if there is exactly one. It never picks one of several.
AccountId only_account(const Listing& accounts);

// The gateway sends a reduction that leaves nothing open as a cancel, so this refuses one that would.
// `order` is the answer to `order ORDNO`.
void check_leaves_lots_open(const client::Change& reduction, const Listing& order);

}  // namespace ordergate::console
