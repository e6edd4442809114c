#include "gateway/access/rc/rc_history.hpp"

namespace ordergate::gateway {

using journal::RecordType;

Page RcHistory::next(RcReplay& replay, const RcMark& to) {
  Page page;
  try {
    if (reach(to)) fill(page, replay, to.step);
  } catch (const std::exception& error) {
    page.failure = std::string("the missed reports cannot be read: ") + error.what();
  }
  return page;
}

// Indexes a stretch more. History goes first, because it knows how to wait for the recorder.
bool RcHistory::reach(const RcMark& to) {
  if (!history_.reach(to.log_end)) return false;
  if (!reader_) reader_.emplace(history_.reader_from(sizeof(journal::FileHeader)));
  for (std::size_t count = 0; ledger_.steps() < to.step && count < History::kRecordsPerStep; ++count) {
    const std::uint64_t offset = reader_->offset();
    const auto record = reader_->next();
    if (!record) throw std::runtime_error(History::kChanged);
    index(*record, offset);
  }
  return ledger_.steps() >= to.step;
}

void RcHistory::index(const journal::Record& record, std::uint64_t offset) {
  if (record.type == RecordType::Session) {
    std::string from_ip = from_ip_of(cut(record.text, '\t').second);
    if (!from_ip.empty()) from_ips_[record.as<journal::Session>().session] = std::move(from_ip);
  }
  const bool is_request = record.type == RecordType::Request;
  const auto step =
      ledger_.add(record, is_request ? history_.user_of(record.as<journal::Request>().session) : oms::kNobody);
  if (!step) return;
  entries_.push_back({*step, offset});

  const oms::Outcome outcome = record.type == RecordType::Event ? record.as<journal::Event>().outcome : oms::Outcome{};
  if (outcome.kind != EventKind::Fill || outcome.removed_qty) entries_.at(step->request - 1).last_update = step->number;
  if (step->order.step == 0) return;
  Entry& made = entries_[step->order.step - 1];
  if (made.first_fill == 0 && step->order.filled) made.first_fill = step->number;
  if (made.finished == 0 || step->order.open) made.finished = step->order.open ? 0 : step->number;
}

void RcHistory::fill(Page& page, RcReplay& replay, StepNumber to) {
  using Kind = RcReport::Kind;
  // Reading a step back costs about eight times what looking at its entry does.
  constexpr std::size_t kCostOfReading = 8;
  for (std::size_t cost = 0;
       replay.done < to && cost < History::kRecordsPerStep && page.frames.size() < Page::kEnoughBytes; ++cost) {
    const Entry& entry = entry_of(++replay.done);
    if (!wants(replay, entry.step)) continue;
    cost += kCostOfReading;
    const bool is_superseded = replay.filter.has(rc::Filter::kReplayLastUpdates) &&
                               replay.done <= replay.subscribed_at &&
                               entry_of(entry.step.request).last_update > replay.done;
    for (const RcReport& report : reports_of(entry)) {
      if (is_superseded && report.kind != Kind::Echo && report.kind != Kind::Fill) continue;
      if (report.serial >= replay.first_serial && report.passes(replay.filter))
        page.frames += report.bytes(replay.checksums);
    }
  }
  page.last = replay.done >= to;
}

bool RcHistory::wants(const RcReplay& replay, const RcStep& step) const {
  const oms::Directory& directory = history_.directory();
  if (!step.is_for(replay.user, directory.find_account(step.order.account), directory)) return false;
  const rc::Filter filter = replay.filter;
  if (!filter.has(rc::Filter::kReplayWorking | rc::Filter::kReplayFilled) || step.number > replay.subscribed_at)
    return true;
  if (step.order.step == 0) return false;
  const Entry& made = entry_of(step.order.step);
  const auto had_happened = [&](StepNumber at) { return at != 0 && at <= replay.subscribed_at; };
  return (filter.has(rc::Filter::kReplayWorking) && !had_happened(made.finished)) ||
         (filter.has(rc::Filter::kReplayFilled) && had_happened(made.first_fill));
}

RcReporter::Reports RcHistory::reports_of(const Entry& entry) {
  const RcStep& step = entry.step;
  std::array<char, journal::kMaxRecordBytes> space;
  journal::Record record = history_.read(entry.offset, space);
  if (record.type == RecordType::CarriedOrder) return reporter_.of_carried(step);
  std::optional<journal::Event> event;
  if (record.type == RecordType::Event) {
    event = record.as<journal::Event>();
    if (!step.is_abandoned)
      return reporter_.of_event(step, *event, fields_from<journal::ExchangeDetails>(record.text).time);
    record = history_.read(entry_of(step.request).offset, space);
  }
  const auto fields = record.as<journal::Request>();
  const auto from_ip = from_ips_.find(fields.session);
  const RcReporter::Request request{
      fields, record.text, from_ip != from_ips_.end() ? from_ip->second : std::string_view(), history_.directory()};
  return event ? reporter_.of_abandoned(step, request, *event) : reporter_.of_request(step, request);
}

}  // namespace ordergate::gateway
