#include "gateway/access/fix/fix_handshake.hpp"

#include "core/protocol/fix/frame.hpp"
#include "gateway/access/fix/fix_clients.hpp"

namespace ordergate::gateway {

void FixHandshake::on_input() {
  const fix::Frame frame = fix::next_frame(connection().input());
  if (frame.status == fix::Frame::Status::Incomplete) return connection().read_more();
  if (frame.status == fix::Frame::Status::Garbled) {
    return refuse("its first message is not FIX, or has a wrong BodyLength or CheckSum");
  }
  claim_ = std::make_shared<LogonClaim>(frame.bytes, context().config, context().roster);
  if (!claim_->session) return refuse_after_delay(claim_->problem);
  checks_.add(*this);
}

std::function<bool()> FixHandshake::begin_check() {
  has_begun_check_ = true;
  return [claim = claim_] { return claim->has_right_password(); };
}

void FixHandshake::on_checked(bool right_password) {
  const FixIndex index = claim_->session.value_or(0);
  const std::string name(claim_->comp_id.view());
  if (!right_password || !claim_->stands_in(*context().roster))
    return refuse_after_delay("wrong password for FIX session " + name);
  if (clients_.is_connected(index)) {
    send_logout(fix::Why::LoggedOnAlready);
    return refuse("FIX session " + name + " is logged on already");
  }
  clients_.add(hand_over(), index);
}

void FixHandshake::send_logout(fix::Why why) {
  connection().send_frames(claim_->refusal(why, context().config, context().host.wall()));
}

}  // namespace ordergate::gateway
