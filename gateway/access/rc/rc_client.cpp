#include "gateway/access/rc/rc_client.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "gateway/access/rc/rc_clients.hpp"
#include "gateway/access/rc/rc_connection.hpp"
#include "gateway/access/rc/rc_rights.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLiveBytes = std::size_t{256} << 10U;
constexpr std::size_t kPageWhenBelowBytes = std::size_t{64} << 10U;
constexpr std::size_t kMaxHeartbeatBytes = 64;
// The client sends a heartbeat after 30 s without output. This allows for one that is late.
constexpr std::chrono::seconds kLongestSilence = 65s;
// The core doesn't see the requests that are refused here, so it can't slow a client that keeps sending them.
constexpr std::size_t kRefusalsPerSecond = 1000;

}  // namespace

RcClient::RcClient(std::unique_ptr<Connection> connection, oms::UserIndex user, RcLogon logon,
                   std::optional<std::string> server_final, const ReceiveContext& context, RcClients& clients)
    : connection_(std::move(connection)),
      context_(context),
      clients_(clients),
      user_(user),
      logon_(std::move(logon)),
      server_final_(std::move(server_final)),
      day_(server_final_ ? Day::Current : Day::Unconfirmed) {
  connection_->on_input = [this] { take_input(); };
  connection_->on_change = [this] { clients_.flush_soon(*this); };
  connection_->promote(context.config.clients.buffer_bytes);
}

template <class Write>
void RcClient::send(rc::Function function, Write write) {
  connection_->send_frames(rc_frame(function, logon_.checksums, write));
  clients_.flush_soon(*this);
}

void RcClient::on_admitted(SessionId session) {
  session_ = session;
  if (server_final_) {
    send(rc::Function::Logon, [&](rc::ItemWriter items) {
      items.count(0).string(*server_final_).string(fmt::format("Ordergate, session {}", raw(session)));
    });
  } else {
    send(rc::Function::Orders,
         [&](rc::ItemWriter items) { items.count(0).count(raw(rc::Control::DayChange)).time(clients_.day()); });
  }
  take_input();
}

void RcClient::take_input() {
  if (session_ == SessionId{}) return;  // on_admitted() goes on
  const bool was_waiting = is_waiting();
  stopped_by_ = take_frames();
  context_.feeder.publish();
  if (stopped_by_ == Taken::NoRoom) return clients_.hold_up(*this);
  if (stopped_by_ == Taken::Slowed) return;  // the next tick goes on
  if (was_waiting) resumed_at_ = context_.host.now();
  connection_->read_more();
}

[[gnu::flatten]] RcClient::Taken RcClient::take_frames() {
  ahead_ = context_.feeder.begin(connection_->share, connection_->input().size());
  while (connection_->is_open()) {
    const rc::Frame frame = rc::next_frame(connection_->input(), logon_.checksums, rc::kMaxFrameBytes);
    if (frame.status == rc::Frame::Status::Incomplete) break;
    if (frame.status != rc::Frame::Status::Whole || frame.function != rc::Function::Orders) {
      take_other(frame);
    } else if (const rc::Call call = rc::read_call(frame.items); !std::holds_alternative<rc::Requests>(call)) {
      take_control(call);
    } else if (const Taken taken = take(std::get<rc::Requests>(call)); taken != Taken::Yes) {
      return taken;
    }
    connection_->consume(frame.size_bytes);
  }
  return Taken::Yes;
}

RcClient::Taken RcClient::take(const rc::Requests& requests) {
  for (rc::ItemReader pairs(requests.pairs.substr(batch_done_)); !pairs.empty() && connection_->is_open();) {
    if (day_ != Day::Ending) {
      if (!context_.feeder.takes_request(connection_->share)) return Taken::NoRoom;
      if (!connection_->throttle.lets_one_pass()) return Taken::Slowed;
    }
    const rc::RequestText text = *rc::next_request(pairs);
    batch_done_ = requests.pairs.size() - pairs.rest().size();
    rc::Request request;
    rc::Fault fault = rc::read_request(text, request);
    if (day_ != Day::Current) fault = {RejectCode::DayEnded, "the trading day", "has ended"};
    fault ? refuse(text.form, request, fault) : pass_on(request);
  }
  batch_done_ = 0;
  return Taken::Yes;
}

