// Takes what FIX sessions send: counts each message in the log, finds the order that its ClOrdIDs mean, and hands it to
// the same desk as any client's request. Owned by the core thread.
#pragma once

#include "gateway/engine/sweeper.hpp"
#include "gateway/fix/fix_reporter.hpp"

namespace ordergate::gateway {

class FixDesk {
 public:
  // A message's own record comes first, and must not take the room that its request then asks for.
  static constexpr std::size_t kRecordBytes = 256;

  static bool cancels(const fix::Request& request) noexcept {
    return request.type == fix::MsgType::OrderCancelRequest || request.type == fix::MsgType::OrderMassCancelRequest;
  }

  FixDesk(DayState& state, Bookkeeper& books, Pulse& pulse, RequestDesk& requests, Sweeper& sweeper,
          CoreMeters& meters);

  void on(const in::FixLogon& input) noexcept;
  void on(const in::FixNotice& input) noexcept;
  // `flags` are journal::Request's.
  void on(const in::FixRequest& input, std::uint8_t flags) noexcept;
  void on(const in::Logoff& input) noexcept;

  void log_out_all(fix::Why why) noexcept;

 private:
  FixSession* admit(const FixLink& link, bool can_log) noexcept;
  oms::Order* order_of(const FixName* name) noexcept;
  const FixName* count(const FixSession& session, const in::FixRequest& input, std::uint8_t record_flags = 0,
                       const oms::Order* order = nullptr) noexcept;
  void refuse(FixSession& session, const fix::Request& request, const oms::Order* order, const Reject& why) noexcept;
  Reject lack_of_room(const fix::Request& request) const noexcept;
  Reject object_to_terms(const fix::Request& request) noexcept;

  bool is_in_doubt(const fix::Request& request, const FixName* used) const noexcept;

  void on_doubt(FixSession& session, const in::FixRequest& input, const FixName* used) noexcept;
  void on_repeat(FixSession& session, const in::FixRequest& input, const FixName& used) noexcept;
  void on_new_order(FixSession& session, const in::FixRequest& input, std::uint8_t flags) noexcept;
  void on_change(FixSession& session, const in::FixRequest& input, std::uint8_t flags) noexcept;
  void on_mass_cancel(FixSession& session, const in::FixRequest& input) noexcept;
  Reject check_identity(const fix::Request& request, const oms::Order& order) const noexcept;
  Reject plan_replace(const fix::Request& request, const FixName& named, const oms::Order& order,
                      native::Change& change) noexcept;

  DayState& state_;
  FixState& fix_;
  Bookkeeper& books_;
  Pulse& pulse_;
  RequestDesk& requests_;
  Sweeper& sweeper_;
  CoreMeters& meters_;
  FixReporter reporter_;
};

}  // namespace ordergate::gateway
