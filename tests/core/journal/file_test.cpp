// The log's bytes, reading them, and taking up a file that was left in any state.
#include <gtest/gtest.h>

#include <fstream>

#include "tests/core/journal/scratch_log.hpp"
#include "tests/support/hex.hpp"
#include "tests/support/log_builder.hpp"

namespace ordergate::journal {
namespace {

using test::from_hex;
using test::read_file;
using test::write_file;

constexpr std::size_t kFirst = sizeof(FileHeader);

Batch three_records() { return Batch().add(numbered(1)).add(numbered(2)).add(numbered(3)); }

std::string refusal_of(ScratchLog& log) {
  try {
    log.resume();
    return "no refusal";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

TEST(LogFormat, Checksum_IsCrc32c) {
  EXPECT_EQ(crc32c("123456789"), 0xE306'9283U);
  EXPECT_EQ(crc32c(std::string(32, '\xff')), 0x62A8'AB43U);  // RFC 3720, B.4
  EXPECT_EQ(crc32c(""), 0U);
}

TEST(LogFormat, HeaderAndRecord_HaveTheseBytes) {
  EXPECT_EQ(test::LogBuilder().bytes(),
            from_hex("4f52444741 54450a 01000000 184c3501 0100000000000000 00000000 7a645bc2"));
  // The last field is zero, and left out.
  const std::string bytes = from_hex("0ba8d6e4 1d00 0b 10 fdffffffffffffff 0a000000 00000000 5458464137");
  EXPECT_EQ(Batch().add(Position{-3, AccountId{10}}, "TXFA7").bytes(), bytes);
  const Record record = decode(bytes).value();
  EXPECT_EQ(bytes_of(record.as<Position>()), bytes_of(Position{-3, AccountId{10}}));
  EXPECT_EQ(record.text, "TXFA7");
}

TEST(LogFormat, AnyFlippedBit_IsNoticed) {
  const std::string sound = Batch().add(numbered(1), "text").bytes();
  for (std::size_t bit = 0; bit < sound.size() * 8; ++bit) {
    std::string bytes = sound + sound;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
    EXPECT_FALSE(decode(bytes)) << bit;
  }
}

TEST(LogReader, UnknownTypesAndLaterFields_AreSkipped) {
  ScratchLog log(Batch().add(numbered(1)));
  std::array<char, kMaxRecordBytes> space;
  std::ofstream(log.path, std::ios::app) << encode(space, RecordType{200}, "anything", "at all")
                                         << encode(space, Position::kType,
                                                   std::string(bytes_of(numbered(2))) + "a field to come", {});
  const std::string before = read_file(log.path);
  EXPECT_EQ(log.resume().torn_bytes, 0U);
  EXPECT_EQ(log.visited, (Numbers{1, 2}));
  EXPECT_EQ(read_file(log.path), before);
}

TEST(LogReader, FileThatGrowsByteByByte_GivesEachRecordOnceItIsWhole) {
  const ScratchLog log;
  Reader reader(log.path);
  const std::string bytes = three_records().bytes();
  for (std::size_t size = 1; size <= bytes.size(); ++size) {
    std::ofstream(log.path, std::ios::app) << bytes[size - 1];
    const bool whole = size % kNumberedBytes == 0;
    EXPECT_EQ(read_on(reader), whole ? Numbers{static_cast<std::int64_t>(size / kNumberedBytes)} : Numbers{});
    EXPECT_EQ(reader.end(), whole ? Reader::End::Clean : Reader::End::Torn);
  }
}

TEST(LogReader, LongRecords_AreReadAcrossItsBufferAndByOffset) {
  const std::string text(kMaxTextBytes, 'x');
  Batch batch;
  Numbers numbers;
  for (std::int64_t number = 1; number <= 200; ++number) batch.add(numbered(numbers.emplace_back(number)), text);
  const ScratchLog log(batch);
  Reader reader(log.path);
  const std::size_t second = kFirst + kNumberedBytes + text.size();
  std::array<char, kMaxRecordBytes> space;
  EXPECT_EQ(reader.record_at(second, space).value().text, text);
  EXPECT_FALSE(reader.record_at(second + 1, space));
  EXPECT_EQ(read_on(reader), numbers);
  EXPECT_EQ(reader.fork(second).next().value().as<Position>().lots, 2);
}

TEST(LogFile, IsPrivateToItsOwner_AndFoundByItsDay) {
  using std::filesystem::perms;
  const ScratchLog log;
  EXPECT_EQ(status(log.path).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_EQ(status(log.path.parent_path()).permissions(), perms::owner_all);
  const auto earlier = log.folder / "20261231" / kFileName;
  LogFile::create(earlier, 20261231, {});
  LogFile::create(log.folder / "copy" / kFileName, 20261231, {});
  EXPECT_EQ(logs_in(log.folder.path()), (std::vector{earlier, log.path}));
}

TEST(LogFile, TornAtAnyByte_IsCutBackToTheLastWholeRecord) {
  ScratchLog log(three_records());
  const std::string bytes = read_file(log.path);
  for (std::size_t kept = 0; kFirst + kept <= bytes.size(); ++kept) {
    write_file(log.path, bytes.substr(0, kFirst + kept));
    const LogFile::Resumption resumption = log.resume();
    const std::size_t torn = kept % kNumberedBytes;
    EXPECT_EQ(log.visited.size(), kept / kNumberedBytes);
    EXPECT_EQ(resumption.torn_bytes, torn);
    EXPECT_EQ(resumption.may_have_lost, torn != 0);
    EXPECT_EQ(read_file(log.path), bytes.substr(0, kFirst + kept - torn));
  }
}

TEST(LogFile, RunWithoutAStop_MayHaveLostRecords) {
  EXPECT_TRUE(ScratchLog(Batch().add(Start{})).resume().may_have_lost);
  EXPECT_FALSE(ScratchLog(Batch().add(Start{}).add(Stop{})).resume().may_have_lost);
}

TEST(LogFile, DamageInTheMiddle_IsRefusedWithItsOffsetAndLeftAlone) {
  ScratchLog log(three_records());
  const std::string sound = read_file(log.path);
  for (std::size_t at = kFirst; at < kFirst + 2 * kNumberedBytes; ++at) {
    std::string damaged = sound;
    damaged[at] = static_cast<char>(~damaged[at]);
    write_file(log.path, damaged);
    const std::string offset = std::to_string(at - (at - kFirst) % kNumberedBytes);
    EXPECT_TRUE(refusal_of(log).starts_with(log.path.string() + " is damaged at offset " + offset + ",")) << at;
    EXPECT_EQ(read_file(log.path), damaged);
  }
}

TEST(LogFile, LongHole_IsDamageOnlyIfARecordFollowsIt) {
  ScratchLog log(Batch().add(numbered(1)));
  const std::string start = read_file(log.path);
  // The record lies across the end of the reader's 256 kB buffer.
  const std::string hole((256U << 10U) - kNumberedBytes / 2, '\0');
  write_file(log.path, start + hole + Batch().add(numbered(2)).bytes());
  EXPECT_TRUE(refusal_of(log).starts_with(log.path.string() + " is damaged at offset 48,"));
  write_file(log.path, start + hole + hole);
  EXPECT_EQ(log.resume().torn_bytes, 2 * hole.size());
}

TEST(LogFile, ForeignDamagedOrLaterHeader_IsRefused) {
  ScratchLog log;
  FileHeader later{.version = kFormatVersion + 1};
  write_file(log.path, "some text\n");
  EXPECT_TRUE(refusal_of(log).starts_with(log.path.string() +
                                          " is damaged at offset 0, in its header, or is not an Ordergate log."));
  write_file(log.path, bytes_of(later));
  EXPECT_TRUE(refusal_of(log).starts_with(log.path.string() + " is damaged at offset 0, in its header."));
  later.crc = later.expected_crc();
  write_file(log.path, bytes_of(later));
  EXPECT_EQ(refusal_of(log), log.path.string() + " has log format 2, but this release reads up to 1; use a later one");
}

TEST(LogFile, BurstThatIsWrittenOutEarlyAndLeavesTheCache_ReadsBackWhole) {
  constexpr std::int64_t kRecords = 3000;  // 11 MB
  ScratchLog log;
  LogFile file(log.path, log.folder.path(), [](const Record& /*record*/) {});
  const std::string text(kMaxTextBytes, 'x');
  for (std::int64_t number = 1; number <= kRecords; ++number) {
    file.append(Batch().add(numbered(number), text).bytes());
    if (number == kRecords - 100) file.sync();
  }
  EXPECT_EQ(log.on_disk(), up_to(kRecords));
}

}  // namespace
}  // namespace ordergate::journal
