// The reports of f9omstw's futures forms, with its states and error codes, and their text.
#pragma once

#include "core/protocol/rc/frame.hpp"
#include "core/protocol/rc/request.hpp"

namespace ordergate::rc {

// Forms are numbered by their place in layouts(). An order's update has a form for each kind of cause.
enum class ReportForm : std::uint8_t {
  New = 1,
  NewAbandoned,
  Change,
  ChangeAbandoned,
  Fill,
  AfterNew,
  AfterChange,
  AfterFill
};

// OrdSt and ReqSt.
enum class State : std::uint8_t {
  Queued = 0x20,
  Sending = 0x30,
  CancelledInQueue = 0xe2,
  NoLine = 0xe3,
  RefusedByGateway = 0xe9,
  FailedCheck = 0xec,
  RefusedByExchange = 0xee,
  Accepted = 0xf2,
  PartlyFilled = 0xf3,  // as ReqSt, any fill
  Filled = 0xf4,
  Removed = 0xfa,  // as ReqSt only
  Cancelled = 0xfd,
};

inline constexpr std::uint16_t kExchangeErrors = 40'000;
// f9omstw's code where it has one. Otherwise a risk control's is 10,000 plus ours, and any other 9,000 plus ours.
std::uint16_t error_code_of(const Reject& reject) noexcept;
State state_after(RejectCode refusal) noexcept;

// Millionths times lots.
using Amount = __int128;

struct Serials {
  std::uint64_t own = 0;  // zero for a refusal that isn't kept
  std::uint64_t reference = 0;
};

struct Error {
  std::uint16_t code = 0;
  std::string_view message;
};

// A request, told back.
struct Echo {
  Serials serials;
  RequestForm form{};
  Request request;
  std::uint32_t host = 0;
  WallTime received;
  std::string_view user;
  std::string_view from_ip;
  std::optional<Error> abandoned;
};

struct Fill {
  Serials serials;
  std::uint64_t key = 0;
  WallTime time;
  Qty qty;
  Price price;
};

struct Update {
  Serials serials;
  ReportForm form{};
  State order_state{};
  State request_state{};
  Error error;
  OrderNumber order_number;
  Qty before;
  Qty after;
  Qty leaves;
  WallTime time;
  WallTime exchange_time;  // LastExgTime; after a fill, LastFilledTime
  // After a fill.
  Qty filled;
  std::optional<Amount> filled_amount;
  // Otherwise.
  Price price;
  PriceType price_type{};
  TimeInForce time_in_force{};
  WallTime price_time;
  char position_effect = 0;
};

// Makes the frames of reports, without allocating. Each is valid until the next is made.
class ReportWriter {
 public:
  ReportWriter();

  // With its checksum, which is the first kChecksumBytes.
  std::string_view frame_of(const Echo& echo);
  std::string_view frame_of(const Fill& fill);
  std::string_view frame_of(const Update& update);

 private:
  std::string_view finish(ReportForm form, const Serials& serials);

  std::string cells_;
  std::string items_;
  std::string frame_;
};

// The forms of requests and reports, as a client is told them.
std::string layouts();

}  // namespace ordergate::rc
