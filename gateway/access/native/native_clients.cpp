#include "gateway/access/native/native_clients.hpp"

#include <fmt/core.h>

#include "gateway/access/native/native_handshake.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kSpareForAdmins = 4;

}  // namespace

std::shared_ptr<Handshake> NativeClients::greet(std::unique_ptr<Connection> connection) {
  return std::make_shared<NativeHandshake>(std::move(connection), context_, *this);
}

NativeClient* NativeClients::of_session(SessionId session) const noexcept {
  const auto found = by_session_.find(session);
  return found == by_session_.end() ? nullptr : found->second;
}

NativeClient* NativeClients::resumed_by(oms::UserIndex user, const native::Logon& logon) const noexcept {
  NativeClient* client = logon.epoch == epoch_ ? of_session(logon.session) : nullptr;
  return client != nullptr && client->subscriber().user == user ? client : nullptr;
}

bool NativeClients::has_room_for(oms::UserIndex user, const native::Logon& logon) const {
  const auto open = std::ranges::count_if(all_, [](const auto& each) { return each.second->connection().is_open(); });
  const std::size_t spare = context_.roster->directory()[user].risk_admin ? kSpareForAdmins : 0;
  return std::cmp_less(open, context_.config.clients.max_connections + spare) || resumed_by(user, logon) != nullptr;
}

void NativeClients::add(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
                        std::string server_final) {
  // Closed first, so that every request of the old connection is ahead of this logon in the ring.
  if (NativeClient* earlier = resumed_by(user, logon)) displace(*earlier);
  const ConnectionId id = connection->id();
  const auto peer = FixedText<64>::from(connection->peer()).value_or(FixedText<64>{});
  all_[id] =
      std::make_shared<NativeClient>(std::move(connection), user, logon, std::move(server_final), context_, *this);
  if (Connection& added = all_[id]->connection(); added.rings() != nullptr) with_rings_.push_back(&added);
  context_.feeder.put_event(
      in::Logon{id, user, logon.boot != boot_, logon.epoch, logon.session, logon.last_report, peer});
}

// No Logoff goes to the core: the session goes on, so its orders are not cancelled.
void NativeClients::displace(NativeClient& client) {
  forget_session(client);
  client.connection().close("the session was resumed on another connection", true);
}

void NativeClients::forget_session(const NativeClient& client) {
  by_session_.erase(client.subscriber().session);
  if (client.subscriber().follows) --followers_;
}

void NativeClients::on(const out::Admitted& admitted) {
  const SessionId session = admitted.session;
  const auto found = all_.find(admitted.connection);
  if (found == all_.end() || !found->second->connection().is_open()) {
    return context_.feeder.put_event(in::Logoff{admitted.connection, session});
  }
  NativeClient& client = *found->second;
  if (session == SessionId{}) return client.connection().close("the gateway's log is full; try again later");

  if (NativeClient* earlier = of_session(session)) displace(*earlier);
  epoch_ = admitted.epoch;
  by_session_[session] = &client;
  if (client.subscriber().follows) ++followers_;
  client.on(admitted);
  context_.background.log_repetitive(Severity::Info, name_of(client) + ": logged on");
}

[[gnu::flatten]] void NativeClients::on(const out::Report& report) {
  const auto offer = [&](NativeClient* client) {
    if (client == nullptr) return;
    if (client->subscriber().hears(report, context_.roster->directory())) {
      client->deliver(report);
    }
  };
  if (followers_ != 0 || report.event.outcome.fill_qty || report.audience.carried) {
    for (const auto& [session, client] : by_session_) offer(client);
    return;
  }
  offer(of_session(report.asker.session));
  if (report.audience.order_session != report.asker.session) offer(of_session(report.audience.order_session));
}

void NativeClients::on(const out::SlowDown& order) {
  const auto found = all_.find(order.connection);
  if (found != all_.end()) found->second->connection().throttle.slow_until(order.until);
}

std::size_t NativeClients::poll() {
  return turns_.poll([this](NativeClient& client) {
    if (of_session(client.subscriber().session) == &client) retire(client);
  });
}

std::size_t NativeClients::poll_rings() {
  std::size_t work = 0;
  for (Connection* connection : with_rings_) work += connection->poll_rings();
  return work;
}

bool NativeClients::prepare_to_sleep() noexcept {
  return std::ranges::all_of(with_rings_, &Connection::prepare_to_sleep);
}

void NativeClients::stay_awake() noexcept {
  for (Connection* connection : with_rings_) connection->rings()->stay_awake();
}

void NativeClients::retire(NativeClient& client) {
  forget_session(client);
  context_.feeder.put_event(in::Logoff{client.connection().id(), client.subscriber().session});
  context_.background.log_repetitive(Severity::Info, name_of(client) + ": " + client.connection().close_reason());
}

void NativeClients::on_tick(Stamp now) {
  for (const auto& [id, client] : all_) client->on_tick(now);
  std::erase_if(with_rings_, [&](const Connection* connection) { return connection->is_gone(now); });
  turns_.forget_gone(now);
  std::erase_if(all_,
                [&](const auto& each) { return !each.second->needs_flush && each.second->connection().is_gone(now); });
}

void NativeClients::on_new_roster(const Roster& before) {
  for (const auto& [id, client] : all_) {
    const oms::UserIndex user = client->subscriber().user;
    const oms::User& now = context_.roster->directory()[user];
    if (!now.listed) client->connection().close("the user has been revoked", true);
    if (now.listed && now.drop_copy != before.directory()[user].drop_copy)
      client->connection().close("the user's role has changed");
  }
}

void NativeClients::close_all(const std::string& reason) {
  for (const auto& [id, client] : all_) client->connection().close(reason);
}

Answer NativeClients::answer(CommandCall call) const {
  if (call.is("status")) describe_for_status_(call);
  return commands_.answer(std::move(call));
}

void NativeClients::describe(std::vector<SessionView>& sessions) const {
  for (const auto& [id, client] : all_) {
    if (of_session(client->subscriber().session) != client.get()) continue;
    sessions.push_back({client->subscriber().session, client->subscriber().user, client->connection().peer(),
                        client->state(), client->connection().unsent_bytes()});
  }
}

std::string NativeClients::name_of(NativeClient& client) const {
  return fmt::format("session {} of {} from {}", raw(client.subscriber().session),
                     context_.roster->directory().name_of(client.subscriber().user), client.connection().peer());
}

}  // namespace ordergate::gateway
