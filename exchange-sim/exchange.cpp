#include "exchange-sim/exchange.hpp"

namespace ordergate::sim {

Exchange::Exchange(Config config, Moment now)
    : config_(std::move(config)), day_(config_.calendar.day_at(now.wall)), matcher_(config_) {
  for (const LineConfig& line : config_.lines) {
    lines_.emplace_back(line, static_cast<std::uint16_t>(lines_.size()), matcher_);
  }
}

Session& Exchange::connect(Moment now) { return sessions_.emplace_back(*this, now); }

void Exchange::disconnect(Session& session) {
  session.abort("the peer hung up");
  sessions_.remove_if([&](const Session& other) { return &other == &session; });
}

void Exchange::poll(Moment now) {
  if (now.wall >= day_.end) {
    for (Session& session : sessions_) session.abort("the trading day ended");
    for (Line& line : lines_) line.start_day();
    matcher_.start_day();
    day_ = config_.calendar.day_at(now.wall);
    notices_.push_back("trading day " + std::to_string(day_.yyyymmdd) + " began");
  }
  for (Session& session : sessions_) session.poll(now);
}

Stamp Exchange::deadline(Moment now) const {
  Stamp next = now.steady + (day_.end - now.wall);
  for (const Session& session : sessions_) next = std::min(next, session.deadline(now));
  return next;
}

void Exchange::execute(Line& from, const tmp::Request& request, std::uint8_t refusal, std::uint8_t warning,
                       Moment now) {
  const Outcome outcome = matcher_.execute(request, from.index, tmp::MsgTime::from(now.wall), refusal);
  Event& reply = outcome.events.front();
  if (reply.status == tmp::status::kOk) reply.status = warning;
  ledger_.push_back({now.wall, request, outcome.instrument, outcome.accepted, reply.status, outcome.filled});

  for (Event& event : outcome.events) {
    Line& line = lines_[event.line];
    if (line.short_reports && event.message_type != tmp::MessageType::R03) event.message_type = tmp::MessageType::R22;
    if (event.exec_type == tmp::ExecType::Query) {
      line.holder->outbox_.add_unnumbered_report(event, now.steady);
      continue;
    }
    const std::uint32_t seq = line.store(event);
    if (line.holder != nullptr) line.holder->on_report(seq, now.steady);
  }
}

}  // namespace ordergate::sim
