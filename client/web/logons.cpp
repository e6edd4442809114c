#include "client/web/logons.hpp"

#include <fmt/core.h>

#include <map>

#include "core/platform/socket.hpp"
#include "core/protocol/native/crypto.hpp"

namespace ordergate::web {
namespace {

using Phase = GatewayLink::Phase;

// The library's text names the gateway's addresses, which someone who hasn't logged on is not told.
Response refusal_of_logon(std::string_view failure) {
  constexpr std::string_view kWrongPassword = "wrong user or password";
  if (failure.find(kWrongPassword) != std::string_view::npos) return refusal(Status::NotLoggedOn, kWrongPassword);
  return refusal(Status::NotSent, "the gateway can't be reached, or takes no logon now; the log of oms-web says why");
}

}  // namespace

Logons::~Logons() {
  for (Logon& logon : logons_) logon.end();
}

void Logons::Logon::end() noexcept {
  token.clear();
  link->end();
}

void Logons::log_on(const Credentials& credentials, const std::string& peer, Stamp now, Respond respond) {
  // A gateway that has such a user keeps to loopback, and the page must not be a way around that.
  if (credentials.password == "demo" && !is_loopback({peer}))
    return respond(refusal(Status::Forbidden, "the password demo works only on the host of oms-web"));
  tidy(now);
  if (const auto why = why_full(credentials.user, peer)) return respond(refusal(Status::TooManyRequests, *why));
  client::Options options = gateway_;
  options.user = credentials.user;
  options.password = credentials.password;
  const std::string token = native::to_base64(native::random_bytes(33));
  // A user that fails isn't named in the log: it may be a password that was typed into the wrong field.
  auto on_logon = [token, peer, user = credentials.user, respond = std::move(respond)](SessionId session,
                                                                                       std::string_view failure) {
    if (failure.empty()) {
      fmt::print(stderr, "oms-web: {} has logged on from {}, as the gateway's session {}\n", user, peer, raw(session));
    } else {
      fmt::print(stderr, "oms-web: a logon from {} has failed: {}\n", peer, failure);
    }
    respond(failure.empty() ? token_response(token) : refusal_of_logon(failure));
  };
  logons_.push_back(
      {token, credentials.user, peer, now, std::make_unique<GatewayLink>(std::move(options), std::move(on_logon))});
}

std::optional<std::string> Logons::why_full(const std::string& user, const std::string& peer) const {
  std::size_t attempts = 0;
  std::size_t attempts_of_host = 0;
  std::size_t logged_on = 0;
  std::size_t logged_on_as_user = 0;
  for (const Logon& logon : logons_) {
    if (logon.link->phase() == Phase::LoggingOn) {
      ++attempts;
      if (logon.peer == peer) ++attempts_of_host;
    } else if (logon.is_on()) {
      ++logged_on;
      if (logon.user == user) ++logged_on_as_user;
    }
  }
  if (attempts >= kMaxAttempts || attempts_of_host >= kMaxAttemptsOfAHost)
    return "too many logons are being checked; try again in a moment";
  if (logged_on >= kMaxLogons && logged_on_as_user < kMaxOfAUser)
    return fmt::format("{} pages are logged on, which is the limit; log one off, or use oms-client", kMaxLogons);
  return std::nullopt;
}

Logons::Logon* Logons::with_token(std::string_view token) {
  const auto found = std::ranges::find_if(
      logons_, [&](const Logon& logon) { return logon.is_on() && native::same_secret(logon.token, token); });
  return found == logons_.end() ? nullptr : &*found;
}

GatewayLink* Logons::find(std::string_view token, Stamp now) {
  Logon* const logon = with_token(token);
  if (logon == nullptr) return nullptr;
  logon->used_at = now;
  return logon->link.get();
}

void Logons::log_off(std::string_view token) {
  if (Logon* const logon = with_token(token)) logon->end();
}

void Logons::tidy(Stamp now) {
  logons_.remove_if([](const Logon& logon) { return logon.link->phase() == Phase::Ended; });
  logons_.sort([](const Logon& a, const Logon& b) { return a.used_at > b.used_at; });
  std::map<std::string_view, std::size_t> count_by_user;
  for (Logon& logon : logons_) {
    if (logon.is_on() && (now - logon.used_at > kLongestSilence || ++count_by_user[logon.user] > kMaxOfAUser))
      logon.end();
  }
}

}  // namespace ordergate::web
