#include "gateway/fix/fix_state.hpp"

#include "core/journal/format.hpp"
#include "core/platform/cache.hpp"

namespace ordergate::gateway {
namespace {

// More than a run can have sent since its last sync; the client is given the difference as one gap fill.
constexpr std::uint32_t kSkippedAfterLoss = 10'000'000;

std::uint32_t hash_of(FixIndex session, const fix::Id& id) noexcept {
  return scatter(std::uint64_t{session} << 32U | journal::crc32c(bytes_of(id)));
}

std::size_t place_of(Side side) noexcept { return side == Side::Buy ? 0 : 1; }

}  // namespace

FixState::FixState(const Config& config)
    : names_(std::max<std::size_t>(2 * config.order_capacity, 4096), huge_page_memory()),
      orders_(config.order_capacity, huge_page_memory()) {
  const oms::Directory& directory = config.trading.directory;
  for (const FixSessionConfig& each : config.fix.sessions) {
    sessions_.push_back({.config = each, .index = static_cast<FixIndex>(sessions_.size())});
    sessions_.back().cancel_below.resize(directory.instruments().size() + 1);
  }
}

FixSession* FixState::find(journal::FixKey key) noexcept {
  const auto found = std::ranges::find(sessions_, key, [](const FixSession& each) { return each.config.key; });
  return found == sessions_.end() ? nullptr : &*found;
}

const FixName* FixState::find(FixIndex session, const fix::Id& id) const noexcept {
  return names_.find(hash_of(session, id),
                     [&](const FixName& name) { return name.session == session && name.id == id; });
}

const FixName* FixState::name_of(const oms::Origin& origin) const noexcept {
  const std::uint32_t index = raw(origin.id) - 1;
  if (index >= names_.size()) return nullptr;
  const FixName& name = names_.slots()[index];
  return name.serial == origin.serial && name.session < sessions_.size() ? &name : nullptr;
}

bool FixState::wants_cancelled(std::uint32_t order_index, const oms::Order& order) const noexcept {
  const FixName* name = orders_[order_index].name;
  if (name == nullptr) return false;
  const auto& below = sessions_[name->session].cancel_below;
  const std::size_t side = place_of(order.terms.side);
  return order_index < std::max(below[raw(order.instrument)][side], below.back()[side]);
}

const FixName* FixState::apply(const journal::FixRequest& request, const fix::Id& id, Serial serial) noexcept {
  FixSession* session = find(request.key);
  if (session != nullptr) session->next_in = request.next_in;
  if ((request.flags & journal::FixRequest::kUsesUpId) == 0) return nullptr;
  // The names of a session that is gone keep their places, since later ones are known by theirs.
  const FixIndex index = session != nullptr ? session->index : FixIndex{FixConfig::kMaxSessions};
  return names_.insert(hash_of(index, id),
                       {.id = id,
                        .serial = (request.flags & journal::FixRequest::kIsRequest) != 0 ? serial : Serial{},
                        .order_number = request.order_number,
                        .session = index,
                        .type = request.type,
                        .side = request.side});
}

void FixState::apply(const journal::FixRequest& request, std::optional<oms::InstrumentIndex> instrument,
                     std::uint32_t below) noexcept {
  FixSession* session = find(request.key);
  if (session == nullptr) return;
  auto& by_side = instrument ? session->cancel_below[raw(*instrument)] : session->cancel_below.back();
  for (const Side side : {Side::Buy, Side::Sell}) {
    if (request.side == 0 || request.side == fix::side_of(side)) by_side[place_of(side)] = below;
  }
}

void FixState::apply(const journal::FixEnvelope& sent) noexcept {
  if (FixSession* session = find(sent.key); session != nullptr && sent.seq != 0) session->next_out = sent.seq + 1;
}

void FixState::apply(const journal::FixNotice& notice) noexcept {
  apply(notice.envelope);
  if (FixSession* session = find(notice.envelope.key)) session->next_in = notice.next_in;
}

void FixState::add_order(std::uint32_t order_index, const oms::Order& order) noexcept {
  const FixName* name = name_of(order.origin);
  if (name == nullptr) return;
  names_.slots()[names_.index_of(*name)].order_number = order.number;
  orders_[order_index].name = name;
}

void FixState::add_change(std::uint32_t order_index, const oms::Origin& asker) noexcept {
  const FixName* name = name_of(asker);
  if (name == nullptr) return;
  const bool cancels = name->type == fix::MsgType::OrderCancelRequest;
  orders_[order_index].pending = cancels ? fix::OrdStatus::PendingCancel : fix::OrdStatus::PendingReplace;
  orders_[order_index].pending_request = asker.serial;
}

void FixState::apply(std::uint32_t order_index, const oms::Origin& asker, const oms::Outcome& outcome) noexcept {
  FixOrder& order = orders_[order_index];
  if (outcome.answers() && outcome.request == order.pending_request) order.pending_request = {};
  if (outcome.kind == EventKind::Expired) order.ended = fix::OrdStatus::Expired;
  if (outcome.kind < EventKind::Accepted || outcome.kind > EventKind::Cancelled) return;
  const FixName* name = name_of(asker);
  if (outcome.fill_qty) order.filled_value += oms::Value{outcome.fill_price.millionths} * outcome.fill_qty.lots;
  if (lowers_order_qty(name, outcome)) {
    order.reduced += outcome.removed_qty;
  } else if (outcome.kind == EventKind::Cancelled && outcome.removed_qty) {
    order.ended = fix::OrdStatus::Canceled;
  }
  if (name != nullptr && name->type != fix::MsgType::NewOrderSingle && outcome.answers()) order.name = name;
}

void FixState::forget_latest_name() noexcept {
  if (names_.size() == 0) return;
  FixName& name = names_.slots()[names_.size() - 1];
  names_.erase(hash_of(name.session, name.id), name);
}

void FixState::fetch_ahead(std::size_t order_index) const noexcept {
  fetch_into_cache(this, sizeof *this);
  fetch_into_cache(names_.slots().data() + names_.size(), sizeof(FixName));
  fetch_into_cache(orders_.data() + order_index, sizeof(FixOrder));
  if (names_.size() == 0 || names_.slots().back().session >= sessions_.size()) return;
  const FixSession& latest = sessions_[names_.slots().back().session];
  fetch_into_cache(&latest, sizeof latest);
  fetch_into_cache(&latest.config, sizeof latest.config);
}

void FixState::after_loss(WallTime start, Serial last_serial) noexcept {
  had_loss_ = true;
  doubt_before(start);
  for (FixSession& session : sessions_) session.next_out += kSkippedAfterLoss;

  // If the log ends between a message and its request, the message counts as lost too, and is asked for again.
  const FixName* latest = names_.size() == 0 ? nullptr : &names_.slots()[names_.size() - 1];
  if (latest == nullptr || latest->serial <= last_serial) return;
  if (latest->session < sessions_.size()) --sessions_[latest->session].next_in;
  forget_latest_name();
}

bool lowers_order_qty(const FixName* asker, const oms::Outcome& outcome) noexcept {
  // A replace down to what has been filled leaves a filled order, though the exchange is sent a cancel.
  if (asker != nullptr && asker->type == fix::MsgType::OrderCancelReplaceRequest) {
    return outcome.kind == EventKind::Reduced || outcome.kind == EventKind::Cancelled;
  }
  return outcome.kind == EventKind::Reduced && outcome.open;
}

}  // namespace ordergate::gateway
