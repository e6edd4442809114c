#include "gateway/state/stops.hpp"

namespace ordergate::gateway {
namespace {

using journal::Action;
using journal::Scope;

// `number` is an account's index or an order's, and `detail` has 24 bits.
std::uint64_t subject(Scope scope, std::uint32_t number, std::uint32_t detail = 0) noexcept {
  return std::uint64_t{raw(scope)} << 56U | std::uint64_t{detail} << 32U | number;
}

// The top bit sets it apart from the others. It leaves 28 bits for the account, which is far more than there can be.
std::uint64_t subject(oms::AccountIndex account, const oms::Legs& combination) noexcept {
  return std::uint64_t{1} << 63U | std::uint64_t{raw(account)} << oms::Legs::kKeyBits | combination.key();
}

std::uint32_t bits_of(const oms::ProductCode& code) noexcept { return fields_from<std::uint32_t>(bytes_of(code)); }

}  // namespace

const oms::HaltStatus& Stops::status(const Target& target) const noexcept {
  if (target.scope == Scope::User) return halts_.users[raw(target.user)];
  if (target.scope == Scope::Account) return halts_.accounts[raw(target.account)];
  assert(target.scope == Scope::Instrument || target.scope == Scope::Everything);
  return target.scope == Scope::Instrument ? halts_.instruments[raw(target.instrument)] : halts_.everything;
}

bool Stops::needs_mark(const Target& target) noexcept {
  return target.scope == Scope::Product || target.scope == Scope::Order || target.combination.is_combination() ||
         (target.scope == Scope::Instrument && target.account != oms::kAnyAccount);
}

bool Stops::wants_cancelled(std::uint32_t index, const oms::Order& order, oms::AccountIndex account,
                            const oms::Directory& directory) const noexcept {
  if (halts_.wants_cancelled(index, order.user, account, order.legs())) return true;
  if (marks_.empty()) return false;
  const auto covers = [&](std::uint64_t each) { return marks_.covers(each, index); };
  const auto covers_leg = [&](oms::InstrumentIndex leg) {
    const std::uint32_t product = bits_of(directory[leg].product());
    return covers(subject(Scope::Instrument, raw(account), raw(leg))) ||
           covers(subject(Scope::Product, raw(account), product)) ||
           covers(subject(Scope::Product, raw(oms::kAnyAccount), product));
  };
  const oms::Legs legs = order.legs();
  return covers(subject(Scope::Order, index)) || legs.any(covers_leg) ||
         (legs.is_combination() && (covers(subject(account, legs)) || covers(subject(oms::kAnyAccount, legs))));
}

void Stops::make_room(const Room& room) {
  halts_.users.resize(room.users);
  halts_.accounts.resize(room.accounts);
  halts_.instruments.resize(room.instruments);
  stops_.reserve(1 + room.users + 2 * room.accounts + room.instruments);
}

void Stops::apply(Action action, const Target& target, std::string_view by, const oms::Book& book) noexcept {
  const auto orders = static_cast<std::uint32_t>(book.orders().size());
  if (target.scope == Scope::Order)
    return marks_.set(subject(Scope::Order, book.orders().index_of(*target.order)), orders);
  if (target.combination.is_combination()) return marks_.set(subject(target.account, target.combination), orders);
  if (needs_mark(target)) {
    const std::uint32_t detail = target.scope == Scope::Product ? bits_of(target.product) : raw(target.instrument);
    return marks_.set(subject(target.scope, raw(target.account), detail), orders);
  }
  auto& now = const_cast<oms::HaltStatus&>(status(target));
  if (action == Action::Halt || action == Action::CancelAll) now.cancel_below = orders;
  if (action == Action::Halt || action == Action::CloseOnly) set(target, action, true, by);
  if (action == Action::Resume) set(target, now.halted ? Action::Halt : Action::CloseOnly, false, by);
}

void Stops::set(const Target& target, Action action, bool on, std::string_view by) noexcept {
  auto& now = const_cast<oms::HaltStatus&>(status(target));
  bool& flag = action == Action::Halt ? now.halted : now.close_only;
  std::size_t& count = action == Action::Halt ? halt_counts_[raw(target.scope)] : close_only_count_;
  if (std::exchange(flag, on)) {
    std::erase_if(stops_, [&](const Stop& each) { return each.target == target && each.action == action; });
    --count;
  }
  if (!on) return;
  stops_.emplace_back(Stop{target, action}).by.assign(by);
  ++count;
}

void Stops::clear() noexcept {
  halts_.everything = {};
  for (auto* scopes : {&halts_.users, &halts_.accounts, &halts_.instruments})
    std::ranges::fill(*scopes, oms::HaltStatus{});
  stops_.clear();
  marks_.clear();
  halt_counts_ = {};
  close_only_count_ = 0;
}

}  // namespace ordergate::gateway
