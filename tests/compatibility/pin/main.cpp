// Saves in FOLDER what a release's programs make and print. run.sh runs it.
// Usage: pin-release PROGRAMS STRATEGY FOLDER
#include <iostream>

#include "tests/compatibility/pin/day.hpp"
#include "tests/compatibility/pin/tap.hpp"
#include "tests/compatibility/rig/observations.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;

// Each frame on a line, after '>' if the client sent it and '<' if the gateway did.
std::string frames_in(const Tap& tap) {
  std::string text;
  std::array<std::string, 2> streams;
  for (const Tap::Chunk& chunk : tap.chunks()) {
    std::string& stream = streams[chunk.to_server ? 1 : 0].append(chunk.bytes);
    for (;;) {
      const native::Frame frame = native::next_frame(stream, native::kMaxGatewayFrameBytes);
      if (frame.status != native::Frame::Status::Whole) break;
      if (frame.type != native::MessageType::Heartbeat) {
        text += (chunk.to_server ? '>' : '<') +
                frame_line({frame.type, std::string(frame.fields), std::string(frame.text)});
      }
      stream.erase(0, frame.size_bytes);
    }
  }
  return text;
}

void pin_interfaces(const fs::path& folder, const fs::path& programs, const fs::path& strategy) {
  Site site(folder, programs);
  write_file(folder / "check.yaml", checked_configuration(site, false));
  write_file(folder / "check-with-overrides.yaml", checked_configuration(site, true));

  site.start_exchange();
  site.start_gateway({site.scraper.set()});
  const Tap tap(site.rig.gateway_port);
  write_file(folder / "tour.out", without_timings(site.console(site.pinned("tour.txt"), "demo", tap.port()).output));
  write_file(folder / "tour.frames", frames_in(tap));
  write_file(folder / "metrics.txt", metric_names(site));

  Site for_benchmark(folder, programs);
  for_benchmark.start_exchange();
  for_benchmark.start_gateway(kRoomForBenchmark);
  write_file(folder / "benchmark.out", without_timings(for_benchmark.console(site.pinned("benchmark.txt")).output));

  Site for_strategy(folder, programs);
  for_strategy.start_exchange();
  for_strategy.start_gateway();
  write_file(folder / "strategy.out", strategy_output(for_strategy, strategy));
}

void pin_day(const fs::path& folder, const fs::path& programs, const std::string& day) {
  Site trading(folder, programs);
  trade_day(trading, day);
  const auto save = [&](std::string_view name, std::string_view text) { write_file(folder / day / name, text); };

  Site site(folder, programs);
  fs::current_path(folder / day);  // the CSV names its log
  save("dump.jsonl", site.analyse({"dump", "omstw.log", "--format", "json"}));
  save("requests.csv", site.analyse({"omstw.log", "--format", "csv"}));

  site.resume(day);
  save("resumed.frames", resumed_session(site, day));
  save("tables.txt", tables(site, kDayCommands));
  save("halts.txt", halts(site));
  RawFix fix(site.fix_port);
  save("resend.fix", resent_messages(fix, "demo", next_fix_seq(site, day)));
  RawFix copies(site.fix_port, "BACKOFFICE");
  save("drop-copy.fix", resent_messages(copies, "secret", 1));

  Site next_day(folder, programs);
  next_day.restore(day, Site::kEarlierDay);
  next_day.start_exchange();
  next_day.start_gateway();
  save("next-day.txt", tables(next_day, kNextDayCommands));
}

}  // namespace
}  // namespace ordergate::test

int main(int argc, char** argv) try {
  using std::filesystem::absolute;
  if (argc != 4) throw std::runtime_error("usage: pin-release PROGRAMS STRATEGY FOLDER");
  const auto programs = absolute(argv[1]);
  const auto folder = absolute(argv[3]);
  ordergate::test::pin_interfaces(folder, programs, absolute(argv[2]));
  for (const char* day : {"stopped", "killed"}) ordergate::test::pin_day(folder, programs, day);
} catch (const std::exception& error) {
  std::cerr << "pin-release: " << error.what() << '\n';
  return 1;
}
