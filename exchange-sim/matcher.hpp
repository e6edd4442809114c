// The matching engine: it carries out requests against price-time order books, and says what happened as events.
// It knows nothing of connections or sequence numbers.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "exchange-sim/book.hpp"
#include "exchange-sim/config.hpp"

namespace ordergate::sim {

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
  std::int32_t last_px = 0;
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
  Qty filled;               // by this request, on entry
  std::span<Event> events;  // the reply comes first; valid until the next request
};

class Matcher {
 public:
  explicit Matcher(const Config& config);

  // `line` is an index into the configured lines. A `refusal` other than kOk rejects the request with that status.
  Outcome execute(const tmp::Request& request, std::uint16_t line, tmp::MsgTime time, std::uint8_t refusal);
  // All but the line's ids and the sequence numbers.
  tmp::Report report_of(const Event& event) const noexcept;
  // Forgets every order. Positions stay.
  void start_day();

  // Null if no such order was accepted today.
  const Order* find(const OrderKey& key) const;
  // Lots bought less lots sold, since the start: what tests hold the gateway's positions against.
  std::int64_t position(AccountId account, std::string_view symbol) const;

 private:
  // The request in hand.
  struct Job {
    const tmp::Request& request;
    std::uint16_t line;
    tmp::MsgTime time;
    OrderKey key;
    std::uint16_t instrument = 0;
    Qty filled;
  };
  struct Listing {
    tmp::SymbolField text;
    tmp::SymbolField numeric;
    Book book;
    std::unordered_map<std::uint32_t, std::int64_t> positions;
  };

  bool identify_instrument(Job& job);
  std::uint8_t enter(Job& job);
  std::uint8_t change(Job& job);
  std::uint8_t reprice(Job& job, OrderIndex index);
  void reduce(const Job& job, OrderIndex index, Qty lots);
  std::optional<std::int32_t> price_for(const Job& job);
  void trade(Job& job, OrderIndex index);
  void record_fill(const Job& job, OrderIndex index, std::int32_t price, Qty lots);

  OrderIndex add_order(const Job& job);
  Event& add_event(const Job& job, OrderIndex index, Qty before);
  Event& add_reply(const Job& job, OrderIndex index, Qty before);

  const Config& config_;
  std::vector<Listing> listings_;  // in the order of config_.instruments
  std::unordered_map<std::string_view, std::uint16_t> by_symbol_;
  std::map<std::pair<Market, tmp::SymbolField>, std::uint16_t> by_pseq_;
  std::uint16_t latest_instrument_ = 0;
  Orders orders_;
  std::uint32_t uniq_id_ = 0;
  std::vector<Event> events_;
};

}  // namespace ordergate::sim
