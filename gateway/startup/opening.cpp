#include "gateway/startup/opening.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "core/journal/reader.hpp"
#include "gateway/engine/line_keeper.hpp"
#include "gateway/service/limit_text.hpp"
#include "gateway/startup/carry_over.hpp"
#include "gateway/startup/recovery.hpp"

namespace ordergate::gateway {
namespace {

namespace fs = std::filesystem;

fs::path find_or_create_log(const Config& config, std::uint32_t trading_day) {
  fs::path path = config.log_dir / std::to_string(trading_day) / journal::kFileName;
  const std::vector<fs::path> logs = journal::logs_in(config.log_dir);
  if (!logs.empty() && logs.back() >= path) return logs.back();  // a clock set back never reopens an earlier day
  journal::LogFile::create(path, trading_day,
                           logs.empty() ? journal::Batch() : carry_over(logs.back(), config.journal.ring_dir));
  return path;
}

WallTime latest_roll(const TradingCalendar& calendar, WallTime now) {
  WallTime roll = calendar.day_at(now).end;
  for (WallTime earlier = now; roll > now; roll = calendar.day_at(earlier).end) earlier -= std::chrono::hours(12);
  return roll;
}

void report(const journal::LogFile& file, const DayState& state, const OperatorLog& log) {
  const journal::LogFile::Resumption& found = file.resumption();
  log.write(Severity::Info, fmt::format("log {}: {} orders so far, {} requests unanswered", file.path().string(),
                                        state.book.orders().size(), state.book.unanswered()));
  if (found.torn_bytes != 0) {
    log.write(Severity::Warning, fmt::format("cut a torn tail of {} bytes off the log", found.torn_bytes));
  }
  if (found.salvaged_bytes != 0) {
    log.write(Severity::Warning, fmt::format("recovered {} bytes from the journal ring", found.salvaged_bytes));
  }
  if (found.may_have_lost) {
    log.write(
        Severity::Warning,
        "the last run ended without a clean stop and left no journal ring, as after a power cut: its last records "
        "may be lost. Orders are adopted from the exchange's replay, and clients must reconcile (a new epoch)");
  }
}

// A configured position counts when it is new or has been edited. Otherwise the one carried over stands.
void add_edited_positions(const Config& config, const Recovery& recovery, journal::Batch& batch,
                          const OperatorLog& log) {
  for (const OpeningPosition& opening : config.trading.positions) {
    const auto known = recovery.openings().find({opening.account, opening.symbol});
    if (known != recovery.openings().end()) {
      if (known->second.flags != 0 && known->second.configured_lots == opening.lots) continue;
      log.write(Severity::Warning, fmt::format("account {} opens with {} in {}, as now configured, instead of {}",
                                               raw(opening.account), opening.lots, opening.symbol, known->second.lots));
    }
    batch.add(journal::Position{opening.lots, opening.account, journal::Position::kConfigured, opening.lots},
              opening.symbol);
  }
}

journal::Batch first_records(const Config& config, std::string_view conditions, const DayState& state, bool after_loss,
                             Host& host) {
  std::random_device random;
  const Epoch fresh{std::uniform_int_distribution<std::uint64_t>(1)(random)};
  const Stamp now = host.now();
  journal::Batch batch;
  batch.add(journal::Start{now, host.wall(), boot_id(), after_loss || state.epoch == Epoch{} ? fresh : state.epoch,
                           static_cast<std::uint32_t>(::getpid()), after_loss ? journal::Start::kAfterLoss : 0},
            conditions.substr(0, journal::kMaxTextBytes));
  for (std::size_t i = 0; i < config.lines.size(); ++i) {
    batch.add(line_record(static_cast<LineIndex>(i), config.lines[i], journal::LineChange::Configured, now));
  }
  for (const std::string& part : describe_limits(*config.trading.limits, state.directory, "(start)")) {
    batch.add(journal::Limits{now}, part);
  }
  // A restart disconnects everybody.
  for (const oms::User& user : state.directory.users()) {
    if (!user.cancel_on_disconnect || state.book.orders().size() == 0) continue;
    batch.add(journal::Control{.at = now, .action = journal::Action::CancelAll, .scope = journal::Scope::User},
              "(disconnect)\t" + user.name);
  }
  return batch;
}

}  // namespace

std::unique_ptr<journal::LogFile> open_day(const Config& config, std::uint32_t trading_day, std::string_view conditions,
                                           DayState& state, Host& host, OperatorLog& log) {
  const fs::path path = find_or_create_log(config, trading_day);
  log.write_also_to(path.parent_path() / "gateway.log");
  state.trading_day = journal::Reader(path).header().trading_day;
  if (state.fix) state.fix->doubt_before(latest_roll(config.calendar, host.wall()));
  Recovery recovery(config, state);
  auto file = std::make_unique<journal::LogFile>(path, config.journal.ring_dir,
                                                 [&](const journal::Record& record) { recovery.apply(record); });
  report(*file, state, log);
  if (!file->resumption().may_have_lost) {
    // Until the run has its own, an empty ring vouches that a kill from here on was no power cut.
    const journal::Ring witness(file->ring_path(), file->file_id(), file->size(), journal::kMaxRecordBytes);
  }

  const auto write = [&](const journal::Batch& batch) {
    file->append(batch.bytes());
    for (std::string_view rest = batch.bytes(); const auto record = journal::decode(rest);) {
      recovery.apply(*record);
      rest.remove_prefix(record->size_bytes);
    }
  };
  journal::Batch batch = first_records(config, conditions, state, file->resumption().may_have_lost, host);
  add_edited_positions(config, recovery, batch, log);
  write(batch);
  write(journal::Batch().add(state.numbers.new_lease()));
  file->sync();
  state.numbers.on_lease_synced();
  return file;
}

}  // namespace ordergate::gateway
