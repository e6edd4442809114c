#include "gateway/history/history.hpp"

#include "core/journal/announced_cl_ord_id.hpp"
#include "core/protocol/fix/notice.hpp"

namespace ordergate::gateway {
namespace {

using journal::RecordType;

constexpr Nanos kRecorderPatience = std::chrono::milliseconds(200);

}  // namespace

bool History::reach(std::uint64_t offset) {
  for (std::size_t steps = 0; reader_.offset() < offset && steps < kRecordsPerStep; ++steps) {
    const std::uint64_t at = reader_.offset();
    const auto record = reader_.next();
    if (!record) {
      // The recorder has yet to write it. If it takes long, the disk may be full, and clients must still catch up.
      if (waiting_since_ == Stamp{}) waiting_since_ = host_.now();
      host_.now() - waiting_since_ < kRecorderPatience ? host_.pause() : reader_.borrow_from_ring(ring_path_);
      break;
    }
    waiting_since_ = {};
    index(*record, at);
  }
  return reader_.offset() >= offset;
}

void History::index(const journal::Record& record, std::uint64_t offset) {
  if (record.type == RecordType::Request) {
    const auto request = record.as<journal::Request>();
    const bool is_combination = (request.flags & journal::Request::kCombination) != 0;
    requests_.push_back({std::exchange(fix_request_at_, {}).value_or(offset), request.session, request.terms.account,
                         is_combination ? 0 : hash_of(record.text)});
    if (request.disposition == journal::Disposition::Carried) last_carried_ = request.serial;
  } else if (record.type == RecordType::Event) {
    const auto event = record.as<journal::Event>();
    if (event.outcome.fill_qty) fills_.push_back({offset, event.outcome.order});
    last_report_ = event.number;
    if (raw(last_report_) % kReportsPerMark == 0) marks_.push_back(offset);
  } else if (record.type == RecordType::Session) {
    const auto user = directory().find_user(cut(record.text, '\t').first);
    users_[record.as<journal::Session>().session] = user.value_or(oms::kNobody);
  } else if (record.type == RecordType::Start) {
    stamps_begin_[after(last_report_)] = record.as<journal::Start>().stamps_begin();
    fix_request_at_.reset();
  } else if (record.type == RecordType::FixRequest) {
    if (record.as<journal::FixRequest>().announces_request()) fix_request_at_ = offset;
  } else if (record.type == RecordType::FixReport || record.type == RecordType::FixNotice) {
    index_fix_message(record, offset);
  }
}

void History::index_fix_message(const journal::Record& record, std::uint64_t offset) {
  const auto envelope = record.as<journal::FixEnvelope>();
  std::deque<FixEntry>& messages = fix_messages_[envelope.key];
  if (record.type == RecordType::FixNotice) {
    const fix::Notice notice = fix::restore(record.as<journal::FixNotice>().message);
    if (fix::resets_sequence(notice)) messages.clear();
    if (!fix::is_resent(notice)) return;
  }
  messages.push_back({offset, envelope.seq});
}

History::FixEntry History::first_to_resend(journal::FixKey session, std::uint32_t from) const {
  const auto messages = fix_messages_.find(session);
  if (messages == fix_messages_.end()) return {};
  const auto found = std::ranges::lower_bound(messages->second, from, {}, &FixEntry::seq);
  return found == messages->second.end() ? FixEntry{} : *found;
}

journal::Record History::read(std::uint64_t offset, std::span<char, journal::kMaxRecordBytes> space) const {
  const auto record = reader_.record_at(offset, space);
  if (!record) throw std::runtime_error(kChanged);
  return *record;
}

oms::UserIndex History::user_of(SessionId session) const {
  const auto found = users_.find(session);
  return found == users_.end() ? oms::kNobody : found->second;
}

std::uint64_t History::offset_before(ReportNumber number) const {
  return marks_[std::min<std::size_t>(raw(number) / kReportsPerMark, marks_.size() - 1)];
}

History::WholeRequest History::read_request(Serial serial) const {
  std::array<char, journal::kMaxRecordBytes> space;
  journal::AnnouncedClOrdId announced;
  for (std::uint64_t offset = (*this)[serial].offset;;) {
    const journal::Record record = read(offset, space);
    if (record.type == RecordType::Request) {
      return {record.as<journal::Request>(), Symbol::from(record.text).value_or(Symbol{}), announced.take()};
    }
    announced.note(record);
    offset += record.size_bytes;
  }
}

WallTime History::time_of(const journal::Event& event) const {
  const auto next_run = stamps_begin_.upper_bound(event.number);
  return next_run == stamps_begin_.begin() ? WallTime{} : std::prev(next_run)->second + event.at.time_since_epoch();
}

}  // namespace ordergate::gateway
