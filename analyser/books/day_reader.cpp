#include "analyser/books/day_reader.hpp"

#include <fmt/core.h>

#include "analyser/input/load.hpp"
#include "analyser/input/trace_builder.hpp"
#include "core/journal/shared_end.hpp"

namespace ordergate::analyser {

using journal::RecordType;

DayReader::DayReader(const DayLog& log, Reach reach) : log_(log), reader_(log.path) {
  // Pages that stay untouched cost nothing, whereas a vector that grows holds its rows twice for a moment.
  asked_.reserve(file_size(log.path) / sizeof(journal::Request));
  if (reach == Reach::All || renew_shared_end()) return;
  shared_end_ = 0;
  reader_.stop_at(0);
}

bool DayReader::renew_shared_end() {
  // The path is checked last. A log that has been moved away has no mark beside its path, or that of another file.
  const std::optional<std::uint64_t> shared_end = journal::SharedEnd::of(log_.path);
  std::error_code absent;
  const std::uint64_t size_bytes = file_size(log_.path, absent);
  if (absent || reader_.was_replaced()) return false;
  shared_end_ = shared_end;
  size_bytes_ = size_bytes;
  reader_.stop_at(shared_end.value_or(UINT64_MAX));
  return true;
}

std::optional<journal::Record> DayReader::next() {
  const auto record = reader_.next();
  if (!record) return record;
  switch (record->type) {
    case RecordType::Request:
      take(record->as<journal::Request>(), record->text);
      break;
    case RecordType::Event:
      latest_ = time_of(record->as<journal::Event>().at);
      break;
    case RecordType::Session:
      users_[record->as<journal::Session>().session] = number_of(cut(record->text, '\t').first);
      break;
    case RecordType::Line:
      take(record->as<journal::Line>());
      break;
    case RecordType::Start: {
      const auto start = record->as<journal::Start>();
      stamps_begin_ = start.stamps_begin();
      latest_ = std::clamp(start.wall, WallTime(Nanos(1)), WallTime(Nanos(kLatestTime)));
      [[fallthrough]];
    }
    default:
      announced_.note(*record);
  }
  return record;
}

void DayReader::take(const journal::Request& request, std::string_view symbol) {
  if (raw(request.serial) != asked_.size() + 1) {
    throw std::runtime_error(fmt::format("{} is not whole: request {} follows request {}", log_.path.string(),
                                         raw(request.serial), asked_.size()));
  }
  const Stamp stamp = request.t1 == Stamp{} ? request.dequeued : request.t1;
  latest_ = time_of(stamp);
  const bool same_symbol = !asked_.empty() && symbol_of(asked_.back()) == symbol;
  Asked asked{.time = stamp == Stamp{} ? WallTime{} : latest_,
              .terms = request.terms,
              .labels_at = labels_.size(),
              .symbol = same_symbol ? asked_.back().symbol : number_of(symbol),
              .user = user_number(request.session),
              .trade_date = request.trade_date,
              .order_number = request.order_number,
              .kind = request.kind,
              .disposition = request.disposition,
              .line = request.line,
              .flags = request.flags};
  const FixClOrdId whole_id = announced_.take();
  const std::array labels{whole_id.empty() ? request.tags.client_order_id.view() : whole_id.view(),
                          request.tags.user_data.view(), request.sub_account.view()};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!labels[i].empty()) labels_ += labels[i];
    asked.label_bytes[i] = static_cast<std::uint8_t>(labels[i].size());
  }
  asked_.push_back(asked);
}

void DayReader::take(const journal::Line& line) {
  const bool is_carried = line.change == journal::LineChange::Carried;
  if ((!is_carried && line.change != journal::LineChange::Configured) || line.line == journal::kNoLine) return;
  (is_carried ? earlier_line_names_ : line_names_)[line.line] = fmt::format("{}/{}", line.fcm_id, line.session_id);
}

void DayReader::check_end(const Note& note) const {
  const auto problem = note_on_end(reader_);
  if (!problem) return;
  if (reader_.end() == journal::Reader::End::Damaged) throw std::runtime_error(log_.path.string() + " is " + *problem);
  note(log_.path.string() + ": " + *problem);
}

WallTime DayReader::time_of(Stamp stamp) const {
  if (stamp <= Stamp{} || !has_started()) return latest_;
  return std::clamp(stamps_begin_ + std::min(stamp.time_since_epoch(), Nanos(kLatestTime)), WallTime(Nanos(1)),
                    WallTime(Nanos(kLatestTime)));
}

const Asked& DayReader::operator[](Serial serial) const {
  if (raw(serial) - 1 < asked_.size()) return asked_[raw(serial) - 1];
  throw std::runtime_error(fmt::format("{} tells of request {} before it was made", log_.path.string(), raw(serial)));
}

Labels DayReader::labels_of(const Asked& request) const {
  const auto [id, data, sub_account] = request.label_bytes;
  const char* const first = labels_.data() + request.labels_at;
  return {{first, id}, {first + id, data}, {first + id + data, sub_account}};
}

std::uint32_t DayReader::number_of(std::string_view name) {
  if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
  const auto number = static_cast<std::uint32_t>(names_.size());
  numbers_.emplace(names_.emplace_back(name), number);
  return number;
}

std::uint32_t DayReader::user_number(SessionId session) const {
  const auto found = users_.find(session);
  return found == users_.end() ? 0 : found->second;
}

}  // namespace ordergate::analyser
