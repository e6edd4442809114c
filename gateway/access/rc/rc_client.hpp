// One logged-on Rc client: its requests on their way in, and its subscription's reports on their way out.
// Owned by the receive thread.
#pragma once

#include "gateway/access/rc/kept_client.hpp"
#include "gateway/access/rc/rc_history.hpp"
#include "gateway/net/connection.hpp"

namespace ordergate::gateway {

class RcClients;

class RcClient : public std::enable_shared_from_this<RcClient> {
 public:
  // Without `server_final` it logged on before the roll, and is told of the new day instead.
  RcClient(std::unique_ptr<Connection> connection, oms::UserIndex user, RcLogon logon,
           std::optional<std::string> server_final, const ReceiveContext& context, RcClients& clients);

  Connection& connection() noexcept { return *connection_; }
  oms::UserIndex user() const noexcept { return user_; }
  // Zero until the core has admitted it.
  SessionId session() const noexcept { return session_; }
  bool is_subscribed() const noexcept { return filter_.has_value(); }

  void on_admitted(SessionId session);
  // The reports of the latest step.
  void deliver(RcReporter::Reports reports);
  // Answers a request that never got a record.
  void refuse(rc::RequestForm form, const rc::Request& request, const rc::Error& error);
  void on_tick(Stamp now);
  // Takes the frames that are waiting, as far as its share of the inbound ring has room for them.
  void take_input();
  // Sends what is queued, and asks for the next page of a replay.
  void flush();
  // Refuses the requests that are waiting. Nothing if a frame is then still under way, in either direction.
  std::optional<KeptRcClient> keep_for_next_day();

  // For `status`.
  std::string_view state() const noexcept;

  bool needs_flush = false;

 private:
  enum class Taken : std::uint8_t { Yes, NoRoom, Slowed };
  // Unless it is Current, the client's requests are for a day that is over.
  enum class Day : std::uint8_t { Current, Ending, Unconfirmed };

  bool is_waiting() const noexcept { return stopped_by_ != Taken::Yes; }
  Taken take_frames();
  Taken take(const rc::Requests& requests);
  void pass_on(const rc::Request& request);
  void refuse(rc::RequestForm form, const rc::Request& request, const rc::Fault& fault);
  void take_control(const rc::Call& call);
  void take_other(const rc::Frame& frame);
  void send_configuration();
  void subscribe(const rc::Subscription& subscription);
  void pull_replay();
  void end_replay(StepNumber last);
  template <class Write>
  void send(rc::Function function, Write write);

  std::unique_ptr<Connection> connection_;
  ReceiveContext context_;
  RcClients& clients_;
  oms::UserIndex user_;
  RcLogon logon_;
  std::optional<std::string> server_final_;
  SessionId session_{};
  RequestId last_request_{};
  Day day_;
  bool is_configured_ = false;

  Taken stopped_by_ = Taken::Yes;  // NoRoom or Slowed while the connection is not being read
  Stamp resumed_at_;               // when it was last read again after that
  std::size_t batch_done_ = 0;     // the bytes of the first frame's requests that have been taken
  std::uint16_t ahead_ = 0;        // inputs in the ring before the next request
  Stamp refusals_counted_since_;
  std::size_t refusals_ = 0;

  std::optional<rc::Filter> filter_;
  // During a replay, live reports wait here. If they overflow, the replay is extended to cover them instead.
  std::shared_ptr<RcReplay> replay_;
  RcMark replay_to_;
  std::optional<ByteQueue> live_;
  bool replay_page_asked_ = false;
};

}  // namespace ordergate::gateway
