#include "gateway/access/rc/rc_clients.hpp"

#include <fmt/core.h>

#include "gateway/access/rc/rc_handshake.hpp"

namespace ordergate::gateway {
namespace {

WallTime midnight_of(std::uint32_t yyyymmdd) {
  using namespace std::chrono;
  return sys_days(year(static_cast<int>(yyyymmdd / 10'000)) / month(yyyymmdd / 100 % 100) / day(yyyymmdd % 100));
}

std::string logged_peer(const Connection& connection) { return std::string(kRcPeerPrefix) + connection.peer(); }

}  // namespace

RcClients::RcClients(const ReceiveContext& context, History& history)
    : context_(context), ledger_(context.config.order_capacity) {
  journal::Reader reader = history.reader_from(sizeof(journal::FileHeader));
  while (const auto record = reader.next()) {
    if (ledger_.add(*record, oms::kNobody)) log_end_ = reader.offset();
  }
  day_ = midnight_of(reader.header().trading_day) + std::chrono::seconds(ledger_.fresh_starts());
  reporter_.emplace(context.config.broker, ledger_.host());
  history_.emplace(history, context.config.broker, ledger_.host());
}

std::shared_ptr<Handshake> RcClients::greet(std::unique_ptr<Connection> connection) {
  auto handshake = std::make_shared<RcHandshake>(std::move(connection), context_, *this);
  if (auto logon = std::exchange(expected_, std::nullopt)) handshake->go_on_with(std::move(*logon));
  return handshake;
}

bool RcClients::has_room() const {
  const auto open = std::ranges::count_if(all_, [](const auto& each) { return each.second->connection().is_open(); });
  return std::cmp_less(open, context_.config.clients.max_connections);
}

// Each connection is a session of its own. A client resumes by its serials, and not by a session.
void RcClients::add(std::unique_ptr<Connection> connection, oms::UserIndex user, RcLogon logon,
                    std::optional<std::string> server_final) {
  const in::Logon input{.connection = connection->id(),
                        .user = user,
                        .other_clock = !connection->is_local(),
                        .peer = FixedText<64>::from(logged_peer(*connection)).value_or(FixedText<64>{})};
  all_[input.connection] = std::make_shared<RcClient>(std::move(connection), user, std::move(logon),
                                                      std::move(server_final), context_, *this);
  context_.feeder.put_event(input);
}

void RcClients::on(const out::Admitted& admitted) {
  RcClient& client = *all_.at(admitted.connection);
  if (!client.connection().is_open())
    return context_.feeder.put_event(in::Logoff{admitted.connection, admitted.session});
  if (admitted.session == SessionId{}) return client.connection().close("the gateway's log is full; try again later");
  admitted_.push_back(&client);
  from_ips_[admitted.session] = from_ip_of(logged_peer(client.connection()));
  client.on_admitted(admitted.session);
  context_.background.log_repetitive(Severity::Info, name_of(client) + ": logged on");
}

std::string_view RcClients::from_ip(SessionId session) const noexcept {
  const auto found = from_ips_.find(session);
  return found != from_ips_.end() ? found->second : std::string_view();
}

// The reports are put into text once, and only if somebody is to get them.
template <class Tell>
void RcClients::deliver(const RcStep& step, Tell tell) {
  if (admitted_.empty()) return;
  const oms::Directory& directory = context_.roster->directory();
  const auto account = directory.find_account(step.order.account);
  std::optional<RcReporter::Reports> reports;
  for (RcClient* client : admitted_) {
    if (!client->is_subscribed() || !step.is_for(client->user(), account, directory)) continue;
    if (!reports) reports = tell();
    client->deliver(*reports);
  }
}

RcReporter::Request RcClients::latest_request() const noexcept {
  return {latest_taken_.request, latest_taken_.symbol.view(), from_ip(latest_taken_.request.session),
          context_.roster->directory()};
}

void RcClients::on(const out::Taken& taken) {
  latest_taken_ = taken;
  log_end_ = taken.log_end;
  const RcStep step = ledger_.add(taken.request, taken.user);
  deliver(step, [&] { return reporter_->of_request(step, latest_request()); });
}

void RcClients::on(const out::Report& report) {
  if (report.log_end == 0) return refuse_unlogged(report);
  log_end_ = report.log_end;
  const RcStep step = ledger_.add(report.event, report.exchange_time);
  deliver(step, [&] {
    return step.is_abandoned ? reporter_->of_abandoned(step, latest_request(), report.event)
                             : reporter_->of_event(step, report.event, report.exchange_time);
  });
}

void RcClients::refuse_unlogged(const out::Report& report) {
  const auto asker = std::ranges::find(admitted_, report.asker.session, &RcClient::session);
  if (asker == admitted_.end()) return;
  const Reject reject = reject_of(report.event);
  (*asker)->refuse(report.kind == RequestKind::New ? rc::RequestForm::TwfNew : rc::RequestForm::TwfChg,
                   {.kind = report.kind, .tags = report.asker.tags},
                   {rc::error_code_of(reject), pattern_of(reject.code)});
}

void RcClients::on(const out::SlowDown& order) {
  const auto found = all_.find(order.connection);
  if (found != all_.end()) found->second->connection().throttle.slow_until(order.until);
}

std::size_t RcClients::poll() {
  return turns_.poll([this](RcClient& client) { retire(client); });
}

void RcClients::retire(RcClient& client) {
  if (std::erase(admitted_, &client) == 0) return;
  context_.feeder.put_event(in::Logoff{client.connection().id(), client.session()});
  context_.background.log_repetitive(Severity::Info, name_of(client) + ": " + client.connection().close_reason());
}

void RcClients::on_tick(Stamp now) {
  for (const auto& [id, client] : all_) client->on_tick(now);
  turns_.forget_gone(now);
  std::erase_if(all_,
                [&](const auto& each) { return !each.second->needs_flush && each.second->connection().is_gone(now); });
}

void RcClients::on_new_roster(const Roster& /*before*/) {
  for (const auto& [id, client] : all_) {
    if (!context_.roster->directory()[client->user()].listed) client->connection().close("the user has been revoked");
  }
}

std::vector<KeptRcClient> RcClients::keep_for_next_day() {
  std::vector<KeptRcClient> kept;
  for (RcClient* client : std::exchange(admitted_, {})) {
    auto each = client->keep_for_next_day();
    if (!each) continue;
    kept.push_back(std::move(*each));
    turns_.forget(*client);
    all_.erase(client->connection().id());
  }
  return kept;
}

void RcClients::close_all(const std::string& reason) {
  for (const auto& [id, client] : all_) client->connection().close(reason);
}

void RcClients::describe(std::vector<SessionView>& sessions) const {
  for (RcClient* client : admitted_) {
    sessions.push_back({client->session(), client->user(), logged_peer(client->connection()), client->state(),
                        client->connection().unsent_bytes()});
  }
}

std::string RcClients::name_of(RcClient& client) const {
  return fmt::format("Rc session {} of {} from {}", raw(client.session()),
                     context_.roster->directory().name_of(client.user()), client.connection().peer());
}

}  // namespace ordergate::gateway
