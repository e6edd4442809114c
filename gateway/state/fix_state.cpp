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
constexpr std::size_t kMostRejections = 65'536;
constexpr std::size_t kMostEchoes = 16'384;
constexpr FixIndex kDroppedSession = ReferenceData::kMaxFixSessions;

std::uint32_t hash_of(FixIndex session, const ClOrdIdEntry::Text& id) noexcept {
  return scatter(std::uint64_t{session} << 32U | journal::crc32c(bytes_of(id)));
}

std::size_t place_of(Side side) noexcept { return side == Side::Buy ? 0 : 1; }

// Blank legs stand for all symbols.
std::uint64_t subject_of(FixIndex session, std::optional<oms::AccountIndex> account, const oms::Legs& symbol,
                         Side side) noexcept {
  const std::uint64_t whose = (account ? std::uint64_t{raw(*account)} + 1 : 0) << 8U | session;
  static_assert(std::bit_width(FixState::kMostAccounts) + 8 + oms::Legs::kKeyBits + 1 == 64);
  return (whose << oms::Legs::kKeyBits | symbol.key()) << 1U | place_of(side);
}

}  // namespace

FixState::FixState(const StateShape& shape)
    : cancel_marks_(shape.cancel_marks),
      taken_id_capacity_(shape.cl_ord_ids),
      cl_ord_ids_(taken_id_capacity_ + other_id_capacity(), huge_page_memory()),
      orders_(shape.orders, huge_page_memory()),
      rejections_(std::min(cl_ord_ids_.capacity(), kMostRejections)),
      echoes_(std::min(taken_id_capacity_, kMostEchoes)),
      echo_places_(cl_ord_ids_.capacity()) {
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

FixRejection* FixState::find_rejection(Serial serial) noexcept {
  return rejections_.find(raw(serial), [&](const FixRejection& each) { return each.serial == serial; });
}

const FixRejection* FixState::rejection_of(Serial serial) const noexcept {
  return rejections_.find(raw(serial), [&](const FixRejection& each) { return each.serial == serial; });
}

std::string_view FixState::echo_of(const ClOrdIdEntry& entry) const noexcept {
  const std::uint16_t place = echoes_.size() != 0 ? echo_places_[cl_ord_ids_.index_of(entry)] : 0;
  return place != 0 ? echoes_.slots()[place - 1U].text.view() : std::string_view();
}

bool FixState::wants_cancelled(std::uint32_t order_index, const oms::Order& order,
                               oms::AccountIndex account) const noexcept {
  const ClOrdIdEntry* entry = orders_[order_index].cl_ord_id;
  if (entry == nullptr) return false;
  if (order_index < sessions_[entry->session].cancel_below[place_of(order.terms.side)]) return true;
  if (cancel_marks_.empty()) return false;
  const auto covers = [&](std::optional<oms::AccountIndex> whose, const oms::Legs& symbol) {
    return cancel_marks_.covers(subject_of(entry->session, whose, symbol, order.terms.side), order_index);
  };
  return covers(std::nullopt, order.legs()) ||
         (raw(account) < kMostAccounts && (covers(account, order.legs()) || covers(account, {})));
}

void FixState::on_message(const FixRequest& message, const journal::FixRequestText& text, Serial next_serial) noexcept {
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
  text.id.copy(entry.id.bytes.data(), entry.id.bytes.size());
  if (!announced_echo_.empty()) announced_echo_ = {};
  text.echo.copy(announced_echo_.bytes.data(), announced_echo_.bytes.size());
  cl_ord_ids_.insert(hash_of(entry.session, entry.id), entry);
  ++other_ids_;  // until its request is taken
}

void FixState::on_mass_cancel(const FixRequest& message, std::optional<oms::Legs> symbol,
                              std::optional<oms::AccountIndex> account, std::uint32_t below) noexcept {
  FixSessionState* session = find(message.key);
  if (session == nullptr) return;
  for (const Side side : {Side::Buy, Side::Sell}) {
    if (!message.covers(side)) continue;
    if (symbol || account) {
      cancel_marks_.set(
          subject_of(static_cast<FixIndex>(session - sessions_.data()), account, symbol.value_or(oms::Legs{}), side),
          below);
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
  if (!announced_echo_.empty()) keep_echo(entry);
  if (request.kind == RequestKind::New) {
    entry.order_number = request.order_number;
    order.cl_ord_id = &entry;
  } else if (request.disposition != journal::Disposition::Local) {
    order.pending_kind = entry.kind;
    order.pending_request = request.serial;
  }
}

void FixState::keep_echo(const ClOrdIdEntry& entry) noexcept {
  const std::uint32_t hash = journal::crc32c(announced_echo_.view());
  const SharedEcho* echo = echoes_.find(hash, [&](const SharedEcho& each) { return each.text == announced_echo_; });
  if (echo == nullptr) echo = echoes_.insert(hash, {announced_echo_});
  if (echo != nullptr)
    echo_places_[cl_ord_ids_.index_of(entry)] = static_cast<std::uint16_t>(echoes_.index_of(*echo) + 1);
}

void FixState::on_refused(const journal::Request& request, std::string_view symbol) noexcept {
  if (request.kind != RequestKind::New || entry_of({.serial = request.serial, .id = request.id}) == nullptr) return;
  rejections_.insert(
      raw(request.serial),
      {.terms = request.terms, .symbol = Symbol::from(symbol).value_or(Symbol{}), .serial = request.serial});
}

void FixState::on_rejected(const journal::Event& event, std::optional<std::uint32_t> order_index) noexcept {
  const Serial serial = event.outcome.request;
  FixRejection* rejection = find_rejection(serial);
  if (rejection == nullptr && order_index && serial == event.outcome.order &&
      orders_[*order_index].cl_ord_id != nullptr) {
    rejection = rejections_.insert(raw(serial), {.serial = serial});
  }
  if (rejection != nullptr) rejection->reject = reject_of(event);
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
  if (entry == nullptr || entry->kind == FixRequestKind::NewOrder || !outcome.answers()) return;
  if (echoes_.size() != 0 && order.cl_ord_id != nullptr) {
    echo_places_[cl_ord_ids_.index_of(*entry)] = echo_places_[cl_ord_ids_.index_of(*order.cl_ord_id)];
  }
  order.cl_ord_id = entry;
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
  if (FixRejection* rejection = find_rejection(entry.serial)) rejections_.erase(raw(entry.serial), *rejection);
  cl_ord_ids_.erase(hash_of(entry.session, entry.id), entry);
  --other_ids_;
}

void FixState::clear() noexcept {
  for (FixSessionState& session : sessions_) session = {session.key};
  cancel_marks_.clear();
  cl_ord_ids_.clear();
  other_ids_ = 0;
  last_loss_.reset();
  if (!rejections_.slots().empty()) rejections_.clear();
  if (echoes_.size() == 0) return;
  echoes_.clear();
  std::ranges::fill(echo_places_, std::uint16_t{0});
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
