// The client's side of the protocol, across any number of connections: logon, heartbeats, request ids and resuming.
// It has no socket and no clock. Its one thread fills input(), calls poll(), and drains output().
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/handler.hpp"
#include "client/in_flight.hpp"
#include "core/protocol/native/frame.hpp"
#include "core/protocol/native/scram.hpp"

namespace ordergate::client {

struct SessionOptions {
  std::string user;
  std::string password;
  bool follow = false;
  BootId boot{};
  // New orders wait beyond this many unanswered requests. Changes may double it, so that a cancel finds room.
  std::size_t max_in_flight = 65'536;
  // Whether another address can be tried, so that a gateway which says nothing is given up sooner.
  bool has_other_address = false;
};

class Session {
 public:
  // A request that never reached the gateway is sent again up to this age, and answered NotReceived after it.
  static constexpr std::chrono::seconds kResendAge{2};
  static constexpr std::chrono::seconds kLogonTimeout{10};
  // With another address to try, a gateway has this long for its first word.
  static constexpr std::chrono::seconds kFirstWordTimeout{2};
  static constexpr std::size_t kMaxUnsentBytes = 256 * 1024;

  Session(SessionOptions options, Handler& handler);

  // A new connection is there: starts the logon.
  void connected(Stamp now);
  // The connection has ended. Does nothing if the session ended it itself.
  void disconnected(std::string_view reason, Stamp now);
  // False once the session has ended the connection, which its owner must then close.
  bool has_connection() const noexcept { return phase_ > Phase::Disconnected; }

  ByteQueue& input() noexcept { return input_; }
  ByteQueue& output() noexcept { return output_; }

  // Handles the whole frames in input(), and then the timers. Returns the number of frames.
  std::size_t poll(Stamp now);
  // When poll() is next due if nothing arrives.
  Stamp deadline() const noexcept;

  // These fill in the id, and `now` as T0.
  Submission submit(const NewOrder& order, std::string_view symbol, Stamp now) noexcept;
  Submission change(const Change& change, Stamp now) noexcept;
  Submission command(std::string_view line, Stamp now);
  // Closes the session, without a callback. True if it was logged on, and has left a Logout in output().
  bool log_out() noexcept;

  Link link() const noexcept;
  SessionId id() const noexcept { return id_; }
  Epoch epoch() const noexcept { return epoch_; }
  std::size_t in_flight() const noexcept { return in_flight_.size(); }
  bool awaits_answers() const noexcept { return in_flight() != 0 || !open_commands_.empty(); }

 private:
  enum class Phase : std::uint8_t { Closed, Disconnected, AwaitChallenge, AwaitWelcome, CatchingUp, Live };

  template <class Message>
  Submission take(const Message& message, const Symbol& symbol, std::size_t max_in_flight, Stamp now) noexcept;
  template <class Message>
  void write(const Message& message, std::string_view text, Stamp now) noexcept;

  // These return false for a frame that is too short or out of turn.
  bool handle(const native::Frame& frame, Stamp now);
  bool on_challenge(const native::Frame& frame, Stamp now);
  bool on_welcome(const native::Frame& frame, Stamp now);
  bool on_caught_up();
  bool on_logout(const native::Frame& frame, Stamp now);
  bool on_report(const native::Frame& frame, Stamp now);
  bool on_rows(const native::Frame& frame);
  bool on_done(const native::Frame& frame);

  void resend_after(RequestId last_received, Stamp now);
  void abandon_all(Stamp now);
  void answer_locally(InFlight::Request& request, RejectCode code, Stamp now);
  void end_connection(Phase next, std::string_view reason, Stamp now);
  Stamp silence_deadline() const noexcept;

  SessionOptions options_;
  Handler& handler_;
  InFlight in_flight_;
  ByteQueue input_;
  ByteQueue output_;
  Phase phase_ = Phase::Disconnected;
  std::optional<native::ScramClient> scram_;

  SessionId id_{};
  Epoch epoch_{};
  ReportNumber last_report_{};
  bool resumed_ = false;
  RequestId last_command_{};
  std::vector<RequestId> open_commands_;

  Nanos heartbeat_{};
  Stamp last_heard_;
  Stamp last_written_;
};

}  // namespace ordergate::client
