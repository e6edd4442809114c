// The core's half of the FIX adapter. It logs each message that a session sends, finds the order that its ClOrdIDs
// mean, and hands the request to the engine. Owned by the core thread.
#pragma once

#include "gateway/access/fix/fix_inquiries.hpp"
#include "gateway/engine/engine.hpp"

namespace ordergate::gateway {

// What the adapter needs to know of the log's day.
struct LogDay {
  std::uint32_t yyyymmdd = 0;
  WallTime began;  // when it took over from the previous one
};

class FixRequests final : ReferenceObserver {
 public:
  static bool cancels(const fix::Request& request) noexcept {
    return request.type == fix::MsgType::OrderCancelRequest || request.type == fix::MsgType::OrderMassCancelRequest;
  }

  // The engine's State has FIX sessions.
  FixRequests(Engine& engine, const LogDay& day);

  void on(const in::FixLogon& input) noexcept;
  void on(const in::FixNotice& input) noexcept;
  // `flags` are journal::Request's.
  void on(const in::FixRequest& input, std::uint8_t flags) noexcept;
  void on(const in::Logoff& input) noexcept;

  // The work that no input asks for. Returns how much there was.
  std::size_t poll() noexcept { return inquiries_.under_way() ? inquiries_.poll() : 0; }
  void log_out_all(fix::Why why) noexcept;

 private:
  void on_new_reference() noexcept override;
  FixPeer* peer_if_logged(const FixLink& link, LogUse use) noexcept;
  const Session& session_of(const FixPeer& peer) const noexcept;
  const oms::Order* order_of(const ClOrdIdEntry* entry) const noexcept;
  bool is_yesterdays(const ClOrdIdEntry& entry) const noexcept;
  void log_message(const FixPeer& peer, const in::FixRequest& input, std::uint8_t record_flags = 0,
                   const oms::Order* order = nullptr) noexcept;
  std::uint8_t spare_id_flag() const noexcept;
  Reject lack_of_room(const fix::Request& request) const noexcept;
  Reject object_to_terms(const fix::Request& request) noexcept;
  Reject object_to_scope(const FixPeer& peer, const fix::Request& request) const noexcept;
  Reject object_to_trade_date(const fix::Request& request) noexcept;
  bool is_in_doubt(const fix::Request& request, const ClOrdIdEntry* used) const noexcept;

  void on_request(const FixPeer& peer, const in::FixRequest& input, std::uint8_t flags) noexcept;
  in::RequestHeader log_request(const FixPeer& peer, const in::FixRequest& input, const oms::Order* order) noexcept;
  bool on_new_order(const FixPeer& peer, const in::FixRequest& input, std::uint8_t flags) noexcept;
  bool on_change(const FixPeer& peer, const in::FixRequest& input, std::uint8_t flags) noexcept;

  // These messages never become requests of the engine.
  void on_doubt(FixPeer& peer, const in::FixRequest& input, const ClOrdIdEntry* used) noexcept;
  void on_repeat(const FixPeer& peer, const in::FixRequest& input, const ClOrdIdEntry& used) noexcept;
  void on_status(FixPeer& peer, const in::FixRequest& input, const ClOrdIdEntry* named) noexcept;
  void on_inquiry(FixPeer& peer, const in::FixRequest& input) noexcept;
  void on_mass_cancel(const FixPeer& peer, const in::FixRequest& input) noexcept;
  void refuse(const FixPeer& peer, const fix::Request& request, const oms::Order* order, const Reject& why) noexcept;
  void reject_message(FixPeer& peer, const in::FixRequest& input, fix::Why why) noexcept;

  Engine& engine_;
  EngineContext& context_;
  const FixState& fix_;
  LogDay day_;
  FixSender sender_;
  FixReporter reporter_;
  FixInquiries inquiries_;
};

}  // namespace ordergate::gateway
