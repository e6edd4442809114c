#include "gateway/cluster/log_feed.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/journal/reader.hpp"

namespace ordergate::gateway {

namespace fs = std::filesystem;

LogFeed::LogFeed(const fs::path& log_dir, const LiveLog& live, const LogExtent& theirs, PeerLink& link)
    : log_dir_(log_dir), live_(live), link_(link) {
  assert(live.ring != nullptr);
  // A standby that has been away gets the days that it missed, so that its back office misses no fill.
  const fs::path log = theirs.day == 0 ? live.path : log_after(theirs.day - 1);
  if (day_of(log) != theirs.day) {
    resume(log, 0);
    return;
  }
  LogExtent ours = LogExtent::of(log);
  if (ours.day == live.day) ours.end = live.end();
  resume(log, common_end(ours, theirs));
}

fs::path LogFeed::log_after(std::uint32_t day) const {
  for (const fs::path& log : journal::logs_in(log_dir_)) {
    if (day_of(log) > day && day_of(log) < live_.day) return log;
  }
  return live_.path;
}

void LogFeed::resume(const fs::path& log, std::uint64_t offset) {
  path_ = log;
  day_ = day_of(log);
  file_ = open_file(log, O_RDONLY);
  sent_ = std::max<std::uint64_t>(offset, sizeof(journal::FileHeader));
  follows_ = false;
  follow_at_ = 0;
  link_.send(link::Resume{offset, day_});
}

std::size_t LogFeed::poll() {
  std::size_t count = 0;
  while (link_.has_room() && send_next()) ++count;
  return count;
}

bool LogFeed::send_next() {
  if (day_ != live_.day) {
    if (!send_records(file_size(path_))) resume(log_after(day_), 0);
    return true;
  }
  if (!follows_) {
    if (follow_at_ == 0) follow_at_ = live_.end();
    if (sent_ < follow_at_) return send_records(follow_at_);
    link_.send(link::Follow{});
    return follows_ = true;
  }
  // The end first: the core publishes a check before it commits anything past that check.
  const std::uint64_t end = live_.end();
  const StateCheck* check = live_.gate != nullptr ? live_.gate->checks.front() : nullptr;
  if (check == nullptr || check->offset > sent_) return send_records(check != nullptr ? check->offset : end);
  if (check->offset == sent_) link_.send(link::Check{*check});
  live_.gate->checks.pop();
  live_.gate->checks.release();
  return true;
}

// False if there are none before `end`, or the file doesn't have them.
bool LogFeed::send_records(std::uint64_t end) {
  if (sent_ >= end) return false;
  std::span<char> space = std::span(space_).first(std::min<std::uint64_t>(end - sent_, space_.size()));
  if (day_ != live_.day || live_.ring == nullptr || !live_.ring->copy_out(sent_, space)) {
    const ssize_t count = ::pread(file_.get(), space.data(), space.size(), static_cast<off_t>(sent_));
    if (count < 0) throw_errno("cannot read " + path_.string());
    if (count == 0) return false;
    space = space.first(static_cast<std::size_t>(count));
  }
  link_.send(link::Records{sent_}, {space.data(), space.size()});
  sent_ += space.size();
  return true;
}

}  // namespace ordergate::gateway
