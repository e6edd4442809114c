#include "gateway/admin/reload.hpp"

#include <fmt/core.h>

#include <deque>

#include "core/platform/scheduling.hpp"
#include "gateway/channels/cluster.hpp"
#include "gateway/state/reference_entries.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kStretchBytes = 8192;  // an order waits for the copying of one at most
constexpr std::size_t kStretchesPerStep = 16;
constexpr Nanos kLongestGivingWay = 2s;  // on a busy CPU the reading would otherwise take minutes
constexpr Nanos kPatience = 10s;         // for the disk
constexpr const char* kNoRoom = "the log has no room to record the limits";

// Whole records, from the front.
std::string_view stretch_of(std::string_view records) {
  std::size_t size = 0;
  while (size < std::min(records.size(), kStretchBytes))
    size += journal::decode_checked(records.substr(size)).size_bytes;
  return records.substr(0, size);
}

bool is_listed(const OpeningPosition& opening, const oms::Directory& directory) {
  const auto account = directory.find_account(opening.account);
  const auto instrument = directory.find_instrument(opening.symbol);
  return account && instrument && directory[*account].listed && directory[*instrument].listed;
}

}  // namespace

struct Reload::Plan {
  // It throws what is wrong with the files.
  Plan(Config config, const ReferenceData& in_force, const Room& room, std::string_view by) : read(std::move(config)) {
    if (read.trading.reference == nullptr) throw std::runtime_error(read.trading.fault);
    changes = changes_between(in_force, *read.trading.reference, by);
    if (changes.entries.bytes().empty()) return;
    ReferenceDraft draft(in_force, journal::Basis::InForce);
    changes.entries.for_each([&](const journal::Record& entry) { draft.apply(entry); });
    reference = std::move(draft).finish();
    if (const std::string_view lack = room.lack_for(*reference); !lack.empty()) {
      throw std::runtime_error(fmt::format("so many more {} take a restart", lack));
    }
    for (const OpeningPosition& opening : read.trading.positions) {
      if (!is_listed(opening, in_force.directory)) new_positions.push_back(opening);
    }
  }

  Config read;
  ReferenceChanges changes;
  std::shared_ptr<const ReferenceData> reference;  // null if nothing has changed
  std::deque<OpeningPosition> new_positions;       // those that are not logged yet
};

Reload::Reload(CommandContext& context, Kind kind, std::string by)
    : context_(context), kind_(kind), by_(std::move(by)), moved_at_(context.host.now()) {
  if (context.reloading) throw std::runtime_error("another reload is in progress");
  reading_ = std::async(std::launch::async, [&reader = reader_, &config = context.config, source = context.source,
                                             roster = context.roster, room = context.room, now = context.host.wall(),
                                             kind, by = by_, cluster = context.channels.cluster] {
    reader = give_way_to_others();
    Config read = kind == Kind::Asked ? read_config_beside(config, config.source.afresh(), now, Certificates::Read)
                                      : read_config_beside(config, source, now);
    auto plan = std::make_unique<Plan>(std::move(read), *roster->reference, room, by);
    if (cluster != nullptr) cluster->claim_also(plan->read);
    return plan;
  });
  context.reloading = true;
}

Reload::~Reload() = default;

std::optional<std::string> Reload::advance() {
  try {
    if (plan_ == nullptr) {
      if (reading_.wait_for(1ms) != std::future_status::ready) {
        if (reader_ != 0 && context_.host.now() - moved_at_ > kLongestGivingWay) stop_giving_way(reader_.exchange(0));
        return std::nullopt;
      }
      plan_ = reading_.get();
      if (plan_->reference != nullptr) begin();
    }
    if (!log_entries()) return std::nullopt;
    std::string done = finish();
    context_.reloading = false;
    plan_.reset();
    return done;
  } catch (const std::exception&) {
    context_.reloading = false;
    plan_.reset();
    throw;
  }
}

void Reload::begin() {
  check_stakes();
  std::size_t free_holdings = 0;
  context_.ask_core([&] {
    const auto& holdings = context_.state().exposure().holdings();
    free_holdings = holdings.capacity() - holdings.size();
  });
  // One that found no room would not count until the next start.
  if (plan_->new_positions.size() > free_holdings) throw std::runtime_error("so many more positions take a restart");
  bool logged = false;
  context_.tell_core([&] { logged = context_.engine.reference.begin(by_); });
  if (!logged) throw std::runtime_error(kNoRoom);
  unlogged_ = plan_->changes.entries.bytes();
  moved_at_ = context_.host.now();
}

