// A step's records are read, and kept by a restart, all together or not at all.
#include <gtest/gtest.h>

#include <fstream>

#include "tests/core/journal/scratch_log.hpp"

namespace ordergate::journal {
namespace {

using test::read_file;
using test::write_file;

constexpr std::size_t kFirst = sizeof(FileHeader);

// A log with runs of both kinds, and for each place where a reader may stop, the count of numbers before it.
struct MixedRuns {
  MixedRuns() {
    may_stop(batch, 0);
    may_stop(batch.add(numbered(1)), 1);
    may_stop(batch.add(Start{}), 1);
    may_stop(batch.add(numbered(2)), 2);
    may_stop(batch.add(kMarkingStart).add(numbered(3)).commit(), 3);
    may_stop(batch.add(numbered(4)).add(numbered(5), "text").commit(), 5);
    may_stop(batch.add(numbered(6)).add(Start{}), 6);
    may_stop(batch.add(numbered(7)), 7);
    may_stop(batch.add(kMarkingStart).commit(), 7);
    may_stop(batch.add(numbered(8)).add(Stop{}).commit(), 8);
  }

  void may_stop(const Batch& so_far, std::size_t count) { stops[so_far.bytes().size()] = count; }
  std::pair<std::size_t, std::size_t> stop_within(std::size_t size) const { return *--stops.upper_bound(size); }

  Batch batch;
  std::map<std::size_t, std::size_t> stops;
};

// A step of the numbers from 1 on, without its Commit.
Batch long_step(std::int64_t count) {
  Batch batch;
  batch.add(kMarkingStart).commit();
  const std::string text(1000, 'x');
  for (std::int64_t number = 1; number <= count; ++number) batch.add(numbered(number), text);
  return batch;
}

void append_to(const ScratchLog& log, std::string_view bytes) { std::ofstream(log.path, std::ios::app) << bytes; }

TEST(Steps, LogCutAtAnyByte_IsCutBackToTheLastWholeStep) {
  const MixedRuns runs;
  ScratchLog log(runs.batch);
  const std::string bytes = read_file(log.path);
  for (std::size_t kept = 0; kFirst + kept <= bytes.size(); ++kept) {
    write_file(log.path, bytes.substr(0, kFirst + kept));
    const auto [size, count] = runs.stop_within(kept);
    EXPECT_EQ(log.resume().torn_bytes, kept - size);
    EXPECT_EQ(log.visited, up_to(count)) << kept;
    EXPECT_EQ(read_file(log.path), bytes.substr(0, kFirst + size));
  }
}

TEST(Steps, FileThatGrowsByteByByte_GivesEachStepOnceItIsClosed) {
  const MixedRuns runs;
  const ScratchLog log;
  Reader reader(log.path);
  Numbers numbers;
  for (std::size_t written = 1; written <= runs.batch.bytes().size(); ++written) {
    append_to(log, runs.batch.bytes().substr(written - 1, 1));
    std::ranges::copy(read_on(reader), std::back_inserter(numbers));
    const auto [size, count] = runs.stop_within(written);
    EXPECT_EQ(numbers, up_to(count));
    EXPECT_EQ(reader.offset(), kFirst + size);
    EXPECT_EQ(reader.end(), size == written ? Reader::End::Clean : Reader::End::Torn);
  }
}

TEST(Steps, Commit_IsGivenLikeAnyRecord) {
  const ScratchLog log(Batch().add(kMarkingStart).commit());
  Reader reader(log.path);
  EXPECT_EQ(reader.next().value().type, RecordType::Start);
  EXPECT_EQ(reader.offset(), file_size(log.path) - kCommitBytes);
  EXPECT_EQ(reader.next().value().type, RecordType::Commit);
  EXPECT_FALSE(reader.next());
}

TEST(Steps, IncompleteStepThatARestartReplaces_IsNeverGiven) {
  ScratchLog log(Batch().add(kMarkingStart).commit().add(numbered(9)));
  Reader reader(log.path);
  EXPECT_EQ(read_on(reader), Numbers{});
  log.resume();
  append_to(log, Batch().add(numbered(1)).commit().bytes());
  EXPECT_EQ(read_on(reader), Numbers{1});
}

TEST(Steps, StepOfTwentyMegabytes_IsHeldBackAndThenGivenWhole) {
  constexpr std::int64_t kCount = 20'000;
  const ScratchLog log(long_step(kCount));
  Reader reader(log.path);
  EXPECT_EQ(read_on(reader), Numbers{});
  EXPECT_EQ(reader.offset(), kFirst + long_step(0).bytes().size());
  EXPECT_EQ(reader.end(), Reader::End::Torn);
  append_to(log, Batch().commit().add(numbered(kCount + 1)).bytes());
  EXPECT_EQ(read_on(reader), up_to(kCount));
  EXPECT_EQ(reader.end(), Reader::End::Torn);
}

TEST(Steps, ShortStepsAcrossTheReadersBuffer_AreAllGiven) {
  Batch batch = long_step(0);
  for (std::int64_t number = 1; number < 40'000; number += 2) {
    batch.add(numbered(number)).add(numbered(number + 1), "a").commit();
  }
  EXPECT_EQ(ScratchLog(batch).on_disk(), up_to(40'000));
}

TEST(Steps, DamageWithinAStep_IsRefusedWithTheOffsetOfTheBadRecord) {
  for (const std::int64_t before : {1, 600}) {
    Batch batch = long_step(before);
    const std::size_t bad = kFirst + batch.bytes().size();
    ScratchLog log(batch.add(numbered(1)).commit());
    std::string bytes = read_file(log.path);
    bytes[bad + 9] = 'x';
    write_file(log.path, bytes);

    Reader reader(log.path);
    EXPECT_EQ(read_on(reader), Numbers{});
    EXPECT_EQ(reader.end(), Reader::End::Damaged);
    EXPECT_EQ(reader.damage_offset(), bad);
    try {
      log.resume();
      ADD_FAILURE() << "no refusal";
    } catch (const std::runtime_error& error) {
      EXPECT_TRUE(std::string_view(error.what())
                      .starts_with(log.path.string() + " is damaged at offset " + std::to_string(bad) + ","));
    }
    EXPECT_EQ(read_file(log.path), bytes);
  }
}

}  // namespace
}  // namespace ordergate::journal
