// The bytes that the ring holds for the core's records and commits, and rings that an earlier release left behind.
#include "core/journal/ring.hpp"

#include <gtest/gtest.h>

#include "core/journal/fix_records.hpp"
#include "core/platform/clock.hpp"
#include "tests/core/journal/scratch_log.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::journal {
namespace {

std::string take_all(Ring& ring) {
  const auto [first, second] = ring.pending(ring.taken());
  std::string bytes = std::string(first).append(second);
  ring.take(bytes.size());
  return bytes;
}

// Tries every place of the last byte that is not zero, with every remainder of the text's length.
template <Fields Kind>
void expect_the_bytes_of_encode(Ring& ring) {
  for (std::size_t set = 0; set <= sizeof(Kind); ++set) {
    const auto fields = fields_from<Kind>(std::string(set, '\x5a'));
    for (std::size_t length = 0; length <= 17; ++length) {
      const std::string_view text = std::string_view("abcdefghijklmnopq").substr(0, length);
      ASSERT_TRUE(ring.append(fields, text));
      ring.commit();
      ASSERT_EQ(take_all(ring), Batch().add(fields, text).commit().bytes()) << set << ' ' << length;
    }
  }
}

struct OddSize {
  static constexpr auto kType = RecordType{200};
  std::array<char, 21> bytes;
};

TEST(Ring, Append_WritesTheBytesOfEncodeWhereverTheRingWraps) {
  const test::TempDir folder;
  Ring ring(folder / "ring", 1, 32, 512);
  expect_the_bytes_of_encode<Request>(ring);
  expect_the_bytes_of_encode<Event>(ring);
  expect_the_bytes_of_encode<FixReport>(ring);
  expect_the_bytes_of_encode<Lease>(ring);
  expect_the_bytes_of_encode<OddSize>(ring);
}

TEST(Ring, Commit_AddsOneMarkerAndOnlyAfterARecord) {
  const test::TempDir folder;
  Ring ring(folder / "ring", 1, 32, 256);
  ring.commit();
  EXPECT_EQ(ring.appended(), 32U);
  ASSERT_TRUE(ring.append(numbered(1)));
  EXPECT_EQ(take_all(ring), "");
  ring.commit();
  ring.commit();
  EXPECT_EQ(ring.appended(), 32 + kNumberedBytes + kCommitBytes);
  EXPECT_EQ(take_all(ring).substr(kNumberedBytes), test::from_hex("397101b5 0800 13 00"));
}

TEST(Ring, FullRing_HasRoomForTheMarkerAndOverwritesNothing) {
  const test::TempDir folder;
  for (std::size_t start = 0; start < 64; ++start) {
    for (std::size_t length = 0; length < 24; ++length) {
      Ring ring(folder / "ring", 1, start, 128);
      const std::string text(length, 'x');
      Batch expected;
      while (ring.append(numbered(1), text)) expected.add(numbered(1), text);
      EXPECT_GT(ring.used() + kNumberedBytes + length + kCommitBytes, ring.capacity());
      ring.commit();
      ASSERT_EQ(take_all(ring), expected.commit().bytes()) << start << ' ' << length;
    }
  }
}

TEST(Ring, RingOfTheFirstRelease_IsSalvagedWhole) {
  ScratchLog log(Batch().add(Start{}).add(numbered(1)));
  const std::uint64_t file_id = Reader(log.path).header().file_id;
  const std::uint64_t size = file_size(log.path);
  const std::string records = Batch().add(numbered(2)).add(numbered(3)).bytes();
  std::string ring(4096 + 256, '\0');
  const auto put = [&](std::size_t at, std::string_view bytes) { ring.replace(at, bytes.size(), bytes); };
  put(0, bytes_of(file_id));
  put(8, bytes_of(boot_id()));
  put(128, bytes_of(size + records.size()));
  put(256, bytes_of(size));
  put(4096 + size, records);
  const auto path = Ring::path_for(log.folder.path(), file_id);
  test::write_file(path, ring);

  EXPECT_EQ(Ring::synced_offset(path, file_id), 0U);
  EXPECT_FALSE(log.resume().may_have_lost);
  EXPECT_EQ(log.visited, up_to(3));
  EXPECT_EQ(log.on_disk(), up_to(3));
}

}  // namespace
}  // namespace ordergate::journal
