#include "exchange-sim/outbox.hpp"

namespace ordergate::sim {

void Outbox::attach(Line& line) {
  line_ = &line;
  faults_ = line.config.faults;
  bandwidth_ = Bandwidth(faults_.bytes_per_second);
}

void Outbox::add_link_message(std::string frame) { waiting_.push_back({.frame = std::move(frame)}); }

void Outbox::add_unnumbered_report(const Event& event, Stamp now) {
  std::string frame(tmp::kMaxReportBytes, '\0');
  frame.resize(line_->encode(frame, event, 0));
  waiting_.push_back({.due = due_time(now), .frame = std::move(frame)});
}

void Outbox::add_report(std::uint32_t seq, Stamp now) {
  // Other lines can go on causing fills while this one is full. Those share a range, and are spared the faults.
  const bool spared = full();
  if (!spared && happens(faults_.withhold_percent)) return;
  const Stamp due = due_time(now);
  if (!waiting_.empty() && waiting_.back().frame.empty() && waiting_.back().last + 1 == seq &&
      (spared || waiting_.back().due >= due)) {
    waiting_.back().last = seq;
  } else {
    waiting_.push_back({due, seq, seq});
  }
  if (!spared && happens(faults_.repeat_percent)) waiting_.push_back({due, seq, seq});
}

void Outbox::clear() {
  waiting_.clear();
  bytes_.clear();
}

Stamp Outbox::due_time(Stamp now) {
  const std::uint32_t jitter_us = faults_.jitter_us == 0 ? 0 : line_->throw_dice(faults_.jitter_us + 1);
  const std::chrono::microseconds delay(faults_.delay_us + jitter_us);
  return delay.count() == 0 ? Stamp{} : now + delay;
}

// Whether all of it fitted.
bool Outbox::encode_front() {
  Waiting& front = waiting_.front();
  if (!front.frame.empty()) return bytes_.append(front.frame);
  for (; front.first <= front.last; ++front.first) {
    if (bytes_.room() < tmp::kMaxReportBytes) return false;
    bytes_.commit(line_->encode(bytes_.prepare(tmp::kMaxReportBytes), line_->reports.at(front.first), front.first));
  }
  return true;
}

std::string_view Outbox::peek(Stamp now) {
  // Refilling only an empty buffer means that no byte in it is ever moved.
  if (bytes_.empty()) {
    while (!waiting_.empty() && waiting_.front().due <= now && encode_front()) waiting_.pop_front();
  }
  const std::string_view bytes = bytes_.view().substr(0, bandwidth_.allowance(now));
  if (faults_.split_bytes == 0 || bytes.empty()) return bytes;
  if (piece_bytes_ == 0) piece_bytes_ = 1 + line_->throw_dice(faults_.split_bytes);
  return bytes.substr(0, piece_bytes_);
}

void Outbox::consume(std::size_t count, Stamp now) {
  bytes_.consume(count);
  bandwidth_.spend(count, now);
  piece_bytes_ -= std::min(piece_bytes_, count);
}

Stamp Outbox::deadline(Stamp now) const noexcept {
  if (empty()) return kNever;
  const Stamp next = bytes_.empty() ? std::max(waiting_.front().due, bandwidth_.next_step()) : bandwidth_.next_step();
  return next > now ? next : kNever;
}

}  // namespace ordergate::sim
