#include "gateway/venue/tmp/tmp_line.hpp"

#include <sys/socket.h>

#include "core/platform/cache.hpp"
#include "core/protocol/tmp/codec.hpp"
#include "gateway/venue/tmp/tmp_translation.hpp"

namespace ordergate::gateway {

TmpLine::TmpLine(LineIndex index, EngineContext& context, Host& host)
    : VenueLine(index),
      context_(context),
      host_(host),
      config_(context.config.lines[index]),
      received_seq_(context.state.last_seq()[index]),
      out_(kFullBytes + kCongestedBytes),
      session_(config_.credentials, received_seq_, out_),
      unsent_(kFullBytes / tmp::frame_bytes(tmp::MessageType::R01) + 2),
      departing_(context.config.kernel_stamps ? kMostDeparting : 0) {
  out_.touch();
}

void TmpLine::open(Descriptor socket, std::uint32_t generation) noexcept {
  socket_ = std::move(socket);
  generation_ = generation;
  session_.open(context_.clock.moment());
}

void TmpLine::close() noexcept {
  // A line with a fixed port sends no FIN, which would leave that port in TIME_WAIT. Closing it sends a reset.
  if (socket_) ::shutdown(socket_.get(), config_.bind ? SHUT_RD : SHUT_RDWR);
  socket_ = {};
  session_.close();
  out_.clear();
  unsent_.clear();
  departing_.clear();
  held_.clear();
  sent_bytes_ = 0;
  blocked_ = was_blocked_ = false;
}

bool TmpLine::hang_up() noexcept {
  has_hung_up_ = true;
  if (socket_ && !config_.bind) ::shutdown(socket_.get(), SHUT_WR);
  return !socket_ || !config_.bind;
}

Stamp TmpLine::ready_at() const noexcept {
  if (out_.size() >= kFullBytes) return kNever;
  // Under a flow limit nothing may pile up behind a full socket or a slow standby, or it would all arrive at once.
  if (session_.flow_limit() != 0 && (blocked_ || held_.since() < context_.clock.latest() - kLongHold)) return kNever;
  return session_.next_credit();
}

[[gnu::flatten, gnu::noinline]] void TmpLine::write(const oms::Order& order, const oms::Change* change,
                                                    Stamp t1) noexcept {
  assert(phase == LinePhase::Up || phase == LinePhase::Settling);
  const oms::Directory& directory = context_.state.directory();
  tmp::Request request = to_tmp(order, change, directory, config_);
  if (const std::uint16_t branch = directory[context_.state.account_of(order)].fcm_id; branch != 0)
    request.fcm_id = branch;
  session_.send(request, context_.clock.moment());
  unsent_.push({sent_bytes_ + out_.size(), t1, asker_of(order, change).serial});
}

void TmpLine::on(const in::BytesDeparted& departed) noexcept {
  if (!is_current(departed.link)) return;
  for (; !departing_.empty() && static_cast<std::int32_t>(departed.bytes - departing_[0].end) >= 0; departing_.pop()) {
    const journal::Departed record{departing_[0].presend, departed.at};
    // The stamp of an earlier send has been lost. One can only seem to be before its send if the wall clock was
    // stepped.
    if (departing_[0].end != departed.bytes || record.departed < record.presend) continue;
    if (context_.room.in_log(LogUse::NewOrder)) context_.journal.write(record);
  }
}

void TmpLine::publish_gauges() const noexcept {
  LineMeters& meters = context_.meters.lines[index()];
  meters.phase.set(phase);
  meters.unsent_bytes.set(out_.size());
  meters.flow_limit.set(flow_limit());
}

void TmpLine::fetch_ahead() noexcept {
  fetch_into_cache(this, sizeof *this);
  fetch_into_cache(&config_, sizeof config_);
  fetch_into_cache(out_.view().data(), 2 * tmp::frame_bytes(tmp::MessageType::R01));
  fetch_into_cache(&unsent_[0], sizeof(Unsent));
}

bool TmpLine::send() noexcept {
  context_.journal.commit();  // no byte leaves before its record is safe
  const Stamp presend = context_.clock.read();
  std::string_view bytes = out_.view();
  Stamp held_since;
  if (context_.gate != nullptr) {
    bytes = bytes.substr(0, release_bytes(presend, held_since));
    if (bytes.empty()) return true;
  }
  const std::optional<std::size_t> taken = host_.send_to_exchange(socket_.get(), bytes);
  // If the exchange has hung up, the receive thread is about to say so, after the last reports that it sent.
  if (!taken) {
    blocked_ = errno == EPIPE || errno == ECONNRESET;
    return blocked_;
  }
  const Stamp t2 = context_.clock.read_after_wait();

  out_.consume(*taken);
  sent_bytes_ += *taken;
  stamp_sent(presend, t2, held_since);
  blocked_ = was_blocked_ = *taken < bytes.size();
  if (blocked_) context_.outbox.put(out::AwaitWritable{{index(), generation_}});
  return true;
}

// Returns how many of the waiting bytes may leave, because the standby has their records.
[[gnu::noinline]] std::size_t TmpLine::release_bytes(Stamp now, Stamp& held_since) noexcept {
  const bool has_new = held_.hold(sent_bytes_ + out_.size(), context_.journal.end(), now);
  const Stamp since = held_.since();
  const std::uint64_t released = context_.gate->released(now);
  held_.release(released);
  if (has_new && held_.holds_any()) context_.gate->wake_cluster_thread();
  if (released == 0 || held_.free_to() == sent_bytes_) return 0;
  if (since < now) {
    held_since = since;
    // A shorter wait is within the session's own margin for jitter.
    if (now - since > kLongHold) session_.on_sent_late(since - kLongHold, now);
  }
  return held_.free_to() - sent_bytes_;
}

void TmpLine::stamp_sent(Stamp presend, Stamp t2, Stamp held_since) noexcept {
  auto batch = static_cast<std::uint32_t>(unsent_.size());
  while (batch != 0 && unsent_[batch - 1].end > sent_bytes_) --batch;
  if (batch == 0) return;
  context_.meters.lines[index()].requests_sent.add(batch);
  context_.meters.presend_to_t2.add(t2 - presend);
  context_.meters.on_sent(unsent_[0].serial, t2);
  if (!departing_.full()) departing_.push({presend, static_cast<std::uint32_t>(sent_bytes_)});

  const std::uint8_t flags = was_blocked_ ? journal::Sent::kWasBlocked : 0;
  const journal::Sent sent{
      .presend = presend, .t2 = t2, .batch = batch, .line = index(), .flags = flags, .held = held_since};
  constexpr std::size_t kSerialsPerRecord = 512;
  std::array<Serial, kSerialsPerRecord> serials;
  for (std::size_t left = batch, count = 0; left != 0; left -= count, unsent_.pop(count)) {
    count = std::min(left, serials.size());
    for (std::size_t place = 0; place < count; ++place) {
      const Unsent& request = unsent_[place];
      serials[place] = request.serial;
      if (request.t1 != Stamp{}) context_.meters.t1_to_t2.add(t2 - request.t1);
    }
    if (context_.room.in_log(LogUse::Report))
      context_.journal.write(sent, bytes_of(serials).substr(0, count * sizeof(Serial)));
  }
}

}  // namespace ordergate::gateway
