#include "gateway/admin/file_watch.hpp"

#include <fmt/core.h>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kBeforeSession = 5min;
constexpr Nanos kLookEvery = 10s;
constexpr Nanos kOldestWithoutHours = 24h;

WallTime next_taking(const ReferenceData& reference, WallTime now, const TradingCalendar& calendar) {
  WallTime next = WallTime::max();
  for (const Product& product : reference.products) {
    if (product.hours.always_open()) continue;
    for (const TradingSession session : kTradingSessions) {
      SessionTimes times = session_from(product, session, now, calendar);
      if (times.opens <= now + kBeforeSession) times = session_from(product, session, times.closes, calendar);
      next = std::min(next, times.opens);
    }
  }
  return next - kBeforeSession;
}

// A file for that system is stale if it is older than this. Nothing if no session of it is open or about to be.
std::optional<WallTime> oldest_allowed(ExchangeSystem system, const ReferenceData& reference, WallTime now,
                                       const TradingCalendar& calendar) {
  std::optional<WallTime> oldest;
  for (std::size_t place = 0; place < reference.products.size(); ++place) {
    const Product& product = reference.products[place];
    if (product.market != system.market || !reference.is_in_use(place)) continue;
    if (session_from(product, system.session, now, calendar).opens > now + kBeforeSession) continue;
    const WallTime since =
        product.hours.always_open() ? now - kOldestWithoutHours : close_before(product, system.session, now, calendar);
    oldest = std::min(oldest.value_or(since), since);
  }
  return oldest;
}

}  // namespace

FileWatch::FileWatch(CommandContext& context)
    : context_(context),
      seen_(context.roster),
      tried_(context.trading.files),
      next_session_(next_taking(*seen_->reference, context.host.wall(), context.config.calendar)) {
  for (const std::string& warning : context.trading.warnings) context.log.write(Severity::Warning, warning);
  if (context.trading.reference == nullptr) refuse(context.trading.fault);
}

std::size_t FileWatch::poll() {
  if (reload_) {
    advance();
    return 1;
  }
  const WallTime now = context_.host.wall();
  if (seen_ != context_.roster) {  // somebody's reading has succeeded
    seen_ = context_.roster;
    tried_ = context_.trading.files;
    next_session_ = next_taking(*seen_->reference, now, context_.config.calendar);
    next_look_ = {};
    context_.channels.meters.reference.refused.set(false);
  }
  if (!context_.reloading && (now >= next_look_ || now < next_look_ - kLookEvery)) look(now);
  return reload_ ? 1 : 0;
}

void FileWatch::look(WallTime now) {
  next_look_ = now + kLookEvery;
  ReferenceMeters& meters = context_.channels.meters.reference;
  const auto& instruments = context_.directory().instruments();
  meters.instruments.set(static_cast<std::uint64_t>(std::ranges::count(instruments, true, &oms::Instrument::listed)));
  meters.left_out.set(context_.trading.left_out);

  std::vector<SourceFile> files;
  files.reserve(tried_.size());
  for (const SourceFile& file : tried_) files.push_back(SourceFile::at(file.path, file.system));
  const bool changed = !std::ranges::equal(files, tried_, {}, &SourceFile::modified, &SourceFile::modified);
  const bool is_due = now >= next_session_;
  if (is_due) next_session_ = next_taking(*seen_->reference, now, context_.config.calendar);
  if (files.empty() || !(is_due || (changed && (meters.refused.get() || meters.stale_files.get() != 0))))
    return judge_ages(now);
  tried_ = std::move(files);
  try {
    reload_.emplace(context_, Reload::Kind::Scheduled, "(session)");
  } catch (const std::system_error& error) {  // no thread could be started for the reading
    refuse(error.what());
  }
}

void FileWatch::advance() {
  try {
    const auto changes = reload_->advance();
    if (!changes) return;
    context_.log.write(Severity::Info, "took the files of reference data; " + *changes);
  } catch (const std::exception& error) {
    refuse(error.what());
  }
  reload_.reset();
}

void FileWatch::refuse(const std::string& why) {
  context_.channels.meters.reference.refused.set(true);
  context_.log.write(Severity::Error,
                     "the files are refused, and trading goes on with the reference data in the log: " + why);
}

void FileWatch::judge_ages(WallTime now) {
  std::string stale;
  std::uint64_t count = 0;
  for (const SourceFile& file : context_.trading.files) {
    if (!file.system || std::ranges::count(context_.config.lines, *file.system, &LineConfig::system) == 0) continue;
    const auto oldest = oldest_allowed(*file.system, *seen_->reference, now, context_.config.calendar);
    if (!oldest || (file.modified && *file.modified >= *oldest)) continue;
    stale += fmt::format("{}{}{}", count++ == 0 ? "" : ", ", file.path.filename().string(),
                         file.modified ? "" : " (missing)");
  }
  context_.channels.meters.reference.stale_files.set(count);
  if (std::exchange(context_.stale_files, stale) == stale || stale.empty()) return;
  context_.log.write(Severity::Error,
                     fmt::format("stale product files: {}. Trading goes on with the prices and limits that it has; new "
                                 "files are taken when they come",
                                 stale));
}

}  // namespace ordergate::gateway
