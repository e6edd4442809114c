#include "exchange-sim/timetable.hpp"

#include <algorithm>

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;

// For a session that begins on `date`.
Date trade_date_of(const Calendar& calendar, TradingSession session, Date date) {
  return calendar.business_day_after(session == TradingSession::AfterHours ? date : date - 1);
}

// The state by the daily hours alone, as if the contract had no last day.
ProductState state_by_hours(const Calendar& calendar, const Hours& hours, TradingSession session, const Run& run,
                            WallTime time) {
  const Period period = calendar.current_or_next(hours, time);
  if (time >= period.begin) return {Phase::Open, period.end, trade_date_of(calendar, session, period.date)};
  const bool closed_in_this_run = calendar.current_or_next(hours, run.begin).end <= time;
  return {closed_in_this_run ? Phase::Closed : Phase::NotOpen, period.begin};
}

}  // namespace

Run current_or_next_run(const Config& config, TradingSession session, WallTime time) {
  const Calendar& calendar = config.calendar;
  if (const auto& hours = config.systems[session]) {
    const Period period = calendar.current_or_next(*hours, time);
    return {period.begin, period.end, trade_date_of(calendar, session, period.date)};
  }
  const Period day = calendar.day_around(time, calendar.roll());
  // After a roll in the afternoon, the day session to come is that of the following date.
  const bool tomorrow = session == TradingSession::Day && calendar.roll() >= 12h;
  return {day.begin, day.end, trade_date_of(calendar, session, tomorrow ? day.date + 1 : day.date)};
}

ProductState product_state(const Calendar& calendar, const Instrument& instrument, TradingSession session,
                           const Run& run, WallTime time) {
  const ProductHours& hours = instrument.hours;
  const auto& last_day = instrument.last_day;
  const WallTime last_close = last_day ? calendar.moment(*last_day, *hours.last_day_close) : WallTime::max();
  if (time >= last_close) return {Phase::Closed, run.end};

  ProductState state{Phase::NotOpen, run.end};
  if (hours.sessions[session]) {
    state = state_by_hours(calendar, *hours.sessions[session], session, run, time);
    // This is the evening of the last day, and it has begun before the day session's close.
    if (state.phase == Phase::Open && last_day && state.trade_date > *last_day) state.phase = Phase::Closed;
  } else if (!hours.sessions.day && !hours.sessions.after_hours) {
    state = {Phase::Open, run.end, run.trade_date};
  }
  state.until = std::min({state.until, last_close, run.end});
  return state;
}

}  // namespace ordergate::sim
