#include "gateway/access/fix/fix_clients.hpp"

namespace ordergate::gateway {

FixClients::FixClients(const ReceiveContext& context, History& history)
    : context_(context),
      history_(history),
      password_checks_(context.background),
      guards_(ReferenceData::kMaxFixSessions),
      by_index_(ReferenceData::kMaxFixSessions) {
  if (context.config.fix.is_on()) echoes_ = {EchoStore(Inbound::kPromptSlots), EchoStore(Inbound::kBacklogSlots)};
}

std::shared_ptr<Handshake> FixClients::greet(std::unique_ptr<Connection> connection) {
  return std::make_shared<FixHandshake>(std::move(connection), context_, password_checks_, *this);
}

bool FixClients::is_connected(FixIndex index) const noexcept {
  return by_index_[index] != nullptr && by_index_[index]->connection().is_open();
}

FixClient* FixClients::find(const FixLink& link) const noexcept {
  return is_connected(link.index) && by_index_[link.index]->connection().id() == link.connection ? by_index_[link.index]
                                                                                                 : nullptr;
}

void FixClients::add(std::unique_ptr<Connection> connection, FixIndex index) {
  if (by_index_[index] != nullptr) retire(*by_index_[index]);
  FixClient* client = all_.emplace_back(std::make_unique<FixClient>(std::move(connection), index, guards_[index],
                                                                    *echoes_, context_, history_))
                          .get();
  client->connection().on_change = [this, client] {
    if (!std::exchange(client->needs_flush, true)) to_flush_.push_back(client);
  };
  connected_.push_back(by_index_[index] = client);
}

void FixClients::on(const out::FixAdmitted& admitted) {
  FixClient* client = find(admitted.link);
  client != nullptr ? client->on(admitted)
                    : context_.feeder.put_event(in::Logoff{admitted.link.connection, admitted.session});
}

void FixClients::on(const out::SlowDown& order) {
  for (FixClient* client : connected_) {
    if (client->connection().id() == order.connection) client->connection().throttle.slow_until(order.until);
  }
}

void FixClients::on_new_roster(const Roster& /*before*/) {
  for (FixClient* client : connected_) {
    const FixSessionConfig& now = context_.roster->reference->fix_sessions[client->index()];
    if (!now.listed || now.user != client->config().user) client->revoke();
  }
}

bool FixClients::any_held_up() const noexcept { return std::ranges::any_of(connected_, &FixClient::held_up); }

std::vector<FixClient*>::iterator FixClients::next_to_go_on() noexcept {
  return std::ranges::find_if(connected_, &FixClient::can_go_on);
}

std::size_t FixClients::poll() {
  std::size_t work = 0;
  if (const auto waiting = next_to_go_on(); waiting != connected_.end()) {
    std::rotate(waiting, waiting + 1, connected_.end());
    connected_.back()->take_input();
    ++work;
  }
  for (; !to_flush_.empty(); ++work) {
    FixClient& client = *to_flush_.back();
    to_flush_.pop_back();
    client.flush();
    client.needs_flush = false;
    if (!client.connection().is_open()) retire(client);
  }
  return work;
}

void FixClients::retire(FixClient& client) {
  if (std::erase(connected_, &client) == 0) return;
  *std::ranges::find(by_index_, &client) = nullptr;
  context_.feeder.put_event(in::Logoff{client.connection().id(), client.session_id()});
  context_.background.log_repetitive(Severity::Info, client.name() + ": " + client.connection().close_reason());
}

void FixClients::on_tick(Stamp now) {
  for (FixClient* client : connected_) client->on_tick(now);
  std::erase_if(all_, [&](const auto& client) { return !client->needs_flush && client->connection().is_gone(now); });
}

void FixClients::describe(std::vector<SessionView>& sessions) const {
  for (FixClient* client : connected_) {
    sessions.push_back({client->session_id(), client->config().user,
                        "FIX:" + client->config().comp_id + "@" + client->connection().peer(), client->state(),
                        client->connection().unsent_bytes()});
  }
}

}  // namespace ordergate::gateway
