// One reading of the configuration and its files, on its way into force: whole or not at all. The slow part runs on a
// thread of its own, so that a halt never waits for it. Owned by the service thread.
#pragma once

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {

class Reload {
 public:
  // Nobody is there to correct the files for a scheduled one. It takes the configuration's text as it was last taken,
  // and what it drops may have a position.
  enum class Kind : std::uint8_t { Asked, Scheduled };

  // Throws if another is under way.
  Reload(CommandContext& context, Kind kind, std::string by);
  Reload(const Reload&) = delete;
  Reload& operator=(const Reload&) = delete;
  ~Reload();

  // Works for a few milliseconds at most. At the end it returns what has changed, or throws why nothing has.
  std::optional<std::string> advance();

 private:
  struct Plan;

  void begin();
  void check_stakes() const;
  bool log_entries();
  std::string finish();

  CommandContext& context_;
  Kind kind_;
  std::string by_;
  std::atomic<int> reader_{0};  // the thread, while it gives way to all others
  std::future<std::unique_ptr<Plan>> reading_;
  std::unique_ptr<Plan> plan_;
  std::string_view unlogged_;  // of the plan's entries
  Stamp moved_at_;             // when it began, or the log last took any
};

}  // namespace ordergate::gateway
