// The release marks no ends of steps in its log, so a power cut may leave the log cut after any record, or within one.
#include <gmock/gmock.h>

#include "core/base/text.hpp"
#include "tests/compatibility/expect_kept.hpp"
#include "tests/compatibility/rig/tmp_replay.hpp"

namespace ordergate::test {
namespace {

constexpr std::size_t kShards = 4;

// Found without the project's reader, which is under test. The last record, the clean stop, is left out.
std::vector<std::size_t> ends_of_records(std::string_view log) {
  constexpr std::size_t kFileHeaderBytes = 32;
  constexpr std::size_t kSizeOffset = 4;
  std::vector<std::size_t> ends;
  for (std::size_t at = kFileHeaderBytes;
       (at += fields_from<std::uint16_t>(log.substr(at + kSizeOffset))) < log.size();) {
    ends.push_back(at);
  }
  return ends;
}

class PowerCut : public testing::TestWithParam<std::size_t> {};

TEST_P(PowerCut, AtAnyRecordOfTheReleasedLog_EndsWithTheReleasedPositions) {
  constexpr std::size_t kTornBytes = 9;
  const std::string log = Site().pinned("stopped/omstw.log");
  const std::vector<std::size_t> ends = ends_of_records(log);
  ASSERT_GT(ends.size(), 100U);
  for (std::size_t i = GetParam(); i < ends.size() && !HasFailure(); i += kShards) {
    const std::size_t size = ends[i] + (i % 3 == 0 ? kTornBytes : 0);
    SCOPED_TRACE("cut at " + std::to_string(size));
    Site site;
    site.restore("stopped", Site::kToday);
    std::filesystem::resize_file(site.rig.log_file(), size);
    site.start_exchange();
    replay_to_exchange(site.rig, site.pinned("stopped/requests.tmp"));
    site.start_gateway();

    const std::string released = site.pinned("stopped/tables.txt");
    expect_tables_kept(released.substr(0, released.find("\n\n") + 1), tables(site, {"positions"}));
    EXPECT_EQ(site.rig.gateway->stop(), 0);
    EXPECT_THAT(site.analyse({"dump", site.rig.log_file()}), testing::HasSubstr("after-loss"));
  }
}

INSTANTIATE_TEST_SUITE_P(Release010, PowerCut, testing::Range<std::size_t>(0, kShards));

// Shows that the tests of the killed day do depend on its ring.
TEST(KilledDay, WithoutItsRing_HasLostTheAfternoonsHalts) {
  Site site;
  site.restore("killed", Site::kToday);
  site.rig.lose_ring();
  site.start_exchange();
  replay_to_exchange(site.rig, site.pinned("killed/requests.tmp"));
  site.start_gateway();
  EXPECT_THAT(site.console("status\n").output, testing::Not(testing::HasSubstr("halted: ")));
  EXPECT_THAT(site.pinned("killed/halts.txt"), testing::HasSubstr("halted: "));
}

}  // namespace
}  // namespace ordergate::test
