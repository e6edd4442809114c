// Tells a step as Rc's reports. Live reports and replayed ones both pass through here, so that a client can't tell
// them apart. The receive thread owns one, and the service thread another.
#pragma once

#include "gateway/access/rc/rc_ledger.hpp"

namespace ordergate::gateway {

struct RcReport {
  // As far as filters tell them apart. Fill is also the order's update after it.
  enum class Kind : std::uint8_t { Echo, Queued, Sending, Update, Fill };

  Kind kind{};
  std::uint64_t serial = 0;
  std::string_view frame;

  bool passes(rc::Filter filter) const noexcept {
    if (filter.has(rc::Filter::kFillsOnly)) return kind == Kind::Fill;
    if (kind == Kind::Queued) return !filter.has(rc::Filter::kNoQueued);
    return kind != Kind::Sending || !filter.has(rc::Filter::kNoSending);
  }
  std::string_view bytes(bool checksums) const noexcept { return frame.substr(checksums ? 0 : rc::kChecksumBytes); }
};

// The peer's address in the log marks a session as Rc's. Only those have a FromIp.
inline constexpr std::string_view kRcPeerPrefix = "rc:";
std::string from_ip_of(std::string_view logged_peer);

class RcReporter {
 public:
  // Valid until the next call.
  using Reports = std::span<const RcReport>;

  struct Request {
    const journal::Request& fields;
    std::string_view symbol;
    std::string_view from_ip;
    const oms::Directory& directory;
  };

  RcReporter(const BrokerId& broker, std::uint32_t host);

  Reports of_request(const RcStep& step, const Request& request);
  // For the Event of a step that is_abandoned.
  Reports of_abandoned(const RcStep& step, const Request& request, const journal::Event& event);
  Reports of_event(const RcStep& step, const journal::Event& event, WallTime exchange_time);
  Reports of_carried(const RcStep& step);
  // A refusal that has no record, and so no serial.
  RcReport of_unlogged(const rc::Echo& echo) { return {.frame = writer_.frame_of(echo)}; }

 private:
  void begin(const RcStep& step) noexcept;
  template <class Message>
  void add(RcReport::Kind kind, Message message, std::uint64_t reference);
  rc::Echo echo_of(const RcStep& step, const Request& request) const;
  void add_answer(const RcStep& step, const journal::Event& event, Qty before, Qty after);
  void add_fill(const RcStep& step, const journal::Event& event, WallTime exchange_time, Qty before);
  Reports reports() const noexcept { return {reports_.data(), count_}; }

  BrokerId broker_;
  std::uint32_t host_;
  rc::ReportWriter writer_;
  std::array<std::string, kSerialsPerStep> frames_;
  std::array<RcReport, kSerialsPerStep> reports_;
  std::size_t count_ = 0;
  std::uint64_t first_serial_ = 0;
};

}  // namespace ordergate::gateway
