// Takes new files of reference data shortly before each session, and raises an alarm while they are stale or refused.
// While it is raised, files are taken as soon as they change. Owned by the service thread.
#pragma once

#include "gateway/admin/reload.hpp"

namespace ordergate::gateway {

class FileWatch {
 public:
  explicit FileWatch(CommandContext& context);

  // Returns how much work it did.
  std::size_t poll();

 private:
  void advance();
  void look(WallTime now);
  void refuse(const std::string& why);
  void judge_ages(WallTime now);

  CommandContext& context_;
  std::optional<Reload> reload_;
  SharedRoster seen_;
  std::vector<SourceFile> tried_;  // as at the latest reading
  WallTime next_look_;
  WallTime next_session_;  // when the files are taken for it
};

}  // namespace ordergate::gateway
