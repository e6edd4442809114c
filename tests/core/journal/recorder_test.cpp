// The way from the ring to the disk: in the ordinary course, after a kill, and with a disk that fails.
#include "core/journal/recorder.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "tests/core/journal/scratch_log.hpp"

namespace ordergate::journal {
namespace {

using namespace std::chrono_literals;

class FaultyFile final : public LogFile {
 public:
  explicit FaultyFile(const ScratchLog& log) : LogFile(log.path, log.folder.path(), [](const Record&) {}) {}

  void append(std::string_view bytes) override {
    const std::string_view fitting = bytes.substr(0, free_bytes);
    LogFile::append(fitting);
    free_bytes -= fitting.size();
    if (fitting.size() < bytes.size()) throw std::system_error(ENOSPC, std::generic_category(), "write");
  }

  void sync() override {
    if (sync_fails) throw std::system_error(EIO, std::generic_category(), "sync");
  }

  std::size_t free_bytes = SIZE_MAX;
  bool sync_fails = false;
};

// A gateway that is killed simply makes no further call, and ScratchLog::resume() is its next start.
class Journal : public testing::Test {
 protected:
  static constexpr std::size_t kRingBytes = 256;
  static constexpr std::size_t kRecordBytes = kNumberedBytes + 3;  // so that records lie across the ring's end

  bool append() {
    if (!ring_.append(numbered(last_ + 1), "abc")) return false;
    ++last_;
    return true;
  }

  void commit(int count) {
    for (int i = 0; i < count; ++i) ASSERT_TRUE(append());
    ring_.commit();
  }

