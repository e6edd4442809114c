// The logon of a FIX client, up to the check of its password.
#include "core/protocol/fix/frame.hpp"
#include "gateway/receive/logon_gate.hpp"

namespace ordergate::gateway {

void LogonGate::on_fix_input(Pending& pending) {
  const fix::Frame frame = fix::next_frame(pending.connection->input());
  if (frame.status == fix::Frame::Status::Incomplete) return pending.connection->read_more();
  if (frame.status == fix::Frame::Status::Garbled) {
    return refuse(pending, "its first message is not FIX, or has a wrong BodyLength or CheckSum");
  }
  pending.claim = std::make_shared<FixClaim>(frame.bytes, context_.config);
  if (!pending.claim->session) return refuse_after_delay(pending, pending.claim->problem);
  pending.stage = Stage::AwaitCheck;
  check_next_claim();
}

// Here the gateway does the slow hashing. One at a time, so that a flood of logons never stands in front of a halt.
void LogonGate::check_next_claim() {
  if (checking_claim_) return;
  const auto next = std::ranges::find_if(pending_, [](const auto& each) {
    return each.second.stage == Stage::AwaitCheck && each.second.connection->is_open();
  });
  if (next == pending_.end()) return;
  checking_claim_ = true;
  next->second.stage = Stage::Checking;
  context_.service.run(
      [claim = next->second.claim, &config = context_.config] { return claim->has_right_password(config); },
      [this, id = next->first](bool right_password) {
        checking_claim_ = false;
        if (Pending* waiting = find_open(id)) on_fix_verdict(*waiting, right_password);
        check_next_claim();
      });
}

void LogonGate::on_fix_verdict(Pending& pending, bool right_password) {
  const FixIndex index = pending.claim->session.value_or(0);
  const std::string name(pending.claim->comp_id.view());
  if (!right_password) return refuse_after_delay(pending, "wrong password for FIX session " + name);
  if (fix_clients_.is_connected(index)) {
    pending.connection->send_frames(
        pending.claim->refusal(fix::Why::LoggedOnAlready, context_.config, context_.host.wall()));
    return refuse(pending, "FIX session " + name + " is logged on already");
  }
  const ConnectionId id = pending.connection->id();
  fix_clients_.add(std::move(pending.connection), index);
  pending_.erase(id);
}

}  // namespace ordergate::gateway
