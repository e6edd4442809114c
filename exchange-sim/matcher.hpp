// The matching engine: it carries out requests against price-time order books, and says what happened as events.
// Each of the four systems has its own books and orders. It knows nothing of connections, sequence numbers or clocks.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "exchange-sim/book.hpp"
#include "exchange-sim/combination_list.hpp"
#include "exchange-sim/timetable.hpp"

namespace ordergate::sim {

// In the place of a line's index, for the order of a broker that has no line here.
inline constexpr std::uint16_t kOutsideLine = UINT16_MAX;

// What a report says that its order may later stop saying. With the order, it gives the report again at any time,
// in half the space of the frame.
struct Event {
  std::int64_t px_sub_total = 0;
  std::array<char, 8> user_define{};
  tmp::MsgTime time;
  OrderIndex order = kNoOrder;
  std::uint32_t ord_id = 0;
  std::uint32_t uniq_id = 0;
  std::int32_t price = 0;
  std::int32_t last_px = 0;  // of a combination, its own price; the legs' follow from it
  Qty qty;
  Qty last_qty;
  Qty filled;
  Qty leaves;
  Qty before;
  std::uint16_t line = 0;
  tmp::MessageType message_type{};
  tmp::ExecType exec_type{};
  std::uint8_t status = 0;
  std::uint8_t pri_type = 0;
  std::uint8_t time_in_force = 0;
};

struct Outcome {
  const Instrument* instrument = nullptr;  // null if the symbol is unknown
  bool accepted = false;
  Qty filled;                                // by this request, on entry
  std::span<Event> events;                   // the reply comes first; valid until the next request
  const Combination* combination = nullptr;  // if the symbol names one; `instrument` is then its terms
};

class Matcher {
 public:
  explicit Matcher(const Config& config);

  // `line` is an index into the configured lines. A `refusal` other than kOk rejects the request with that status.
  Outcome execute(const tmp::Request& request, std::uint16_t line, tmp::MsgTime time, std::uint8_t refusal);
  // All but the line's ids and the sequence numbers.
  tmp::Report report_of(const Event& event) const noexcept;
  // The reply to a new order that rested without trading, whatever has happened to it since.
  Event plain_ack(std::uint16_t line, OrderIndex index, bool is_short) const noexcept;
  // The event must be for a configured line.
  const Order& order_of(const Event& event) const noexcept;
  // Null for an outright order. A combination lives as long as the matcher.
  const Combination* combination_of(const Order& order) const noexcept { return combinations_.at(order.combination); }
  // An IOC order of another broker. Its own events are for kOutsideLine. Throws if the symbol is unknown.
  Outcome trade_from_outside(TradingSession session, std::string_view symbol, Side side, Qty lots, std::int32_t price,
                             tmp::MsgTime time);

  // `instrument` is an index into the configured instruments.
  const ProductState& state(std::size_t instrument, TradingSession session) const noexcept {
    return listings_[instrument].states[session];
  }
  void set_state(std::size_t instrument, TradingSession session, const ProductState& state) noexcept {
    listings_[instrument].states[session] = state;
  }
  // Ends them without an event, those of its combinations too, and returns their number.
  std::size_t drop_resting_orders(std::size_t instrument, TradingSession session);
  // Forgets every order of the session's two systems, and leaves their products not open. Positions stay.
  void end_run(TradingSession session);

  // Null if no such order was accepted in the current run of its system.
  const Order* find(const OrderKey& key) const;
  // Lots bought less lots sold, in all systems and runs: what tests hold the gateway's positions against.
  // A combination's fills count under its legs, and its own symbol throws like an unknown one.
  std::int64_t position(AccountId account, std::string_view symbol) const;

 private:
  struct System {
    Orders orders;
    std::uint32_t uniq_id = 0;
  };
  // The request in hand.
  struct Job {
    const tmp::Request& request;
    std::uint16_t line;
    tmp::MsgTime time;
    OrderKey key;
    Orders& orders;  // of its system
    std::uint32_t uniq_id;
    std::uint16_t instrument = 0;  // of a combination, its first leg
    CombinationIndex combination = kOutright;
    Qty filled;
  };
  struct Listing {
    tmp::SymbolField text;
    tmp::SymbolField numeric;
    BySession<Book> books;
    BySession<ProductState> states;
    std::unordered_map<std::uint32_t, std::int64_t> positions;
  };

  Job start_job(const tmp::Request& request, std::uint16_t line, tmp::MsgTime time, Market market,
                TradingSession session);
  const Instrument& terms_of(const Job& job) const noexcept {
    return job.combination == kOutright ? config_.instruments[job.instrument]
                                        : combinations_.at(job.combination)->terms;
  }
  Book& book_of(const Job& job) noexcept {
    return job.combination == kOutright ? listings_[job.instrument].books[job.key.session]
                                        : combinations_.book(job.combination, job.key.session);
  }
  bool identify_instrument(Job& job);
  bool identify_combination(Job& job, std::string_view symbol);
  std::uint8_t check_hours(const Job& job) const noexcept;
  std::uint8_t enter(Job& job);
  std::uint8_t change(Job& job);
  std::uint8_t reprice(Job& job, OrderIndex index);
  void reduce(const Job& job, OrderIndex index, Qty lots);
  std::optional<std::int32_t> price_for(const Job& job);
  void trade(Job& job, OrderIndex index);
  void record_fill(const Job& job, OrderIndex index, std::int32_t price, Qty lots);
  void add_to_positions(const Order& order, Qty lots);

  OrderIndex add_order(const Job& job);
  Event& add_event(const Job& job, OrderIndex index, Qty before);
  Event& add_reply(const Job& job, OrderIndex index, Qty before);

  const Config& config_;
  std::vector<Listing> listings_;  // in the order of config_.instruments
  InstrumentsBySymbol by_symbol_;
  std::map<std::pair<Market, tmp::SymbolField>, std::uint16_t> by_pseq_;
  CombinationList combinations_;
  std::uint16_t latest_instrument_ = 0;
  BySession<ByMarket<System>> systems_;
  std::vector<Event> events_;
};

}  // namespace ordergate::sim
