#include "gateway/access/native/native_client.hpp"

#include <fmt/core.h>

#include "gateway/access/native/native_clients.hpp"

namespace ordergate::gateway {
namespace {

using native::MessageType;

constexpr std::size_t kLiveBytes = std::size_t{256} << 10U;
constexpr std::size_t kPageWhenBelowBytes = std::size_t{64} << 10U;

[[gnu::noinline]] void close_as_malformed(Connection& connection, std::size_t frame_bytes, MessageType type) {
  connection.close(frame_bytes == 0
                       ? fmt::format("malformed frame: its sizes contradict each other or exceed {} bytes",
                                     native::kMaxClientFrameBytes)
                       : fmt::format("malformed frame: message type {} is unknown or too short", raw(type)),
                   true);
}

}  // namespace

NativeClient::NativeClient(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
                           std::string server_final, const ReceiveContext& context, NativeClients& clients)
    : connection_(std::move(connection)),
      context_(context),
      clients_(clients),
      subscriber_{
          .user = user,
          .follows = (logon.flags & native::Logon::kFollow) != 0 || context.roster->directory()[user].drop_copy},
      resume_after_(logon.last_report),
      server_final_(std::move(server_final)) {
  connection_->on_input = [this] { take_input(); };
  connection_->on_change = [this] { clients_.flush_soon(*this); };
  connection_->promote(context.config.clients.buffer_bytes);
}

void NativeClient::on(const out::Admitted& admitted) {
  subscriber_.session = admitted.session;
  const auto heartbeat_ms =
      static_cast<std::uint32_t>(context_.config.clients.heartbeat / std::chrono::milliseconds(1));
  send_frame(
      *connection_,
      native::Welcome{admitted.epoch, admitted.session, admitted.last_request, admitted.last_report, heartbeat_ms},
      server_final_);
  if (admitted.replay_to == 0) {
    send_frame(*connection_, native::CaughtUp{});
  } else {
    replay_ = std::make_shared<Replay>(clients_.history(), subscriber_, resume_after_);
    replay_to_ = admitted.replay_to;
    live_.emplace(kLiveBytes);
  }
  clients_.flush_soon(*this);
  take_input();
}

[[gnu::flatten, gnu::noinline]] void NativeClient::deliver(const out::Report& report) {
  const native::Report message = to_message(report, subscriber_, context_.roster->directory());
  if (replay_ == nullptr || report.log_end == 0) {
    send_frame(*connection_, message, report.symbol.view());
    clients_.flush_soon(*this);
  } else if (!native::append_frame(*live_, message, report.symbol.view())) {
    live_->clear();
    replay_to_ = report.log_end;
  }
}

void NativeClient::take_input() {
  const bool was_waiting = is_waiting();
  stopped_by_ = take_frames();
  context_.feeder.publish();
  if (stopped_by_ == Taken::NoRoom) return clients_.hold_up(*this);
  if (stopped_by_ == Taken::Slowed) return;  // the next tick goes on
  if (was_waiting) resumed_at_ = context_.host.now();
  connection_->read_more();
}

[[gnu::flatten]] NativeClient::Taken NativeClient::take_frames() {
  Arrival arrival{connection_->read_at(), subscriber_.session,
                  context_.feeder.begin(connection_->share, connection_->input().size())};
  while (connection_->is_open()) {
    const native::Frame frame = next_frame(*connection_);
    if (frame.status == native::Frame::Status::Incomplete) break;
    const Taken taken = frame.status == native::Frame::Status::Whole ? take(frame, arrival) : Taken::Malformed;
    if (taken == Taken::Malformed) close_as_malformed(*connection_, frame.size_bytes, frame.type);
    if (taken != Taken::Yes) return taken;
    connection_->consume(frame.size_bytes);
  }
  return Taken::Yes;
}

NativeClient::Taken NativeClient::take(const native::Frame& frame, Arrival& arrival) {
  Feeder& feeder = context_.feeder;
  switch (frame.type) {
    case MessageType::NewOrder:
    case MessageType::Change:
      if (!feeder.takes_request(connection_->share)) return Taken::NoRoom;
      if (!connection_->throttle.lets_one_pass()) return Taken::Slowed;
      if (frame.type == MessageType::NewOrder) {
        const auto message = frame.as<native::NewOrder>();
        if (!message || message->id == RequestId{}) return Taken::Malformed;
        feeder.put_request(connection_->share, [&] { return to_request(*message, frame.text, arrival); });
      } else {
        const auto message = frame.as<native::Change>();
        if (!message || message->id == RequestId{}) return Taken::Malformed;
        feeder.put_request(connection_->share, [&] { return to_request(*message, arrival); });
      }
      ++arrival.ahead;
      return Taken::Yes;
    case MessageType::Command:
      return take_command(frame.as<native::Command>(), frame.text);
    case MessageType::Logout:
      connection_->close("logged out");
      return Taken::Yes;
    case MessageType::Heartbeat:
      return Taken::Yes;
    default:
      return Taken::Malformed;
  }
}

[[gnu::noinline]] NativeClient::Taken NativeClient::take_command(std::optional<native::Command> command,
                                                                 std::string_view text) {
  if (!command) return Taken::Malformed;
  CommandCall call{std::string(text), subscriber_.user, context_.feeder.position()};
  const bool is_halt = call.is("halt");
  if (is_halt ? halt_asked_ : answer_ != nullptr) {
    send_frame(*connection_, native::Done{command->id, native::Done::kFailed},
               "the command before it is still running");
  } else {
    const bool acts = is_halt || call.is("cancel") || call.is("resume") || call.is("reload") || call.is("close-only");
    const auto answer = std::make_shared<AnswerFrames>(command->id, clients_.answer(std::move(call)));
    if (!is_halt) answer_ = answer;
    (is_halt ? halt_asked_ : answer_page_asked_) = acts;
    if (acts) pull_answer(context_.background, weak_from_this(), answer, true);
  }
  clients_.flush_soon(*this);
  return Taken::Yes;
}

void NativeClient::flush() {
  connection_->flush();
  if (!connection_->is_open() || connection_->unsent_bytes() >= kPageWhenBelowBytes) return;
  if (replay_ != nullptr && !std::exchange(replay_page_asked_, true)) pull_replay();
  if (answer_ != nullptr && !std::exchange(answer_page_asked_, true))
    pull_answer(context_.background, weak_from_this(), answer_, false);
}

void NativeClient::pull_replay() {
  context_.background.run([replay = replay_, to = replay_to_] { return replay->next(to); },
                          [weak = weak_from_this(), to = replay_to_](const Page& page) {
                            const auto self = weak.lock();
                            if (self == nullptr) return;
                            self->replay_page_asked_ = false;
                            self->connection_->send_frames(page.frames);
                            if (!page.failure.empty()) self->connection_->close(escaped(page.failure), true);
                            if (page.last && to == self->replay_to_) self->end_replay();
                            self->clients_.flush_soon(*self);
                          });
}

void NativeClient::end_replay() {
  send_frame(*connection_, native::CaughtUp{});
  connection_->send_frames(live_->view());
  live_.reset();
  replay_.reset();
}

// A command that acts has a short answer, and runs to its end even if the client has gone.
void NativeClient::pull_answer(Background& background, const std::weak_ptr<NativeClient>& client,
                               const std::shared_ptr<AnswerFrames>& answer, bool acts) {
  background.run([answer] { return answer->next(); },
                 [&background, client, answer, acts](const Page& page) {
                   if (acts && !page.last) return pull_answer(background, client, answer, acts);
                   const auto self = client.lock();
                   if (self == nullptr) return;
                   (answer == self->answer_ ? self->answer_page_asked_ : self->halt_asked_) = false;
                   if (page.last && answer == self->answer_) self->answer_.reset();
                   self->connection_->send_frames(page.frames);
                   self->clients_.flush_soon(*self);
                 });
}

std::string_view NativeClient::state() const noexcept {
  if (replay_ != nullptr) return "replaying";
  if (stopped_by_ == Taken::Slowed) return "slowed";
  return stopped_by_ == Taken::NoRoom ? "held-up" : "live";
}

void NativeClient::on_tick(Stamp now) {
  if (subscriber_.session == SessionId{} || !connection_->is_open()) return;
  if (stopped_by_ == Taken::Slowed) take_input();
  const Nanos interval = context_.config.clients.heartbeat;
  // A client that we aren't reading can't be heard, so its silence doesn't count.
  if (!is_waiting() &&
      now - std::max(connection_->read_at(), resumed_at_) > native::Heartbeat::kSilentIntervals * interval) {
    return connection_->close("no heartbeat within three times clients.heartbeat_ms");
  }
  if (connection_->unsent_bytes() != 0 || now - connection_->sent_at() < interval) return;
  send_frame(*connection_, native::Heartbeat{});
  clients_.flush_soon(*this);
}

}  // namespace ordergate::gateway
