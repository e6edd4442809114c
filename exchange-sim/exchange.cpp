#include "exchange-sim/exchange.hpp"

#include <algorithm>

#include "exchange-sim/leg_prices.hpp"

namespace ordergate::sim {

Exchange::Exchange(Config config, Moment now) : config_(std::move(config)), matcher_(config_) {
  for (const LineConfig& line : config_.lines) {
    lines_.emplace_back(line, static_cast<std::uint16_t>(lines_.size()), matcher_, config_.locks);
  }
  const WallTime time = clock(now);
  for (const TradingSession session : kSessions) {
    runs_[session] = current_or_next_run(config_, session, time);
    files_due_[session] = runs_[session].trade_date;
  }
  for (const Bulletin& bulletin : config_.bulletins) {
    bulletins_due_.push_back(config_.calendar.day_around(time, bulletin.at).end);
  }
  follow_timetable(now);
}

Session& Exchange::connect(Moment now, const Address& listened_on, const Address& peer) {
  return sessions_.emplace_back(*this, now, listened_on.host.empty() ? config_.listen : listened_on, peer);
}

void Exchange::disconnect(Session& session) {
  session.abort("the peer hung up");
  sessions_.remove_if([&](const Session& other) { return &other == &session; });
}

void Exchange::poll(Moment now) {
  if (clock(now) >= next_change_) follow_timetable(now);
  for (Session& session : sessions_) session.poll(now);
}

Stamp Exchange::deadline(Moment now) const {
  Stamp next = now.steady + (next_change_ - clock(now));
  for (const Session& session : sessions_) next = std::min(next, session.deadline(now));
  return next;
}

// Each step looks at what holds now, not at what comes next, so it doesn't matter how much time has passed.
void Exchange::follow_timetable(Moment now) {
  const WallTime time = clock(now);
  const bool rolls = std::ranges::any_of(
      kSessions, [&](TradingSession session) { return !config_.systems[session] && time >= runs_[session].end; });
  next_change_ = WallTime::max();
  for (const TradingSession session : kSessions) {
    follow_run(session, time);
    if (running_[session]) follow_products(session, time);
  }
  if (rolls) {
    const Run& run = runs_[config_.systems.day ? TradingSession::AfterHours : TradingSession::Day];
    std::string date = date_text(run.trade_date);
    std::erase(date, '-');
    notices_.push_back("trading day " + date + " began");
  }
  send_due_bulletins(now);
}

void Exchange::follow_run(TradingSession session, WallTime time) {
  Run& run = runs_[session];
  if (time >= run.end) {
    if (running_[session]) end_run(session);
    run = current_or_next_run(config_, session, time);
  }
  if (!running_[session] && time >= run.begin) {
    running_[session] = true;
    files_due_[session] = run.trade_date;
    if (config_.systems[session]) {
      notices_.push_back(std::string(key_of(session)) + " systems started, for trade date " +
                         date_text(run.trade_date));
    }
  }
  next_change_ = std::min(next_change_, running_[session] ? run.end : run.begin);
}

void Exchange::end_run(TradingSession session) {
  const bool has_hours = config_.systems[session].has_value();
  const bool everything_rolls = !config_.systems.day && !config_.systems.after_hours;
  for (Session& connection : sessions_) {
    if (connection.line_ != nullptr ? connection.line_->config.session == session : everything_rolls) {
      connection.end_with_run(has_hours ? "its system stopped" : "the trading day ended");
    }
  }
  for (Line& line : lines_) {
    if (line.config.session == session) line.end_run();
  }
  matcher_.end_run(session);
  running_[session] = false;
  if (has_hours) notices_.push_back(std::string(key_of(session)) + " systems stopped");
}

void Exchange::follow_products(TradingSession session, WallTime time) {
  for (std::size_t i = 0; i < config_.instruments.size(); ++i) {
    const Instrument& instrument = config_.instruments[i];
    if (time >= matcher_.state(i, session).until) {
      // Its next session may be open already, and the orders of the last one go all the same.
      if (const std::size_t dropped = matcher_.drop_resting_orders(i, session)) {
        notices_.push_back(instrument.symbol + " closed its " + std::string(key_of(session)) +
                           " session; orders dropped: " + std::to_string(dropped));
      }
      matcher_.set_state(i, session, product_state(config_.calendar, instrument, session, runs_[session], time));
    }
    next_change_ = std::min(next_change_, matcher_.state(i, session).until);
  }
}

void Exchange::send_due_bulletins(Moment now) {
  for (std::size_t i = 0; i < bulletins_due_.size(); ++i) {
    const Bulletin& bulletin = config_.bulletins[i];
    if (clock(now) >= bulletins_due_[i]) {
      announce(bulletin.type, bulletin.text, now);
      bulletins_due_[i] = config_.calendar.day_around(clock(now), bulletin.at).end;
    }
    next_change_ = std::min(next_change_, bulletins_due_[i]);
  }
}

void Exchange::announce(tmp::MessageType type, std::string_view text, Moment now) {
  assert(type == tmp::MessageType::R14 || type == tmp::MessageType::R18);
  assert(text.size() <= kMaxBulletinBytes);
  if (type == tmp::MessageType::R14) ++bulletin_number_;
  for (Session& session : sessions_) session.announce(type, bulletin_number_, text, now);
}

Qty Exchange::trade_from_outside(TradingSession session, std::string_view symbol, Side side, Qty lots,
                                 std::int32_t price, Moment now) {
  poll(now);
  const WallTime time = clock(now);
  const Outcome outcome = matcher_.trade_from_outside(session, symbol, side, lots, price, tmp::MsgTime::from(time));
  if (outcome.filled) record_trades(outcome, time);
  for (Event& event : outcome.events) {
    if (event.line != kOutsideLine) deliver(event, now.steady);
  }
  return outcome.filled;
}

void Exchange::execute(Line& from, const tmp::Request& request, std::uint8_t refusal, std::uint8_t warning,
                       Moment now) {
  const WallTime time = clock(now);
  const Outcome outcome = matcher_.execute(request, from.index, tmp::MsgTime::from(time), refusal);
  Event& reply = outcome.events.front();
  if (reply.status == tmp::status::kOk) reply.status = warning;
  ledger_.push_back(
      {time, request, outcome.instrument, outcome.accepted, reply.status, outcome.filled, outcome.combination});
  if (outcome.filled) record_trades(outcome, time);
  for (Event& event : outcome.events) deliver(event, now.steady);
}

void Exchange::record_trades(const Outcome& outcome, WallTime time) {
  const OrderIndex incoming = outcome.events.front().order;
  for (const Event& event : outcome.events) {
    if (!event.last_qty || event.line == kOutsideLine) continue;
    const LineConfig& line = config_.lines[event.line];
    const Order& order = matcher_.order_of(event);
    const TradeRow row{.time = time,
                       .trade_date = matcher_.state(order.instrument, line.session).trade_date,
                       .line = &line,
                       .instrument = outcome.instrument,
                       .ord_no = order.ord_no,
                       .account = order.ivac_no,
                       .side = order.buys() ? Side::Buy : Side::Sell,
                       .price = event.last_px,
                       .qty = event.last_qty,
                       .resting = event.order != incoming};
    if (outcome.combination == nullptr) {
      trades_.push_back(row);
    } else {
      record_legs(row, *outcome.combination);
    }
  }
}

// `row` has the combination's own side and price.
void Exchange::record_legs(TradeRow row, const Combination& combination) {
  const bool buys = row.side == Side::Buy;
  const auto prices = leg_prices(combination, row.price);
  for (std::size_t leg = 0; leg < prices.size(); ++leg) {
    row.trade_date = matcher_.state(combination.legs[leg].index, row.line->session).trade_date;
    row.instrument = combination.legs[leg].instrument;
    row.side = combination.buys_leg(leg, buys) ? Side::Buy : Side::Sell;
    row.price = prices[leg];
    trades_.push_back(row);
  }
}

void Exchange::deliver(Event& event, Stamp now) {
  Line& line = lines_[event.line];
  if (line.short_reports && event.message_type != tmp::MessageType::R03) event.message_type = tmp::MessageType::R22;
  if (event.exec_type == tmp::ExecType::Query || event.status == tmp::status::kClosed) {
    // A reply without a number can't be replayed, so it is lost with its connection.
    if (line.holder != nullptr) line.holder->outbox_.add_unnumbered_report(event, now);
    return;
  }
  const std::uint32_t seq = line.reports.add(event);
  if (line.holder != nullptr) line.holder->on_report(seq, now);
}

}  // namespace ordergate::sim
