// What Rc's reports say beyond a single record: their serials, and each order's running totals.
//
// Rc numbers requests and outcomes in one series. So each such record of the day's log is a step, and the steps are
// counted from 1. The receive thread has a ledger for live reports and the service thread one for replays. Both are
// given the same records in the same order, so both arrive at the same serials, also after a restart.
#pragma once

#include <vector>

#include "core/journal/format.hpp"
#include "core/journal/records.hpp"
#include "core/oms/directory.hpp"
#include "core/protocol/rc/report.hpp"

namespace ordergate::gateway {

using StepNumber = std::uint32_t;

// A step has up to four reports: an answer, a fill, the order's update after it, and the removal of the rest.
inline constexpr std::uint64_t kSerialsPerStep = 4;
constexpr std::uint64_t last_serial_of(StepNumber step) noexcept { return step * kSerialsPerStep; }
constexpr std::uint64_t first_serial_of(StepNumber step) noexcept {
  return step == 0 ? 0 : last_serial_of(step - 1) + 1;
}

struct RcOrder {
  rc::Amount filled_amount = 0;
  Price price;
  WallTime exchange_time;  // of its latest answer
  WallTime price_time;
  StepNumber step = 0;  // of the request that made it
  AccountId account{};
  Qty open;
  Qty filled;
  OrderNumber number;
  OrderState state = OrderState::None;
  PriceType price_type{};
  TimeInForce time_in_force{};
  char position_effect = 0;
  bool knows_amount = true;  // the roll may carry its fills without their prices
};

struct RcStep {
  // After the step. If the request made or found none, it has the request's terms, and its `step` is zero.
  RcOrder order;
  WallTime stamps_begin;  // the time of day of a stamp of zero
  StepNumber number = 0;
  StepNumber request = 0;
  oms::UserIndex user = oms::kNobody;  // who asked; known in a request's step and in that of its refusal
  bool is_of_new_order = false;
  bool is_abandoned = false;

  // `account` is that of `order`, if there is such an account.
  bool is_for(oms::UserIndex reader, std::optional<oms::AccountIndex> account,
              const oms::Directory& directory) const noexcept {
    if (order.step == 0 && user == reader) return true;
    return (order.step != 0 || is_of_new_order) && account && directory[reader].has(*account);
  }
};

class RcLedger {
 public:
  // Nothing is allocated until there are more orders than this, or twice as many requests.
  explicit RcLedger(std::size_t order_capacity = 0);

  RcStep add(const journal::Request& request, oms::UserIndex user);
  RcStep add(const journal::Event& event, WallTime exchange_time);
  // Any record of the log. `user` counts only for a Request.
  std::optional<RcStep> add(const journal::Record& record, oms::UserIndex user);

  StepNumber steps() const noexcept { return steps_; }
  // The request whose echo has this serial, or one that doesn't exist.
  Serial request_with(std::uint64_t rc_serial) const noexcept;

  // A client starts again from serial 1 when either of these changes. The first counts the times that a power cut or
  // a salvage has made the log give out serials again. The second tells this log from one that replaces it.
  std::uint32_t fresh_starts() const noexcept { return fresh_starts_; }
  std::uint32_t host() const noexcept { return host_; }

 private:
  struct RequestRow {
    StepNumber step = 0;
    std::uint32_t order = 0;  // its place in orders_, from 1
  };

  void add(const journal::Start& start) noexcept;
  RcStep add(const journal::CarriedOrder& carried);
  RequestRow row_of(Serial request) const noexcept;

  std::vector<RequestRow> requests_;  // by serial
  std::vector<RcOrder> orders_;
  RcStep latest_request_;
  StepNumber steps_ = 0;
  WallTime stamps_begin_;
  Epoch epoch_{};
  std::uint32_t fresh_starts_ = 0;
  std::uint32_t host_ = 0;
};

}  // namespace ordergate::gateway