void Reload::check_stakes() const {
  const ReferenceChanges& changes = plan_->changes;
  if (changes.accounts.dropped.count + changes.instruments.dropped.count + changes.instruments.changed.count == 0)
    return;
  const oms::Directory& before = context_.directory();
  const oms::Directory& after = plan_->reference->directory;
  const WallTime now = context_.host.wall();
  for_each_stake(context_, [&](const oms::Holding& holding) {
    const oms::Instrument& was = before[holding.instrument];
    const oms::Instrument& is = after[holding.instrument];
    const auto account = raw(before[holding.account].id);
    // The exchange's reports on the orders would be misread.
    if (holding.has_orders() && (was.market != is.market || was.decimals != is.decimals)) {
      throw std::runtime_error(
          fmt::format("{} has open orders, so its market and decimals can't change", was.symbol.view()));
    }
    if (kind_ == Kind::Scheduled ||
        has_expired(*context_.roster->reference, holding.instrument, now, context_.config.calendar))
      return;
    const bool drops_account = before[holding.account].listed && !after[holding.account].listed;
    if (!drops_account && (!was.listed || is.listed)) return;
    throw std::runtime_error(fmt::format(
        "account {} has {} in {}, so the {} can't be dropped; set `restricted: true` instead", account,
        holding.position != 0 ? "a position" : "open orders", was.symbol.view(), drops_account ? "account" : "symbol"));
  });
}

// The entries, and then the opening positions. It keeps to an eighth of the ring, so that orders keep the room that
// they have.
bool Reload::log_entries() {
  std::deque<OpeningPosition>& positions = plan_->new_positions;
  const auto is_done = [&] { return unlogged_.empty() && positions.empty(); };
  for (std::size_t count = 0; count < kStretchesPerStep && !is_done(); ++count) {
    const std::string_view stretch = stretch_of(unlogged_);
    const bool is_last = stretch.size() == unlogged_.size() && positions.size() <= 1;
    bool logged = false;
    context_.tell_core([&] {
      ReferenceKeeping& keeping = context_.engine.reference;
      const bool has_room = context_.engine.context.journal.backlog_bytes() < context_.config.journal.ring_bytes / 8;
      logged = (has_room || is_last) && (stretch.empty() ? keeping.add(positions.front()) : keeping.add(stretch));
    });
    if (!logged) {
      if (context_.host.now() - moved_at_ > kPatience) throw std::runtime_error(kNoRoom);
      context_.host.pause();
      break;
    }
    if (stretch.empty()) positions.pop_front();
    unlogged_.remove_prefix(stretch.size());
    moved_at_ = context_.host.now();
  }
  return is_done();
}

std::string Reload::finish() {
  const Config& read = plan_->read;
  const SharedRoster before = context_.roster;  // so that it is this thread which frees it
  const auto roster =
      std::make_shared<const Roster>(Roster{plan_->reference ? plan_->reference : before->reference,
                                            read.trading.verifiers, read.tls.context ? read.tls.context : before->tls});
  bool logged = true;

  // The receive thread first, so that it knows every name in the core's reports. No newcomer can log on in between,
  // because a logon needs this thread.
  context_.give_receiver(roster);
  if (plan_->reference != nullptr)
    context_.tell_core([&] { logged = context_.engine.reference.finish(roster->reference, by_); });
  if (!logged) {
    context_.give_receiver(before);
    throw std::runtime_error(kNoRoom);
  }
  context_.roster = roster;
  context_.source = read.source;
  context_.trading = read.trading;

  std::string done = plan_->changes.text();
  for (const std::string& warning : read.trading.warnings) done += "; " + warning;
  if (kind_ == Kind::Scheduled) return done;
  if (read.tls.context) done += "; the TLS files were read again, and count for new connections";
  if (const auto warning = warning_on_certificate(read.tls, context_.host.wall())) done += "; " + *warning;
  try {
    if (take_line_passwords(context_, read.lines, by_) != 0)
      done += "; a line's new password is used from its next logon";
  } catch (const std::runtime_error& error) {  // the rest is in force by now
    done += fmt::format("; a line keeps its old password, because {}", error.what());
  }
  if (!context_.config.calendar.has_the_days_of(read.calendar))
    done += "; the changed calendar counts from the next roll or restart";
  return done;
}

Step reload_command(CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  if (call.words().size() != 1) throw std::runtime_error("reload takes no arguments");
  const std::string who(context.directory().name_of(call.user));
  return [&context, who, reload = std::make_shared<Reload>(context, Reload::Kind::Asked, who)](
             Table& /*table*/) -> std::optional<std::string> {
    try {
      const auto changes = reload->advance();
      if (!changes) return std::nullopt;
      std::string done = fmt::format("limits reloaded from {}; {}", context.source.path, *changes);
      context.log.write(Severity::Warning, fmt::format("{}: {}", who, done));
      return done;
    } catch (const std::runtime_error& error) {
      const std::string why = fmt::format("nothing was reloaded: {}", error.what());
      context.log.write(Severity::Warning, fmt::format("{}: {}", who, why));
      throw std::runtime_error(why);
    }
  };
}

}  // namespace ordergate::gateway
