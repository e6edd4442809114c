#include "gateway/app/opening.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "core/journal/reader.hpp"
#include "core/journal/ring.hpp"
#include "core/journal/shared_end.hpp"
#include "gateway/state/carry_over.hpp"
#include "gateway/state/reference_entries.hpp"

namespace ordergate::gateway {
namespace {

namespace fs = std::filesystem;

// A day's folder without its log means that somebody has taken the log away.
void warn_of_missing_logs(const Config& config, const fs::path& previous, const fs::path& today,
                          std::vector<std::string>& alarms) {
  for (const auto& entry : fs::directory_iterator(config.log_dir)) {
    const fs::path log = entry.path() / journal::kFileName;
    if (log <= previous || log > today || !exists(entry.path() / "gateway.log")) continue;
    alarms.push_back(
        fmt::format("{} is missing, so its positions, halts and open orders are not carried over; "
                    "check `positions`",
                    log.string()));
  }
}

fs::path find_or_create_log(const Config& config, const Opening& opening, WallTime now,
                            std::vector<std::string>& alarms) {
  fs::path path = config.log_dir / std::to_string(opening.trading_day) / journal::kFileName;
  const std::vector<fs::path> logs = journal::logs_in(config.log_dir);
  // Neither a clock that is set back nor a changed roll ever reopens an earlier day.
  if (!logs.empty() && logs.back() >= path) return logs.back();
  if (logs.empty() && config.trading.reference == nullptr) throw std::runtime_error(config.trading.fault);
  CarryOver carried = logs.empty() ? CarryOver() : carry_over(logs.back(), config, now, opening.after_roll);
  alarms = std::move(carried.alarms);
  warn_of_missing_logs(config, logs.empty() ? fs::path() : logs.back(), path, alarms);
  if (config.cluster) {
    create_directories(path.parent_path());
    const journal::SharedEnd mark(path);  // before a follower can see the log
  }
  journal::LogFile::create(path, opening.trading_day, carried.records);
  if (!logs.empty()) fs::remove(carried.ring);
  return path;
}

void report(const journal::LogFile& file, const State& state, const OperatorLog& log) {
  const journal::LogFile::Resumption& found = file.resumption();
  log.write(Severity::Info, fmt::format("log {}: {} orders so far, {} requests unanswered", file.path().string(),
                                        state.book().orders().size(), state.book().unanswered()));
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

// Only what differs from the log's own. Without the files, the log's own stands.
void add_reference(const Config& config, const State& state, Stamp now, journal::Batch& batch, const OperatorLog& log) {
  using journal::Basis;
  constexpr std::string_view kBy = "(start)";
  const ReferenceData* wanted = config.trading.reference.get();
  if (!state.has_logged_reference()) {
    if (wanted == nullptr) throw std::runtime_error(config.trading.fault);
    const bool is_empty = state.epoch() == Epoch{} && state.rolled_at() == WallTime{} &&
                          state.openings().records().empty() && state.stops().in_force().empty();
    return add_marked(batch, changes_between({}, *wanted, kBy).entries, is_empty ? Basis::Nothing : Basis::Names, kBy,
                      now);
  }
  if (wanted == nullptr) return;
  const ReferenceChanges changes = changes_between(state.reference(), *wanted, kBy);
  if (changes.entries.bytes().empty()) return;
  // No entry may reach the log that a recovery could not apply.
  try {
    ReferenceDraft trial(state.reference(), Basis::InForce);
    changes.entries.for_each([&](const journal::Record& entry) { trial.apply(entry); });
  } catch (const std::runtime_error& error) {
    return log.write(Severity::Error, fmt::format("the log's reference data stands until the roll: {}", error.what()));
  }
  add_marked(batch, changes.entries, Basis::InForce, kBy, now);
  log.write(Severity::Info, "since the log's last run: " + changes.text());
}

void add_edited_positions(const Config& config, const State& state, journal::Batch& batch, const OperatorLog& log) {
  for (const OpeningPosition& opening : config.trading.positions) {
    const auto record = state.openings().record_for(opening);
    if (!record) continue;
    const auto known = state.openings().records().find({opening.account, opening.symbol});
    if (known != state.openings().records().end()) {
      log.write(Severity::Warning, fmt::format("account {} opens with {} in {}, as now configured, instead of {}",
                                               raw(opening.account), opening.lots, opening.symbol, known->second.lots));
    }
    batch.add(*record, opening.symbol);
  }
}

// A restart disconnects everybody.
void add_cancels_for_disconnection(const ReferenceData& today, const State& state, Stamp now, journal::Batch& batch) {
  if (state.book().orders().size() == 0) return;
  for (const oms::User& user : state.directory().users()) {
    const auto listed = today.directory.find_user(user.name);
    if (!(listed ? today.directory[*listed] : user).cancel_on_disconnect) continue;
    batch.add(journal::Control{.at = now, .action = journal::Action::CancelAll, .scope = journal::Scope::User},
              "(disconnect)\t" + user.name);
  }
}

journal::Batch first_records(const Config& config, const Opening& opening, const State& state, bool after_loss,
                             Host& host) {
  std::random_device random;
  const Epoch fresh{std::uniform_int_distribution<std::uint64_t>(1)(random)};
  const Stamp now = host.now();
  journal::Batch batch;
  batch.add(journal::Start{now, host.wall(), boot_id(), after_loss || state.epoch() == Epoch{} ? fresh : state.epoch(),
                           static_cast<std::uint32_t>(::getpid()),
                           journal::Start::kMarksCommits | (after_loss ? journal::Start::kAfterLoss : 0) |
                               (opening.after_roll ? journal::Start::kAfterRoll : 0)},
            opening.conditions.substr(0, journal::kMaxTextBytes));
  for (std::size_t i = 0; i < config.lines.size(); ++i) {
    batch.add(line_record(config, static_cast<LineIndex>(i), journal::LineChange::Configured, now));
  }
  return batch;
}

std::unique_ptr<journal::LogFile> recover(const Config& config, const Opening& opening, State& state, Host& host,
                                          OperatorLog& log) {
  std::vector<std::string> alarms;
  const fs::path path = find_or_create_log(config, opening, host.wall(), alarms);
  log.write_also_to(path.parent_path() / "gateway.log");
  for (const std::string& alarm : alarms) log.write(Severity::Error, alarm);
  auto file = std::make_unique<journal::LogFile>(path, config.journal.ring_dir,
                                                 [&](const journal::Record& record) { state.apply(record); });
  report(*file, state, log);
  if (!file->resumption().may_have_lost) {
    // A log without a ring means a power cut. This empty one prevents that verdict if the start is killed from here on.
    const journal::Ring witness(file->ring_path(), file->file_id(), file->size(), journal::kMaxRecordBytes);
  }
  return file;
}

void warn_of_other_files(const Config& config, const State& state, const OperatorLog& log) {
  if (config.trading.reference == nullptr) return;
  const ReferenceChanges changes = changes_between(state.reference(), *config.trading.reference, {});
  if (changes.entries.bytes().empty()) return;
  log.write(
      Severity::Warning,
      "this node's files differ from what is in force, and count from the next `reload` or roll: " + changes.text());
}

}  // namespace

std::unique_ptr<journal::LogFile> open_day(const Config& config, const Opening& opening,
                                           std::unique_ptr<journal::LogFile> followed, State& state, Host& host,
                                           OperatorLog& log) {
  const bool has_followed = followed != nullptr;
  auto file = has_followed ? std::move(followed) : recover(config, opening, state, host, log);
  const bool found_loss = !has_followed && file->resumption().may_have_lost;
  if (opening.after_loss && !found_loss) {
    log.write(Severity::Warning,
              "the previous primary may have written records that this node lacks. Orders are adopted from the "
              "exchange's replay, and clients must reconcile (a new epoch)");
  }

  const auto write = [&](const journal::Batch& batch) {
    file->append(batch.bytes());
    batch.for_each([&](const journal::Record& record) { state.apply(record); });
  };
  journal::Batch batch = first_records(config, opening, state, found_loss || opening.after_loss, host);
  const bool keeps_reference = opening.keeps_reference && state.has_logged_reference();
  if (keeps_reference) {
    warn_of_other_files(config, state, log);
  } else {
    add_reference(config, state, host.now(), batch, log);
    add_edited_positions(config, state, batch, log);
  }
  const bool takes_files = !keeps_reference && config.trading.reference;
  add_cancels_for_disconnection(takes_files ? *config.trading.reference : state.reference(), state, host.now(), batch);
  write(batch.commit());
  write(journal::Batch().add(state.order_numbers().new_lease()).commit());
  file->sync();
  return file;
}

}  // namespace ordergate::gateway
