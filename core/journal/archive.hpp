// Moves old days out of a log_dir, for `oms-gateway archive`. It is safe beside a running gateway.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "core/base/ids.hpp"

namespace ordergate::journal {

struct ArchiveOrder {
  std::filesystem::path log_dir;
  std::filesystem::path archive;  // gets the same layout, so that whatever reads a log_dir reads it too
  TradeDate before{};             // the days before this one are old
  bool dry_run = false;
};

// The log that the next roll or start carries over from stays, however old it is. Each day is whole in one of the two
// places at any moment. Throws at the first day that can't be moved.
void archive(const ArchiveOrder& order, const std::function<void(const std::string& line)>& tell);

}  // namespace ordergate::journal
