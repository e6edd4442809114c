#include "gateway/app/notice_text.hpp"

#include <fmt/core.h>

#include "gateway/engine/market_hours.hpp"
#include "gateway/net/throttle.hpp"

namespace ordergate::gateway {
namespace {

using enum Severity;

struct Wording {
  Severity severity;
  std::string text;
};

std::string status_text(std::uint32_t status) {
  return fmt::format("status {}, {}", status, exchange_status_text(status));
}

std::string words_for(LockCause cause) {
  std::string words(kLockCauseNames[raw(cause)]);
  std::ranges::replace(words, '_', ' ');
  return words;
}

class Words {
 public:
  Words(const Config& config, const oms::Directory& directory) : config_(config), directory_(directory) {}

  Wording operator()(const notice::Trading& /*notice*/) const { return {Info, "taking orders"}; }

  Wording operator()(const notice::LineUp& up) const {
    const std::string flow = up.flow_limit == 0 ? "no flow limit" : fmt::format("a flow limit of {}/s", up.flow_limit);
    return {Info, fmt::format("{} is up, at report {}, with {}", name_of(up.line), up.last_seq, flow)};
  }

  Wording operator()(const notice::LineDown& down) const {
    using enum notice::LineDown::Why;
    const std::string line = name_of(down.line);
    switch (down.why) {
      case ConnectionEnded:
        return {Warning, line + " is down: the connection ended; trying again"};
      case OutOfTurn:
        return {Warning, line + " is down: a message came out of turn; trying again"};
      case Silent:
        return {Warning, line + " is down: the exchange did not answer a heartbeat; trying again"};
      case LogonTimeout:
        return {Warning, line + ": the exchange did not answer the logon within 10 s; trying again"};
      case QueriesTimeout:
        return {Warning, line + ": the exchange did not answer the queries for orders in doubt; trying again"};
      case LogFull:
        break;
    }
    return {Error, line + " is down: the log has no room for its reports, which the replay will bring later"};
  }

  Wording operator()(const notice::LogonRestarted& logon) const {
    return {Warning, name_of(logon.line) + ": the exchange restarted the logon" +
                         (logon.status == 0 ? "" : " with " + status_text(logon.status))};
  }

  Wording operator()(const notice::LogonRefused& logon) const {
    std::string then = "trying again";
    if (logon.retry_after.count() != 0) then = fmt::format("it is not tried again for {} s", logon.retry_after.count());
    if (logon.stops_line) {
      then = fmt::format(
          "it stays down, as three tries would lock it. Correct exchange.lines.{}, then `line start {}` "
          "for a password, or restart",
          logon.line, config_.lines[logon.line].name());
    }
    return {Error, fmt::format("{}: the exchange refused the logon ({}); {}", name_of(logon.line),
                               status_text(logon.status), then)};
  }

  Wording operator()(const notice::WrongSystem& answer) const {
    const LineConfig& line = config_.lines[answer.line];
    return {Error, fmt::format("{}: the host has SystemType {}, but {} is {}; no logon was tried, and the line stays "
                               "down. Correct the address, market or session of exchange.lines.{}, and restart",
                               name_of(answer.line), answer.system_type, gateway::name_of(line.system),
                               line.credentials.system_type, answer.line)};
  }

  Wording operator()(const notice::LineClosed& closed) const {
    const Reject opening = market_closed_until(closed.next_opening, config_.calendar);
    Sentence space;
    return {Info,
            name_of(closed.line) + std::string(fill_in(space, {" is closed; its system next opens %t"}, opening))};
  }

  Wording operator()(const notice::LineStopped& stopped) const {
    const std::string until = fmt::format("until `line start {}`", config_.lines[stopped.line].name());
    if (!stopped.brink) return {Warning, fmt::format("{} is stopped {}", name_of(stopped.line), until)};
    return {Error, fmt::format("{} is stopped short of the exchange's lock for {}; find the cause. It stays down {}",
                               name_of(stopped.line), words_for(*stopped.brink), until)};
  }

  Wording operator()(const notice::LockNear& near) const {
    return {Error, fmt::format("{}: {} so far: {}. At {} the exchange locks a line, so we stop before that",
                               name_of(near.line), words_for(near.cause), near.count, near.lock)};
  }

  Wording operator()(const notice::NewRun& run) const {
    return {Info, name_of(run.line) + ": the exchange has begun a new run" +
                      (run.open_orders == 0 ? "" : fmt::format(", which ends {} open order(s)", run.open_orders))};
  }

