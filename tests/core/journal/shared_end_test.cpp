#include "core/journal/shared_end.hpp"

#include <gmock/gmock.h>

#include "tests/core/journal/scratch_log.hpp"
#include "tests/support/log_builder.hpp"

namespace ordergate::journal {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

class SharedEndOfALog : public testing::Test {
 protected:
  test::TempDir folder;
  std::filesystem::path log = folder / "omstw.log";
};

TEST_F(SharedEndOfALog, BeginsAtZero_OutlastsItsWriter_AndGoesWithRemove) {
  EXPECT_EQ(SharedEnd::of(log), std::nullopt);
  {
    SharedEnd end(log);
    EXPECT_EQ(SharedEnd::of(log), 0U);
    end.set(0x1234);
  }
  EXPECT_EQ(test::read_file(folder / "shared"), "\x34\x12\0\0\0\0\0\0\xcb\xed\xff\xff\xff\xff\xff\xff"s);
  const SharedEnd again(log);
  EXPECT_EQ(SharedEnd::of(log), 0x1234U);
  SharedEnd::remove(log);
  EXPECT_EQ(SharedEnd::of(log), std::nullopt);
}

TEST_F(SharedEndOfALog, HalfWritten_CountsAsZero) {
  test::write_file(folder / "shared", "\x35\x12\0\0\0\0\0\0\xcb\xed\xff\xff\xff\xff\xff\xff"s);
  EXPECT_EQ(SharedEnd::of(log), 0U);
}

TEST_F(SharedEndOfALog, ReaderThatStopsThere_KeepsNothingOfWhatLiesBeyond) {
  test::LogBuilder shared;
  shared.add(kMarkingStart).add(numbered(1)).commit();
  test::write_file(log, test::LogBuilder(shared).add(numbered(2)).commit().bytes());
  Reader reader(log);
  reader.stop_at(shared.bytes().size());
  EXPECT_THAT(read_on(reader), ElementsAre(1));
  EXPECT_EQ(reader.end(), Reader::End::Clean);

  test::write_file(log, shared.add(numbered(7)).commit().bytes());
  reader.stop_at(0);
  EXPECT_THAT(read_on(reader), ElementsAre());
  reader.stop_at(shared.bytes().size() + 100);
  EXPECT_THAT(read_on(reader), ElementsAre(7));
}

}  // namespace
}  // namespace ordergate::journal
