// A QuickFIX initiator with its file store, as a trading firm would run one. It works only inside poll(), on the
// caller's thread. Messages are FIX's text, with SOH separators.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ordergate {
namespace quickfix {

using Fields = std::vector<std::pair<int, std::string>>;

struct Transcript {
  std::vector<std::string> sent;
  std::vector<std::string> received;   // all that came, valid or not, and duplicates too
  std::vector<std::string> delivered;  // what QuickFIX has passed to the application
  std::vector<std::string> events;
  int logons = 0;
};

class Initiator {
 public:
  // `settings` is the text of a settings file with one session. `logon` is added to each Logon.
  // With SSLProtocol among them, it connects over TLS.
  Initiator(const std::string& settings, const std::map<std::string, std::string>& overrides, Fields logon);
  // Closes the connection without a Logout.
  ~Initiator();

  // Never waits. It connects, and connects again, by itself.
  void poll();
  bool logged_on() const;
  void log_out();
  // While the session is down, the message is stored, for when the counterparty asks for it.
  void send(const std::string& type, const Fields& fields);

  const Transcript& transcript() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace quickfix
}  // namespace ordergate
