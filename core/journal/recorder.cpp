#include "core/journal/recorder.hpp"

namespace ordergate::journal {

Recorder::Recorder(Ring& ring, LogFile& file, Nanos sync_interval, Alarm alarm)
    : ring_(ring), file_(file), sync_interval_(sync_interval), alarm_(std::move(alarm)), synced_(file.size()) {
  assert(ring.taken() == file.size());
}

std::size_t Recorder::poll(Stamp now) {
  const std::size_t moved = write_pending();
  const bool due = now >= next_sync_ || wanted_.load(std::memory_order_relaxed) > synced();
  if (due && ring_.taken() > synced()) {
    next_sync_ = now + sync_interval_;
    sync();
  }
  return moved;
}

bool Recorder::finish(Stamp now) {
  // A Stop is written only after a sync of all that precedes it. The next start relies on that.
  ring_.commit();
  write_pending();
  sync();
  if (!failing()) {
    [[maybe_unused]] const bool fitted = ring_.append(Stop{now});
    assert(fitted);
    ring_.commit();
    write_pending();
    sync();
  }
  if (!failing()) std::filesystem::remove(file_.ring_path());
  return !failing();
}

std::size_t Recorder::write_pending() {
  const std::uint64_t before = file_.size();
  try {
    for (const std::string_view part : ring_.pending(before)) file_.append(part);
    // Only a complete write is sure to end with a Commit. After a partial one the ring keeps all of its bytes.
    if (file_.size() != ring_.taken()) ring_.take(file_.size() - ring_.taken());
    if (std::exchange(write_failed_, false)) {
      failing_ = sync_failed_;
      alarm_(false, "the log can be written again");
    }
  } catch (const std::system_error& error) {
    failing_ = true;
    if (!std::exchange(write_failed_, true)) {
      alarm_(true, std::string(error.what()) + "; new orders are refused until it can be written");
    }
  }
  return file_.size() - before;
}

void Recorder::sync() {
  if (sync_failed_) return;
  try {
    file_.sync();
    ring_.set_synced(ring_.taken());
    synced_.store(ring_.taken(), std::memory_order_release);
  } catch (const std::system_error& error) {
    failing_ = sync_failed_ = true;
    alarm_(true, std::string(error.what()) + "; new orders are refused until the gateway is restarted");
  }
}

}  // namespace ordergate::journal
