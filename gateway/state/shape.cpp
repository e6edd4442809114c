#include "gateway/state/shape.hpp"

namespace ordergate::gateway {

Room Room::grown_for(const ReferenceData& reference, const Room& spare) const noexcept {
  const oms::Directory& directory = reference.directory;
  const auto indexes = [](std::size_t now, std::size_t wanted) {
    return std::max(now, std::min(wanted, ReferenceData::kMaxIndexes));
  };
  return {indexes(instruments, directory.instruments().size() + spare.instruments),
          std::max(accounts, directory.accounts().size() + spare.accounts),
          indexes(users, directory.users().size() + spare.users),
          indexes(products, reference.products.size() + spare.products),
          std::max(holdings, directory.accounts().size() * directory.instruments().size() + spare.holdings)};
}

std::string_view Room::lack_for(const ReferenceData& reference) const noexcept {
  if (reference.directory.instruments().size() > instruments) return "instruments";
  if (reference.directory.accounts().size() > accounts) return "accounts";
  if (reference.directory.users().size() > users) return "users";
  return reference.products.size() > products ? "products with different hours or last days" : "";
}

StateShape shape_for(const Config& config) {
  // Each order can have its cancel pending, and a ClOrdID for that cancel.
  const std::size_t requests = std::max<std::size_t>(2 * config.order_capacity, 4096);
  StateShape shape{.reference = config.trading.reference ? config.trading.reference : std::make_shared<ReferenceData>(),
                   .has_fix = config.fix.is_on(),
                   .order_number_prefix = config.order_number_prefix,
                   .orders = config.order_capacity,
                   .changes = std::min(requests, StateShape::kMaxChanges),
                   .cl_ord_ids = requests,
                   .spare = StateShape::kSpare};
  for (const LineConfig& line : config.lines) shape.lines.push_back(StateShape::Line::of(line));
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
