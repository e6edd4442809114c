#include "analyser/input/selection.hpp"

#include <map>

#include "analyser/figures/distribution.hpp"
#include "analyser/input/load.hpp"
#include "analyser/input/typed_time.hpp"

namespace ordergate::analyser {
namespace {

using journal::Disposition;

bool admits(const Filter& filter, const Origin& origin) {
  const auto listed = [](const std::vector<std::string>& names, const std::string& name) {
    return names.empty() || std::ranges::find(names, name) != names.end();
  };
  const auto is_its_form = [&](const std::string& form) { return equal_ignoring_case(form, origin.form); };
  return (filter.forms.empty() || std::ranges::any_of(filter.forms, is_its_form)) &&
         listed(filter.groups, origin.group) && listed(filter.users, origin.user);
}

std::vector<Group> groups_of(const Trace& trace, const Filter& filter) {
  const std::int64_t middle = trace.rows.empty() ? 0 : trace.rows[trace.rows.size() / 2].received;
  const auto time_typed = [&](const std::string& text) {
    return TypedTime(text, filter.zone).nearest_to(WallTime(Nanos(middle))).time_since_epoch().count();
  };
  const std::int64_t from = filter.from.empty() ? INT64_MIN : time_typed(filter.from);
  const std::int64_t to = filter.to.empty() ? INT64_MAX : time_typed(filter.to);

  constexpr std::size_t kLeftOut = SIZE_MAX;
  std::vector<Group> groups;
  std::vector<std::size_t> group_of_origin;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Origin& origin : trace.origins) {
    const auto [place, is_new] = places.try_emplace({origin.form, origin.group}, groups.size());
    if (is_new) groups.push_back({origin.form, origin.group});
    group_of_origin.push_back(admits(filter, origin) ? place->second : kLeftOut);
  }
  for (RowIndex index = 0; index < trace.rows.size(); ++index) {
    const Row& row = trace.rows[index];
    const std::size_t group = group_of_origin[row.origin];
    if (group == kLeftOut || row.disposition == Disposition::Adopted || row.disposition == Disposition::Carried)
      continue;
    if (row.received >= from && row.received < to) groups[group].rows.push_back(index);
  }
  std::erase_if(groups, [](const Group& group) { return group.rows.empty(); });
  return groups;
}

}  // namespace

std::vector<RowIndex> Selection::rows(std::string_view form) const {
  std::vector<RowIndex> result;
  for (const Group& group : groups) {
    if (form.empty() || group.form == form) result.insert(result.end(), group.rows.begin(), group.rows.end());
  }
  if (!std::ranges::is_sorted(result)) std::ranges::sort(result);
  return result;
}

Selection select(const std::string& log, const Filter& filter) {
  Selection selection{load(log)};
  Trace& trace = selection.trace;
  selection.groups = groups_of(trace, filter);
  if (selection.groups.empty()) {
    trace.notes.emplace_back(trace.rows.empty() ? "it holds no requests" : "no request passes the filters");
  }
  if (std::ranges::count(trace.origins, Clock::Other, &Origin::clock) != 0) {
    trace.notes.emplace_back("a client had another clock than the gateway; spans between the two are kept apart");
  }
  return selection;
}

Counts counts_of(const Trace& trace, std::span<const RowIndex> rows) {
  Counts counts{.requests = rows.size()};
  std::map<std::size_t, std::pair<std::int64_t, std::int64_t>> extents;  // by boot
  for (const RowIndex index : rows) {
    const Row& row = trace.rows[index];
    const Origin& origin = trace.origin_of(row);
    counts.sending += row.disposition == Disposition::Sending;
    counts.queued += row.disposition == Disposition::Queued;
    counts.rejected += row.disposition == Disposition::Rejected;
    counts.abandoned += row.disposition == Disposition::Abandoned;
    counts.exchange_rejected += row.reject == RejectCode::Exchange;
    counts.planned += trace.time(row, Mark::Planned).has_value();
    counts.other_clock += origin.clock == Clock::Other;
    counts.coarse_t0 += origin.clock == Clock::Coarse;
    const std::int64_t begin =
        origin.clock != Clock::Gateways ? row.received : trace.time(row, Mark::T0).value_or(row.received);
    const std::int64_t end = trace.time(row, Mark::T3).value_or(trace.time(row, Mark::T2).value_or(row.received));
    std::int64_t& latest = extents.try_emplace(origin.boot, begin, end).first->second.second;
    latest = std::max(latest, end);
  }
  double seconds = 0;
  for (const auto& [boot, extent] : extents) seconds += static_cast<double>(extent.second - extent.first) / 1e9;
  if (rows.size() > 1 && seconds > 0) counts.per_second = static_cast<double>(rows.size()) / seconds;
  return counts;
}

std::optional<std::int64_t> planned_gap(const Trace& trace, std::span<const RowIndex> rows) {
  figures::Samples times;
  for (const RowIndex index : rows) {
    if (const auto planned = trace.time(trace.rows[index], Mark::Planned)) times.push_back(*planned);
  }
  std::ranges::sort(times);
  // Several clients may share a group, each in its own phase, so a gap is averaged over a few requests.
  const std::size_t stride = times.size() < 48 ? 1 : 12;
  figures::Samples gaps;
  for (std::size_t at = stride; at < times.size(); ++at) {
    const std::int64_t gap = (times[at] - times[at - stride]) / static_cast<std::int64_t>(stride);
    if (gap > 0) gaps.push_back(gap);
  }
  return gaps.empty() ? std::nullopt : std::optional(figures::percentile_of(gaps, kP50));
}

}  // namespace ordergate::analyser
