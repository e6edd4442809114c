#include "core/journal/salvage_cut.hpp"

#include <fmt/core.h>

#include <map>
#include <random>

#include "core/base/text.hpp"
#include "core/journal/log_file.hpp"
#include "core/journal/reference_records.hpp"
#include "core/journal/ring.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;

// The last gap may have held a Lease. This one covers the order numbers that such a Lease could have allowed.
std::optional<Lease> lease_for_the_gap(const Image& image) {
  const Span gap = image.gaps.back();
  std::optional<Lease> latest;
  std::size_t block = 0;
  bool renewed = false;
  for_each_record(image, sizeof(FileHeader), [&](const Record& record, std::size_t offset) {
    if (record.type == RecordType::Lease) {
      latest = record.as<Lease>();
      block = latest->end_rank - latest->first_rank;
      renewed = offset >= gap.to;
    } else if (record.type == RecordType::Request) {
      const auto request = record.as<Request>();
      const bool took_a_number = request.order == request.serial && (request.flags & Request::kOwnNumber) == 0 &&
                                 request.disposition != Disposition::Adopted &&
                                 OrderNumber::parse(request.order_number.view());
      if (!took_a_number) return;
      const std::uint32_t rank = request.order_number.rank();
      if (!latest || rank < latest->first_rank || rank >= latest->end_rank) latest = Lease{rank, rank + 1};
    }
  });
  if (!latest || renewed) return std::nullopt;
  // The Request of an order is longer than this, which bounds the number of orders that the gap can have held.
  const std::size_t unread_orders = (gap.to - gap.from) / offsetof(Request, order_number);
  latest->end_rank = static_cast<std::uint32_t>(
      std::min<std::size_t>(latest->end_rank + std::max(block, unread_orders), OrderNumber::kCount));
  return latest;
}

std::string describe_control(const Control& control, std::string_view text) {
  const auto [by, name] = cut(text, '\t');
  std::string target = "everything";
  if (control.scope == Scope::User) target = "user " + escaped(name);
  if (control.scope == Scope::Instrument) target = "symbol " + escaped(name);
  if (control.scope == Scope::Account) target = fmt::format("account {}", raw(control.account));
  return fmt::format("  {} {}, by {}\n", control.action == Action::Halt ? "halt of" : "close-only for", target,
                     escaped(by));
}

std::string describe_override(const LimitOverride& change, std::string_view text) {
  const auto [by, name] = cut(text, '\t');
  std::string place;
  if (change.account != AccountId{}) place = fmt::format(" account {}", raw(change.account));
  if (!name.empty()) place += (change.is_user != 0 ? " user " : " symbol ") + escaped(name);
  const std::size_t limit = raw(change.limit);
  return fmt::format("  override of {} for{} {}, by {}\n",
                     limit < oms::kLimitNames.size() ? oms::kLimitNames[limit] : "an unknown limit",
                     place.empty() ? " everything" : place, change.value == oms::LimitSet::kUnset ? "cleared" : "set",
                     escaped(by));
}

// The records that follow the whole steps in the new log. It adds what became of the old ones to the report.
std::string new_ending(const Image& image, std::string& report) {
  std::string kept;
  std::string listed;
  std::map<RecordType, std::size_t> kept_count;
  std::map<Action, std::size_t> actions;
  std::size_t dropped = 0;
  for_each_record(image, image.steps_end, [&](const Record& record, std::size_t offset) {
    const Action action = record.type == RecordType::Control ? record.as<Control>().action : Action{};
    ++actions[action];
    const bool restricts = action == Action::Halt || action == Action::CloseOnly;
    const bool overrides = record.type == RecordType::LimitOverride;
    if (restricts) listed += describe_control(record.as<Control>(), record.text);
    if (overrides) listed += describe_override(record.as<LimitOverride>(), record.text);
    if (restricts || overrides || record.type == RecordType::Position || record.type == RecordType::Lease) {
      kept.append(image.bytes, offset, record.size_bytes);
      ++kept_count[record.type];
    } else if (record.type != RecordType::Commit) {
      ++dropped;
    }
  });
  report += fmt::format("Kept: everything before offset {}.\n", image.steps_end);
  report += fmt::format(
      "Kept from after it: opening positions {}, leases of order numbers {}, halts {}, close-only {}, "
      "limit overrides {}.\n{}",
      kept_count[RecordType::Position], kept_count[RecordType::Lease], actions[Action::Halt],
      actions[Action::CloseOnly], kept_count[RecordType::LimitOverride], listed);
  report += fmt::format("Not kept from after it: readable records {}, of which resumes {}.\n", dropped,
                        actions[Action::Resume]);

  // The next start takes a run with neither a Stop nor a ring for a power cut.
  const Stamp now = monotonic_now();
  Batch before;
  if (!image.running)
    before.add(Start{.at = now, .wall = wall_now(), .boot = boot_id(), .flags = Start::kMarksCommits});
  Batch after;
  if (const auto lease = lease_for_the_gap(image)) after.add(*lease);
  after.add(Control{.at = now, .action = Action::Halt, .scope = Scope::Everything}, "(salvage)\t").commit();
  return before.bytes() + kept + after.bytes();
}

