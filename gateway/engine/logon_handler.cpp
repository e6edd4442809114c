#include "gateway/engine/logon_handler.hpp"

namespace ordergate::gateway {

const Session* LogonHandler::resumed_by(const in::Logon& input) const noexcept {
  const State& state = context_.state;
  const Session* earlier = input.epoch == state.epoch() ? state.sessions().find(input.session) : nullptr;
  return earlier != nullptr && earlier->user == input.user ? earlier : nullptr;
}

void LogonHandler::on(const in::Logon& input) noexcept {
  const State& state = context_.state;
  const Session* earlier = resumed_by(input);
  cancel_for_disconnected();  // first, or it could also cover orders that the resumed session sends from now on
  if (!context_.room.in_log(LogUse::Report)) {
    // The connection that this one was to replace has been closed, so the session is now without one.
    if (earlier != nullptr) on(in::Logoff{sessions_[*earlier].connection, earlier->id});
    context_.outbox.put(out::Admitted{input.connection});
    return;
  }
  const Session& session = open(input);
  const bool missed_some = earlier != nullptr && (input.last_report < state.last_report() || session.has_unlogged);
  context_.outbox.put(out::Admitted{input.connection, state.epoch(), session.id, session.last_request,
                                    state.last_report(), missed_some ? context_.journal.end() : 0});
}

const Session& LogonHandler::open(const in::Logon& input) noexcept {
  const State& state = context_.state;
  const SessionId id = resumed_by(input) != nullptr ? input.session : after(state.sessions().last());
  context_.journal.write(
      journal::Session{context_.clock.read(), id, input.other_clock ? journal::Session::kOtherClock : 0},
      state.directory().name_of(input.user), input.peer.view());
  const Session* session = state.sessions().find(id);
  assert(session != nullptr && session->user == input.user);
  // This also forgets the requests that were refused without a record. The client takes them as never received.
  sessions_[*session] = {.connection = input.connection, .other_clock = input.other_clock};
  return *session;
}

void LogonHandler::on(const in::Logoff& input) noexcept {
  const Session* session = context_.state.sessions().find(input.session);
  if (session == nullptr || input.connection == ConnectionId{}) return;
  SessionLink& link = sessions_[*session];
  if (link.connection != input.connection) return;
  link.connection = {};
  if (!context_.state.directory()[session->user].cancel_on_disconnect) return;
  to_cancel_.push(session->id);
  cancel_for_disconnected();
}

// A cancel that finds no room in the log is made by the next start.
bool LogonHandler::cancel_before_stop() noexcept {
  const std::vector<oms::User>& users = context_.state.directory().users();
  if (context_.state.book().open_orders().first_from(0) == IndexSet::kNone) return false;
  bool any = false;
  for (std::size_t i = 0; i < users.size(); ++i) {
    const Target target{.scope = journal::Scope::User, .user = static_cast<oms::UserIndex>(i)};
    if (users[i].cancel_on_disconnect) any |= controls_.issue(journal::Action::CancelAll, target, "(disconnect)");
  }
  return any;
}

void LogonHandler::cancel_for_disconnected() noexcept {
  for (; !to_cancel_.empty(); to_cancel_.pop()) {
    const Session* session = context_.state.sessions().find(to_cancel_[0]);
    if (session == nullptr) continue;
    const Target target{.scope = journal::Scope::Session, .user = session->user, .session = session->id};
    if (!controls_.issue(journal::Action::CancelAll, target, "(disconnect)")) return;
  }
}

}  // namespace ordergate::gateway
