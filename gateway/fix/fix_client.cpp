#include "gateway/fix/fix_client.hpp"

#include <fmt/core.h>

#include "core/protocol/fix/encode.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/reasons.hpp"

namespace ordergate::gateway {

using fix::MsgType;

FixClient::FixClient(std::unique_ptr<Connection> connection, FixIndex index, FixLead& lead,
                     const ReceiveContext& context)
    : connection_(std::move(connection)),
      context_(context),
      link_{connection_->id(), index},
      lead_(lead),
      outbox_(std::make_shared<FixOutbox>(*connection_, config(), context)) {
  connection_->on_input = [this] { take_input(); };
  connection_->promote(context.config.clients.buffer_bytes);
  const auto peer = FixedText<64>::from(connection_->peer()).value_or(FixedText<64>{});
  context_.feeder.put_event(in::FixLogon{link_, !connection_->is_local(), peer});
}

std::string FixClient::name() const {
  return fmt::format("FIX session {} from {}", config().comp_id, connection_->peer());
}

void FixClient::on(const out::FixAdmitted& admitted) {
  if (admitted.session == SessionId{}) return connection_->close("cut off, because the gateway's log is full");
  session_id_ = admitted.session;
  const fix::Message logon(fix::next_frame(connection_->input()).bytes);
  if (const auto logout = lead_.on_logon(logon, admitted)) return refuse(*logout);
  told_next_ = admitted.next_in;
  session_.emplace(context_.config.fix.comp_id, config().comp_id, admitted.next_in, static_cast<Owner&>(*this));
  take_input();
}

// It uses up no number. A client that is ahead can't take the 1 for a message that it is waiting for.
void FixClient::refuse(const fix::Notice& logout) {
  fix::Space space;
  connection_->send_frames(
      fix::encode(space, {context_.config.fix.comp_id, config().comp_id, 1, context_.host.wall()}, logout));
  Sentence sentence;
  const std::string reason(fix::explain(logout, sentence));
  context_.service.log_repetitive(Severity::Warning, name() + ": Logon refused: " + reason);
  connection_->close("not logged on");
}

void FixClient::take_input() {
  moment_ = {context_.host.now(), context_.host.wall()};
  ahead_ = static_cast<std::uint16_t>(context_.feeder.depth());
  held_up_ = false;
  std::size_t garbled_bytes = 0;
  while (connection_->is_open() && take_one(garbled_bytes)) {
  }
  context_.feeder.publish();
  if (garbled_bytes != 0) {
    context_.service.log_repetitive(
        Severity::Warning,
        fmt::format("{}: ignored {} garbled bytes: a wrong BodyLength or CheckSum, or a body over {}", name(),
                    garbled_bytes, fix::kMaxBodyBytes));
  }
  if (!held_up_ && session_ && !session_->ended()) connection_->read_more();
}

// A full line holds up requests, but not a logon or a resend. `frame` is empty if it is one that has had to wait.
bool FixClient::can_take(std::string_view frame) const noexcept {
  return context_.feeder.takes_request() ||
         (context_.feeder.has_room_for_clients() && !frame.empty() && !fix::is_request(fix::Message(frame).type()));
}

bool FixClient::take_one(std::size_t& garbled_bytes) {
  if (!session_ || session_->ended()) return false;
  const bool due = session_->has_due();
  const fix::Frame frame = due ? fix::Frame{fix::Frame::Status::Whole} : fix::next_frame(connection_->input());
  if (frame.status == fix::Frame::Status::Incomplete) return false;
  if (frame.status == fix::Frame::Status::Garbled) {
    garbled_bytes += frame.bytes.size();
  } else {
    held_up_ = !can_take(frame.bytes);
    if (held_up_) return false;
    due ? session_->take_due(moment_) : session_->take(frame.bytes, moment_);
    if (session_->expected() != told_next_) on_notice({});
    if (!due && session_->ended()) lead_.on_last_message(fix::Message(frame.bytes), session_->expected());
  }
  connection_->consume(frame.bytes.size());
  return true;
}

void FixClient::on_request(const fix::Request& request) {
  told_next_ = session_->expected();
  in::FixRequest input{link_, connection_->read_at(), told_next_, ahead_++, request.t0 == Stamp{}, request};
  if (input.coarse_t0 && request.first_sent > moment_.wall - moment_.steady.time_since_epoch()) {
    input.request.t0 = moment_.steady - (moment_.wall - request.first_sent);
  }
  context_.feeder.put(input);
}

void FixClient::on_notice(const fix::Notice& notice) {
  told_next_ = session_->expected();
  context_.feeder.put_event(in::FixNotice{link_, told_next_, notice});
}

// One that was numbered before our Logon is in the gap that the Logon shows.
void FixClient::on(const out::FixReport& output) {
  if (logon_seq_ == 0) return;
  outbox_->send(output.record.envelope, output.record.report, output.log_end);
  connection_->on_change();
}

void FixClient::on(const out::FixNotice& output) {
  const fix::Notice& notice = output.record.notice;
  if (notice.resets_sequence()) outbox_->forget_resends();
  if (notice.type == MsgType::None) {
    const bool missed_nothing = notice.tag == raw(fix::Tag::NextExpectedMsgSeqNum) && notice.first >= logon_seq_;
    if (notice.first != 0 && !missed_nothing) outbox_->resend({notice.first, notice.second});
  } else {
    // A Logout in the middle of a resend is held, and so never sent: some engines would count it as the message
    // that they are waiting for, and never ask for that one again.
    outbox_->send(output.record.envelope, notice, output.log_end);
  }
  if (notice.type == MsgType::Logon && std::exchange(logon_seq_, output.record.envelope.seq) == 0) {
    context_.service.log_repetitive(Severity::Info, name() + ": logged on");
  }
  if (notice.type == MsgType::Logout) {
    Sentence space;
    connection_->close(notice.why == fix::Why::None ? "logged out" : std::string(fix::explain(notice, space)));
  }
  connection_->on_change();
}

void FixClient::on_tick(Stamp now) {
  if (!session_ || !connection_->is_open()) return;
  if (held_up_) {
    session_->excuse_silence(now);
    take_input();
  }
  if (resending()) session_->excuse_gap();
  session_->on_sent(connection_->sent_at());
  session_->on_time(now);
}

}  // namespace ordergate::gateway
