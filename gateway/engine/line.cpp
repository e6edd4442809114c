#include "gateway/engine/line.hpp"

#include <sys/socket.h>

#include "core/platform/cache.hpp"
#include "core/protocol/tmp/codec.hpp"
#include "gateway/engine/tmp_translation.hpp"

namespace ordergate::gateway {

Line::Line(LineIndex index, const LineConfig& config, const Parts& parts)
    : index_(index),
      config_(config),
      parts_(parts),
      out_(kFullBytes + kCongestedBytes),
      session_(config.credentials, parts.state.last_seq[index], out_),
      unsent_(kFullBytes / tmp::frame_bytes(tmp::MessageType::R01) + 2) {
  out_.touch();
}

void Line::open(Descriptor socket, std::uint32_t generation) noexcept {
  socket_ = std::move(socket);
  generation_ = generation;
  session_.open(parts_.pulse.moment());
}

void Line::close() noexcept {
  if (socket_) ::shutdown(socket_.get(), SHUT_RDWR);
  socket_ = {};
  session_.close();
  out_.clear();
  unsent_.clear();
  blocked_ = was_blocked_ = false;
}

Stamp Line::ready_at() const noexcept {
  // Under a flow limit nothing may pile up behind a full socket, or it would all arrive at once.
  if (out_.size() >= kFullBytes || (blocked_ && session_.flow_limit() != 0)) return kNever;
  return session_.next_credit();
}

void Line::write(const oms::Order& order, const oms::Change* change, Stamp t1) noexcept {
  tmp::Request request = to_tmp(order, change, parts_.state.directory[order.instrument], config_);
  session_.send(request, parts_.pulse.moment());
  unsent_.push({sent_bytes_ + out_.size(), t1, asker_of(order, change).serial});
}

void Line::fetch_ahead() noexcept {
  fetch_into_cache(this, sizeof *this);
  fetch_into_cache(&config_, sizeof config_);
  fetch_into_cache(out_.view().data(), 2 * tmp::frame_bytes(tmp::MessageType::R01));
  fetch_into_cache(&unsent_[0], sizeof(Unsent));
}

bool Line::flush() noexcept {
  if (out_.empty() || blocked_) return true;
  parts_.books.commit();  // no byte leaves before its record is safe
  const Stamp presend = parts_.pulse.tick();
  const std::optional<std::size_t> taken = parts_.host.send_to_exchange(socket_.get(), out_.view());
  const Stamp t2 = parts_.pulse.resume();
  if (!taken) return false;

  out_.consume(*taken);
  sent_bytes_ += *taken;
  stamp_sent(presend, t2);
  blocked_ = was_blocked_ = !out_.empty();
  if (blocked_) parts_.books.tell(out::AwaitWritable{{index_, generation_}});
  return true;
}

void Line::stamp_sent(Stamp presend, Stamp t2) noexcept {
  std::uint32_t batch = 0;
  while (batch < unsent_.size() && unsent_[batch].end <= sent_bytes_) ++batch;
  if (batch == 0) return;
  meters().requests_sent.add(batch);
  parts_.meters.presend_to_t2.add(t2 - presend);
  parts_.meters.on_sent(unsent_[0].serial, t2);

  const journal::Sent sent{presend, t2, batch, index_, was_blocked_ ? journal::Sent::kWasBlocked : std::uint8_t{0}};
  constexpr std::size_t kSerialsPerRecord = 512;
  std::array<char, kSerialsPerRecord * sizeof(Serial)> serials;
  while (batch != 0) {
    std::size_t size = 0;
    for (; batch != 0 && size < serials.size(); --batch, unsent_.pop()) {
      size += bytes_of(unsent_[0].serial).copy(&serials[size], sizeof(Serial));
      if (unsent_[0].t1 != Stamp{}) parts_.meters.t1_to_t2.add(t2 - unsent_[0].t1);
    }
    if (parts_.books.logs_reports()) parts_.books.note(sent, {serials.data(), size});
  }
}

}  // namespace ordergate::gateway
