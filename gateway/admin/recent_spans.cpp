#include "gateway/admin/recent_spans.hpp"

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {
namespace {

using journal::RecordType;

// A request that is still unanswered after so many later ones is forgotten.
constexpr std::size_t kMostOpen = 262'144;

std::optional<Nanos> between(Stamp from, Stamp to) noexcept {
  return from == Stamp{} || to == Stamp{} ? std::nullopt : std::optional(to - from);
}

void count_span(RecentSpans::Slot& slot, const TimedRequest& request, SpanKind kind) noexcept {
  if (const auto span = request.span(kind)) slot.spans[raw(kind)].add(*span);
}

void keep_if_slow(std::vector<TimedRequest>& slowest, const TimedRequest& request) {
  const auto length = [](const TimedRequest& each) { return each.t2 - each.t1; };
  if (slowest.size() == RecentSpans::kSlowestPerSlot) {
    if (length(request) <= length(slowest.back())) return;
    slowest.pop_back();
  }
  slowest.insert(std::ranges::upper_bound(slowest, length(request), std::greater(), length), request);
}

}  // namespace

std::optional<Nanos> TimedRequest::span(SpanKind which) const noexcept {
  switch (which) {
    case SpanKind::Inbound:
      return between(t0, t1);
    case SpanKind::Ring:
      return between(t1, dequeued);
    case SpanKind::Core:
      return between(dequeued, held != Stamp{} ? held : presend);
    case SpanKind::Standby:
      return between(held, presend);
    case SpanKind::Send:
      return between(presend, t2);
    case SpanKind::Gateway:
      return between(t1, t2);
    case SpanKind::Outbound:
      return between(t0, t2);
    case SpanKind::Exchange:
      return between(t2, t3);
  }
  return std::nullopt;
}

void RecentSpans::mark(Stamp now, std::uint64_t log_end) {
  if (start_of_slot(now) == start_of_slot(marks_.back().at)) return;
  marks_.push_back({now, std::max(log_end, marks_.back().log_end)});
  const Stamp first = first_slot(now, kWindow);
  while (marks_.size() > 1 && marks_[1].at < first) marks_.pop_front();
  slots_.erase(slots_.begin(), slots_.lower_bound(first));
  senders_.clear();
  if (reader_ && reader_->offset() < marks_.front().log_end) {
    reader_.reset();
    open_.clear();
  }
}

RecentSpans::Progress RecentSpans::read_towards(std::uint64_t log_end, const CommandContext& context) {
  if (!reader_) reader_.emplace(context.history.reader_from(marks_.front().log_end));
  for (std::size_t read = 0; read < History::kRecordsPerStep; ++read) {
    if (reader_->offset() >= log_end) return Progress::CaughtUp;
    const auto record = reader_->next();
    if (!record) return Progress::AwaitsRecorder;
    if (record->type == RecordType::Request) take(record->as<journal::Request>(), context);
    if (record->type == RecordType::Sent) take(record->as<journal::Sent>(), record->text);
    if (record->type == RecordType::Event) take(record->as<journal::Event>());
  }
  return Progress::More;
}

void RecentSpans::take(const journal::Request& request, const CommandContext& context) {
  while (!open_.empty() && (open_.front().is_over || open_.size() >= kMostOpen)) open_.pop_front();
  const bool is_a_clients = request.t1 != Stamp{};
  const Sender sender = is_a_clients ? sender_of(request.session, context) : Sender{};
  const bool has_t0 = sender.shares_clock && (request.flags & journal::Request::kCoarseT0) == 0;
  open_.push_back({.t0 = has_t0 ? std::max(request.t0, Stamp{}) : Stamp{},
                   .t1 = request.t1,
                   .dequeued = request.dequeued,
                   .serial = request.serial,
                   .account = request.terms.account,
                   .user = sender.user,
                   .order_number = request.order_number,
                   .kind = request.kind,
                   .is_over = !is_a_clients});
}

void RecentSpans::take(const journal::Sent& sent, std::string_view serials) {
  for (std::size_t place = 0; place < journal::Sent::count_in(serials); ++place) {
    TimedRequest* request = find_open(journal::Sent::serial_in(serials, place));
    if (request == nullptr) continue;
    request->held = sent.held == Stamp{} ? Stamp{} : std::max(sent.held, request->dequeued);
    request->presend = sent.presend;
    request->t2 = sent.t2;
    Slot& slot = slots_[start_of_slot(sent.t2)];
    for (std::uint8_t kind = 0; kind < raw(SpanKind::Exchange); ++kind) count_span(slot, *request, SpanKind{kind});
    keep_if_slow(slot.slowest, *request);
  }
}

void RecentSpans::take(const journal::Event& event) {
  TimedRequest* request = event.outcome.answers() ? find_open(event.outcome.request) : nullptr;
  if (request == nullptr) return;
  request->is_over = true;
  request->order_number = event.outcome.order_number;  // a request that was queued had none
  if ((event.flags & (journal::Event::kFromExchange | journal::Event::kReplayed)) == journal::Event::kFromExchange) {
    request->t3 = event.at;
  }
  const auto slot = slots_.find(start_of_slot(request->t2));
  if (request->t2 == Stamp{} || slot == slots_.end()) return;
  count_span(slot->second, *request, SpanKind::Exchange);
  const auto slow = std::ranges::find(slot->second.slowest, request->serial, &TimedRequest::serial);
  if (slow != slot->second.slowest.end()) *slow = *request;
}

// The session's own record may lie before the window, so the core is asked.
RecentSpans::Sender RecentSpans::sender_of(SessionId id, const CommandContext& context) {
  if (const auto known = senders_.find(id); known != senders_.end()) return known->second;
  Sender sender;
  context.ask_core([&] {
    const Session* session = context.state().sessions().find(id);
    if (session != nullptr) sender = {session->user, !context.engine.sessions[*session].other_clock};
  });
  return senders_[id] = sender;
}

TimedRequest* RecentSpans::find_open(Serial serial) noexcept {
  if (open_.empty() || serial < open_.front().serial || serial > open_.back().serial) return nullptr;
  TimedRequest& request = open_[raw(serial) - raw(open_.front().serial)];
  return request.is_over ? nullptr : &request;
}

}  // namespace ordergate::gateway
