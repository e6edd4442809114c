#include "client/console/console.hpp"

#include <fmt/core.h>
#include <poll.h>

#include "core/platform/clock.hpp"

namespace ordergate::console {
namespace {

using namespace std::chrono_literals;
using client::Link;
using Status = client::Submission::Status;

constexpr Nanos kLinkPatience = 10s;
constexpr Nanos kAnswerPatience = 5s;
constexpr Nanos kTabPatience = 1s;
constexpr Nanos kNoteInterval = 1s;
constexpr Nanos kAskAgain = 20ms;
constexpr Nanos kLongestSleep = 250ms;  // bounds the wait of a Ctrl-C that comes just before a sleep
constexpr std::uint32_t kMaxShownBurst = 100;
constexpr std::uint32_t kRequestsPerRead = 128;

}  // namespace

volatile std::sig_atomic_t interrupted = 0;

Console::Console(const client::Options& options, Mode mode, Display& display)
    : options_(options), mode_(mode), display_(display), client_(options, *this) {}

bool Console::execute(std::string_view line) {
  Command command;
  try {
    command = parse_command(line);
  } catch (const InputError&) {
    change_mistyped_ = true;
    throw;
  }
  std::visit([this](const auto& each) { this->run(each); }, command);
  display_.flush();
  return !std::holds_alternative<Quit>(command);
}

bool Console::idle(int input) {
  serve(kNever, input);
  pollfd readable{input, POLLIN};
  return ::poll(&readable, 1, 0) > 0;
}

void Console::finish() {
  if (total_.awaited() + total_.unknown > 0) run(Wait{});
  print_unshown();
  display_.flush();
}

void Console::serve(Stamp until, int wake_on) {
  const Stamp now = monotonic_now();
  if (client_.link() == Link::Closed) throw LinkLost("the session has ended: " + link_news_);
  if (mode_ == Mode::Script && now - down_since_ > kLinkPatience + options_.reconnect_delay) {
    throw LinkLost(fmt::format("gave up on the lost link, with {}: {}", total_.text(), link_news_));
  }
  if (now >= next_note_) {
    next_note_ = now + kNoteInterval;
    burst_ ? display_.progress(burst_->text()) : print_unshown();
  }
  if (until > now) display_.flush();
  client_.poll(until > now ? std::min(until - now, kLongestSleep) : Nanos{}, wake_on);
}

template <class Condition>
bool Console::serve_until(Condition holds, Stamp deadline) {
  while (!holds()) {
    if (interrupted != 0 || monotonic_now() >= deadline) return false;
    serve(deadline);
  }
  return true;
}

template <class Count>
void Console::settle(Count awaited) {
  for (std::uint64_t before = awaited(); before > 0; before = awaited()) {
    if (serve_until([&] { return awaited() < before; }, monotonic_now() + kAnswerPatience)) continue;
    if (interrupted != 0 || mode_ == Mode::Interactive || client_.link() == Link::Up) return;
  }
}

void Console::let_script_catch_up() {
  if (mode_ == Mode::Script) settle([&] { return total_.awaited(); });
}

void Console::require_link() {
  if (mode_ == Mode::Script) serve_until([&] { return client_.link() == Link::Up; });
  if (client_.link() != Link::Up) throw std::runtime_error("the link is down: " + link_news_);
}

void Console::print_unshown() {
  display_.print(unshown_rejects_.take_lines());
  display_.own_up();
}

void Console::send_one(const Request& request) {
  require_link();
  print_unshown();
  burst_.emplace().start = monotonic_now();
  next_note_ = kNever;  // one request has no progress to show
  const auto close = [&] {
    next_note_ = {};
    return *std::exchange(burst_, {});
  };
  try {
    if (submit(request, client::Write::Now)) settle([&] { return burst_->deferred ? 0 : burst_->awaited(); });
  } catch (const std::exception&) {
    close();
    throw;
  }
  if (close().awaited() > 0) display_.print("no answer yet; the request stands, and its report will follow\n");
  print_unshown();
}

void Console::run(const Set& set) {
  const bool before = std::exchange(change_mistyped_, true);  // and so it stays, if this throws
  form(set.form).set(set.assignments);
  change_mistyped_ = before && set.form != Form::TwfChg;
  display_.print(form(set.form).text() + '\n');
}

void Console::run(const Send& send) {
  Burst burst(send, form(send.form));
  if (burst.infers_cancel() && change_mistyped_) {
    throw InputError("this would cancel, and an earlier line was refused; check the template with: set TwfChg");
  }
  require_link();
  print_unshown();
  burst_.emplace().round_trips.reserve(send.count);
  display_.mute(send.count > kMaxShownBurst);
  try {
    send_all(send, burst);
    settle([&] { return send.count == 1 && burst_->deferred ? 0 : burst_->awaited(); });
  } catch (const std::exception&) {
    close_burst(send, burst);
    throw;
  }
  close_burst(send, burst);
}

void Console::send_all(const Send& send, Burst& burst) {
  const bool paced = send.interval > Nanos{};
  const Stamp start = burst_->start = monotonic_now();
  next_note_ = start + kNoteInterval;
  std::uint32_t unwritten = 0;
  std::uint32_t since_read = 0;
  for (std::uint32_t i = 0; i < send.count && interrupted == 0; ++i) {
    const Stamp planned = paced ? start + i * send.interval : Stamp{};
    while (paced && monotonic_now() < planned) {
      serve(planned);
      if (interrupted != 0) return;
      since_read = 0;
    }
    const bool writes = paced || ++unwritten == batch_size_;
    if (!submit(burst.at(i, planned), writes ? client::Write::Now : client::Write::Later)) return;
    ++since_read;
    if (!writes) continue;
    unwritten = 0;
    if (since_read >= kRequestsPerRead) {
      serve({});
      since_read = 0;
    }
  }
}

// False if interrupted.
bool Console::submit(const Request& request, client::Write write) {
  const auto* order = std::get_if<client::NewOrder>(&request.message);
  while (interrupted == 0) {
    const client::Submission submission = order != nullptr
                                              ? client_.submit(*order, request.symbol.view(), write)
                                              : client_.change(std::get<client::Change>(request.message), write);
    if (submission) {
      ++total_.sent;
      ++burst_->sent;
      display_.log(Topic::Requests, [&] { return line_for(request, submission.id); });
      return true;
    }
    serve(kNever);
    require_link();
  }
  return false;
}

void Console::close_burst(const Send& send, const Burst& burst) {
  client_.flush();
  BurstTally tally = *std::exchange(burst_, {});
  if (send.step_order_number && tally.sent > 0) {
    const OrderNumber last = burst.order_number(static_cast<std::uint32_t>(tally.sent - 1));
    form(send.form).set({{"OrdNo", std::string(last.view())}});
  }
  display_.mute(false);
  display_.print(fmt::format("{}{}{}{}: {}\n", name_of(send.form), send.group.empty() ? "" : " ", send.group,
                             tally.sent < send.count ? " (stopped)" : "", tally.summary()));
  print_unshown();
}

void Console::run(const Wait& wait) {
  const Stamp deadline = monotonic_now() + wait.timeout;
  const bool answered = serve_until([&] { return total_.awaited() == 0; }, deadline);
  const bool cancelled = answered && await_mass_cancel(deadline);
  print_unshown();
  display_.print(fmt::format("total: {}\n", total_.text()));
  if (!answered && interrupted == 0) {
    throw std::runtime_error(fmt::format("timed out with {} unanswered; see: orders state=open", total_.awaited()));
  }
  if (!cancelled && interrupted == 0) {
    throw std::runtime_error("timed out with orders still to be cancelled; see: orders state=cancelling");
  }
  if (total_.unknown > 0 && mode_ == Mode::Script) {
    throw std::runtime_error(fmt::format("a lost session left {} unanswered; see: orders", total_.unknown));
  }
}

// The cancels of `halt` and `cancel all` are the gateway's own requests, so it has to be asked about them.
bool Console::await_mass_cancel(Stamp deadline) {
  while (mass_cancel_) {
    if (!serve_until([&] { return open_commands_ == 0 && client_.link() == Link::Up; }, deadline)) return false;
    const OpenCommand left = ask("orders state=cancelling last=1", {.shown = false}, deadline);
    mass_cancel_ = !left.done || left.failure || left.has_rows;
    if (mass_cancel_) serve_until([] { return false; }, monotonic_now() + kAskAgain);
    if (interrupted != 0 || monotonic_now() >= deadline) break;
  }
  return !mass_cancel_;
}

void Console::run(const LogFlags& log) {
  if (!log.flags) return display_.print(display_.log_setting() + '\n');
  display_.log_to(*log.flags, log.file);
  display_.log(Topic::Configuration, [&] { return connection_text(); });
}

void Console::run(const Remote& remote) {
  if (const auto failure = run_at_gateway(remote.line)) throw std::runtime_error(*failure);
}

std::optional<std::string> Console::run_at_gateway(const std::string& line) {
  if (!line.starts_with("halt")) {
    // A command that takes risk away does not wait for the answers to earlier requests.
    const bool is_urgent = line.starts_with("cancel") || line.starts_with("close-only");
    if (!is_urgent) let_script_catch_up();
    if (!serve_until([&] { return open_commands_ == 0; }) || interrupted != 0) return std::nullopt;
  }
  require_link();
  if (auto failure = ask(line, {.shown = true}, kNever).failure) return failure;
  mass_cancel_ = mass_cancel_ || line.starts_with("halt") || line.starts_with("cancel all");
  return std::nullopt;
}

// At the prompt the wait is bounded, so that an order doesn't leave long after it was typed.
std::optional<Listing> Console::look_up(const std::string& line, bool first_table_only) {
  const Stamp deadline = mode_ == Mode::Script ? kNever : monotonic_now() + kAnswerPatience;
  while (interrupted == 0) {
    if (monotonic_now() >= deadline) throw std::runtime_error("the gateway does not answer; nothing was sent");
    require_link();
    if (auto listing = ask_unseen(line, first_table_only, deadline)) return listing;
  }
  return std::nullopt;
}

std::optional<Listing> Console::ask_briefly(const std::string& line) {
  return ask_unseen(line, /*first_table_only=*/false, monotonic_now() + kTabPatience);
}

std::optional<Listing> Console::ask_unseen(const std::string& line, bool first_table_only, Stamp deadline) {
  if (!serve_until([&] { return open_commands_ == 0; }, deadline) || client_.link() != Link::Up) return std::nullopt;
  OpenCommand command = ask(line, {.shown = false, .first_table_only = first_table_only}, deadline);
  if (!command.done || client_.link() != Link::Up) return std::nullopt;
  return std::move(command.listing);
}

Console::OpenCommand Console::ask(std::string_view line, OpenCommand command, Stamp deadline) {
  const client::Submission submission = client_.command(line);
  if (submission.status == Status::BadText) throw InputError("the command is too long, or not plain ASCII");
  if (!submission) throw std::runtime_error("the gateway has yet to answer the earlier commands");
  ++open_commands_;
  command.id = submission.id;
  command_ = std::move(command);
  serve_until([&] { return command_->done; }, deadline);
  display_.print(command_->table.rest());  // of one that was interrupted
  return *std::exchange(command_, {});
}

void Console::run(ShowConfig) {
  display_.print(
      fmt::format("{}\nlink: {}\nbatch {}\n{}\n", connection_text(), link_news_, batch_size_, display_.log_setting()));
  for (const Form each : kForms) {
    std::string rows = fmt::format("\n{}\tvalue\ttakes\n", name_of(each));
    for (const auto& [name, takes] : fields_of(each)) {
      rows += fmt::format("  {}\t{}\t{}\n", name, form(each).get(name), takes);
    }
    display_.print(TableAligner().align(rows));
  }
}

void Console::run(Help) {
  std::string rows;
  for (const CommandHelp& help : commands())
    rows += fmt::format("{} {}\t{}\n", help.name, help.arguments, help.purpose);
  display_.print(TableAligner().align(rows));
}

std::string Console::connection_text() const {
  const double delay_s = std::chrono::duration<double>(options_.reconnect_delay).count();
  return fmt::format("gateway {}, user {}{}, reconnects {}", options_.address, options_.user,
                     options_.follow ? ", following" : "",
                     delay_s > 0 ? fmt::format("after {:g} s", delay_s) : "with back-off");
}

// A drop copy follows without being asked to, which shows in that the reports are of other users' orders.
std::string Console::line_of(const client::Report& report, std::string_view symbol) const {
  const bool is_followed = options_.follow || report.user.view() != options_.user;
  return line_for(report, symbol, is_followed ? &zone_ : nullptr);
}

void Console::on_answer(const client::Report& report, std::string_view symbol, client::RoundTrip trip) {
  total_.count(report);
  if (burst_ && trip.sent >= burst_->start) burst_->count(report, trip);
  const bool shown = display_.log(Topic::Reports, [&] { return line_of(report, symbol); });
  if (!shown && report.reject != RejectCode::None) unshown_rejects_.count(report);
}

void Console::on_report(const client::Report& report, std::string_view symbol) {
  const bool defers = report.event == EventKind::Queued || report.event == EventKind::InDoubt;
  if (burst_ && defers && report.session == client_.session()) burst_->deferred = true;
  display_.log(Topic::Reports, [&] { return line_of(report, symbol); });
}

void Console::on_rows(RequestId command, std::string_view lines) {
  if (!command_ || command_->id != command) return;
  command_->has_rows = true;
  if (command_->shown) return display_.print(command_->table.gather(lines));
  command_->listing.add(lines);
  if (command_->first_table_only && command_->listing.has_first_table()) command_->done = true;
}

void Console::on_done(RequestId command, bool failed, std::string_view text) {
  --open_commands_;
  if (!command_ || command_->id != command) return;
  command_->done = true;
  command_->listing.closing = escaped(text);
  command_->listing.failed = failed;
  display_.print(command_->table.rest());
  if (failed) {
    command_->failure = escaped(text);
  } else if (command_->shown && !text.empty()) {
    display_.print(escaped(text) + '\n');
  }
}

// Attempts that fail alike are told once.
void Console::on_link(Link link, std::string_view reason) {
  down_since_ = link == Link::Up ? kNever : std::min(down_since_, monotonic_now());
  if (std::exchange(link_news_, escaped(reason)) == escaped(reason)) return;
  display_.log(Topic::Link, [&] { return fmt::format("link {}: {}", link == Link::Up ? "up" : "down", link_news_); });
  if (link == Link::Up) display_.log(Topic::Configuration, [&] { return connection_text(); });
}

}  // namespace ordergate::console
