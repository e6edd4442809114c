// The acceptor's side of one FIX connection, from its authenticated Logon on. It checks incoming messages, puts them in
// order and keeps the timers. Its owner numbers and stores outgoing messages, does all I/O and passes in the time.
#pragma once

#include "core/base/byte_queue.hpp"
#include "core/protocol/fix/decode.hpp"
#include "core/protocol/fix/notice.hpp"

namespace ordergate::fix {

// How far SendingTime may be from the gateway's clock, and how old an order may be when it is sent again.
inline constexpr Nanos kTimeTolerance = std::chrono::minutes(2);

class Session {
 public:
  // In both calls, expected() has already counted the message that caused them.
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual void on_request(const Request& request) = 0;
    // The owner sends the notice, unless it is a ResendWanted, which the owner answers with a resend.
    virtual void on_notice(const Notice& notice) = 0;
  };

  // Both CompIDs must outlive the session.
  Session(std::string_view our_comp_id, std::string_view their_comp_id, std::uint32_t expected, Owner& owner)
      : our_comp_id_(our_comp_id), their_comp_id_(their_comp_id), owner_(owner), expected_(expected) {}

  // Takes a whole frame; the first must be the Logon. Messages that came ahead of a gap wait inside the session, so
  // call take_due() while has_due() before each take().
  void take(std::string_view frame, Moment moment) noexcept;
  bool has_due() noexcept;
  void take_due(Moment moment) noexcept;

  void on_time(Stamp now) noexcept;
  void on_sent(Stamp at) noexcept { sent_at_ = std::max(sent_at_, at); }
  // The owner isn't reading, so the client's silence doesn't count.
  void excuse_silence(Stamp now) noexcept {
    heard_at_ = now;
    excuse_gap();
  }
  // Our ResendRequests haven't reached the client, so they don't count as unanswered.
  void excuse_gap() noexcept { unanswered_asks_ = 0; }

  // The client's next MsgSeqNum.
  std::uint32_t expected() const noexcept { return expected_; }
  // Whether the session has asked for its Logout to be sent. It takes no more messages after that.
  bool ended() const noexcept { return ended_; }

 private:
  struct Incoming;

  Fault check_sender(const Incoming& incoming) const noexcept;
  Fault check(const Incoming& incoming) const noexcept;
  void on_logon(const Incoming& incoming) noexcept;
  void on_late(const Incoming& incoming) noexcept;
  void on_early(const Incoming& incoming) noexcept;
  void on_its_turn(const Incoming& incoming) noexcept;
  Fault act_on(const Incoming& incoming) noexcept;
  Fault on_request(const Incoming& incoming) noexcept;
  Fault on_resend_request(const Message& message) noexcept;
  Fault on_sequence_reset(const Message& message) noexcept;
  void ask_for_gap(std::uint32_t before, Stamp now) noexcept;
  void reject(const Incoming& incoming, Fault fault) noexcept;
  void log_out(const Logout& logout) noexcept;
  Nanos patience() const noexcept;

  std::string_view our_comp_id_;
  std::string_view their_comp_id_;
  Owner& owner_;
  std::uint32_t expected_;
  bool logged_on_ = false;
  bool ended_ = false;

  // Messages that came ahead of a gap, in rising order, each as its MsgSeqNum and its frame. One that doesn't fit can
  // be dropped, because our ResendRequest asks for everything from the gap on.
  ByteQueue early_{std::size_t{256} << 10U};
  std::uint32_t last_early_ = 0;
  std::uint32_t gap_end_ = 0;     // the number after the gap that has been asked for
  Stamp moved_at_;                // when the gap was asked for, or a message was last taken in sequence
  std::uint32_t asked_from_ = 0;  // BeginSeqNo of our latest ResendRequest
  unsigned unanswered_asks_ = 0;  // earlier ResendRequests with the same BeginSeqNo

  Nanos heartbeat_{};
  Stamp sent_at_;
  Stamp heard_at_;
  bool testing_ = false;
};

}  // namespace ordergate::fix
