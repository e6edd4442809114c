#include "gateway/access/fix/fix_handshake.hpp"

#include "core/protocol/fix/frame.hpp"
#include "gateway/access/fix/fix_clients.hpp"
#include "gateway/net/crowds.hpp"

namespace ordergate::gateway {

void PasswordChecks::add(const std::shared_ptr<FixHandshake>& handshake) {
  waiting_.push_back(handshake);
  check_next();
}

// The oldest of the smallest crowd goes first, so that a flood delays only those of its own host and session.
void PasswordChecks::check_next() {
  std::erase_if(waiting_, [](const auto& each) { return each.expired() || !each.lock()->is_open(); });
  if (checking_ || waiting_.empty()) return;
  const auto crowd_of = [](const auto& each) { return std::pair(each.lock()->peer_host(), each.lock()->session()); };
  const auto next = std::ranges::min_element(waiting_, {}, crowd_sizes(waiting_, crowd_of));
  const std::weak_ptr<FixHandshake> chosen = *next;
  waiting_.erase(next);
  checking_ = true;
  context_.background.run([claim = chosen.lock()->begin_check()] { return claim->has_right_password(); },
                          [this, chosen](bool right_password) {
                            checking_ = false;
                            if (const auto checked = chosen.lock(); checked && checked->is_open())
                              checked->on_verdict(right_password);
                            check_next();
                          });
}

void FixHandshake::on_input() {
  const fix::Frame frame = fix::next_frame(connection().input());
  if (frame.status == fix::Frame::Status::Incomplete) return connection().read_more();
  if (frame.status == fix::Frame::Status::Garbled) {
    return refuse("its first message is not FIX, or has a wrong BodyLength or CheckSum");
  }
  claim_ = std::make_shared<LogonClaim>(frame.bytes, context().config, context().roster);
  if (!claim_->session) return refuse_after_delay(claim_->problem);
  checks_.add(std::static_pointer_cast<FixHandshake>(shared_from_this()));
}

std::shared_ptr<const LogonClaim> FixHandshake::begin_check() noexcept {
  has_begun_check_ = true;
  return claim_;
}

void FixHandshake::on_verdict(bool right_password) {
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
