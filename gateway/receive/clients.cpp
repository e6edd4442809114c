#include "gateway/receive/clients.hpp"

#include <fmt/core.h>

#include "gateway/fix/fix_clients.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kSpareForAdmins = 4;

}  // namespace

Client* Clients::of_session(SessionId session) const noexcept {
  const auto found = by_session_.find(session);
  return found == by_session_.end() ? nullptr : found->second;
}

Client* Clients::resumed_by(oms::UserIndex user, const native::Logon& logon) const noexcept {
  Client* client = logon.epoch == epoch_ ? of_session(logon.session) : nullptr;
  return client != nullptr && client->listener().user == user ? client : nullptr;
}

bool Clients::has_room_for(oms::UserIndex user, const native::Logon& logon) const {
  const auto open = std::ranges::count_if(all_, [](const auto& each) { return each.second->connection().is_open(); });
  const std::size_t spare = context_.config.trading.directory[user].risk_admin ? kSpareForAdmins : 0;
  return std::cmp_less(open, context_.config.clients.max_connections + spare) || resumed_by(user, logon) != nullptr;
}

void Clients::add(std::unique_ptr<Connection> connection, oms::UserIndex user, const native::Logon& logon,
                  std::string server_final) {
  // Closed first, so that every request of the old connection is ahead of this logon in the ring.
  if (Client* earlier = resumed_by(user, logon)) displace(*earlier);
  const ConnectionId id = connection->id();
  const auto peer = FixedText<64>::from(connection->peer()).value_or(FixedText<64>{});
  all_[id] = std::make_shared<Client>(std::move(connection), user, logon, std::move(server_final), context_, *this);
  if (Connection& added = all_[id]->connection(); added.rings() != nullptr) with_rings_.push_back(&added);
  context_.feeder.put_event(in::Logon{id, user, logon.boot != boot_, logon, peer});
}

// No Logoff goes to the core: the session goes on, so its orders are not cancelled.
void Clients::displace(Client& client) {
  forget_session(client);
  client.connection().close("the session was resumed on another connection", true);
}

void Clients::forget_session(const Client& client) {
  by_session_.erase(client.listener().session);
  if (client.listener().follows) --followers_;
}

void Clients::on(const out::Admitted& admitted) {
  const SessionId session = admitted.welcome.session;
  const auto found = all_.find(admitted.connection);
  if (found == all_.end() || !found->second->connection().is_open()) {
    return context_.feeder.put_event(in::Logoff{admitted.connection, session});
  }
  Client& client = *found->second;
  if (session == SessionId{}) return client.connection().close("the gateway's log is full; try again later");

  if (Client* earlier = of_session(session)) displace(*earlier);
  epoch_ = admitted.welcome.epoch;
  by_session_[session] = &client;
  if (client.listener().follows) ++followers_;
  client.on(admitted);
  context_.service.log_repetitive(Severity::Info, name_of(client) + ": logged on");
}

void Clients::on(const out::Report& report) {
  const auto offer = [&](Client* client) {
    if (client == nullptr) return;
    if (client->listener().hears(report.message, report.audience, context_.config.trading.directory)) {
      client->deliver(report);
    }
  };
  if (followers_ != 0 || report.message.fill_qty) {
    for (const auto& [session, client] : by_session_) offer(client);
    return;
  }
  offer(of_session(report.message.session));
  if (report.audience.order_session != report.message.session) offer(of_session(report.audience.order_session));
}

void Clients::flush_soon(Client& client) {
  if (!std::exchange(client.needs_flush, true)) to_flush_.push_back(&client);
}

std::size_t Clients::poll() {
  std::size_t work = 0;
  for (std::size_t turns = held_up_.size(); turns != 0 && context_.feeder.takes_request(); --turns, ++work) {
    const auto found = all_.find(held_up_.front());
    held_up_.pop_front();
    if (found != all_.end()) found->second->take_input();
  }
  for (; !to_flush_.empty(); ++work) {
    Client& client = *to_flush_.back();
    to_flush_.pop_back();
    client.flush();
    client.needs_flush = false;
    if (!client.connection().is_open() && of_session(client.listener().session) == &client) retire(client);
  }
  return work;
}

std::size_t Clients::poll_rings() {
  std::size_t work = 0;
  for (Connection* connection : with_rings_) work += connection->poll_rings();
  return work;
}

bool Clients::prepare_to_sleep() noexcept { return std::ranges::all_of(with_rings_, &Connection::prepare_to_sleep); }

void Clients::stay_awake() noexcept {
  for (Connection* connection : with_rings_) connection->rings()->stay_awake();
}

void Clients::retire(Client& client) {
  forget_session(client);
  context_.feeder.put_event(in::Logoff{client.connection().id(), client.listener().session});
  context_.service.log_repetitive(Severity::Info, name_of(client) + ": " + client.connection().close_reason());
}

void Clients::on_tick(Stamp now) {
  for (const auto& [id, client] : all_) client->on_tick(now);
  std::erase_if(with_rings_, [&](const Connection* connection) { return connection->is_gone(now); });
  std::erase_if(all_,
                [&](const auto& each) { return !each.second->needs_flush && each.second->connection().is_gone(now); });
}

void Clients::close_all(const std::string& reason) {
  for (const auto& [id, client] : all_) client->connection().close(reason);
}

void Clients::describe(CommandCall& call) const {
  call.inbound_depth = context_.feeder.depth();
  fix_.describe(call);
  for (const auto& [id, client] : all_) {
    if (of_session(client->listener().session) != client.get()) continue;
    const std::string_view state = client->replaying() ? "replaying" : client->held_up() ? "held-up" : "live";
    call.sessions.push_back({client->listener().session, client->listener().user, client->connection().peer(), state,
                             client->connection().unsent_bytes()});
  }
}

std::string Clients::name_of(Client& client) const {
  return fmt::format("session {} of {} from {}", raw(client.listener().session),
                     context_.config.trading.directory.name_of(client.listener().user), client.connection().peer());
}

}  // namespace ordergate::gateway
