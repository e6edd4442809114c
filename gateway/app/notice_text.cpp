#include "gateway/app/notice_text.hpp"

#include <fmt/core.h>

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

class Words {
 public:
  explicit Words(const Config& config) : config_(config) {}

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
    const std::string then =
        logon.stops_line
            ? fmt::format("it stays down, as three tries would lock it. Correct exchange.lines.{} and restart",
                          logon.line)
            : "trying again";
    return {Error, fmt::format("{}: the exchange refused the logon ({}); {}", name_of(logon.line),
                               status_text(logon.status), then)};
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
    return {Error, what + ". The line stays down; use a new log_dir, or set exchange.on_reset to expire"};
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
    return {
        Warning,
        fmt::format("session {} of {}: too many of this user's requests are being refused; reading only {} "
                    "a second until that stops",
                    raw(client.session), config_.trading.directory.name_of(client.user), Throttle::kMessagesPerSecond)};
  }

 private:
  std::string name_of(LineIndex line) const { return "line " + config_.lines[line].name(); }

  const Config& config_;
};

template <class... Kinds>
bool is_one_of(const notice::Notice& notice) {
  return (std::holds_alternative<Kinds>(notice) || ...);
}

}  // namespace

void NoticeWriter::write(const notice::Notice& notice) {
  const bool routine = is_one_of<notice::OrderAdopted, notice::ClientSlowed>(notice);
  const bool alarm = is_one_of<notice::CannotAdopt, notice::OrderReinstated, notice::ReportMisfit>(notice);
  if (routine && !background_.may_log(Background::Allowance::Routine)) return;
  if (alarm && !background_.may_log(Background::Allowance::Alarm)) return;
  background_.run([this, notice] {
    const Wording wording = std::visit(Words(config_), notice);
    log_.write(wording.severity, wording.text);
    if (is_one_of<notice::Trading>(notice)) on_trading_();
  });
}

}  // namespace ordergate::gateway
