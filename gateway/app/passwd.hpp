// `oms-gateway passwd USER`: turns a password into the verifier that the configuration holds instead of it.
#pragma once

#include <string>

namespace ordergate::gateway {

// Asks twice on a terminal; otherwise takes the first line of standard input.
std::string make_verifier(const std::string& user);

}  // namespace ordergate::gateway
