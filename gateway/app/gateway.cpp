#include "gateway/app/gateway.hpp"

#include "core/journal/reader.hpp"

namespace ordergate::gateway {
namespace {

LogDay day_of(const journal::LogFile& file, const State& state, const TradingCalendar& calendar, WallTime now) {
  WallTime roll = calendar.day_at(now).end;
  for (WallTime earlier = now; roll > now; roll = calendar.day_at(earlier).end) earlier -= std::chrono::hours(12);
  return {journal::Reader(file.path()).header().trading_day,
          state.rolled_at() != WallTime{} ? state.rolled_at() : roll};
}

}  // namespace

Gateway::Gateway(const Config& config, Setup setup, Host& host, OperatorLog& log)
    : config_(config),
      started_(host.now()),
      channels_(std::make_unique<Channels>(config.core_inline)),
      state_(shape_for(config)),
      file_(open_day(config, {setup.trading_day, setup.conditions, setup.after_roll}, state_, host, log)),
      day_(day_of(*file_, state_, config.calendar, host.wall())),
      day_end_(std::max(config.calendar.end_of(day_.yyyymmdd), config.calendar.day_at(host.wall()).end)),
      ring_(file_->ring_path(), file_->file_id(), file_->size(), config.journal.ring_bytes),
      recorder_(
          ring_, *file_, config.journal.sync_interval,
          [&log](bool raised, const std::string& text) { log.write(raised ? Severity::Error : Severity::Info, text); }),
      core_(config, day_, started_, state_, ring_, recorder_, *channels_, host),
      roster_(std::make_shared<const Roster>(
          Roster{state_.shared_reference(), config.trading.verifiers, config.tls.context})),
      history_(*file_, roster_, host),
      commands_({config, core_.engine(), *channels_, host, log, history_, roster_, state_.room(),
                 [this](const SharedRoster& roster) { receiver_.use(roster); }}),
      background_(*channels_, host, log),
      notices_(config, roster_, background_, log, std::move(setup.on_trading)),
      receiver_(config, roster_, *channels_, {background_, history_, commands_, notices_}, host) {
  if (setup.listener) receiver_.listen(std::move(setup.listener), Access::Native);
  Meters& meters = channels_->meters;
  for (SignOfLife* each : {&meters.core_turn, &meters.receive_turn, &meters.record_turn, &meters.service_turn}) {
    each->set(host.now());
  }
}

std::size_t Gateway::poll_service() {
  const std::size_t work = channels_->service.poll();
  return work + commands_.poll();
}

Gateway::~Gateway() {
  // A socket that was on its way to the core.
  for (Inbound::Lane& lane = channels_->inbound.prompt; const Inbound::Entry* entry = lane.front(); lane.pop()) {
    if (const auto* opened = std::get_if<in::LineOpened>(&entry->input)) const Descriptor closing(opened->socket);
  }
}

}  // namespace ordergate::gateway
