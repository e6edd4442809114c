#include "tests/compatibility/pin/day.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>

#include "core/protocol/tmp/codec.hpp"
#include "tests/compatibility/pin/tap.hpp"
#include "tests/compatibility/rig/observations.hpp"
#include "tests/e2e/rig/trader.hpp"

namespace ordergate::test {
namespace {

namespace fs = std::filesystem;

void ask(RawFix& fix, std::string_view type, std::string_view fields, int answers = 1) {
  fix.send(type, fields);
  while (answers-- > 0) fix.read();
}

// Leaves the chain f1, f2, f3 working as A0009.
void trade_by_fix_in_the_morning(RawFix& fix) {
  log_on(fix, "demo", 1);
  ask(fix, "D", "11=f1|55=TXFA7|54=1|38=9|40=2|44=22990|");
  ask(fix, "G", "11=f2|41=f1|38=8|");
  ask(fix, "G", "11=f3|41=f2|40=2|44=22995|");
  ask(fix, "D", "11=f4|1=11|55=TXFA7|54=2|38=2|40=2|44=22995|59=3|", 3);
  ask(fix, "D", "11=f5|55=TXFA7|54=1|38=20000|40=2|44=22990|");  // over the limit
  ask(fix, "F", "11=f6|41=unknown|");
}

void trade_by_fix_in_the_afternoon(RawFix& fix) {
  ask(fix, "D", "11=g7:1|55=MXFA7|54=1|38=1|40=2|44=22000|");
  ask(fix, "F", "11=f8|41=g7:1|");
  ask(fix, "D", "11=f9|55=MXFA7|54=1|38=1|40=2|44=22001|");
  ask(fix, "q", "11=f10|530=1|55=MXFA7|", 2);
  ask(fix, "H", "11=f1|");
  ask(fix, "D", "11=f11|55=TXFA7|54=1|38=1|40=2|");      // no price
  ask(fix, "D", "11=f12|55=TXFA7|38=1|40=2|44=22990|");  // no side
  ask(fix, "5", "");
}

// Fills orders of the first native session and of the FIX session, which have both left, and then halts.
void trade_by_console_in_the_afternoon(const Site& site) {
  site.console(
      "set TwfNew Symbol=XJFL9|Side=S|Pri=7990|Qty=4|IvacNo=11\nsend TwfNew\n"
      "set TwfNew Symbol=TXFA7|Pri=22995|Qty=1\nsend TwfNew\n"
      "set TwfNew Pri=23100\nsend TwfNew\n",
      "alice");
  site.console(
      "set TwfNew Symbol=XJFL9|Side=B|Pri=7000|Qty=1|IvacNo=1234567\nsend TwfNew\n"
      "halt account 1234567\nwait\nhalt user alice\nwait\n");
}

// Stops the one thread that moves records from the ring to the file, as a disk that hangs would.
pid_t hold_recorder(pid_t gateway) {
  for (const auto& task : fs::directory_iterator("/proc/" + std::to_string(gateway) + "/task")) {
    if (read_file(task.path() / "comm").find("record") == std::string::npos) continue;
    const pid_t thread = std::stoi(task.path().filename());
    if (::ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) != 0) throw_errno("cannot hold the recorder thread");
    ::ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr);
    ::waitpid(thread, nullptr, __WALL);
    return thread;
  }
  throw std::runtime_error("the gateway has no recorder thread");
}

std::string requests_in(const Tap& line) {
  std::string sent;
  for (const Tap::Chunk& chunk : line.chunks()) sent += chunk.to_server ? chunk.bytes : "";
  std::string requests;
  std::string_view rest = sent;
  for (tmp::Frame frame; (frame = tmp::next_frame(rest)).framing == tmp::Framing::Complete;) {
    if (frame.type == tmp::MessageType::R01) requests += frame.bytes;
    rest.remove_prefix(frame.bytes.size());
  }
  return requests;
}

void kill_with_an_order_unanswered(Site& site, const Tap& line, pid_t recorder) {
  const std::size_t before = requests_in(line).size();
  site.rig.exchange->signal(SIGSTOP);
  const Process console({{site.path_of("oms-client"), "-a", site.rig.address(), "-u", "demo"},
                         "set TwfNew Symbol=XJFL9|Side=S|Pri=9000|Qty=5|IvacNo=11\nsend TwfNew\n",
                         {"OMS_PASSWORD=demo"}});
  await_true("the last order to leave", [&] { return requests_in(line).size() > before; });
  site.rig.gateway->signal(SIGKILL);
  ::waitpid(recorder, nullptr, __WALL);
  site.rig.gateway->wait();
}

}  // namespace

void trade_day(Site& site, const std::string& day) {
  const fs::path folder = site.release / day;
  fs::create_directories(folder);
  site.start_exchange();
  const Tap line(site.rig.exchange_port);
  site.start_gateway({"exchange.lines.0.address=127.0.0.1:" + std::to_string(line.port())});

  site.console(site.pinned("tour.txt"));
  RawFix fix(site.fix_port);
  trade_by_fix_in_the_morning(fix);
  await_true("the morning to be in the file",
             [&] { return read_file(site.rig.log_file()).find("f6\t") != std::string::npos; });
  const pid_t recorder = day == "killed" ? hold_recorder(site.rig.gateway->pid()) : 0;
  trade_by_fix_in_the_afternoon(fix);
  trade_by_console_in_the_afternoon(site);
  write_file(folder / "epoch.txt", std::to_string(raw(Trader(site.rig).client().epoch())) + '\n');
  if (recorder != 0) {
    kill_with_an_order_unanswered(site, line, recorder);
  } else if (site.rig.gateway->stop() != 0) {
    throw std::runtime_error("the gateway did not stop cleanly");
  }

  write_file(folder / "omstw.log", read_file(site.rig.log_file()));
  write_file(folder / "requests.tmp", requests_in(line));
  write_file(folder / "fix-next-seq.txt", std::to_string(fix.next_seq) + '\n');
  for (const auto& entry : fs::directory_iterator(site.rig.dir.path())) {
    if (entry.path().extension() != ".ring") continue;
    const std::string ring = read_file(entry.path());
    write_file(folder / entry.path().filename(), ring.substr(0, ring.find_last_not_of('\0') + 1));
  }
}

}  // namespace ordergate::test
