#include "tests/compatibility/rig/observations.hpp"

#include <set>

#include "core/base/text.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::test {
namespace {

std::string output_of(const Launch& launch) {
  const Finished finished = run(launch);
  if (finished.status != 0) throw std::runtime_error(launch.arguments.front() + " failed: " + finished.errors);
  return finished.output;
}

std::string fix_line(std::string_view message) {
  // The gateway makes its Logon and its gap fills now. The times in any other message are the day's.
  const bool made_now = fix_field(message, 35) == "4" || fix_field(message, 35) == "A";
  std::string line;
  for (const std::string_view field : split(message, '\x01')) {
    const std::string_view tag = cut(field, '=').first;
    if (tag.empty() || tag == "9" || tag == "10" || tag == "52" || (made_now && tag == "122")) continue;
    line.append(line.empty() ? "" : " ").append(field);
  }
  return line + '\n';
}

// An order's history ends with the restart that has just happened, whose stamp differs from run to run.
std::string without_restart_stamp(std::string row) {
  constexpr std::string_view kRestart = "0\trestart\t";
  if (row.starts_with(kRestart)) row.replace(kRestart.size(), row.find('\t', kRestart.size()) - kRestart.size(), "-");
  return row;
}

}  // namespace

std::string tables(const Site& site, const std::vector<std::string>& commands) {
  Trader trader(site.rig);
  std::string text;
  for (const std::string& command : commands) {
    const Trader::Reply reply = trader.command(command);
    if (reply.failed) throw std::runtime_error(command + ": " + reply.text);
    if (!text.empty()) text += '\n';
    for (const std::string& row : lines_of(reply.rows)) text.append(without_restart_stamp(row)).append("\n");
  }
  return text;
}

std::string halts(const Site& site) {
  const std::string status = Trader(site.rig).command("status").text;
  const std::size_t at = status.find("halted: ");
  if (at == std::string::npos) throw std::runtime_error("nothing is halted: " + status);
  return status.substr(at) + '\n';
}

std::string frame_line(const RawClient::Message& frame) {
  return std::to_string(raw(frame.type)) + ',' + to_hex(frame.fields) + ',' + to_hex(frame.text) + '\n';
}

RawClient::Message frame_from(std::string_view line) {
  const auto parts = split(line, ',');
  return {native::MessageType{parse_integer<std::uint16_t>(parts.at(0)).value()}, from_hex(parts.at(1)),
          from_hex(parts.at(2))};
}

std::string resumed_session(const Site& site, const std::string& day) {
  RawClient client(site.rig);
  const Epoch epoch{std::stoull(site.pinned(day + "/epoch.txt"))};
  RawClient::Message frame =
      client.log_on("demo", "demo", {.session = SessionId{1}, .epoch = epoch, .last_report = ReportNumber{2}});
  frame.text.clear();  // SCRAM's signature
  std::string text = frame_line(frame);
  while (frame.type != native::MessageType::CaughtUp) {
    frame = client.read();
    if (frame.type != native::MessageType::Heartbeat) text += frame_line(frame);
  }
  return text;
}

std::uint32_t next_fix_seq(const Site& site, const std::string& day) {
  return static_cast<std::uint32_t>(std::stoul(site.pinned(day + "/fix-next-seq.txt")));
}

std::string log_on(RawFix& fix, const std::string& password, std::uint32_t next_seq) {
  fix.next_seq = next_seq;
  fix.send("A", "98=0|108=0|554=" + password + '|');
  return fix.read();
}

std::string resent_messages(RawFix& fix, const std::string& password, std::uint32_t next_seq) {
  std::string text = fix_line(log_on(fix, password, next_seq));
  fix.send("2", "7=1|16=0|");
  fix.send("1", "112=end|");  // its answer comes behind the resend
  for (std::string message = fix.read(); fix_field(message, 112) != "end"; message = fix.read()) {
    text += fix_line(message);
  }
  return text;
}

std::string without_timings(std::string_view output) {
  std::string text;
  for (const std::string& line : lines_of(output)) {
    text.append(line, 0, line.find(" in ", line.find(" unanswered="))).append("\n");
  }
  return text;
}

std::string metric_names(const Site& site) {
  std::set<std::string> names;
  for (std::string line : lines_of(site.scraper.text())) {
    if (line.starts_with("# TYPE ordergate_")) names.insert(line.substr(2));
    if (!line.starts_with("ordergate_")) continue;
    line.erase(line.rfind(' '));
    std::erase(line, '}');
    std::ranges::replace(line, '{', ',');
    std::string series;
    for (const std::string_view word : split(line, ',')) {
      if (word.starts_with("le=") || word.starts_with("version=")) continue;
      series.append(series.empty() ? "" : " ").append(word);
    }
    names.insert(series);
  }
  std::string text;
  for (const std::string& name : names) text.append(name).append("\n");
  return text;
}

std::string checked_configuration(const Site& site, bool with_overrides) {
  Launch launch{{site.path_of("oms-gateway"), "--check", "--config", site.release / "gateway.yaml"}};
  for (const std::string& set : with_overrides ? lines_of(site.pinned("overrides.txt")) : Sets()) {
    launch.arguments.insert(launch.arguments.end(), {"--set", set});
  }
  return output_of(launch);
}

std::string strategy_output(const Site& site, const std::filesystem::path& strategy) {
  site.console("set TwfNew Symbol=TXFA7|Side=S|Pri=23001|Qty=1|IvacNo=11\nsend TwfNew\n");
  return output_of({{strategy, site.rig.address(), "demo"}, "", {"OMS_PASSWORD=demo"}});
}

}  // namespace ordergate::test
