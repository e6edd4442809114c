// Time and peak memory of oms-analyser on a generated log, beside the time that only reading that log takes.
// Usage: analyser-bench [ORDERS], a million by default.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <random>

#include "core/journal/reader.hpp"
#include "tests/analyser/day.hpp"

namespace {

using namespace ordergate;
using namespace ordergate::test;
using Seconds = std::chrono::duration<double>;

// Each order trades at once. The log is written in parts, as a child inherits our peak memory.
void generate(const std::string& path, std::size_t orders, std::size_t groups) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<> spread(0, 0.8);
  const auto around = [&](double ns) { return Nanos(static_cast<std::int64_t>(ns * spread(random))); };
  std::ofstream file(path, std::ios::binary);
  Day day;
  std::size_t header_bytes = 0;
  for (std::size_t i = 1; i <= orders; ++i) {
    day.add({.t1 = 1s + 20us * static_cast<std::int64_t>(i),
             .inbound = around(15'000),
             .ring = around(500),
             .core = around(800),
             .send = around(9'000),
             .exchange = around(40'000),
             .client_order_id = fmt::format("g{}:{}", i % groups, i),
             .fills = true});
    if (i % 1000 != 0 && i != orders) continue;
    file << std::string_view(day.log.bytes()).substr(std::exchange(header_bytes, sizeof(journal::FileHeader)));
    day.log = LogBuilder();
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

Seconds read_only(const std::string& path) {
  const auto began = std::chrono::steady_clock::now();
  for (journal::Reader reader(path); reader.next();) {
  }
  return std::chrono::steady_clock::now() - began;
}

// Returns the time, and the peak memory in bytes.
std::pair<Seconds, double> measure(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program("oms-analyser"));
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
  const auto began = std::chrono::steady_clock::now();
  const pid_t child = ::fork();
  if (child == 0) {
    ::dup2(::open("/dev/null", O_WRONLY), STDOUT_FILENO);
    ::execv(pointers[0], pointers.data());
    ::_exit(127);
  }
  int status = -1;
  rusage usage{};
  if (child < 0 || ::wait4(child, &status, 0, &usage) < 0 || status != 0)
    throw std::runtime_error("oms-analyser failed");
  return {std::chrono::steady_clock::now() - began, 1024 * static_cast<double>(usage.ru_maxrss)};
}

using Case = std::pair<std::string, std::vector<std::string>>;

std::pair<Seconds, double> best_of_three(const Case& one) {
  return std::min({measure(one.second), measure(one.second), measure(one.second)});
}

void time_commands(const std::string& log, const std::string& page) {
  const Seconds floor = std::min({read_only(log), read_only(log), read_only(log)});
  fmt::print("{:<14}{:8.3f} s\n", "read only", floor.count());
  std::vector<Case> cases{{"table", {log}},
                          {"--stages", {log, "--stages"}},
                          {"classic", {log, "--format", "classic"}},
                          {"csv", {log, "--format", "csv"}},
                          {"explain", {"explain", log}},
                          {"report", {"report", log, "-o", page}},
                          {"positions", {"positions", log}},
                          {"audit", {"audit", log}}};
  for (const std::string command : {"fills", "orders"}) {
    for (const char* format : {"table", "csv", "json"})
      cases.push_back({command + ' ' + format, {command, log, "--format", format}});
  }
  Seconds table{};
  for (const Case& one : cases) {
    const auto [time, bytes] = best_of_three(one);
    if (&one == cases.data()) table = time;
    fmt::print("{:<14}{:8.3f} s {:6.1f} x reading {:6.2f} x the table {:6.0f} MB\n", one.first, time.count(),
               time / floor, time / table, bytes / 1e6);
  }
  fmt::print("the report's page has {} kB\n", std::filesystem::file_size(page) / 1000);
}

// The same orders in one group, and each in a group of its own.
void weigh_groups(const std::string& log, const std::string& page) {
  constexpr std::size_t kGroups = 40'000;
  const std::vector<Case> cases{{"table", {log}},
                                {"--stages", {log, "--stages"}},
                                {"json", {log, "--format", "json", "--stages"}},
                                {"classic", {log, "--format", "classic"}},
                                {"csv", {log, "--format", "csv"}},
                                {"compare", {"compare", log, log, "--stages"}},
                                {"explain", {"explain", log}},
                                {"report", {"report", log, "-o", page}}};
  fmt::print("\n{} groups\n", kGroups);
  for (const Case& one : cases) {
    generate(log, kGroups, 1);
    const double few = measure(one.second).second;
    generate(log, kGroups, kGroups);
    const double many = measure(one.second).second;
    fmt::print("{:<14}{:6.0f} MB {:6.0f} bytes a group\n", one.first, many / 1e6, (many - few) / kGroups);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const auto orders = argc > 1 ? parse_integer<std::uint32_t>(argv[1]) : 1'000'000;
  if (argc > 2 || !orders || *orders == 0) throw std::runtime_error("usage: analyser-bench [ORDERS]");
  const TempDir folder;
  const std::string log = folder / "omstw.log";
  generate(log, *orders, 1);
  fmt::print("{} orders, {} MB of log; best of three runs\n", *orders, std::filesystem::file_size(log) / 1'000'000);
  time_commands(log, folder / "report.html");
  weigh_groups(log, folder / "report.html");
} catch (const std::exception& error) {
  fmt::print(stderr, "analyser-bench: {}\n", error.what());
  return 1;
}
