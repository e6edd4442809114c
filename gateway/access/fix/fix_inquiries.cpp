#include "gateway/access/fix/fix_inquiries.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::ptrdiff_t kMostOfOneSession = 64;
constexpr std::size_t kMostWaiting = 256;
constexpr std::size_t kReportsPerTurn = 16;
// So many reports count as one refusal in the user's allowance, which keeps a client that loops from filling the disk.
constexpr std::uint32_t kReportsPerCharge = 16;

}  // namespace

FixInquiries::FixInquiries(EngineContext& context, FixReporter& reporter, RefusalAllowance& allowance)
    : context_(context), reporter_(reporter), allowance_(allowance) {
  waiting_.reserve(kMostWaiting);
  found_.reserve(std::max(context.state.book().orders().capacity(), ReferenceData::kMaxIndexes));
}

bool FixInquiries::has_room_for(const FixPeer& peer) const noexcept {
  return waiting_.size() < kMostWaiting && std::ranges::count(waiting_, &peer, &Inquiry::peer) < kMostOfOneSession;
}

void FixInquiries::add(const FixPeer& peer, const fix::Request& request) noexcept {
  assert(has_room_for(peer));
  waiting_.push_back({&peer, request, oms::find_legs(request.symbol.view(), context_.state.directory())});
}

std::size_t FixInquiries::poll() noexcept {
  const Inquiry& inquiry = waiting_.front();
  if (!found_all_) {
    found_all_ =
        inquiry.request.type == fix::MsgType::RequestForPositions ? find_holdings(inquiry) : find_orders(inquiry);
    if (!found_all_) return 1;
  }
  // These reports are the first to wait when the disk lags, so they take no room that is kept for cancels.
  std::size_t sent = 0;
  while (sent < kReportsPerTurn && context_.room.for_step(LogUse::NewOrder)) {
    ++sent;
    if (!tell_next(inquiry)) continue;
    waiting_.erase(waiting_.begin());
    begin_next();
    break;
  }
  return sent;
}

bool FixInquiries::find_orders(const Inquiry& inquiry) noexcept {
  for (std::size_t looked_at = 0; looked_at < kLookedAtPerTurn; ++looked_at, ++next_) {
    next_ = context_.state.book().open_orders().first_from(next_);
    if (next_ == IndexSet::kNone) return true;
    if (asks_for(inquiry, next_)) found_.push_back(next_);
  }
  return false;
}

// A session is told of its own orders, and a drop copy of all those on its user's accounts.
bool FixInquiries::asks_for(const Inquiry& inquiry, std::uint32_t order_index) const noexcept {
  const State& state = context_.state;
  const oms::Order& order = state.book().orders().slots()[order_index];
  const ClOrdIdEntry* owner = (*state.fix())[order_index].cl_ord_id;
  const oms::User& user = state.directory()[inquiry.peer->config->user];
  const bool is_own = owner != nullptr && owner->session == inquiry.peer->index;
  if (!is_own && !(user.drop_copy && user.has(state.account_of(order)))) return false;
  const OrderTerms& asked = inquiry.request.terms;
  return (!inquiry.symbol || *inquiry.symbol == order.legs()) &&
         (asked.account == AccountId{} || asked.account == order.terms.account) &&
         (asked.side == Side{} || asked.side == order.terms.side) &&
         (asked.session == TradingSession::Unstated || asked.session == order.terms.session);
}

bool FixInquiries::find_holdings(const Inquiry& inquiry) noexcept {
  const auto holdings = context_.state.exposure().holdings().slots();
  const auto account = context_.state.directory().find_account(inquiry.request.terms.account);
  for (std::size_t looked_at = 0; looked_at < kLookedAtPerTurn && next_ < holdings.size(); ++looked_at, ++next_) {
    const oms::Holding& holding = holdings[next_];
    if (holding.account != account || holding.position == 0) continue;
    if (!inquiry.symbol || inquiry.symbol->has(holding.instrument)) found_.push_back(next_);
  }
  return next_ == holdings.size();
}

bool FixInquiries::tell_next(const Inquiry& inquiry) noexcept {
  const State& state = context_.state;
  const FixPeer& peer = *inquiry.peer;
  const auto total = static_cast<std::uint32_t>(found_.size());
  const std::uint32_t place = told_++;
  const Session* session = told_ % kReportsPerCharge == 0 ? state.sessions().find(peer.session) : nullptr;
  if (session != nullptr && peer.connection != ConnectionId{}) allowance_.charge(*session);

  if (inquiry.request.type == fix::MsgType::OrderMassStatusRequest) {
    const oms::Order* order = total != 0 ? &state.book().orders().slots()[found_[place]] : nullptr;
    reporter_.tell_mass_status(peer, inquiry.request, order, total, told_ >= total);
    return told_ >= total;
  }
  place == 0
      ? reporter_.acknowledge_positions(peer, inquiry.request, total)
      : reporter_.tell_position(peer, inquiry.request, state.exposure().holdings().slots()[found_[place - 1]], total);
  return place == total;
}

void FixInquiries::begin_next() noexcept {
  next_ = 0;
  found_.clear();
  found_all_ = false;
  told_ = 0;
}

void FixInquiries::clear() noexcept {
  waiting_.clear();
  begin_next();
}

}  // namespace ordergate::gateway
