// One logged-on client: its requests on their way in, and its reports, replay and command answers on their way out.
// Owned by the receive thread.
#pragma once

#include "gateway/access/native/answer_frames.hpp"
#include "gateway/access/native/native_connection.hpp"
#include "gateway/access/native/replay.hpp"

namespace ordergate::gateway {

class NativeClients;

class NativeClient : public std::enable_shared_from_this<NativeClient> {
 public:
  NativeClient(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
               std::string server_final, const ReceiveContext& context, NativeClients& clients);

  Connection& connection() noexcept { return *connection_; }
  // Its session is zero until the core has admitted it.
  const Subscriber& subscriber() const noexcept { return subscriber_; }

  void on(const out::Admitted& admitted);
  void deliver(const out::Report& report);
  void on_tick(Stamp now);
  // Takes the frames that are waiting, as far as its share of the inbound ring has room for them.
  void take_input();
  // Sends what is queued, and asks for the next page of whatever is being paged.
  void flush();

  // For `status`.
  std::string_view state() const noexcept;

  bool needs_flush = false;

 private:
  enum class Taken : std::uint8_t { Yes, NoRoom, Slowed, Malformed };

  bool is_waiting() const noexcept { return stopped_by_ == Taken::NoRoom || stopped_by_ == Taken::Slowed; }
  Taken take_frames();
  Taken take(const native::Frame& frame, Arrival& arrival);
  Taken take_command(std::optional<native::Command> command, std::string_view text);
  void pull_replay();
  static void pull_answer(Background& background, const std::weak_ptr<NativeClient>& client,
                          const std::shared_ptr<AnswerFrames>& answer, bool acts);
  void end_replay();

  std::unique_ptr<Connection> connection_;
  ReceiveContext context_;
  NativeClients& clients_;
  Subscriber subscriber_;
  ReportNumber resume_after_;
  std::string server_final_;
  Taken stopped_by_ = Taken::Yes;  // NoRoom or Slowed while the connection is not being read
  Stamp resumed_at_;               // when it was last read again after that

  // During a replay, live reports wait here. If they overflow, the replay is extended to cover them instead.
  std::shared_ptr<Replay> replay_;
  std::uint64_t replay_to_ = 0;
  std::optional<ByteQueue> live_;
  bool replay_page_asked_ = false;

  std::shared_ptr<AnswerFrames> answer_;
  bool answer_page_asked_ = false;
  bool halt_asked_ = false;
};

}  // namespace ordergate::gateway
