// A place where a release was installed: its configuration files, and the logs that it left. The programs that run
// there are today's in the tests, and the release's own while it is being pinned.
#pragma once

#include "tests/e2e/rig/scraper.hpp"

namespace ordergate::test {

// The lines of a text, each of which ends in a newline.
std::vector<std::string> lines_of(std::string_view text);

// Overrides for benchmark.txt, whose bursts would fill the small ring of overrides.txt.
inline const Sets kRoomForBenchmark{"capacity.orders=120000", "journal.ring_mb=128"};

class Site {
 public:
  // Names for the folder of a restored log, which hold whatever the date is.
  static constexpr std::string_view kToday = "99991231";
  static constexpr std::string_view kEarlierDay = "20200102";

  explicit Site(std::filesystem::path release = source_dir() / "tests/compatibility/0.1.0",
                std::filesystem::path programs = program(""));

  std::string pinned(const std::filesystem::path& name) const;
  std::filesystem::path path_of(std::string_view program) const { return programs_ / program; }

  void start_exchange();
  // With the release's overrides.txt, and then `more`. One that is running is killed first.
  void start_gateway(const Sets& more = {});
  Launch gateway_launch(const Sets& more) const;
  Finished console(const std::string& script, const std::string& user = "demo", std::uint16_t port = 0) const;
  // What oms-analyser prints. Throws if it fails or has a note on the log, as it has for one that isn't whole.
  std::string analyse(std::vector<std::string> arguments) const;

  // `day` is "stopped" or "killed". Puts its log, and its ring if it has one, where the gateway will find them.
  void restore(const std::string& day, std::string_view folder);
  // Starts an exchange that has the day's orders and reports, and a gateway on the day's log.
  void resume(const std::string& day, const Sets& more = {});

  const std::filesystem::path release;
  Rig rig;
  Scraper scraper;  // only for a gateway that is started with its set()
  const std::uint16_t fix_port = free_port();

 private:
  std::filesystem::path programs_;
};

}  // namespace ordergate::test
