// The whole simulated exchange without sockets or clocks: time is passed in, and bytes go in and out through its
// sessions. One thread owns it. Given the same calls, it gives the same bytes.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "exchange-sim/ledger.hpp"
#include "exchange-sim/session.hpp"

namespace ordergate::sim {

class Exchange {
 public:
  Exchange(Config config, Moment now);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  // The session lives until disconnect(), which discards whatever it has not processed or sent.
  Session& connect(Moment now);
  void disconnect(Session& session);

  // Runs the timers and rolls the trading day. Call it whenever time has moved, before moving bytes.
  void poll(Moment now);
  // When something will happen although no byte has moved.
  Stamp deadline(Moment now) const;

  // The orders and the positions.
  const Matcher& matcher() const noexcept { return matcher_; }
  // Both grow until the owner clears them. A notice is a line of text for the operator.
  std::vector<LedgerRow>& ledger() noexcept { return ledger_; }
  std::vector<std::string>& notices() noexcept { return notices_; }

 private:
  friend class Session;

  // A `refusal` rejects the request. A `warning` is the status of a reply that has no other.
  void execute(Line& from, const tmp::Request& request, std::uint8_t refusal, std::uint8_t warning, Moment now);

  Config config_;
  TradingDay day_;
  Matcher matcher_;
  std::vector<Line> lines_;
  std::list<Session> sessions_;
  std::vector<LedgerRow> ledger_;
  std::vector<std::string> notices_;
};

}  // namespace ordergate::sim
