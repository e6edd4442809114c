#include "gateway/engine/reference_keeping.hpp"

namespace ordergate::gateway {

bool ReferenceKeeping::begin(std::string_view by) noexcept {
  if (!context_.room.in_log(LogUse::NewOrder)) return false;
  context_.journal.write_start_of_entries({context_.clock.read()}, by);
  return true;
}

bool ReferenceKeeping::add(std::string_view entries) noexcept {
  if (!context_.room.in_log(LogUse::NewOrder, entries.size())) return false;
  context_.journal.write_entries(entries);
  return true;
}

bool ReferenceKeeping::add(const OpeningPosition& opening) {
  if (!context_.room.in_log(LogUse::NewOrder)) return false;
  if (const auto record = context_.state.openings().record_for(opening))
    context_.journal.write(*record, opening.symbol);
  return true;
}

bool ReferenceKeeping::finish(const std::shared_ptr<const ReferenceData>& reference, std::string_view by) noexcept {
  if (!context_.room.in_log(LogUse::Change)) return false;
  context_.journal.write_end_of_entries({.at = context_.clock.read(), .ends = 1}, by, reference);
  context_.journal.sync_soon();
  session_close_.on_new_reference();
  if (observer_ != nullptr) observer_->on_new_reference();
  return true;
}

bool ReferenceKeeping::override_limit(const oms::LimitPlace& place, oms::Limit limit, std::int64_t value,
                                      std::string_view by) noexcept {
  if (!context_.room.in_log(LogUse::Change)) return false;
  const PlaceName name = PlaceName::of(place, context_.state.directory());
  context_.journal.write(journal::LimitOverride{context_.clock.read(), value, name.account, limit, name.is_user}, by,
                         name.name);
  context_.journal.sync_soon();
  return true;
}

bool ReferenceKeeping::settle(const oms::Holding& holding) noexcept {
  if (!context_.room.in_log(LogUse::NewOrder)) return false;
  const oms::Directory& directory = context_.state.directory();
  context_.journal.write(journal::Settlement{context_.clock.read(), holding.position, directory[holding.account].id},
                         directory[holding.instrument].symbol.view());
  return true;
}

}  // namespace ordergate::gateway
