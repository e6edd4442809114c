#include "analyser/latency/request_rows.hpp"

namespace ordergate::analyser {
namespace {

using figures::Cell;
using figures::Column;
using journal::Disposition;

std::string_view state_of(const Trace& trace, const Row& row) {
  const bool refused = row.answer == EventKind::Rejected || row.disposition == Disposition::Rejected ||
                       row.disposition == Disposition::Abandoned;
  if (refused && !row.reinstated) return name_of(OrderState::Rejected);
  return row.order == kNoRow ? "" : name_of(trace.rows[row.order].state);
}

template <class Enum>
std::string_view name_if_any(Enum value) {
  return value == Enum{} ? "" : name_of(value);
}

}  // namespace

std::string_view name_of(Disposition disposition) {
  constexpr std::array kNames{"", "sending", "queued", "rejected", "abandoned", "local", "adopted", "carried"};
  return raw(disposition) < kNames.size() ? kNames[raw(disposition)] : "unknown";
}

void begin_requests(figures::RowSink& rows) {
  using enum Column::Kind;
  static constexpr auto kColumns = std::to_array<Column>({
      {"request", Integer},   {"group", Text},       {"ordno", Text},         {"state", Text},
      {"planned", Integer},   {"t0", Integer},       {"t1", Integer},         {"dequeued", Integer},
      {"presend", Integer},   {"t2", Integer},       {"t3", Integer},         {"form", Text},
      {"kind", Text},         {"user", Text},        {"disposition", Text},   {"result", Text},
      {"reject", Text},       {"ahead", Integer},    {"batch", Integer},      {"other_clock", Integer},
      {"coarse_t0", Integer}, {"boot", Integer},     {"utc_offset", Integer}, {"log", Text},
      {"arrived", Integer},   {"departed", Integer}, {"held", Integer},
  });
  rows.begin(kColumns);
}

void add_requests(figures::RowSink& rows, const Selection& selection) {
  const Trace& trace = selection.trace;
  for (const RowIndex index : selection.rows()) {
    const Row& row = trace.rows[index];
    const Origin& origin = trace.origin_of(row);
    const std::int64_t utc_offset = trace.boot_offsets[origin.boot];
    const auto stamp = [&](Mark mark) {
      const auto time = trace.time(row, mark);
      return time ? Cell(*time - utc_offset) : Cell();
    };
    rows.add({raw(row.serial),
              origin.group,
              row.order_number.valid() ? row.order_number.view() : "",
              state_of(trace, row),
              stamp(Mark::Planned),
              stamp(Mark::T0),
              stamp(Mark::T1),
              stamp(Mark::Dequeued),
              stamp(Mark::Presend),
              stamp(Mark::T2),
              stamp(Mark::T3),
              origin.form,
              name_if_any(row.kind),
              origin.user,
              name_of(row.disposition),
              name_if_any(row.answer),
              name_if_any(row.reject),
              row.ahead,
              row.batch,
              origin.clock == Clock::Other,
              origin.clock == Clock::Coarse,
              origin.boot + 1,
              utc_offset,
              trace.path,
              stamp(Mark::Arrived),
              stamp(Mark::Departed),
              trace.held(row) ? stamp(Mark::Held) : Cell()});
  }
}

}  // namespace ordergate::analyser
