#include "client/web/job_runner.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::web {
namespace {

using client::Link;

Response outcome_unknown(std::string_view why) {
  return refusal(Status::OutcomeUnknown, fmt::format("{}, so it may or may not have taken effect", why));
}

}  // namespace

JobRunner::~JobRunner() {
  for (Entry& entry : entries_) {
    finish(entry, entry.id == RequestId{} ? refusal(Status::NotLoggedOn, "the logon has ended")
                                          : outcome_unknown("the logon ended before the answer"));
  }
}

std::optional<std::string> JobRunner::why_closed() const {
  return client_.link() == Link::Closed ? std::optional(why_down_) : std::nullopt;
}

void JobRunner::add(Job job) {
  const auto* command = std::get_if<CommandLine>(&job.work);
  Kind kind = Kind::Cancel;
  if (command != nullptr) kind = command->is("halt") ? Kind::Halt : Kind::Command;
  if (std::cmp_greater_equal(std::ranges::count(entries_, kind, &Entry::kind), kMaxOfAKind))
    return job.respond(refusal(Status::TooManyRequests, fmt::format("{} such requests are waiting", kMaxOfAKind)));
  if (kind == Kind::Halt) drop_waiting_resumes();
  const AnswerTables tables(command != nullptr ? command->window : RowWindow{});
  entries_.push_back({.job = std::move(job), .kind = kind, .tables = tables});
}

// The halt would overtake them, and they would then undo it.
void JobRunner::drop_waiting_resumes() {
  for (Entry& entry : entries_) {
    if (entry.id == RequestId{} && entry.kind == Kind::Command && std::get<CommandLine>(entry.job.work).is("resume"))
      finish(entry, refusal(Status::NotSent, "a halt was given after it"));
  }
  forget_finished();
}

void JobRunner::forget_finished() {
  std::erase_if(entries_, [](const Entry& entry) { return !entry.job.respond && entry.id == RequestId{}; });
}

void JobRunner::poll(int wake_on) {
  for (Entry& entry : entries_) {
    const Nanos age = monotonic_now() - entry.job.asked_at;
    if (entry.id != RequestId{}) {
      if (age < kLongestAnswer) continue;
      // A command keeps its place, since the gateway takes no other until it has ended.
      finish(entry, outcome_unknown("the gateway has not answered in time"));
      if (entry.kind == Kind::Cancel) entry.id = {};
    } else if (client_.link() != Link::Up) {
      finish(entry, refusal(Status::NotSent, "the gateway is lost: " + why_down_));
    } else if (age > kLongestWait) {
      finish(entry, refusal(Status::NotSent, "the gateway is still busy with an earlier command"));
    } else if (has_its_turn(entry)) {
      start(entry);
    }
  }
  forget_finished();
  client_.poll(std::chrono::milliseconds(250), wake_on);
  forget_finished();
}

bool JobRunner::has_its_turn(const Entry& entry) const {
  return entry.kind == Kind::Cancel || std::ranges::none_of(entries_, [&](const Entry& other) {
           return other.kind == entry.kind && other.id != RequestId{};
         });
}

void JobRunner::start(Entry& entry) {
  const client::Submission submission =
      entry.kind == Kind::Cancel
          ? client_.change({.order_number = std::get<OrderNumber>(entry.job.work), .kind = RequestKind::Cancel})
          : client_.command(std::get<CommandLine>(entry.job.work).text);
  if (submission) entry.id = submission.id;
  if (submission.status == client::Submission::Status::BadText)
    finish(entry, refusal(Status::BadRequest, "the command is too long"));
}

void JobRunner::finish(Entry& entry, Response response) {
  if (entry.job.respond) std::exchange(entry.job.respond, nullptr)(std::move(response));
}

// Commands and cancels are numbered separately.
JobRunner::Entry* JobRunner::find(RequestId id, bool is_cancel) {
  const auto found = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.id == id && (entry.kind == Kind::Cancel) == is_cancel; });
  return found == entries_.end() ? nullptr : &*found;
}

void JobRunner::on_answer(const client::Report& report, std::string_view /*symbol*/, client::RoundTrip /*trip*/) {
  Entry* const entry = find(report.id, true);
  if (entry == nullptr) return;
  entry->id = {};
  if (report.reject == RejectCode::OutcomeUnknown) return finish(*entry, outcome_unknown("the session was lost"));
  const bool failed = report.reject != RejectCode::None;
  const std::string text = failed ? describe({report.reject, report.reject_limit, report.reject_actual})
                                  : fmt::format("order {} is {}", report.order_number.view(), name_of(report.state));
  finish(*entry, entry->tables.response(failed, text));
}

void JobRunner::on_rows(RequestId command, std::string_view lines) {
  if (Entry* const entry = find(command, false)) entry->tables.add(lines);
}

void JobRunner::on_done(RequestId command, bool failed, std::string_view text) {
  Entry* const entry = find(command, false);
  if (entry == nullptr) return;
  entry->id = {};
  finish(*entry, client_.link() == Link::Up ? entry->tables.response(failed, text)
                                            : outcome_unknown("the gateway was lost before it had answered"));
}

void JobRunner::on_link(Link /*link*/, std::string_view reason) { why_down_ = escaped(reason); }

}  // namespace ordergate::web
