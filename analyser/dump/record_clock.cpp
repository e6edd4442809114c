#include "analyser/dump/record_clock.hpp"

#include "analyser/input/trace_builder.hpp"
#include "core/journal/reference_records.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;

template <class TimePoint>
std::int64_t bounded(TimePoint time) {
  return std::clamp<std::int64_t>(time.time_since_epoch().count(), 0, kLatestTime);
}

// 00:00 UTC on a date given as yyyymmdd, or zero if it is no date that a time can hold.
std::int64_t midnight_of(std::uint32_t date) {
  using namespace std::chrono;
  if (date < 1970'01'01 || date > 2200'01'01) return 0;
  const year_month_day parts(year(static_cast<int>(date / 10'000)), month(date / 100 % 100), day(date % 100));
  return parts.ok() ? bounded(WallTime(sys_days(parts))) : 0;
}

// Zero if the record has no stamp.
Stamp stamp_of(const Record& record) {
  switch (record.type) {
    case RecordType::Request: {
      const auto request = record.as<Request>();
      return request.t1 == Stamp{} ? request.dequeued : request.t1;
    }
    case RecordType::Stop:
      return record.as<Stop>().at;
    case RecordType::Session:
      return record.as<Session>().at;
    case RecordType::Dispatch:
      return record.as<Dispatch>().at;
    case RecordType::Sent:
      return record.as<Sent>().t2;
    case RecordType::Event:
      return record.as<Event>().at;
    case RecordType::Line:
      return record.as<Line>().at;
    case RecordType::Control:
      return record.as<Control>().at;
    case RecordType::Reconciliation:
      return record.as<Reconciliation>().at;
    case RecordType::Limits:
      return record.as<Limits>().at;
    case RecordType::Settlement:
      return record.as<Settlement>().at;
    case RecordType::ReferenceMark:
      return record.as<ReferenceMark>().at;
    case RecordType::LimitOverride:
      return record.as<LimitOverride>().at;
    case RecordType::Arrived:
      return record.as<Arrived>().arrived;
    case RecordType::Departed:
      return record.as<Departed>().departed;
    case RecordType::Stall:
      return record.as<Stall>().from;
    case RecordType::Usage:
      return record.as<Usage>().from;
    default:
      return {};
  }
}

// Zero if the record has no wall-clock time.
WallTime wall_time_of(const Record& record) {
  if (record.type == RecordType::Start) return record.as<Start>().wall;
  if (record.type == RecordType::FixReport) return record.as<FixReport>().envelope.sent;
  return record.type == RecordType::FixNotice ? record.as<FixNotice>().envelope.sent : WallTime{};
}

// Whether a record without a time was written at the start of a step, and so belongs to the records after it.
bool opens_step(const Record& record) {
  if (record.type == RecordType::FixRequest) return record.as<FixRequest>().flags != FixRequest::kFreesId;
  return record.type == RecordType::Unlogged || record.type == RecordType::Request;
}

// Whether a record can be the rest of such a step.
bool continues_step(RecordType type) {
  return type == RecordType::Request || type == RecordType::Event || type == RecordType::FixReport ||
         type == RecordType::FixNotice;
}

}  // namespace

RecordClock::RecordClock(const FileHeader& header) : latest_(midnight_of(header.trading_day)) {}

std::optional<std::int64_t> RecordClock::own_time(const Record& record) const {
  if (const WallTime wall = wall_time_of(record); wall != WallTime{}) return bounded(wall);
  const Stamp stamp = stamp_of(record);
  if (stamp == Stamp{} || !utc_offset_) return std::nullopt;
  return bounded(stamp) + *utc_offset_;
}

RecordClock::Times RecordClock::take(const Record& record) {
  const bool was_started = utc_offset_.has_value();
  if (record.type == RecordType::Start) {
    const auto start = record.as<Start>();
    utc_offset_ = bounded(start.wall) - bounded(start.at);
  }
  const std::optional<std::int64_t> own = own_time(record);
  if (!own) {
    const bool ends_step = record.type == RecordType::Commit;
    waiting_ = !was_started || opens_step(record) || (waiting_ && !ends_step);
    return waiting_ ? Times{} : Times{latest_, latest_};
  }
  const Times times{!was_started || continues_step(record.type) ? *own : latest_, own};
  waiting_ = false;
  // These show a time that may be long before they were written.
  constexpr std::array kEvidence{RecordType::Stall, RecordType::Usage, RecordType::Arrived, RecordType::Departed};
  if (std::ranges::count(kEvidence, record.type) == 0) latest_ = *own;
  return times;
}

}  // namespace ordergate::analyser
