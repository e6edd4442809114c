#include "gateway/access/rc/rc_handshake.hpp"

#include <fmt/core.h>

#include "gateway/access/rc/rc_connection.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::string_view kMechanism = "SCRAM-SHA-256";
constexpr std::int64_t kGoOn = 1;
constexpr std::int64_t kRefused = -100;

}  // namespace

void RcHandshake::on_input() {
  while (is_open() && step() != Step::Hashing) {
    if (stage_ == Stage::AwaitGreeting ? take_greeting() : take_frame()) continue;
    connection().read_more();
    break;
  }
  connection().flush();
}

// This and the next are false if more has to be read.
bool RcHandshake::take_greeting() {
  const rc::Greeting greeting = rc::read_greeting(connection().input());
  if (greeting.status == rc::Greeting::Status::Foreign) refuse("not Rc: it did not begin with the line f9rc.0");
  if (greeting.status != rc::Greeting::Status::Whole) return false;
  connection().consume(greeting.size_bytes);
  checksums_ = greeting.checksums;
  connection().send_frames(rc::greeting(checksums_));
  connection().farewell = rc_farewell(checksums_);
  stage_ = Stage::AwaitHello;
  return true;
}

bool RcHandshake::take_frame() {
  const rc::Frame frame = rc::next_frame(connection().input(), checksums_, rc::kMaxLogonFrameBytes);
  if (frame.status == rc::Frame::Status::Incomplete) return false;
  if (frame.status != rc::Frame::Status::Whole) {
    refuse(rc::describe_fault(frame, rc::kMaxLogonFrameBytes));
  } else if (stage_ == Stage::AwaitHello && frame.function == rc::Function::Hello) {
    connection().send_frames(rc_frame(rc::Function::Hello, checksums_, [](rc::ItemWriter items) {
      items.string("f9rcServer.0").string("Ordergate").string(kMechanism);
    }));
    stage_ = Stage::Scram;
  } else if (stage_ == Stage::Scram && frame.function == rc::Function::Logon) {
    rc::ItemReader items(frame.items);
    step() == Step::AwaitFirstMessage ? on_logon(items) : take_proof(items.string().value_or(""));
  } else {
    refuse(fmt::format("function {} is out of turn in the logon", raw(frame.function)));
  }
  connection().consume(frame.size_bytes);
  return true;
}

void RcHandshake::on_logon(rc::ItemReader items) {
  if (items.string() != kMechanism) return decline(fmt::format("the only mechanism is {}", kMechanism));
  const std::string_view message = items.string().value_or("");
  if (cut(message, ',').second.starts_with("a=")) {
    return decline("no user may log on for another; give this user the accounts instead");
  }
  if (!take_first_message(message)) decline("malformed SCRAM message");
}

void RcHandshake::send_challenge(const std::string& challenge) {
  send_result(kGoOn, challenge);
  on_input();
}

void RcHandshake::on_proved(oms::UserIndex user, const std::string& server_final) {
  if (!clients_.has_room()) {
    return decline(
        fmt::format("clients.max_connections is {}, and all are in use", context().config.clients.max_connections));
  }
  const Roster& roster = *context().roster;
  const std::string name(roster.directory().name_of(user));
  clients_.add(hand_over(), user, {name, *roster.verifier_of(name), checksums_}, server_final);
}

void RcHandshake::go_on_with(RcLogon logon) {
  connection().farewell = rc_farewell(logon.checksums);
  const Roster& roster = *context().roster;
  const native::Verifier* verifier = roster.verifier_of(logon.user);
  if (verifier == nullptr || *verifier != logon.verifier)
    return refuse("the new day has another password for the user, or none");
  const oms::UserIndex user = *roster.directory().find_user(logon.user);
  clients_.add(hand_over(), user, std::move(logon), std::nullopt);
}

void RcHandshake::send_result(std::int64_t result, std::string_view message) {
  connection().send_frames(
      rc_frame(rc::Function::Logon, checksums_, [&](rc::ItemWriter items) { items.integer(result).string(message); }));
}

void RcHandshake::send_refusal() { send_result(kRefused, "e=invalid-proof"); }

void RcHandshake::decline(const std::string& reason) {
  send_result(kRefused, "e=" + reason);
  refuse(reason);
}

}  // namespace ordergate::gateway
