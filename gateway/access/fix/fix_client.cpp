#include "gateway/access/fix/fix_client.hpp"

#include <fmt/core.h>

#include "core/protocol/fix/encode.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/reasons.hpp"

namespace ordergate::gateway {

FixClient::FixClient(std::unique_ptr<Connection> connection, FixIndex index, StaleSequenceGuard& guard,
                     RequestEchoes& echoes, const ReceiveContext& context, History& history)
    : connection_(std::move(connection)),
      context_(context),
      link_{connection_->id(), index},
      config_(context.roster->reference->fix_sessions[index]),
      guard_(guard),
      echoes_(echoes),
      outbox_(std::make_shared<FixOutbox>(*connection_, config(), context, history)) {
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
  if (const auto logout = guard_.on_logon(logon, admitted)) return refuse(*logout);
  told_next_ = admitted.next_in;
  session_.emplace(context_.config.fix.comp_id, config().comp_id, admitted.next_in, static_cast<Owner&>(*this));
  take_input();
}

// The Logout has MsgSeqNum 1 and uses up none of the session's. A client whose numbers are ahead therefore can't
// mistake it for a message that it is waiting for.
void FixClient::refuse(const fix::Logout& logout) {
  fix::Space space;
  connection_->send_frames(fix::encode(space, {context_.config.fix.comp_id, config().comp_id, 1, context_.host.wall()},
                                       fix::Notice(logout)));
  Sentence sentence;
  const std::string reason(fix::explain(logout, sentence));
  context_.background.log_repetitive(Severity::Warning, name() + ": Logon refused: " + reason);
  connection_->close("not logged on");
}

void FixClient::take_input() {
  moment_ = {context_.host.now(), context_.host.wall()};
  ahead_ = context_.feeder.begin(connection_->share, connection_->input().size());
  held_up_ = false;
  std::size_t garbled_bytes = 0;
  while (connection_->is_open() && take_one(garbled_bytes)) {
  }
  context_.feeder.publish();
  if (garbled_bytes != 0) {
    context_.background.log_repetitive(
        Severity::Warning,
        fmt::format("{}: ignored {} garbled bytes: a wrong BodyLength or CheckSum, or a body over {}", name(),
                    garbled_bytes, fix::kMaxBodyBytes));
  }
  if (!held_up_ && !connection_->throttle.holding() && session_ && !session_->ended() && !revoked_)
    connection_->read_more();
}

// Any message may turn into an event, so each needs room for one. A congested line holds up requests, but not session
// messages. `frame` is empty for a message that came ahead of a gap.
bool FixClient::can_take(std::string_view frame) const noexcept {
  if (!context_.feeder.has_room_for_clients()) return false;
  return context_.feeder.takes_request(connection_->share) ||
         (!frame.empty() && !fix::is_request(fix::Message(frame).type()));
}

bool FixClient::take_one(std::size_t& garbled_bytes) {
  if (!session_ || session_->ended() || revoked_) return false;
  const bool due = session_->has_due();
  const fix::Frame frame = due ? fix::Frame{fix::Frame::Status::Whole} : fix::next_frame(connection_->input());
  if (frame.status == fix::Frame::Status::Incomplete) return false;
  if (frame.status == fix::Frame::Status::Garbled) {
    garbled_bytes += frame.bytes.size();
  } else {
    held_up_ = !can_take(frame.bytes);
    if (held_up_ || !connection_->throttle.lets_one_pass()) return false;
    due ? session_->take_due(moment_) : session_->take(frame.bytes, moment_);
    if (session_->expected() != told_next_) on_notice(fix::Counted{});
    if (!due && session_->ended()) guard_.on_last_message(fix::Message(frame.bytes), session_->expected());
  }
  connection_->consume(frame.bytes.size());
  return true;
}

void FixClient::on_request(const fix::Request& request) {
  told_next_ = session_->expected();
  context_.feeder.put_request(connection_->share, [&] {
    in::FixRequest input{link_, connection_->read_at(), told_next_, ahead_++, request.t0 == Stamp{}, request};
    if (input.coarse_t0 && request.first_sent > moment_.wall - moment_.steady.time_since_epoch()) {
      input.request.t0 = moment_.steady - (moment_.wall - request.first_sent);
    }
    return in::FixRequestInRing(input, connection_->share.is_prompt() ? echoes_.prompt : echoes_.backlog);
  });
}

void FixClient::on_notice(const fix::Notice& notice) {
  told_next_ = session_->expected();
  context_.feeder.put_event(in::FixNotice{link_, told_next_, notice});
}

// A report that was numbered before our Logon is not sent now. The client sees the gap and asks for it.
void FixClient::on(const out::FixReport& output) {
  if (logon_seq_ == 0) return;
  outbox_->send(output.envelope, output.message, output.log_end);
  connection_->on_change();
}

void FixClient::on(const out::FixNotice& output) {
  const fix::Notice& notice = output.message;
  if (fix::resets_sequence(notice)) outbox_->forget_resends();
  if (const auto* wanted = std::get_if<fix::ResendWanted>(&notice)) {
    const bool missed_nothing = wanted->by_logon && wanted->begin_seq >= logon_seq_;
    if (!missed_nothing) outbox_->resend({wanted->begin_seq, wanted->end_seq});
  } else if (fix::is_message(notice)) {
    // A Logout in the middle of a resend is held, and so never sent: some engines would count it as the message
    // that they are waiting for, and never ask for that one again.
    outbox_->send(output.envelope, notice, output.log_end);
  }
  if (std::holds_alternative<fix::Logon>(notice) && std::exchange(logon_seq_, output.envelope.seq) == 0) {
    context_.background.log_repetitive(Severity::Info, name() + ": logged on");
  }
  if (const auto* logout = std::get_if<fix::Logout>(&notice)) {
    Sentence space;
    connection_->close(logout->why == fix::Why::None ? "logged out" : std::string(fix::explain(*logout, space)));
  }
  connection_->on_change();
}

std::string_view FixClient::state() const noexcept {
  if (resending()) return "replaying";
  if (connection_->throttle.holding()) return "slowed";
  return held_up_ ? "held-up" : "live";
}

void FixClient::revoke() {
  if (std::exchange(revoked_, true) || !connection_->is_open()) return;
  if (!session_ || resending()) return connection_->close("revoked");
  on_notice(fix::Logout{fix::Why::Revoked});
}

void FixClient::on_tick(Stamp now) {
  if (!session_ || !connection_->is_open() || revoked_) return;
  if (held_up_ || connection_->throttle.holding()) {
    session_->excuse_silence(now);
    take_input();
  }
  if (resending()) session_->excuse_gap();
  session_->on_sent(connection_->sent_at());
  session_->on_time(now);
}

}  // namespace ordergate::gateway
