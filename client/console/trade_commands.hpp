// The grammar of the everyday commands: `buy`, `sell`, `reprice` and `reduce`. Each makes one request from its own line
// alone, so no template is involved. A word that is missing, out of place or left over is an InputError.
#pragma once

#include <span>

#include "client/console/forms.hpp"

namespace ordergate::console {

// `buy` or `sell`.
struct PlaceOrder {
  client::NewOrder order;  // complete but for its account
  Symbol symbol;
  std::optional<AccountId> account;  // if the line names one
};

struct Reprice {
  client::Change change;
};

struct Reduce {
  client::Change change;
};

// The words of a line, after the command's name.
using Arguments = std::span<const std::string_view>;

PlaceOrder parse_order(Side side, Arguments words);
Reprice parse_reprice(Arguments words);
Reduce parse_reduce(Arguments words);
AccountId parse_account(std::string_view text);

}  // namespace ordergate::console
