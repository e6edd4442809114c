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

std::unique_ptr<Channels> make_channels(const Config& config, Cluster* cluster) {
  auto channels = std::make_unique<Channels>(config.core_inline);
  if (cluster == nullptr) return channels;
  channels->cluster = cluster;
  channels->gate = std::make_unique<StandbyGate>(!config.cluster.value().is_async, cluster->doorbell());
  return channels;
}

}  // namespace

Gateway::Gateway(const Config& config, Setup setup, Host& host, OperatorLog& log)
    : config_(config),
      started_(setup.inheritance.lines_closed.value_or(host.now())),
      channels_(make_channels(config, setup.cluster)),
      state_(setup.inheritance.day.state ? std::move(setup.inheritance.day.state)
                                         : std::make_unique<State>(shape_for(config))),
      file_(open_day(config,
                     {setup.trading_day, setup.conditions, setup.after_roll, setup.inheritance.after_loss,
                      setup.inheritance.keeps_reference},
                     std::move(setup.inheritance.day.file), *state_, host, log)),
      day_(day_of(*file_, *state_, config.calendar, host.wall())),
      day_end_(std::max(config.calendar.end_of(day_.yyyymmdd), config.calendar.day_at(host.wall()).end)),
      ring_(file_->ring_path(), file_->file_id(), file_->size(), config.journal.ring_bytes),
      recorder_(
          ring_, *file_, config.journal.sync_interval,
          [&log](bool raised, const std::string& text) { log.write(raised ? Severity::Error : Severity::Info, text); }),
      core_(config, day_, started_, *state_, ring_, recorder_, *channels_, host),
      roster_(std::make_shared<const Roster>(
          Roster{state_->shared_reference(), config.trading.verifiers, config.tls.context})),
      history_(*file_, roster_, host),
      commands_({config, core_.engine(), *channels_, host, log, history_, roster_, state_->room(),
                 [this](const SharedRoster& roster) { receiver_.use(roster); }}),
      background_(*channels_, host, log),
      notices_(config, roster_, background_, log, std::move(setup.on_trading)),
      receiver_(config, roster_, *channels_, {background_, history_, commands_, notices_}, host) {
  const std::vector<std::filesystem::path> logs = journal::logs_in(config.log_dir);
  if (logs.size() > 1 && journal::SharedEnd::of(logs[logs.size() - 2])) previous_log_ = logs[logs.size() - 2];
  if (setup.cluster != nullptr) {
    shared_end_.emplace(file_->path());
  } else {
    journal::SharedEnd::remove(file_->path());
    if (!previous_log_.empty()) journal::SharedEnd::remove(previous_log_);
  }
  Meters& meters = channels_->meters;
  for (SignOfLife* each : {&meters.core_turn, &meters.receive_turn, &meters.record_turn, &meters.service_turn}) {
    each->set(host.now());
  }
}

std::size_t Gateway::poll_service() {
  const std::size_t work = channels_->service.poll();
  return work + commands_.poll();
}

std::size_t Gateway::poll_recorder(Stamp now) {
  const std::size_t work = recorder_.poll(now);
  mark_shared_end();
  return work;
}

bool Gateway::finish_log(Stamp now) {
  const bool is_complete = recorder_.finish(now);
  mark_shared_end();
  return is_complete;
}

void Gateway::mark_shared_end() try {
  if (!shared_end_) return;
  const std::uint64_t written = ring_.taken();
  const std::uint64_t copied = channels_->gate->copied();
  if (copied == 0) return;
  // A standby gets a day's log only after all of the one before.
  if (const auto previous = std::exchange(previous_log_, {}); !previous.empty()) {
    journal::SharedEnd(previous).set(file_size(previous));
  }
  shared_end_->set(std::min(written, copied));
} catch (const std::system_error&) {
  return;  // the previous log has been taken away, so nothing follows it
}

Gateway::~Gateway() {
  // A socket that was on its way to the core.
  for (Inbound::Lane& lane = channels_->inbound.prompt; const Inbound::Entry* entry = lane.front(); lane.pop()) {
    if (const auto* opened = std::get_if<in::LineOpened>(&entry->input)) const Descriptor closing(opened->socket);
  }
}

}  // namespace ordergate::gateway
