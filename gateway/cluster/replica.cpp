#include "gateway/cluster/replica.hpp"

#include "gateway/cluster/link_messages.hpp"

namespace ordergate::gateway {

Replica::Replica(const Config& config, const std::filesystem::path& log, const OperatorLog& operator_log)
    : day_{std::make_unique<State>(shape_for(config))},
      ring_([&] {
        day_.file = std::make_unique<journal::LogFile>(log, config.journal.ring_dir,
                                                       [this](const journal::Record& record) { apply(record); });
        return journal::Ring(day_.file->ring_path(), day_.file->file_id(), day_.file->size(),
                             config.journal.ring_bytes);
      }()),
      recorder_(ring_, *day_.file, config.journal.sync_interval,
                [&operator_log](bool raised, const std::string& text) {
                  operator_log.write(raised ? Severity::Error : Severity::Info, text);
                }),
      shared_end_(log) {}

bool Replica::commit() {
  const std::size_t room = ring_.capacity() - ring_.used();
  std::size_t steps_end = 0;
  bool fits = true;
  for (std::string_view rest; (rest = std::string_view(waiting_).substr(checked_)).size() >= journal::kCommitBytes;) {
    const std::size_t size = fields_from<journal::RecordHeader>(rest).size_bytes;
    if (rest.size() < size && size <= journal::kMaxRecordBytes) break;
    const auto record = journal::decode(rest);
    if (!record || checked_ + size - steps_end > ring_.capacity()) throw link::Broken("it sent a damaged record");
    fits = checked_ + size <= room;
    if (!fits) break;
    checked_ += size;
    if (record->type == journal::RecordType::Commit) steps_end = checked_;
  }
  if (steps_end != 0) {
    [[maybe_unused]] const bool fitted = ring_.append_steps({waiting_.data(), steps_end});
    assert(fitted);
    unapplied_.append(waiting_, 0, steps_end);
    waiting_.erase(0, steps_end);
    checked_ -= steps_end;
  }
  return fits;
}

void Replica::apply() {
  for (std::string_view rest = unapplied_; !rest.empty();) {
    const journal::Record record = journal::decode_checked(rest);
    apply(record);
    rest.remove_prefix(record.size_bytes);
  }
  unapplied_.clear();
}

void Replica::apply(const journal::Record& record) {
  day_.state->apply(record);
  if (record.type != journal::RecordType::Commit) last_type_ = record.type;
}

void Replica::record(Stamp now) {
  recorder_.poll(now);
  shared_end_.set(ring_.taken());
}

OpenDay Replica::close() {
  recorder_.hurry_sync_to(end());
  record({});
  if (recorder_.failing()) throw std::runtime_error("the log cannot be written");
  return std::move(day_);
}

}  // namespace ordergate::gateway
