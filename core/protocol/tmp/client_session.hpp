// The broker's side of one TMP line: logon, sequence numbers, heartbeats and the flow limit. It does no I/O and reads
// no clock: what it has to say goes into the queue that it was given. Owned by the core thread.
#pragma once

#include <variant>

#include "core/base/byte_queue.hpp"
#include "core/base/fixed_queue.hpp"
#include "core/protocol/tmp/messages.hpp"

namespace ordergate::tmp {

struct Credentials {
  std::uint16_t fcm_id = 0;
  std::uint16_t session_id = 0;
  std::uint32_t password = 0;
  std::uint8_t system_type = 0;
  std::uint8_t ap_code = kApCodeFullReports;
};

// What the exchange sends besides reports. An L41 comes after the reports that it held, and without its data.
using LinkMessage = std::variant<L10, L30, L41, L50, R04, R05>;

class ClientSession {
 public:
  enum class News : std::uint8_t {
    None,
    LoggedOn,
    Restarted,  // the exchange is rerunning the logon; requests in flight are in doubt
    Repeat,     // a report that was received before
    // After these the caller closes the connection.
    Refused,       // before L40, so no logon was spent; detail(): the status
    LogonRefused,  // the answer to L40; detail(): the status
    WrongSystem,   // detail(): L30's SystemType
    OutOfTurn,
    Gap,     // detail(): the number that came
    Behind,  // detail(): the exchange's last number, which is below ours
    Silent,
    LogonTimeout,
  };

  // `last_seq` is the last report number received, which this keeps up to date.
  ClientSession(const Credentials& credentials, std::uint32_t& last_seq, ByteQueue& out);

  void open(Moment at) noexcept;
  void close() noexcept { step_ = Step::Closed; }
  // For the next logon.
  void set_password(std::uint32_t password) noexcept { credentials_.password = password; }
  // Whether L40 has been said on this connection. The exchange counts its refusal, and the end of the connection.
  bool spent_logon() const noexcept { return step_ >= Step::AwaitL50; }
  // Whether we have been mute for so long, as when the process was frozen, that the exchange may have dropped us for
  // it. That is so until it has answered a heartbeat of ours.
  bool may_have_been_dropped(Stamp now) const noexcept { return was_mute_ || now - said_ > exchange_time_out(); }
  // How long the exchange may take to notice that an earlier connection of ours is dead.
  Nanos exchange_time_out() const noexcept { return heartbeat_ + kHeartbeatAnswer; }
  bool logged_on() const noexcept { return step_ == Step::LoggedOn; }
  std::uint16_t flow_limit() const noexcept { return flow_limit_; }
  std::uint32_t detail() const noexcept { return detail_; }

  News on_link(const LinkMessage& message, Moment at) noexcept;
  // None: the report is new, and the caller must apply it.
  News on_report(const Header& header, Stamp now) noexcept;
  // After a report. True, once, if it was one that the replay had skipped, which completes the logon.
  bool has_caught_up() noexcept;
  // Call it at deadline() or later.
  News on_time(Moment at) noexcept;
  Stamp deadline() const noexcept;

  // From when the flow limit allows one more request.
  Stamp next_credit() const noexcept;
  // Fills in the header and queues the request. There must be credit and room.
  void send(Request& request, Moment at) noexcept;
  // The messages that were queued from `since` on have left only now, and count against the flow limit from now.
  void on_sent_late(Stamp since, Stamp now) noexcept;

 private:
  static constexpr Nanos kHeartbeatAnswer = std::chrono::seconds(5);
  static constexpr Nanos kDefaultHeartbeat = std::chrono::seconds(30);

  enum class Step : std::uint8_t { Closed, AwaitL10, AwaitL30, AwaitL50, LoggedOn };

  News on(const L10& message, Moment at) noexcept;
  News on(const L30& message, Moment at) noexcept;
  News on(const L41& message, Moment at) noexcept;
  News on(const L50& message, Moment at) noexcept;
  News on(const R04& message, Moment at) noexcept;
  News on(const R05& message, Moment at) noexcept;
  template <class Message>
  void say(Message message, Moment at) noexcept;
  void provoke_report(Moment at) noexcept;
  News with_detail(News news, std::uint32_t detail) noexcept;
  Stamp next_slot() const noexcept;
  Stamp silence_deadline() const noexcept;

  Credentials credentials_;
  std::uint32_t& last_seq_;
  ByteQueue& out_;
  Step step_ = Step::Closed;
  std::uint32_t sent_seq_ = 0;
  std::uint32_t detail_ = 0;
  Stamp heard_;
  Stamp said_;
  bool was_mute_ = false;
  int restarts_ = 0;
  std::uint32_t their_last_seq_ = 0;  // as the latest L30 gave it
  Stamp awaits_skipped_until_ = kNever;
  Nanos heartbeat_ = kDefaultHeartbeat;
  bool probed_ = false;  // an R04 of ours is unanswered
  bool owes_probe_ = false;
  bool owes_reply_ = false;
  std::uint16_t flow_limit_ = 0;
  FixedQueue<Stamp> recent_;  // when our latest messages were sent
};

}  // namespace ordergate::tmp
