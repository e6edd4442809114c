#include "gateway/receive/client.hpp"

#include <fmt/core.h>

#include "gateway/receive/clients.hpp"

namespace ordergate::gateway {
namespace {

using native::MessageType;

constexpr std::size_t kLiveBytes = std::size_t{256} << 10U;
constexpr std::size_t kPageWhenBelowBytes = std::size_t{64} << 10U;

}  // namespace

Client::Client(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
               std::string server_final, const ReceiveContext& context, Clients& clients)
    : connection_(std::move(connection)),
      context_(context),
      clients_(clients),
      listener_{
          .user = user,
          .follows = (logon.flags & native::Logon::kFollow) != 0 || context.config.trading.directory[user].drop_copy},
      resume_after_(logon.last_report),
      server_final_(std::move(server_final)) {
  connection_->on_input = [this] { take_input(); };
  connection_->on_change = [this] { clients_.flush_soon(*this); };
  connection_->promote(context.config.clients.buffer_bytes);
}

void Client::on(const out::Admitted& admitted) {
  listener_.session = admitted.welcome.session;
  connection_->send(admitted.welcome, server_final_);
  if (admitted.replay_to == 0) {
    connection_->send(native::CaughtUp{});
  } else {
    replay_ = context_.service.replay(listener_, resume_after_);
    replay_to_ = admitted.replay_to;
    live_.emplace(kLiveBytes);
  }
  clients_.flush_soon(*this);
  take_input();
}

void Client::deliver(const out::Report& report) {
  if (replay_ == nullptr || report.log_end == 0) {
    connection_->send(report.message, report.symbol.view());
    clients_.flush_soon(*this);
  } else if (!native::append_frame(*live_, report.message, report.symbol.view())) {
    live_->clear();
    replay_to_ = report.log_end;
  }
}

void Client::take_input() {
  in::Arrival arrival{connection_->read_at(), listener_.session, static_cast<std::uint16_t>(context_.feeder.depth())};
  const bool was_held_up = std::exchange(held_up_, false);
  while (connection_->is_open()) {
    const native::Frame frame = connection_->next_frame();
    if (frame.status == native::Frame::Status::Incomplete) break;
    const Taken taken = frame.status == native::Frame::Status::Whole ? take(frame, arrival) : Taken::Malformed;
    if (taken == Taken::Malformed) {
      connection_->close(frame.size_bytes == 0
                             ? fmt::format("malformed frame: its sizes contradict each other or exceed {} bytes",
                                           native::kMaxClientFrameBytes)
                             : fmt::format("malformed frame: message type {} is unknown or too short", raw(frame.type)),
                         true);
    }
    held_up_ = taken == Taken::Later;
    if (taken != Taken::Yes) break;
    connection_->consume(frame.size_bytes);
  }
  context_.feeder.publish();
  if (held_up_) return clients_.hold_up(*this);
  if (was_held_up) unheld_at_ = context_.host.now();
  connection_->read_more();
}

Client::Taken Client::take(const native::Frame& frame, in::Arrival& arrival) {
  Feeder& feeder = context_.feeder;
  switch (frame.type) {
    case MessageType::NewOrder:
    case MessageType::Change:
      if (!feeder.takes_request()) return Taken::Later;
      if (frame.type == MessageType::NewOrder) {
        const auto message = frame.as<native::NewOrder>();
        if (!message || message->id == RequestId{}) return Taken::Malformed;
        feeder.put(in::NewOrder{arrival, *message, Symbol::from(frame.text).value_or(Symbol{})});
      } else {
        const auto message = frame.as<native::Change>();
        if (!message || message->id == RequestId{}) return Taken::Malformed;
        feeder.put(in::Change{arrival, *message});
      }
      ++arrival.ahead;
      return Taken::Yes;
    case MessageType::Command:
      return take_command(frame);
    case MessageType::Logout:
      connection_->close("logged out");
      return Taken::Yes;
    case MessageType::Heartbeat:
      return Taken::Yes;
    default:
      return Taken::Malformed;
  }
}

Client::Taken Client::take_command(const native::Frame& frame) {
  const auto command = frame.as<native::Command>();
  if (!command) return Taken::Malformed;
  CommandCall call{command->id, std::string(frame.text), listener_.user, context_.feeder.position()};
  const bool is_halt = call.is("halt");
  if (is_halt ? halt_asked_ : answer_ != nullptr) {
    connection_->send(native::Done{command->id, native::Done::kFailed}, "the command before it is still running");
  } else {
    const bool acts = is_halt || call.is("cancel") || call.is("resume") || call.is("reload");
    if (call.is("status")) clients_.describe(call);
    const std::shared_ptr<Answer> answer = context_.service.answer(std::move(call));
    if (!is_halt) answer_ = answer;
    (is_halt ? halt_asked_ : answer_page_asked_) = acts;
    if (acts) pull_answer(context_.service, weak_from_this(), answer, true);
  }
  clients_.flush_soon(*this);
  return Taken::Yes;
}

void Client::flush() {
  connection_->flush();
  if (!connection_->is_open() || connection_->unsent_bytes() >= kPageWhenBelowBytes) return;
  if (replay_ != nullptr && !std::exchange(replay_page_asked_, true)) pull_replay();
  if (answer_ != nullptr && !std::exchange(answer_page_asked_, true))
    pull_answer(context_.service, weak_from_this(), answer_, false);
}

void Client::pull_replay() {
  context_.service.run([replay = replay_, to = replay_to_] { return replay->next(to); },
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

void Client::end_replay() {
  connection_->send(native::CaughtUp{});
  connection_->send_frames(live_->view());
  live_.reset();
  replay_.reset();
}

// A command that acts has a short answer, and runs to its end even if the client has gone.
void Client::pull_answer(Service& service, const std::weak_ptr<Client>& client, const std::shared_ptr<Answer>& answer,
                         bool acts) {
  service.run([answer] { return answer->next(); },
              [&service, client, answer, acts](const Page& page) {
                if (acts && !page.last) return pull_answer(service, client, answer, acts);
                const auto self = client.lock();
                if (self == nullptr) return;
                (answer == self->answer_ ? self->answer_page_asked_ : self->halt_asked_) = false;
                if (page.last && answer == self->answer_) self->answer_.reset();
                self->connection_->send_frames(page.frames);
                self->clients_.flush_soon(*self);
              });
}

void Client::on_tick(Stamp now) {
  if (listener_.session == SessionId{} || !connection_->is_open()) return;
  const Nanos interval = context_.config.clients.heartbeat;
  // A client that we aren't reading can't be heard, so its silence doesn't count.
  if (!held_up_ &&
      now - std::max(connection_->read_at(), unheld_at_) > native::Heartbeat::kSilentIntervals * interval) {
    return connection_->close("no heartbeat within three times clients.heartbeat_ms");
  }
  if (connection_->unsent_bytes() != 0 || now - connection_->sent_at() < interval) return;
  connection_->send(native::Heartbeat{});
  clients_.flush_soon(*this);
}

}  // namespace ordergate::gateway
