// The tables of a user's rights, which an Rc client gets with its configuration.
#pragma once

#include "core/oms/directory.hpp"

namespace ordergate::gateway {

std::string rc_rights(const oms::Directory& directory, oms::UserIndex user, const BrokerId& broker);

}  // namespace ordergate::gateway