std::string describe_dropped_fills(const Image& image) {
  struct Fills {
    OrderNumber number;
    std::int64_t lots = 0;
  };
  std::map<Serial, Fills> by_order;
  for_each_record(image, image.steps_end, [&](const Record& record, std::size_t) {
    if (record.type != RecordType::Event) return;
    const oms::Outcome outcome = record.as<Event>().outcome;
    if (!outcome.fill_qty) return;
    by_order[outcome.order].number = outcome.order_number;
    by_order[outcome.order].lots += outcome.fill_qty.lots;
  });
  if (by_order.empty()) return "No readable fill was left out.\n";

  // A change that was taken carries its order's terms, so it serves when the order's own Request is unreadable.
  std::map<std::pair<AccountId, std::string>, std::int64_t> net;
  for_each_record(image, sizeof(FileHeader), [&](const Record& record, std::size_t) {
    if (record.type != RecordType::Request) return;
    const auto request = record.as<Request>();
    if (request.disposition == Disposition::Rejected || request.disposition == Disposition::Abandoned) return;
    if (const auto fills = by_order.extract(request.order)) {
      const std::int64_t lots = fills.mapped().lots;
      net[{request.terms.account, escaped(record.text)}] += request.terms.side == Side::Buy ? lots : -lots;
    }
  });
  std::string text = "Net lots of the readable fills that were not kept:\n";
  for (const auto& [pair, lots] : net)
    text += fmt::format("  account {} {} {:+}\n", raw(pair.first), pair.second, lots);
  for (const auto& [order, fills] : by_order) {
    text += fmt::format("  order {} traded {}, but its account, symbol and side are unreadable\n",
                        escaped(fills.number.view()), fills.lots);
  }
  return text;
}

}  // namespace

std::string cut_at_the_damage(Image& image, const fs::path& ring_dir) {
  constexpr std::size_t kMostGapsListed = 20;
  std::string report;
  for (const Span& gap : std::span(image.gaps).first(std::min(image.gaps.size(), kMostGapsListed))) {
    report += fmt::format("Unreadable: {} bytes at offset {}.\n", gap.to - gap.from, gap.from);
  }
  if (image.gaps.size() > kMostGapsListed) report += fmt::format("Unreadable: {} places in all.\n", image.gaps.size());

  const fs::path ring = Ring::path_for(ring_dir, image.header.file_id);
  const std::optional<std::string> from_ring = Ring::salvage(ring, image.header.file_id, image.records_end);
  if (from_ring) {
    report += fmt::format("The journal ring {} was read too, and is no longer needed.\n", ring.string());
  } else if (image.bytes.size() > image.records_end) {
    report += fmt::format("Unreadable: the last {} bytes.\n", image.bytes.size() - image.records_end);
  }
  image.bytes.replace(image.records_end, std::string::npos, from_ring.value_or(""));
  image.records_end = image.bytes.size();

  const std::string ending = new_ending(image, report);
  report += describe_dropped_fills(image);
  image.bytes.replace(image.steps_end, std::string::npos, ending);
  // A ring's offsets don't fit the new file. Under a new id, no start joins the two.
  std::random_device random;
  set_header(image, {.trading_day = image.header.trading_day,
                     .file_id = std::uniform_int_distribution<std::uint64_t>(1)(random)});
  return report +
         "The unreadable bytes may have held other fills, opening positions, halts or limit overrides.\n"
         "Everything is halted, by (salvage), and the next start proceeds as after a power cut. The exchange's replay\n"
         "brings back the orders and fills of the present trading day, but not those of an earlier one.\n"
         "Start the gateway. Then, as a risk admin, check `positions` against the exchange's, correct them with\n"
         "`position ACCOUNT SYMBOL LOTS`, check the halts in `status` and the overrides in `limit`, and `resume`.\n";
}

}  // namespace ordergate::journal
