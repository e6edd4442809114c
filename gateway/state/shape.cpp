#include "gateway/state/shape.hpp"

#include "core/oms/risk.hpp"

namespace ordergate::gateway {

StateShape shape_for(const Config& config) {
  const oms::Directory& directory = config.trading.directory;
  // Each order can have its cancel pending, and a ClOrdID for that cancel.
  const std::size_t requests = std::max<std::size_t>(2 * config.order_capacity, 4096);
  StateShape shape{
      .directory = directory,
      .bands = oms::bands_in(*config.trading.limits),
      .order_number_prefix = config.order_number_prefix,
      .orders = config.order_capacity,
      .changes = std::min(requests, StateShape::kMaxChanges),
      .holdings = std::min(directory.accounts().size() * directory.instruments().size(), StateShape::kMaxHoldings),
      .cl_ord_ids = requests};
  for (const LineConfig& line : config.lines) shape.lines.push_back(StateShape::Line::of(line));
  for (const FixSessionConfig& session : config.fix.sessions) shape.fix_sessions.push_back(session.key);
  return shape;
}

journal::Line line_record(const Config& config, LineIndex index, journal::LineChange change, Stamp at) noexcept {
  const auto& credentials = config.lines[index].credentials;
  return {.at = at,
          .fcm_id = credentials.fcm_id,
          .session_id = credentials.session_id,
          .line = index,
          .system_type = credentials.system_type,
          .change = change};
}

}  // namespace ordergate::gateway
