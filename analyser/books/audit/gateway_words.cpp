#include "analyser/books/audit/gateway_words.hpp"

#include <fmt/core.h>

#include "analyser/dump/field_names.hpp"

namespace ordergate::analyser {
namespace {

using namespace journal;

Happening of_everything(std::string_view kind, std::string text, WallTime time = {}) {
  return {.kind = kind, .text = std::move(text), .time = time, .governs = true};
}

Happening of_start(const Start& start) {
  std::string text = (start.flags & Start::kAfterRoll) != 0 ? "the gateway began a new day" : "the gateway started";
  if ((start.flags & Start::kAfterLoss) != 0) text += "; the run before may have lost its last records";
  return of_everything("start", text);
}

std::string scope_words(const DayReader& day, const Control& control, std::string_view name) {
  const std::string of_account =
      control.account == AccountId{} ? "" : fmt::format(" of account {}", raw(control.account));
  switch (control.scope) {
    case Scope::Everything:
      return "everything";
    case Scope::User:
      return fmt::format("user {}", name);
    case Scope::Account:
      return fmt::format("account {}", raw(control.account));
    case Scope::Session:
      return fmt::format("session {} of {}", raw(control.session), day.user_of(control.session));
    case Scope::Instrument:
      return fmt::format("symbol {}{}", name, of_account);
    case Scope::Product:
      return fmt::format("product {}{}", name, of_account);
    case Scope::Order:
      return fmt::format("order {}", control.order_number.view());
  }
  return "something unknown";
}

Happening of_control(const DayReader& day, const Control& control, std::string_view text) {
  constexpr std::array<std::string_view, 5> kKinds{"control", "halt", "resume", "cancel-all", "close-only"};
  const auto [by, name] = cut(text, '\t');
  const std::string verb = name_in(
      {"halted", "resumed", "cancelled the open orders of", "allowed only closing orders for"}, raw(control.action));
  Happening happening =
      of_everything(kKinds[raw(control.action) < kKinds.size() ? raw(control.action) : 0],
                    fmt::format("{}{} {} {}", day.has_started() ? "" : "still in force: ", by,
                                control.scope == Scope::Order ? "cancelled" : verb, scope_words(day, control, name)),
                    day.time_of(control.at));
  happening.user = by;
  happening.account = control.account;
  happening.order_number = control.order_number;
  happening.governs = control.scope != Scope::Order && control.scope != Scope::Session;
  happening.is_product = control.scope == Scope::Product;
  if (control.scope == Scope::User) happening.about_user = name;
  if (control.scope == Scope::Session) happening.about_user = day.user_of(control.session);
  if (control.scope == Scope::Instrument || control.scope == Scope::Product) happening.symbol = name;
  return happening;
}

// Empty for a record that only keeps the gateway's counts.
std::string line_words(const Line& line, std::string_view by) {
  const bool by_hand = !by.empty();
  if (line.change == LineChange::Up) return "came up";
  if (line.change == LineChange::Reset) return "found that the exchange had started its numbers afresh";
  if (by_hand) return fmt::format("was {} by {}", line.standing.hold == LineHold::Operator ? "stopped" : "started", by);
  if (line.change == LineChange::Down) return "went down";
  if (line.change != LineChange::Standing) return {};
  if (line.standing.hold == LineHold::Credentials) return "is stopped, because the exchange refuses its credentials";
  return line.standing.hold == LineHold::Reset ? "is stopped, because the exchange was reset in mid-day" : "";
}

void tell_of_line(const DayReader& day, const Line& line, std::string_view by, const Tell& tell) {
  const std::string words = line_words(line, by);
  if (words.empty()) return;
  Happening happening = of_everything(
      "line",
      fmt::format("line {}/{} ({}, {}) {}", line.fcm_id, line.session_id, line.system_type < 20 ? "options" : "futures",
                  line.system_type % 2 == 0 ? "day" : "after hours", words),
      day.time_of(line.at));
  happening.user = by;
  tell(happening);
}

Happening of_position(std::string text, AccountId account, std::string_view symbol, WallTime time = {}) {
  return {.kind = "position", .text = std::move(text), .time = time, .account = account, .symbol = std::string(symbol)};
}

Happening of_reconciliation(const DayReader& day, const Reconciliation& change, std::string_view text) {
  const auto [by, symbol] = cut(text, '\t');
  Happening happening =
      of_position(fmt::format("{} set the position to {}, from {}", by, change.lots, change.lots_before),
                  change.account, symbol, day.time_of(change.at));
  happening.user = by;
  if (change.order_number.empty()) return happening;
  happening.kind = "expire";
  happening.text = fmt::format("{} called the order expired", by);
  happening.order_number = change.order_number;
  return happening;
}

void tell_of_session(const DayReader& day, const Session& session, std::string_view text, const Tell& tell) {
  const auto [user, peer] = cut(text, '\t');
  if (!day.has_started()) return;  // it only names the owner of carried orders
  tell({.kind = "logon",
        .text = fmt::format("{} logged on from {}, as session {}", user, peer, raw(session.session)),
        .time = day.time_of(session.at),
        .user = std::string(user)});
}

}  // namespace

void tell_of_gateway(const DayReader& day, const Record& record, const Tell& tell) {
  switch (record.type) {
    case RecordType::Start:
      return tell(of_start(record.as<Start>()));
    case RecordType::Stop:
      return tell(of_everything("stop", "the gateway stopped", day.time_of(record.as<Stop>().at)));
    case RecordType::Session:
      return tell_of_session(day, record.as<Session>(), record.text, tell);
    case RecordType::Line:
      return tell_of_line(day, record.as<Line>(), record.text, tell);
    case RecordType::Control:
      return tell(of_control(day, record.as<Control>(), record.text));
    case RecordType::Reconciliation:
      return tell(of_reconciliation(day, record.as<Reconciliation>(), record.text));
    case RecordType::Position: {
      const auto opening = record.as<Position>();
      return tell(of_position(fmt::format("the day opens with a position of {}, {}", opening.lots,
                                          day.has_started() ? "as configured" : "carried over"),
                              opening.account, record.text));
    }
    case RecordType::Settlement: {
      const auto settled = record.as<Settlement>();
      return tell(
          of_position(fmt::format("the contract is past its last day, and a position of {} is settled", settled.lots),
                      settled.account, record.text, day.time_of(settled.at)));
    }
    case RecordType::Unlogged: {
      const auto refused = record.as<Unlogged>();
      return tell({.kind = "rejected",
                   .text = fmt::format("the gateway refused requests {} to {} of session {}: the log was unavailable",
                                       raw(refused.first), raw(refused.last), raw(refused.session)),
                   .user = std::string(day.user_of(refused.session)),
                   .about_user = std::string(day.user_of(refused.session)),
                   .governs = true});
    }
    default:
      return;
  }
}

}  // namespace ordergate::analyser