  Wording operator()(const notice::FateUnknown& order) const {
    return {Error,
            fmt::format("{}: order {} of account {} had {} lot(s) open when the line was last up to date, and the "
                        "exchange can't say what became of them",
                        name_of(order.line), order.order_number.view(), raw(order.account), order.open.lots)};
  }

  Wording operator()(const notice::AccountInDoubt& doubt) const {
    return {Error, fmt::format("account {0} is halted, because orders of it may have traded unseen. See `orders "
                               "state=unknown` and `orders state=open`, reconcile with `position` and `expire`, then "
                               "`resume account {0}`",
                               raw(doubt.account))};
  }

  Wording operator()(const notice::RunLost& lost) const {
    return {Error, name_of(lost.line) +
                       ": the log may have lost orders, and its session ended before it could replay them. "
                       "Trading is halted: reconcile every account with `position`, then `resume`"};
  }

  Wording operator()(const notice::ReportsMissed& gap) const {
    return {Warning, fmt::format("{} is down: report {} came after {}; logging on again for the replay",
                                 name_of(gap.line), gap.received_seq, gap.last_seq)};
  }

  Wording operator()(const notice::ExchangeReset& reset) const {
    const std::string what =
        fmt::format("{}: the exchange's last report is number {}, but our log has {}: it has started afresh",
                    name_of(reset.line), reset.their_last_seq, reset.our_last_seq);
    if (!reset.stops_line) return {Warning, what + ". Expiring the line's open orders, as exchange.on_reset says"};
    return {Error,
            fmt::format("{}. The line stays down. If this is the right exchange, `line start {}` ends the line's "
                        "open orders and goes on",
                        what, config_.lines[reset.line].name())};
  }

  Wording operator()(const notice::OrderAdopted& order) const {
    return {Warning, fmt::format("{}: adopted order {}, which the exchange has and our log did not",
                                 name_of(order.line), order.order_number.view())};
  }

  Wording operator()(const notice::CannotAdopt& order) const {
    const std::string what =
        order.order_number.empty()
            ? "a trade was reported without a valid order number"
            : fmt::format(
                  "order {} is not in our log and cannot be adopted (a short report, an unlisted account or "
                  "symbol, or no capacity)",
                  order.order_number.view());
    return {Error, fmt::format("{}: {}. Trading is halted: reconcile, then `resume`", name_of(order.line), what)};
  }

  Wording operator()(const notice::OrderReinstated& order) const {
    return {Error,
            fmt::format("{}: the exchange has order {} of account {}, which we had reported as never arrived or "
                        "expired. It is open again and its fills count; see `order {}`",
                        name_of(order.line), order.order_number.view(), raw(order.account), order.order_number.view())};
  }

  Wording operator()(const notice::ReportMisfit& report) const {
    const std::string then = report.traded
                                 ? fmt::format(
                                       "its trade of {0} lots is not counted. Account {1} is halted: reconcile, then "
                                       "`resume account {1}`",
                                       report.traded.lots, raw(report.account))
                                 : "its quantities are ignored, so reconcile it";
    return {Error, fmt::format("{}: report {} does not fit order {}; {}", name_of(report.line), report.seq,
                               report.order_number.view(), then)};
  }

  Wording operator()(const notice::ClientSlowed& client) const {
    return {Warning,
            fmt::format("session {} of {}: too many of this user's requests are being refused; reading only {} "
                        "a second until that stops",
                        raw(client.session), directory_.name_of(client.user), Throttle::kMessagesPerSecond)};
  }

 private:
  std::string name_of(LineIndex line) const { return "line " + config_.lines[line].name(); }

  const Config& config_;
  const oms::Directory& directory_;
};

template <class... Kinds>
bool is_one_of(const notice::Notice& notice) {
  return (std::holds_alternative<Kinds>(notice) || ...);
}

}  // namespace

void NoticeWriter::write(const notice::Notice& notice) {
  const bool routine = is_one_of<notice::OrderAdopted, notice::ClientSlowed>(notice);
  const bool alarm =
      is_one_of<notice::CannotAdopt, notice::OrderReinstated, notice::ReportMisfit, notice::FateUnknown>(notice);
  if (routine && !background_.may_log(Background::Allowance::Routine)) return;
  if (alarm && !background_.may_log(Background::Allowance::Alarm)) return;
  background_.run([this, notice] {
    const Wording wording = std::visit(Words(config_, roster_->directory()), notice);
    log_.write(wording.severity, wording.text);
    if (is_one_of<notice::Trading>(notice)) on_trading_();
  });
}

}  // namespace ordergate::gateway
