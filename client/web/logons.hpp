// Who is logged on. Each logon is a session with the gateway and a random token, which the page sends with every call.
// The gateway alone checks passwords and rights. Owned by the server's thread, which passes the time in.
#pragma once

#include <list>

#include "client/web/gateway_link.hpp"

namespace ordergate::web {

class Logons {
 public:
  // A user's next logon ends the one of theirs that was used least recently, so closed tabs never lock anyone out.
  static constexpr std::size_t kMaxOfAUser = 8;
  static constexpr std::size_t kMaxLogons = 32;
  static constexpr std::size_t kMaxAttemptsOfAHost = 4;
  static constexpr std::size_t kMaxAttempts = 12;
  static constexpr std::chrono::minutes kLongestSilence{10};

  // The options have no user and no password.
  explicit Logons(client::Options gateway) : gateway_(std::move(gateway)) {}
  ~Logons();

  // Responds with the token, or with why not.
  void log_on(const Credentials& credentials, const std::string& peer, Stamp now, Respond respond);
  // Null unless the token is that of a logon. It counts as a use.
  GatewayLink* find(std::string_view token, Stamp now);
  void log_off(std::string_view token);
  // Ends the logons that are silent or too many, and forgets those that have ended.
  void tidy(Stamp now);

 private:
  struct Logon {
    bool is_on() const noexcept { return !token.empty() && link->phase() == GatewayLink::Phase::LoggedOn; }
    void end() noexcept;

    std::string token;  // empty once we have ended it
    std::string user;
    std::string peer;
    Stamp used_at;
    std::unique_ptr<GatewayLink> link;
  };

  Logon* with_token(std::string_view token);
  std::optional<std::string> why_full(const std::string& user, const std::string& peer) const;

  client::Options gateway_;
  std::list<Logon> logons_;
};

}  // namespace ordergate::web
