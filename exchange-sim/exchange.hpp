// The whole simulated exchange without sockets or clocks: time is passed in, and bytes go in and out through its
// sessions. One thread owns it. Given the same calls, it gives the same bytes.
// Every Moment passed in is by the host's clock; the exchange adds its own offset.
#pragma once

#include <list>
#include <string>
#include <utility>
#include <vector>

#include "exchange-sim/ledger.hpp"
#include "exchange-sim/session.hpp"
#include "exchange-sim/trades_file.hpp"

namespace ordergate::sim {

class Exchange {
 public:
  Exchange(Config config, Moment now);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  // The session lives until disconnect(), which discards whatever it has not processed or sent.
  // `listened_on` is the address that took the connection, as the configuration writes it; empty means `listen`.
  // `peer` is numeric.
  Session& connect(Moment now, const Address& listened_on = {}, const Address& peer = {});
  void disconnect(Session& session);

  // Runs the timers and follows the hours. Call it whenever time has moved, by however much, before moving bytes.
  void poll(Moment now);
  // When something will happen although no byte has moved.
  Stamp deadline(Moment now) const;

  // Sends an R14 or an R18, of at most kMaxBulletinBytes, to every line that is logged on.
  void announce(tmp::MessageType type, std::string_view text, Moment now);
  // An IOC order of a broker that has no line here. Returns the lots traded, which is 0 unless the product is open.
  // Only the resting orders get reports and trade rows.
  Qty trade_from_outside(TradingSession session, std::string_view symbol, Side side, Qty lots, std::int32_t price,
                         Moment now);

  // `line_index` is an index into the configured lines.
  bool locked(std::size_t line_index) const { return lines_.at(line_index).lock.locked(); }
  // The orders and the positions.
  const Matcher& matcher() const noexcept { return matcher_; }
  // These grow until the owner clears them. A notice is a line of text for the operator.
  std::vector<LedgerRow>& ledger() noexcept { return ledger_; }
  std::vector<TradeRow>& trades() noexcept { return trades_; }
  std::vector<std::string>& notices() noexcept { return notices_; }
  // The trade date for which the session's product files are due, once: at the start, and as each run begins.
  std::optional<Date> take_files_due(TradingSession session) noexcept { return std::exchange(files_due_[session], {}); }

 private:
  friend class Session;

  WallTime clock(Moment now) const noexcept { return now.wall + config_.clock_offset; }

  void follow_timetable(Moment now);
  void follow_run(TradingSession session, WallTime time);
  void end_run(TradingSession session);
  void follow_products(TradingSession session, WallTime time);
  void send_due_bulletins(Moment now);

  // A `refusal` rejects the request. A `warning` is the status of a reply that has no other.
  void execute(Line& from, const tmp::Request& request, std::uint8_t refusal, std::uint8_t warning, Moment now);
  void record_trades(const Outcome& outcome, WallTime time);
  void record_legs(TradeRow row, const Combination& combination);
  void deliver(Event& event, Stamp now);

  Config config_;
  BySession<Run> runs_;  // the current one, or else the next
  BySession<bool> running_;
  BySession<std::optional<Date>> files_due_;
  std::vector<WallTime> bulletins_due_;  // in the order of config_.bulletins
  std::uint32_t bulletin_number_ = 0;
  WallTime next_change_;  // of a run or a product, or the next bulletin
  Matcher matcher_;
  std::vector<Line> lines_;
  std::list<Session> sessions_;
  std::vector<LedgerRow> ledger_;
  std::vector<TradeRow> trades_;
  std::vector<std::string> notices_;
};

}  // namespace ordergate::sim
