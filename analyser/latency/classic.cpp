#include "analyser/latency/classic.hpp"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <ostream>

#include "analyser/figures/output_file.hpp"
#include "analyser/figures/units.hpp"
#include "analyser/latency/spans.hpp"

namespace ordergate::analyser {
namespace {

using Time = std::optional<std::int64_t>;
constexpr std::array kMarks{Mark::T0, Mark::T1, Mark::T2};

// Microseconds, without trailing zeros.
std::string micros(Time ns) {
  if (!ns) return "";
  std::string text = fmt::format("{}{}.{:03}", *ns < 0 ? "-" : "", std::abs(*ns) / 1000, std::abs(*ns) % 1000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string stamp(Time time) {
  std::string text = time ? figures::utc(*time) : "";
  std::erase_if(text, [](char c) { return c != '.' && (c < '0' || c > '9'); });
  return text;
}

Time minus(Time a, Time b) { return a && b ? Time(*a - *b) : std::nullopt; }

std::string percentile_line(std::string_view name, figures::Samples samples) {
  const figures::Distribution distribution = figures::distribution_of(samples);
  std::string line(name);
  for (std::size_t i = 0; i < kPercentiles.size(); ++i) {
    line += fmt::format("|{}={}", kPercentiles[i].label, samples.empty() ? "" : micros(distribution.percentiles[i]));
  }
  line += "|Worst=";
  for (const std::int64_t worst : distribution.worst) line += micros(worst) + '|';
  return line + '\n';
}

class ClassicTable {
 public:
  ClassicTable(const Trace& trace, std::span<const RowIndex> rows, bool is_group)
      : trace_(trace), rows_(rows), is_group_(is_group) {}

  std::string count_line() const {
    const Counts counts = counts_of(trace_, rows_);
    return fmt::format("Count={}|Abandoned={}|Rejected={}|Sending={}|Queuing={}\n", counts.requests, counts.abandoned,
                       counts.rejected, counts.sending, counts.queued);
  }

  void print_rows(std::ostream& out) const {
    out << "ReqSNO|T0|T1|T2|(T1-T0)|(T2-T1)" << (is_group_ ? "|T0-|T1-|T2-\n" : "\n");
    std::array<Previous, kMarks.size()> previous;
    for (const RowIndex index : rows_) {
      const Row& row = trace_.rows[index];
      const std::array t{time(row, Mark::T0), time(row, Mark::T1), time(row, Mark::T2)};
      out << fmt::format("{}|{}|{}|{}|{}|{}", raw(row.serial), stamp(t[0]), stamp(t[1]), stamp(t[2]),
                         micros(minus(t[1], t[0])), micros(minus(t[2], t[1])));
      std::string gaps;
      for (std::size_t i = 0; is_group_ && i < kMarks.size(); ++i)
        gaps += '|' + micros(gap(row, kMarks[i], previous[i]));
      out << (index == rows_.front() ? "" : gaps) << '\n';
    }
  }

  // A whole form's requests were not sent in one go, so nothing is said of their pace.
  std::string summary() const {
    std::string text = is_group_ ? totals() : "";
    for (const Span& span : {kInbound, kGateway}) text += percentile_line(span.name, lengths(span));
    if (!is_group_) return text;
    for (const Mark mark : kMarks) text += percentile_line(std::string(kMarkNames[raw(mark)]) + '-', gaps(mark));
    return text;
  }

 private:
  struct Previous {
    Time time;
    std::size_t boot = 0;
  };

  std::string totals() const {
    std::string spend = "Spend(us)";
    std::string average = "\nAvg(us)";
    for (const Mark mark : kMarks) {
      const std::int64_t total = first_to_last(mark, mark);
      spend += '|' + micros(total);
      average += '|' + micros(total / std::ssize(rows_));
    }
    std::string text = spend + average + '\n';
    for (const Span& span : {kInbound, kOutbound, kGateway}) {
      const std::int64_t total = first_to_last(span.from, span.to);
      text += fmt::format("{}(last)-{}(first)={}/{}|Avg={}\n", kMarkNames[raw(span.to)], kMarkNames[raw(span.from)],
                          micros(total), rows_.size(), micros(total / std::ssize(rows_)));
    }
    return text;
  }

  // The layout has no way to mark another clock, so such a T0 is left blank. One from UsrDef is what f9omstw shows.
  Time time(const Row& row, Mark mark) const {
    const bool is_shown = mark != Mark::T0 || row.t0_from_usr_def || trace_.origin_of(row).clock == Clock::Gateways;
    return is_shown ? trace_.time(row, mark) : std::nullopt;
  }

  figures::Samples lengths(const Span& span) const {
    figures::Samples samples;
    samples.reserve(rows_.size());
    for (const RowIndex index : rows_) {
      const Row& row = trace_.rows[index];
      if (const Time length = minus(time(row, span.to), time(row, span.from))) samples.push_back(*length);
    }
    return samples;
  }

  // Since the last request of the same boot that has this stamp.
  Time gap(const Row& row, Mark mark, Previous& previous) const {
    const Previous now{time(row, mark), trace_.origin_of(row).boot};
    if (!now.time) return std::nullopt;
    const Previous before = std::exchange(previous, now);
    return before.boot == now.boot ? minus(now.time, before.time) : std::nullopt;
  }

  figures::Samples gaps(Mark mark) const {
    figures::Samples samples;
    samples.reserve(rows_.size());
    Previous previous;
    for (const RowIndex index : rows_) {
      if (const Time length = gap(trace_.rows[index], mark, previous)) samples.push_back(*length);
    }
    return samples;
  }

  // Summed over the boots.
  std::int64_t first_to_last(Mark from, Mark to) const {
    std::int64_t total = 0;
    for (std::span rest = rows_; !rest.empty();) {
      const auto boot_of = [&](RowIndex index) { return trace_.origin_of(trace_.rows[index]).boot; };
      const std::span rows(rest.begin(), std::ranges::upper_bound(rest, boot_of(rest[0]), {}, boot_of));
      Time first;
      Time last;
      for (auto at = rows.begin(); !first && at != rows.end(); ++at) first = time(trace_.rows[*at], from);
      for (auto at = rows.rbegin(); !last && at != rows.rend(); ++at) last = time(trace_.rows[*at], to);
      total += minus(last, first).value_or(0);
      rest = rest.subspan(rows.size());
    }
    return total;
  }

  const Trace& trace_;
  std::span<const RowIndex> rows_;
  bool is_group_;
};

void print_one(std::ostream& out, const Trace& trace, const Group& group, const std::filesystem::path& folder) {
  const std::string name = file_stem(trace, group.form, group.name) + ".txt";
  // A table that doesn't say whose it is may be a group's.
  const ClassicTable table(trace, group.rows, !group.name.empty() || (trace.is_table && !group.form.starts_with("Tw")));
  const std::string head = name + '\n' + table.count_line();
  const std::string summary = table.summary();
  out << head << summary << '\n';
  if (folder.empty()) return;
  if (std::error_code absent; equivalent(folder / name, trace.path, absent)) {
    throw std::runtime_error(trace.path + " would be overwritten; choose another folder for --out");
  }
  figures::write_file(folder / name, [&](std::ostream& file) {
    table.print_rows(file << head);
    file << summary;
  });
}

}  // namespace

std::string file_stem(const Trace& trace, std::string_view form, std::string_view group) {
  std::string stem = trace.is_table ? "omstw.log" : std::filesystem::path(trace.path).filename();
  for (const std::string_view part : {form, group}) {
    if (!part.empty()) stem += '.';
    for (const char c : part) {
      const bool is_safe = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.';
      stem += is_safe ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return stem;
}

void print_classic(std::ostream& out, const Selection& selection, const std::filesystem::path& folder) {
  // In falling order, which puts TwfNew before TwfChg.
  std::map<std::string, std::vector<const Group*>, std::greater<>> forms;
  for (const Group& group : selection.groups) forms[group.form].push_back(&group);
  const bool is_table = selection.trace.is_table;
  for (const auto& [form, groups] : forms) {
    if (!is_table) print_one(out, selection.trace, {form, "", selection.rows(form)}, folder);
    for (const Group* group : groups) {
      if (is_table || !group->name.empty()) print_one(out, selection.trace, *group, folder);
    }
  }
}

}  // namespace ordergate::analyser
