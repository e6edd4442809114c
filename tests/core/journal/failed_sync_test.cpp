// What a start builds on is on the disk, even if an earlier sync failed. The linker sends this program's pwrite and
// fdatasync through a model of the disk.
#include <gtest/gtest.h>

#include <set>

#include "core/journal/recorder.hpp"
#include "core/platform/clock.hpp"
#include "tests/core/journal/scratch_log.hpp"

namespace ordergate::journal {
namespace {

using namespace std::chrono_literals;

// The disk under one file, which itself stands for the page cache. As in Linux, a failed sync leaves the pages clean
// without storing them. A page is one byte here, so that no neighbouring write fills a hole by luck.
struct Disk {
  bool sync() {
    const std::set<std::size_t> pages = std::exchange(dirty, {});
    if (std::exchange(next_sync_fails, false)) return false;
    const std::string cache = test::read_file(path);
    stored.resize(cache.size());
    for (const std::size_t page : pages) {
      if (page < cache.size()) stored[page] = cache[page];
    }
    return true;
  }

  std::filesystem::path path;
  std::string stored = test::read_file(path);
  std::set<std::size_t> dirty;
  std::size_t written_bytes = 0;
  bool next_sync_fails = false;
};

Disk* modelled_disk = nullptr;

}  // namespace

extern "C" {
ssize_t __real_pwrite(int fd, const void* bytes, std::size_t size, off_t offset);
int __real_fdatasync(int fd);

ssize_t __wrap_pwrite(int fd, const void* bytes, std::size_t size, off_t offset) {
  if (modelled_disk != nullptr) {
    for (std::size_t i = 0; i < size; ++i) modelled_disk->dirty.insert(static_cast<std::size_t>(offset) + i);
    modelled_disk->written_bytes += size;
  }
  return __real_pwrite(fd, bytes, size, offset);
}

int __wrap_fdatasync(int fd) {
  if (modelled_disk == nullptr) return __real_fdatasync(fd);
  if (modelled_disk->sync()) return 0;
  errno = EIO;
  return -1;
}
}

namespace {

class FailedSync : public testing::Test {
 protected:
  FailedSync() { modelled_disk = &disk_; }
  ~FailedSync() override { modelled_disk = nullptr; }

  // Starts as the gateway does. A run that is still going is killed first.
  void start(const Start& record = {.boot = boot_id(), .flags = Start::kMarksCommits}, bool first_sync_fails = false) {
    recorder_.reset();
    file_.emplace(log_.path, log_.folder.path(), [](const Record&) {});
    if (!file_->resumption().may_have_lost) make_ring();
    file_->append(Batch().add(record).commit().bytes());
    disk_.next_sync_fails = first_sync_fails;
    file_->sync();
    make_ring();
    recorder_.emplace(*ring_, *file_, 0ms, [](bool, const std::string&) {});
  }

  void start_with_a_failed_sync() {
    EXPECT_THROW(start({.boot = boot_id(), .flags = Start::kMarksCommits}, true), std::system_error);
  }

  void make_ring() { ring_.emplace(file_->ring_path(), file_->file_id(), file_->size(), kMaxRecordBytes); }

  void commit() {
    ASSERT_TRUE(ring_->append(numbered(static_cast<std::int64_t>(++last_))));
    ring_->commit();
  }

  void record(bool sync_fails = false) {
    commit();
    disk_.next_sync_fails = sync_fails;
    recorder_->poll(now_);
  }

  std::size_t bytes_written_by_resuming() {
    disk_.written_bytes = 0;
    log_.resume();
    return disk_.written_bytes;
  }

  void expect_whole_after_a_reboot() {
    EXPECT_EQ(disk_.stored, test::read_file(log_.path));
    test::write_file(log_.path, disk_.stored);
    EXPECT_EQ(log_.on_disk(), up_to(last_));
  }

  ScratchLog log_;
  Disk disk_{log_.path};
  std::optional<LogFile> file_;
  std::optional<Ring> ring_;
  std::optional<Recorder> recorder_;
  Stamp now_{1h};
  std::size_t last_ = 0;
};

TEST_F(FailedSync, ThenAStopAndARestart_LeavesNoHole) {
  start();
  record(true);
  record();
  EXPECT_FALSE(recorder_->finish(now_));
  start();
  record();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, ThenAKillAndARestart_LeavesNoHole) {
  start();
  record();
  record(true);
  start();
  record();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, ThenLosingTheRing_LeavesNoHole) {
  start();
  record(true);
  remove(file_->ring_path());
  start();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, OfTheStopRecord_LeavesNoHole) {
  start();
  record();
  file_->append(Batch().add(Stop{now_}).commit().bytes());
  disk_.next_sync_fails = true;
  EXPECT_THROW(file_->sync(), std::system_error);
  remove(file_->ring_path());
  start();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, OfSalvagedRecords_IsMadeGoodByTheNextTry) {
  start();
  commit();
  disk_.next_sync_fails = true;
  EXPECT_THROW(start(), std::system_error);
  start();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, OfARunsFirstRecords_IsMadeGoodByTheNextTry) {
  start_with_a_failed_sync();
  start();
  record();
  remove(file_->ring_path());  // the next start makes no ring until it has synced
  start_with_a_failed_sync();
  start();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, InTheLogThatIsOpenedForTheCarryOver_LeavesNoHole) {
  start();
  record(true);
  log_.resume();
  expect_whole_after_a_reboot();
}

// That release went on after a failed sync without writing anything again, so not even its Stop shows a whole file.
TEST_F(FailedSync, InARunOfTheFirstRelease_LeavesNoHole) {
  LogFile old(log_.path, log_.folder.path(), [](const Record&) {});
  old.append(Batch().add(Start{.boot = boot_id()}).add(numbered(1)).bytes());
  last_ = 1;
  disk_.next_sync_fails = true;
  EXPECT_THROW(old.sync(), std::system_error);
  old.append(Batch().add(Start{.boot = boot_id()}).add(Stop{now_}).bytes());
  old.sync();
  start();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, WithARingThatKnowsNoSyncedOffset_LeavesNoHole) {
  start({.boot = boot_id()});
  record(true);
  ring_->set_synced(0);
  start();
  expect_whole_after_a_reboot();
}

TEST_F(FailedSync, RestartAfterAKill_WritesAgainOnlyWhatWasNotSynced) {
  start();
  record();
  EXPECT_EQ(bytes_written_by_resuming(), 0U);
  record(true);
  EXPECT_EQ(bytes_written_by_resuming(), kNumberedBytes + kCommitBytes);
}

TEST_F(FailedSync, RestartAfterACleanStop_WritesAgainOnlyTheStop) {
  start();
  record();
  ASSERT_TRUE(recorder_->finish(now_));
  EXPECT_EQ(bytes_written_by_resuming(), Batch().add(Stop{now_}).commit().bytes().size());
}

TEST_F(FailedSync, RestartAfterAReboot_WritesNothingAgain) {
  start({.boot = {1}, .flags = Start::kMarksCommits});
  record();
  remove(file_->ring_path());
  EXPECT_EQ(bytes_written_by_resuming(), 0U);
}

}  // namespace
}  // namespace ordergate::journal
