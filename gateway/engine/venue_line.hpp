// The engine's port to an exchange. A venue implements VenueLine for the way out. For the way in it calls the
// LineSupervisor with link events and VenueReports. Owned by the core thread.
#pragma once

#include "core/oms/life_cycle.hpp"
#include "gateway/channels/meters.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

class VenueLine {
 public:
  explicit VenueLine(LineIndex index) : index_(index) {}
  virtual ~VenueLine() = default;

  LineIndex index() const noexcept { return index_; }

  // From when it can take a request: at once, when the flow limit allows, or kNever while its buffer is full.
  virtual Stamp ready_at() const noexcept = 0;
  // Buffers the request for `change` or, without one, for the order itself. `t1` is zero for the gateway's own.
  // The venue must commit the journal before it lets a byte of it go.
  virtual void write(const oms::Order& order, const oms::Change* change, Stamp t1) noexcept = 0;
  virtual bool has_unsent_requests() const noexcept = 0;
  // Whether the exchange is taking requests more slowly than they come.
  virtual bool congested() const noexcept = 0;
  // Requests a second; zero is unlimited.
  virtual std::uint16_t flow_limit() const noexcept = 0;
  // Whether the present connection has offered its credentials. The exchange counts the end of such a one.
  virtual bool spent_logon() const noexcept = 0;
  // Whether we have neglected the connection for so long that the exchange may have ended it a while ago.
  virtual bool may_have_been_dropped() const noexcept = 0;
  // For the next logon.
  virtual void set_password(std::uint32_t password) noexcept = 0;
  // Ends the connection, and discards what is unsent.
  virtual void close() noexcept = 0;
  // The next logon expects the exchange's report numbers to begin at 1.
  virtual void reset_report_numbers() noexcept = 0;

  LinePhase phase = LinePhase::Down;  // set by the LineSupervisor

 private:
  LineIndex index_;
};

// By LineIndex.
using VenueLines = std::vector<VenueLine*>;

// Why the exchange refused a request, as far as that decides what the gateway does next.
enum class Refusal : std::uint8_t {
  None,
  UnknownOrder,  // the exchange has no such order
  TradingEnded,  // for that instrument, in this session
  Temporary,     // the same request may succeed later
  Final,
};

// What a report tells of an order that the gateway doesn't know.
struct RevealedOrder {
  Symbol symbol;
  OrderTerms terms;  // without the price, which is the report's
};

// What a report says that one leg of a combination has traded.
struct LegTrade {
  std::int32_t scaled_price = 0;
  Qty lots;     // zero if the report has no legs
  Side side{};  // zero if the report doesn't say
};

struct VenueReport {
  Stamp t3;
  LineIndex line = 0;
  bool replayed = false;
  std::uint32_t seq = 0;  // the exchange's number for it; zero if it has none
  journal::ExchangeDetails details;
  OrderNumber order_number;           // as it came, so perhaps not a valid one
  const oms::Order* order = nullptr;  // the Book's order of that number, if it has one
  oms::Execution execution;           // without its prices; its kind is zero if the venue didn't understand the report
  // In units of the instrument's last decimal, because the instrument of an unknown order isn't known yet.
  std::int32_t scaled_price = 0;
  std::int32_t scaled_fill_price = 0;
  std::array<LegTrade, 2> legs;
  Refusal refusal = Refusal::None;
  std::optional<RevealedOrder> revealed;  // a venue may leave it out for an order that is in the Book
};

// Whether every line that could report a fill of the order is up.
inline bool fill_lines_are_up(const oms::Order& order, const VenueLines& lines) noexcept {
  bool up = true;
  oms::for_each_route(order.fill_routes, [&](LineIndex line) { up &= lines[line]->phase == LinePhase::Up; });
  return up;
}

}  // namespace ordergate::gateway
