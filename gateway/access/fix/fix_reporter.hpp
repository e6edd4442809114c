// Turns the engine's outcomes into FIX reports, for the order's own session and for drop copies.
// Its answers to messages that have no outcome are in fix_reporter_answers.cpp. Owned by the core thread.
#pragma once

#include "gateway/access/fix/fix_sender.hpp"
#include "gateway/engine/outcomes.hpp"

namespace ordergate::gateway {

class FixReporter final : public OutcomeObserver {
 public:
  FixReporter(EngineContext& context, FixSender& sender, std::uint32_t trading_day);

  void on_outcome(const out::Report& news, const oms::Order* order) noexcept override;
  void find_drop_copies() noexcept;

  // These answer a message that never becomes a request. `order` is the one that it names, if any.
  void refuse(const FixPeer& peer, const fix::Request& request, const oms::Order* order, const Reject& why) noexcept;
  // `named` is the ClOrdID that the message gives, if the session has used it.
  void tell_status(const FixPeer& peer, const fix::Request& request, const ClOrdIdEntry* named,
                   const oms::Order* order) noexcept;
  void confirm_mass_cancel(const FixPeer& peer, const fix::Request& request) noexcept;
  // One of the `total` answers to an OrderMassStatusRequest. If there are none, one without an order says so or why.
  void tell_mass_status(const FixPeer& peer, const fix::Request& request, const oms::Order* order, std::uint32_t total,
                        bool is_last, const Reject& why = {}) noexcept;
  void acknowledge_positions(const FixPeer& peer, const fix::Request& request, std::uint32_t total,
                             const Reject& why = {}) noexcept;
  void tell_position(const FixPeer& peer, const fix::Request& request, const oms::Holding& holding,
                     std::uint32_t total) noexcept;

  // Set while the engine handles a message, because the refusal of an unknown order must echo its OrigClOrdID.
  const fix::Request* current_request = nullptr;

 private:
  const FixOrder& fix_order_of(const oms::Order& order) const noexcept;
  // As it stands. `answered` is a request that is no longer pending, though its answer has yet to be applied.
  fix::Report describe(const oms::Order& order, Serial answered = {}) const noexcept;
  fix::Report describe_status(const oms::Order& order) const noexcept;
  fix::Report describe_positions(const fix::Request& request, fix::MsgType type) const noexcept;
  fix::CancelCause cause_of_cancel(const out::Report& news, const oms::Order& order) const noexcept;
  std::string_view echo_of(const oms::Order* order) const noexcept;
  void report_without_order(const out::Report& refusal) noexcept;
  void report_refusal(fix::Report& report, const ClOrdIdEntry* asker, const ClOrdIdEntry* owner) noexcept;
  void report_pending(fix::Report& report, const ClOrdIdEntry* asker, const ClOrdIdEntry* owner) noexcept;
  void report_reinstated(fix::Report& report, const oms::Outcome& outcome, const ClOrdIdEntry* owner) noexcept;
  void report_lots(fix::Report& report, const out::Report& news, const oms::Order& order,
                   const ClOrdIdEntry* asker) noexcept;
  void broadcast(fix::Report report, const ClOrdIdEntry* owner, std::uint64_t exec_id = 0) noexcept;
  std::uint64_t new_exec_id() const noexcept;
  std::uint64_t exec_id_of_fill(const oms::Outcome& outcome) const noexcept;

  EngineContext& context_;
  const State& state_;
  const FixState& fix_;
  FixSender& sender_;
  std::uint32_t trading_day_;
  std::vector<const FixPeer*> drop_copies_;
  fix::ReportDetail detail_;  // of the reports that broadcast() is given for the present outcome
};

}  // namespace ordergate::gateway