void RcClient::pass_on(const rc::Request& request) {
  in::RequestHeader header{.t1 = connection_->read_at(),
                           .tags = request.tags,
                           .session = session_,
                           .id = last_request_ = after(last_request_),
                           .ahead = ahead_++,
                           .order_number = request.order_number,
                           .broker = request.broker,
                           .market = request.market};
  if (const auto sent = rc::time_of_sending(request.tags)) {
    const Nanos age = context_.host.wall() - *sent;
    // A number that is no time near now is the client's own business.
    header.t0 = std::chrono::abs(age) < 24h ? std::max(context_.host.now() - age, Stamp{}) : Stamp{};
    header.wall_clock_t0 = header.t0 != Stamp{};
  }
  const OrderTerms& terms = request.terms;
  if (request.kind == RequestKind::New) {
    return context_.feeder.put_request(connection_->share, [&] {
      return in::NewOrder{header, terms, request.symbol, request.sub_account, request.valid_ms};
    });
  }
  oms::Amendment amendment{request.kind, request.change_qty};
  if (request.kind == RequestKind::Reprice)
    amendment = {request.kind, 0, terms.price, terms.price_type, terms.time_in_force};
  const Serial order = request.order_serial != 0 ? clients_.ledger().request_with(request.order_serial) : Serial{};
  context_.feeder.put_request(connection_->share, [&] { return in::Change{header, amendment, order, terms.session}; });
}

[[gnu::noinline]] void RcClient::refuse(rc::RequestForm form, const rc::Request& request, const rc::Fault& fault) {
  Sentence space;
  std::size_t size = 0;
  for (const std::string_view part : {fault.field, std::string_view(" "), fault.rule}) {
    size += part.copy(space.data() + size, space.size() - size);
  }
  refuse(form, request, rc::Error{rc::error_code_of({fault.code}), {space.data(), size}});

  const Stamp now = context_.host.now();
  if (now - refusals_counted_since_ >= 1s) {
    refusals_counted_since_ = now;
    refusals_ = 0;
  }
  if (++refusals_ == kRefusalsPerSecond) connection_->throttle.slow_until(now + 1s);
}

void RcClient::refuse(rc::RequestForm form, const rc::Request& request, const rc::Error& error) {
  const rc::Echo echo{.form = form,
                      .request = request,
                      .received = context_.host.wall(),
                      .user = logon_.user,
                      .from_ip = clients_.from_ip(session_),
                      .abandoned = error};
  connection_->send_frames(clients_.reporter().of_unlogged(echo).bytes(logon_.checksums));
  clients_.flush_soon(*this);
}

[[gnu::noinline]] void RcClient::take_other(const rc::Frame& frame) {
  if (frame.status != rc::Frame::Status::Whole)
    return connection_->close(rc::describe_fault(frame, rc::kMaxFrameBytes));
  switch (frame.function) {
    case rc::Function::Heartbeat:
      if (frame.items.size() > kMaxHeartbeatBytes) {
        return connection_->close(fmt::format("malformed frame: a heartbeat of over {} bytes", kMaxHeartbeatBytes));
      }
      return send(rc::Function::Heartbeat,
                  [&](rc::ItemWriter items) { items.time(context_.host.wall()).items(frame.items); });
    case rc::Function::Logout:
      connection_->farewell = nullptr;
      return connection_->close("logged out");
    case rc::Function::Tables:
      return;  // a later client may ask for f9omstw's own tables, and trades without them
    default:
      return connection_->close(
          fmt::format("malformed frame: function {} is unknown or out of turn", raw(frame.function)));
  }
}

[[gnu::noinline]] void RcClient::take_control(const rc::Call& call) {
  if (const auto* bad = std::get_if<rc::BadCall>(&call)) {
    connection_->close(fmt::format("malformed frame: {}", bad->why));
  } else if (const auto* subscription = std::get_if<rc::Subscription>(&call)) {
    if (day_ == Day::Current && !is_subscribed()) subscribe(*subscription);
  } else if (const auto* confirmation = std::get_if<rc::DayConfirmation>(&call)) {
    if (day_ == Day::Unconfirmed && confirmation->day == clients_.day()) send_configuration();
  } else {
    is_configured_ ? connection_->close("the configuration was asked for twice") : send_configuration();
  }
}