  ScratchLog log_{Batch().add(kMarkingStart).commit()};
  FaultyFile file_{log_};
  Ring ring_{file_.ring_path(), file_.file_id(), file_.size(), kRingBytes};
  std::vector<std::string> alarms_;
  Recorder recorder_{ring_, file_, 100ms, [this](bool raised, const std::string& text) {
                       alarms_.push_back((raised ? "raised: " : "cleared: ") + text);
                     }};
  Stamp now_{1h};
  std::int64_t last_ = 0;
};

TEST_F(Journal, FullRing_RefusesUntilTheRecorderHasTakenWhatWasCommitted) {
  while (append()) {
  }
  EXPECT_EQ(ring_.used(), (kRingBytes - kCommitBytes) / kRecordBytes * kRecordBytes);
  EXPECT_EQ(recorder_.poll(now_), 0U);
  ring_.commit();
  EXPECT_FALSE(ring_.pending(ring_.taken())[1].empty());
  recorder_.poll(now_);
  commit(2);
  recorder_.poll(now_);
  EXPECT_EQ(log_.on_disk(), up_to(kRingBytes / kRecordBytes + 2));
}

TEST_F(Journal, CoreAndRecorderOnTwoThreads_LoseNothing) {
  constexpr std::int64_t kCount = 2000;
  std::jthread recording([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (recorder_.poll(now_) == 0) std::this_thread::sleep_for(10us);
    }
  });
  for (; last_ < kCount; ring_.commit()) {
    if (!append()) std::this_thread::sleep_for(10us);
  }
  recording = {};
  EXPECT_TRUE(recorder_.finish(now_));
  EXPECT_EQ(log_.on_disk(), up_to(kCount));
}

TEST_F(Journal, CleanStop_RemovesTheRingAndVouchesForTheEnd) {
  commit(3);
  EXPECT_TRUE(recorder_.finish(now_));
  EXPECT_FALSE(exists(file_.ring_path()));
  EXPECT_FALSE(log_.resume().may_have_lost);
  EXPECT_EQ(log_.visited, up_to(3));
  EXPECT_TRUE(test::read_file(log_.path).ends_with(Batch().add(Stop{now_}).commit().bytes()));
}

TEST_F(Journal, Kill_KeepsEveryCommittedRecordAcrossTheWrapAndATornWrite) {
  commit(8);
  recorder_.poll(now_);
  commit(10);
  file_.free_bytes = kRecordBytes + 5;
  recorder_.poll(now_);
  ASSERT_TRUE(append());  // but not committed

  const LogFile::Resumption resumption = log_.resume();
  EXPECT_EQ(resumption.torn_bytes, kRecordBytes + 5);
  EXPECT_EQ(resumption.salvaged_bytes, 10 * kRecordBytes + kCommitBytes);
  EXPECT_FALSE(resumption.may_have_lost);
  EXPECT_EQ(log_.visited, up_to(18));
  EXPECT_EQ(log_.resume().salvaged_bytes, 0U);  // killed again, before it had made a new ring
  EXPECT_EQ(log_.visited, up_to(18));
}

TEST_F(Journal, RingOfAnotherFile_IsIgnored) {
  commit(3);
  ScratchLog other(Batch().add(Start{}));
  copy_file(file_.ring_path(), Ring::path_for(other.folder.path(), Reader(other.path).header().file_id));
  EXPECT_TRUE(other.resume().may_have_lost);
  EXPECT_EQ(other.on_disk(), Numbers{});
}

TEST_F(Journal, RingThatNoLongerReachesBackToTheFilesEnd_IsIgnored) {
  const std::uint64_t start = file_.size();
  commit(10);
  recorder_.poll(now_);
  commit(10);
  resize_file(log_.path, start + kRecordBytes);
  EXPECT_TRUE(log_.resume().may_have_lost);
  EXPECT_EQ(log_.on_disk(), Numbers{});
  EXPECT_FALSE(exists(file_.ring_path()));
}

TEST_F(Journal, Sync_ComesEachIntervalOrWhenHurried) {
  commit(1);
  recorder_.poll(now_);
  commit(1);
  recorder_.poll(now_ + 99ms);
  EXPECT_EQ(recorder_.synced(), ring_.appended() - kRecordBytes - kCommitBytes);
  recorder_.poll(now_ + 100ms);
  EXPECT_EQ(recorder_.synced(), ring_.appended());
  commit(1);
  recorder_.hurry_sync_to(ring_.appended());
  recorder_.poll(now_ + 101ms);
  EXPECT_EQ(recorder_.synced(), ring_.appended());
}

TEST_F(Journal, FullDisk_AlarmsOnceAndLosesNothingWhenRoomReturns) {
  commit(5);
  file_.free_bytes = kRecordBytes + 5;
  recorder_.poll(now_);
  recorder_.poll(now_);
  EXPECT_TRUE(recorder_.failing());
  file_.free_bytes = SIZE_MAX;
  recorder_.poll(now_);
  EXPECT_FALSE(recorder_.failing());
  EXPECT_EQ(log_.on_disk(), up_to(5));
  EXPECT_EQ(alarms_, (std::vector<std::string>{
                         "raised: write: No space left on device; new orders are refused until it can be written",
                         "cleared: the log can be written again"}));
}

TEST_F(Journal, KillOnAFullDiskWithAFullRing_LosesNothing) {
  commit(8);
  file_.free_bytes = 6 * kRecordBytes + 5;
  recorder_.poll(now_);
  while (append()) ring_.commit();
  recorder_.poll(now_);
  EXPECT_FALSE(log_.resume().may_have_lost);
  EXPECT_GT(last_, 8);
  EXPECT_EQ(log_.visited, up_to(static_cast<std::size_t>(last_)));
}

TEST_F(Journal, HalfWrittenStep_IsNotCalledSynced) {
  commit(1);
  recorder_.poll(now_);
  const std::uint64_t whole = ring_.appended();
  commit(3);
  file_.free_bytes = 2 * kRecordBytes;
  recorder_.poll(now_ + 1s);
  EXPECT_EQ(recorder_.synced(), whole);
  EXPECT_FALSE(recorder_.finish(now_));
  EXPECT_EQ(recorder_.synced(), whole);
}

TEST_F(Journal, HalfWrittenStep_IsReadFromTheRingByAReaderAndItsFork) {
  commit(3);
  file_.free_bytes = 2 * kRecordBytes;
  recorder_.poll(now_);
  Reader reader(log_.path);
  EXPECT_EQ(read_on(reader), Numbers{});
  const std::uint64_t step = reader.offset();
  reader.borrow_from_ring(file_.ring_path());
  EXPECT_EQ(read_on(reader), up_to(3));
  Reader fork = reader.fork(step + kRecordBytes);
  EXPECT_EQ(read_on(fork), (Numbers{2, 3}));

  file_.free_bytes = SIZE_MAX;
  commit(1);
  recorder_.poll(now_);
  EXPECT_EQ(read_on(reader), Numbers{4});
}

TEST_F(Journal, StopOnAFullDisk_LeavesTheRingForTheNextStart) {
  commit(5);
  file_.free_bytes = 5;
  EXPECT_FALSE(recorder_.finish(now_));
  EXPECT_FALSE(log_.resume().may_have_lost);
  EXPECT_EQ(log_.visited, up_to(5));
}

TEST_F(Journal, FailedSync_IsNotHiddenByALaterOneThatWorks) {
  const std::uint64_t synced = recorder_.synced();
  commit(1);
  file_.sync_fails = true;
  recorder_.poll(now_);
  file_.sync_fails = false;
  commit(1);
  recorder_.poll(now_ + 1s);
  EXPECT_TRUE(recorder_.failing());
  EXPECT_EQ(recorder_.synced(), synced);
  EXPECT_FALSE(recorder_.finish(now_));
  EXPECT_EQ(Ring::synced_offset(file_.ring_path(), file_.file_id()), synced);
  EXPECT_FALSE(log_.resume().may_have_lost);
  EXPECT_EQ(alarms_, std::vector<std::string>{
                         "raised: sync: Input/output error; new orders are refused until the gateway is restarted"});
}

}  // namespace
}  // namespace ordergate::journal
