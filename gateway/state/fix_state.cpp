#include "gateway/state/fix_state.hpp"

#include "core/journal/format.hpp"
#include "core/platform/cache.hpp"
#include "core/platform/mapping.hpp"

namespace ordergate::gateway {
namespace {

using journal::FixRequest;
using journal::FixRequestKind;

// More messages than a run can have sent since its last sync. The client is given the difference as one gap fill.
constexpr std::uint32_t kSkippedAfterLoss = 10'000'000;
constexpr FixIndex kDroppedSession = ReferenceData::kMaxFixSessions;

std::uint32_t hash_of(FixIndex session, const ClOrdIdEntry::Text& id) noexcept {
  return scatter(std::uint64_t{session} << 32U | journal::crc32c(bytes_of(id)));
}

std::size_t place_of(Side side) noexcept { return side == Side::Buy ? 0 : 1; }

std::uint64_t subject_of(FixIndex session, const oms::Legs& symbol, Side side) noexcept {
  return (std::uint64_t{session} << oms::Legs::kKeyBits | symbol.key()) << 1U | place_of(side);
}

}  // namespace

FixState::FixState(const StateShape& shape)
    : cancel_marks_(shape.cancel_marks),
      taken_id_capacity_(shape.cl_ord_ids),
      cl_ord_ids_(taken_id_capacity_ + other_id_capacity(), huge_page_memory()),
      orders_(shape.orders, huge_page_memory()) {
  sessions_.reserve(ReferenceData::kMaxFixSessions);
}

void FixState::use(std::span<const FixSessionConfig> sessions) noexcept {
  sessions_.resize(sessions.size());
  for (std::size_t i = 0; i < sessions.size(); ++i) {
    if (sessions_[i].key != sessions[i].key) sessions_[i] = {sessions[i].key};
  }
}

FixSessionState* FixState::find(journal::FixKey key) noexcept {
  const auto found = std::ranges::find(sessions_, key, &FixSessionState::key);
  return found == sessions_.end() ? nullptr : &*found;
}

const ClOrdIdEntry* FixState::find(FixIndex session, const ClOrdIdEntry::Text& id) const noexcept {
  return cl_ord_ids_.find(hash_of(session, id),
                          [&](const ClOrdIdEntry& entry) { return entry.session == session && entry.id == id; });
}

const ClOrdIdEntry* FixState::entry_of(const oms::Origin& origin) const noexcept {
  const std::uint32_t index = raw(origin.id) - 1;
  if (index >= cl_ord_ids_.size()) return nullptr;
  const ClOrdIdEntry& entry = cl_ord_ids_.slots()[index];
  return entry.serial == origin.serial && entry.session != kDroppedSession ? &entry : nullptr;
}

bool FixState::wants_cancelled(std::uint32_t order_index, const oms::Order& order) const noexcept {
  const ClOrdIdEntry* entry = orders_[order_index].cl_ord_id;
  if (entry == nullptr) return false;
  return order_index < sessions_[entry->session].cancel_below[place_of(order.terms.side)] ||
         cancel_marks_.covers(subject_of(entry->session, order.legs(), order.terms.side), order_index);
}

void FixState::on_message(const FixRequest& message, std::string_view id, Serial next_serial) noexcept {
  FixSessionState* session = find(message.key);
  if (session != nullptr) session->next_in = message.next_in;
  if ((message.flags & FixRequest::kFreesId) != 0) free_latest_id();
  if ((message.flags & FixRequest::kUsesUpId) == 0) return;
  assert(!cl_ord_ids_.full());
  // The ClOrdIDs of a dropped session keep their places, because later ones are known by theirs.
  ClOrdIdEntry entry{
      .serial = (message.flags & FixRequest::kIsRequest) != 0 ? next_serial : Serial{},
      .order_number = message.order_number,
      .session = session != nullptr ? static_cast<FixIndex>(session - sessions_.data()) : kDroppedSession,
      .kind = message.kind,
      .side = message.side};
  id.copy(entry.id.bytes.data(), entry.id.bytes.size());
  cl_ord_ids_.insert(hash_of(entry.session, entry.id), entry);
  ++other_ids_;  // until its request is taken
}

void FixState::on_mass_cancel(const FixRequest& message, std::optional<oms::Legs> symbol,
                              std::uint32_t below) noexcept {
  FixSessionState* session = find(message.key);
  if (session == nullptr) return;
  for (const Side side : {Side::Buy, Side::Sell}) {
    if (!message.covers(side)) continue;
    if (symbol) {
      cancel_marks_.set(subject_of(static_cast<FixIndex>(session - sessions_.data()), *symbol, side), below);
    } else {
      session->cancel_below[place_of(side)] = below;
    }
  }
}

void FixState::on_sent(const journal::FixEnvelope& sent) noexcept {
  if (FixSessionState* session = find(sent.key); session != nullptr && sent.seq != 0) session->next_out = sent.seq + 1;
}

void FixState::on_notice(const journal::FixNotice& notice) noexcept {
  on_sent(notice.envelope);
  if (FixSessionState* session = find(notice.envelope.key)) session->next_in = notice.next_in;
}

void FixState::on_taken(const journal::Request& request, std::uint32_t order_index) noexcept {
  FixOrder& order = orders_[order_index];
  if (request.kind == RequestKind::New) order = {};
  if (entry_of({.serial = request.serial, .id = request.id}) == nullptr) return;
  ClOrdIdEntry& entry = cl_ord_ids_.slots()[raw(request.id) - 1];
  --other_ids_;
  if (request.kind == RequestKind::New) {
    entry.order_number = request.order_number;
    order.cl_ord_id = &entry;
  } else if (request.disposition != journal::Disposition::Local) {
    order.pending_kind = entry.kind;
    order.pending_request = request.serial;
  }
}

void FixState::on_outcome(std::uint32_t order_index, const oms::Origin& asker, const oms::Outcome& outcome) noexcept {
  FixOrder& order = orders_[order_index];
  if (outcome.answers() && outcome.request == order.pending_request) order.pending_request = {};
  if (outcome.kind == EventKind::Expired) order.ending = FixOrder::Ending::Expired;
  if (outcome.reinstates()) order.ending = FixOrder::Ending::None;
  if (outcome.kind < EventKind::Accepted || outcome.kind > EventKind::Cancelled) return;
  const ClOrdIdEntry* entry = entry_of(asker);
  if (outcome.fill_qty) order.filled_value += oms::Value{outcome.fill_price.millionths} * outcome.fill_qty.lots;
  if (lowers_order_qty(entry, outcome)) {
    order.reduced += outcome.removed_qty;
  } else if (outcome.kind == EventKind::Cancelled && outcome.removed_qty) {
    order.ending = FixOrder::Ending::Cancelled;
  }
  if (entry != nullptr && entry->kind != FixRequestKind::NewOrder && outcome.answers()) order.cl_ord_id = entry;
}

void FixState::on_carried(const journal::CarriedOrder& carried, std::uint32_t order_index) noexcept {
  FixOrder& order = orders_[order_index];
  order.filled_value = oms::Value{carried.filled_value_high} << 64 | carried.filled_value_low;
  order.reduced = carried.reduced;
  if ((carried.flags & journal::CarriedOrder::kToldCancelled) != 0) order.ending = FixOrder::Ending::Cancelled;
}

void FixState::on_loss(WallTime restart) noexcept {
  last_loss_ = std::max(last_loss_.value_or(restart), restart);
  for (FixSessionState& session : sessions_) session.next_out += kSkippedAfterLoss;
}

// The message counts as lost too, so the client is asked for it again.
void FixState::drop_message_without_request(Serial last_serial) noexcept {
  if (cl_ord_ids_.size() == 0) return;
  const ClOrdIdEntry& latest = cl_ord_ids_.slots()[cl_ord_ids_.size() - 1];
  if (latest.serial <= last_serial) return;
  if (latest.session != kDroppedSession) --sessions_[latest.session].next_in;
  free_latest_id();
}

// Only the latest entry is ever freed, so the table has no holes and the next ClOrdID takes its place.
void FixState::free_latest_id() noexcept {
  assert(other_ids_ != 0);
  ClOrdIdEntry& entry = cl_ord_ids_.slots()[cl_ord_ids_.size() - 1];
  cl_ord_ids_.erase(hash_of(entry.session, entry.id), entry);
  --other_ids_;
}

void FixState::clear() noexcept {
  for (FixSessionState& session : sessions_) session = {session.key};
  cancel_marks_.clear();
  cl_ord_ids_.clear();
  other_ids_ = 0;
  last_loss_.reset();
}

void FixState::fetch_ahead(std::size_t order_index) const noexcept {
  fetch_into_cache(this, sizeof *this);
  fetch_into_cache(cl_ord_ids_.slots().data() + cl_ord_ids_.size(), sizeof(ClOrdIdEntry));
  fetch_into_cache(orders_.data() + order_index, sizeof(FixOrder));
  if (cl_ord_ids_.size() == 0 || cl_ord_ids_.slots().back().session == kDroppedSession) return;
  fetch_into_cache(&sessions_[cl_ord_ids_.slots().back().session], sizeof(FixSessionState));
}

bool lowers_order_qty(const ClOrdIdEntry* asker, const oms::Outcome& outcome) noexcept {
  // A replace down to what has been filled leaves a filled order, though the exchange is sent a cancel.
  if (asker != nullptr && asker->kind == FixRequestKind::Replace) {
    return outcome.kind == EventKind::Reduced || outcome.kind == EventKind::Cancelled;
  }
  return outcome.kind == EventKind::Reduced && outcome.open;
}

}  // namespace ordergate::gateway
