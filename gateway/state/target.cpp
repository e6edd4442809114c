#include "gateway/state/target.hpp"

namespace ordergate::gateway {

using journal::Scope;

std::optional<Target> Target::of(const journal::Control& control, std::string_view name,
                                 const oms::Directory& directory, const oms::Book& book) noexcept {
  Target target{.scope = control.scope};
  const auto set = [](auto& field, const auto& found) {
    field = found.value_or(field);
    return found.has_value();
  };
  const bool has_account = set(target.account, directory.find_account(control.account));
  bool known = has_account || control.account == AccountId{};
  switch (control.scope) {
    case Scope::Everything:
      return Target{};
    case Scope::Session:
      return Target{.scope = Scope::Session, .session = control.session};
    case Scope::User:
      known = set(target.user, directory.find_user(name));
      break;
    case Scope::Account:
      known = has_account;
      break;
    case Scope::Instrument:
      if (const auto legs = oms::find_legs(name, directory);
          legs && legs->is_combination() && control.action == journal::Action::CancelAll) {
        target.combination = *legs;
      } else {
        known = known && set(target.instrument, directory.find_instrument(name));
      }
      break;
    case Scope::Product:
      known = known && set(target.product, oms::ProductCode::from(name));
      break;
    default:
      target.order = book.find(control.order_number);
      known = control.scope == Scope::Order && target.order != nullptr;
  }
  return known ? std::optional(target) : std::nullopt;
}

bool Target::takes_in(const oms::Order& other, oms::AccountIndex its_account,
                      const oms::Directory& directory) const noexcept {
  return (user == oms::kNobody || user == other.user) && (account == oms::kAnyAccount || account == its_account) &&
         (instrument == oms::kAnyInstrument || other.legs().has(instrument)) &&
         (!combination.is_combination() || combination == other.legs()) &&
         (product.empty() || other.legs().any([&](auto leg) { return product == directory[leg].product(); })) &&
         (session == SessionId{} || session == other.origin.session) && (order == nullptr || order == &other);
}

ControlRecord::ControlRecord(journal::Action action, const Target& target, const oms::Directory& directory,
                             Stamp at) noexcept
    : fields{.at = at,
             .account = target.account != oms::kAnyAccount ? directory[target.account].id : AccountId{},
             .action = action,
             .scope = target.scope,
             .session = target.session,
             .order_number = target.order != nullptr ? target.order->number : OrderNumber{}} {
  name.assign(target.user != oms::kNobody ? directory.name_of(target.user) : target.product.view());
  if (target.instrument != oms::kAnyInstrument) name = directory[target.instrument].symbol;
  if (target.combination.is_combination()) name = oms::symbol_of(target.combination, directory);
}

}  // namespace ordergate::gateway
