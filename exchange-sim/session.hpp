// The exchange's end of one TMP connection: logon, replay, heartbeats, sequence numbers and flow control.
// It has no socket and no clock. Its owner moves bytes with room() and receive(), output() and sent().
#pragma once

#include <optional>

#include "exchange-sim/outbox.hpp"

namespace ordergate::sim {

class Exchange;

class Session {
 public:
  Session(Exchange& exchange, Moment now, Address listened_on, Address peer);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // How many bytes receive() takes now. At 0 the socket is left unread, so that TCP pushes back.
  std::size_t room(Moment now) const noexcept;
  void receive(std::string_view bytes, Moment now);

  // The bytes for one write, and how many of them were written.
  std::string_view output(Moment now) { return outbox_.peek(now.steady); }
  void sent(std::size_t count, Moment now);

  // The exchange has hung up: the owner closes the socket and calls Exchange::disconnect().
  bool finished() const noexcept { return state_ == State::Closing && outbox_.empty(); }

 private:
  friend class Exchange;

  enum class State : std::uint8_t { AwaitL10, AwaitL20, AwaitL40, AwaitL42, AwaitL60, Trading, Closing };

  struct Refusal {
    std::uint8_t status = tmp::status::kOk;
    std::string why;
  };

  void poll(Moment now);
  Stamp deadline(Moment now) const noexcept;
  // Ends the session without another byte.
  void abort(std::string_view why);
  // The same, but it is not held against the line as a disconnection.
  void end_with_run(std::string_view why);
  void announce(tmp::MessageType type, std::uint32_t number, std::string_view text, Moment now);
  void on_report(std::uint32_t seq, Stamp now);

  bool paused(Stamp now) const noexcept { return state_ == State::Closing || now < stalled_until_ || outbox_.full(); }
  void process_input(Moment now);
  void on_frame(const tmp::Frame& frame, Moment now);
  void on_link_message(const tmp::Frame& frame, Moment now);
  void on_l10(const tmp::Header& header, Moment now);
  void admit(Line& line, Moment now);
  Refusal check_logon(const tmp::L40& logon) const;
  void on_l40(const tmp::L40& logon, Moment now);
  void continue_replay(Moment now);
  void start_trading(Moment now);
  void on_request(const tmp::Request& request, std::uint8_t flow_status, Moment now);
  std::uint8_t check_request(const tmp::Request& request, Moment now);
  std::uint8_t check_clock(const tmp::Request& request, Moment now) const noexcept;
  void on_timeout(Moment now);

  template <class Message>
  void send(Message message, Moment now, std::uint8_t status = tmp::status::kOk);
  void await(State state, Moment now);
  void restart_logon(std::uint8_t status, std::string_view why, Moment now);
  void refuse(std::uint8_t status, std::string_view why, Moment now);
  void close(std::string_view why, Moment now);
  void release_line() noexcept;
  void note(std::string_view text);
  void note_lock();

  Exchange& exchange_;
  Address listened_on_;
  Address peer_;
  Line* line_ = nullptr;  // named by the first L10
  tmp::Header ids_;       // as that L10 gave them
  State state_ = State::AwaitL10;
  bool has_logged_on_ = false;
  Stamp timeout_;
  bool prompted_ = false;  // a timeout has passed and was answered with R04 or L10; the next one ends the session

  ByteQueue input_;
  Outbox outbox_;
  Bandwidth bandwidth_;
  FlowMeter flow_;
  Stamp stalled_until_;

  // Of the current logon.
  std::uint16_t append_no_ = 0;
  std::uint8_t cancel_order_sec_ = 0;
  std::uint32_t replayed_seq_ = 0;
  std::uint32_t end_out_bound_num_ = 0;
  std::uint32_t replay_bytes_ = 0;
  std::optional<std::uint32_t> last_inbound_seq_;
  std::uint64_t requests_ = 0;
};

}  // namespace ordergate::sim
