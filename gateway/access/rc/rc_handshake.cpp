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
  while (is_open() && stage_ != Stage::Hashing) {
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
    stage_ = Stage::AwaitLogon;
  } else if (stage_ != Stage::AwaitHello && frame.function == rc::Function::Logon) {
    stage_ == Stage::AwaitLogon ? on_logon(rc::ItemReader(frame.items)) : on_proof(rc::ItemReader(frame.items));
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
  auto scram = native::ScramServer::begin(message);
  if (!scram) return decline("malformed SCRAM message");
  scram_ = std::make_shared<native::ScramServer>(std::move(*scram));
  stage_ = Stage::Hashing;
  challenged_by_ = context().roster;
  context().background.run(
      [scram = scram_, roster = challenged_by_] {
        // A name that is no user's gets a challenge that looks like a real one.
        const native::Verifier* verifier = roster->verifier_of(scram->user());
        const auto decoy = native::Verifier::decoy(scram->user(), roster->verifiers.begin()->second.server_key);
        return scram->first_message(verifier != nullptr ? *verifier : decoy);
      },
      [this, weak = weak_from_this()](const std::string& challenge) {
        if (!weak.expired() && is_open()) on_challenge(challenge);
      });
}

void RcHandshake::on_challenge(const std::string& challenge) {
  stage_ = Stage::AwaitProof;
  send_result(kGoOn, challenge);
  on_input();
}

void RcHandshake::on_proof(rc::ItemReader items) {
  stage_ = Stage::Hashing;
  context().background.run(
      [scram = scram_, proof = std::string(items.string().value_or(""))] { return scram->final_message(proof); },
      [this, weak = weak_from_this()](const std::optional<std::string>& server_final) {
        if (!weak.expired() && is_open()) on_verdict(server_final);
      });
}

void RcHandshake::on_verdict(const std::optional<std::string>& server_final) {
  const Roster& roster = *context().roster;
  const std::string& name = scram_->user();
  const auto user = roster.directory().find_user(name);
  if (!server_final || !user || !roster.agrees_with(*challenged_by_, name)) {
    if (user && roster.verifier_of(name) == nullptr) return refuse_after_delay("revoked user " + name);
    // A name that is no user's may be a password typed in the wrong place, so it isn't logged.
    return refuse_after_delay(user ? "wrong password for user " + name : "unknown user");
  }
  if (!clients_.has_room()) {
    return decline(
        fmt::format("clients.max_connections is {}, and all are in use", context().config.clients.max_connections));
  }
  clients_.add(hand_over(), *user, {name, *roster.verifier_of(name), checksums_}, server_final);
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
