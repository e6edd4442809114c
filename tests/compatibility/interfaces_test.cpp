// What the release's users wrote or built, with today's programs: configuration, scripts, clients and dashboards.
#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include "core/protocol/native/scram.hpp"
#include "tests/compatibility/expect_kept.hpp"

namespace ordergate::test {
namespace {

using native::MessageType;

void expect_keys_kept(const YAML::Node& released, const YAML::Node& today, const std::string& path = "") {
  ASSERT_TRUE(today.IsDefined()) << path;
  if (released.IsMap()) {
    for (const auto& entry : released) {
      const std::string key = entry.first.Scalar();
      expect_keys_kept(entry.second, today[key], std::string(path).append(".").append(key));
    }
  } else if (released.IsSequence()) {
    ASSERT_EQ(today.size(), released.size()) << path;
    for (std::size_t i = 0; i < released.size(); ++i)
      expect_keys_kept(released[i], today[i], path + '.' + std::to_string(i));
  } else {
    EXPECT_EQ(today.Scalar(), released.Scalar()) << path;
  }
}

// The header is spelled out, so that a change to today's framing can't change the release's bytes with it.
std::string bytes_of_frame(const RawClient::Message& frame) {
  const std::array<std::uint16_t, 3> header{static_cast<std::uint16_t>(6 + frame.fields.size() + frame.text.size()),
                                            raw(frame.type), static_cast<std::uint16_t>(frame.fields.size())};
  return std::string(bytes_of(header)) + frame.fields + frame.text;
}

class ReleasedInterface : public testing::Test {
 protected:
  void start(const Sets& sets = {}) {
    site.start_exchange();
    site.start_gateway(sets);
  }

  Site site;
};

TEST_F(ReleasedInterface, Configuration_KeepsEveryValueAndDefault) {
  expect_keys_kept(YAML::Load(site.pinned("check.yaml")), YAML::Load(checked_configuration(site, false)));
  expect_keys_kept(YAML::Load(site.pinned("check-with-overrides.yaml")), YAML::Load(checked_configuration(site, true)));
}

TEST_F(ReleasedInterface, ConsoleScript_PrintsWhatItDid) {
  start();
  expect_lines_kept(site.pinned("tour.out"), without_timings(site.console(site.pinned("tour.txt")).output));
}

TEST_F(ReleasedInterface, BenchmarkScript_PrintsWhatItDid) {
  start(kRoomForBenchmark);
  expect_lines_kept(site.pinned("benchmark.out"), without_timings(site.console(site.pinned("benchmark.txt")).output));
}

TEST_F(ReleasedInterface, ExampleStrategy_TradesAsItDid) {
  start();
  EXPECT_EQ(strategy_output(site, program("released-strategy")), site.pinned("strategy.out"));
}

TEST_F(ReleasedInterface, Metrics_KeepTheirNamesTypesAndLabels) {
  start({site.scraper.set()});
  site.console(site.pinned("tour.txt"));
  expect_lines_kept(site.pinned("metrics.txt"), metric_names(site));
}

TEST_F(ReleasedInterface, ClientBytes_GetTheSameAnswers) {
  start();
  RawClient client(site.rig);
  native::ScramClient scram("demo", "demo");
  std::string challenge;
  std::size_t reports = 0;
  for (const std::string& line : lines_of(site.pinned("tour.frames"))) {
    SCOPED_TRACE(line);
    RawClient::Message released = frame_from(line.substr(1));
    if (line.front() == '>') {
      if (released.type == MessageType::Logon) released.text = scram.first_message();
      if (released.type == MessageType::Proof) released.text = scram.final_message(challenge).value();
      ASSERT_TRUE(client.write(bytes_of_frame(released)));
      continue;
    }
    RawClient::Message today = client.read();
    while (today.type == MessageType::Heartbeat) today = client.read();
    // SCRAM's texts and the epoch are random.
    if (today.type == MessageType::Challenge) challenge = released.text = today.text;
    if (today.type == MessageType::Welcome) {
      released.text = today.text;
      released.fields.replace(0, sizeof(Epoch), today.fields, 0, sizeof(Epoch));
    }
    expect_frame_kept(released, today);
    if (HasFailure()) return;
    reports += today.type == MessageType::Report ? 1 : 0;
  }
  EXPECT_GT(reports, 20U);
}

}  // namespace
}  // namespace ordergate::test