void RcClient::send_configuration() {
  is_configured_ = true;
  if (day_ == Day::Unconfirmed) day_ = Day::Current;
  send(rc::Function::Orders, [&](rc::ItemWriter items) {
    items.count(0).count(raw(rc::Control::Configuration)).time(clients_.day()).string("ordergate");
    items.count(clients_.ledger().host()).string(rc::layouts());
    items.string(rc_rights(context_.roster->directory(), user_, context_.config.broker));
  });
}

void RcClient::subscribe(const rc::Subscription& subscription) {
  if (subscription.day != clients_.day())
    return connection_->close("the subscription is not for the configuration's day");
  filter_ = subscription.filter;
  const RcMark now = clients_.mark();
  const std::uint64_t first = subscription.first_serial;
  if (first == 0 || first > last_serial_of(now.step)) return end_replay(now.step);
  replay_ = std::make_shared<RcReplay>(RcReplay{user_, logon_.checksums, subscription.filter, first, now.step,
                                                static_cast<StepNumber>((first - 1) / kSerialsPerStep)});
  replay_to_ = now;
  live_.emplace(kLiveBytes);
  clients_.flush_soon(*this);
}

void RcClient::deliver(RcReporter::Reports reports) {
  for (const RcReport& report : reports) {
    if (!report.passes(*filter_)) continue;
    if (replay_ == nullptr) {
      connection_->send_frames(report.bytes(logon_.checksums));
      clients_.flush_soon(*this);
    } else if (!live_->append(report.bytes(logon_.checksums))) {
      live_->clear();
      replay_to_ = clients_.mark();
      return;
    }
  }
}

void RcClient::flush() {
  connection_->flush();
  if (!connection_->is_open() || connection_->unsent_bytes() >= kPageWhenBelowBytes) return;
  if (replay_ != nullptr && !std::exchange(replay_page_asked_, true)) pull_replay();
}

void RcClient::pull_replay() {
  context_.background.run(
      [&history = clients_.history(), replay = replay_, to = replay_to_] { return history.next(*replay, to); },
      [weak = weak_from_this(), to = replay_to_.step](const Page& page) {
        const auto self = weak.lock();
        if (self == nullptr) return;
        self->replay_page_asked_ = false;
        self->connection_->send_frames(page.frames);
        if (!page.failure.empty()) self->connection_->close(escaped(page.failure));
        if (page.last && to == self->replay_to_.step) self->end_replay(to);
        self->clients_.flush_soon(*self);
      });
}

void RcClient::end_replay(StepNumber last) {
  send(rc::Function::Orders, [&](rc::ItemWriter items) {
    items.count(0).count(raw(rc::Control::Subscription)).time(clients_.day()).count(last_serial_of(last));
  });
  if (live_) connection_->send_frames(live_->view());
  live_.reset();
  replay_.reset();
}

std::optional<KeptRcClient> RcClient::keep_for_next_day() {
  if (session_ == SessionId{} || replay_ != nullptr) return std::nullopt;
  day_ = Day::Ending;
  take_frames();
  connection_->flush();
  if (!connection_->is_open() || !connection_->input().empty() || connection_->unsent_bytes() != 0) return std::nullopt;
  Descriptor socket(::fcntl(connection_->descriptor(), F_DUPFD_CLOEXEC, 0));
  if (!socket) return std::nullopt;
  return KeptRcClient{{std::move(socket), Address::parse(connection_->peer()).value_or(Address{})}, logon_};
}

std::string_view RcClient::state() const noexcept {
  if (replay_ != nullptr) return "replaying";
  if (stopped_by_ == Taken::Slowed) return "slowed";
  return stopped_by_ == Taken::NoRoom ? "held-up" : "live";
}

void RcClient::on_tick(Stamp now) {
  if (session_ == SessionId{} || !connection_->is_open()) return;
  if (stopped_by_ == Taken::Slowed) take_input();
  // A client that we aren't reading can't be heard, so its silence doesn't count.
  if (!is_waiting() && now - std::max(connection_->read_at(), resumed_at_) > kLongestSilence) {
    connection_->close(fmt::format("no heartbeat within {} s", kLongestSilence.count()));
  }
}

}  // namespace ordergate::gateway
