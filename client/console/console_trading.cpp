// How the Console runs the everyday commands: what it asks the gateway first, and which request it then sends.
#include <fmt/core.h>

#include "client/console/console.hpp"
#include "client/console/trade_checks.hpp"

namespace ordergate::console {
namespace {

constexpr std::size_t kAccountsNamed = 5;  // when asking which one is meant

// How the gateway's refusal of `cancel ORDNO` begins, for a user who is no risk admin.
constexpr std::string_view kCancelNeedsRole = "cancel ORDNO needs the risk_admin role";

}  // namespace

// The gateway is asked for the user's only account every time, since a reload may have added a second.
void Console::run(const PlaceOrder& place) {
  client::NewOrder order = place.order;
  if (const auto named = place.account ? place.account : account_) {
    order.terms.account = *named;
  } else {
    const auto accounts = look_up(fmt::format("accounts first={}", kAccountsNamed));
    if (!accounts) return;
    order.terms.account = only_account(*accounts);
  }
  send_one({order, place.symbol});
}

void Console::run(const Reduce& reduce) {
  let_script_catch_up();
  const auto order = look_up(fmt::format("order {}", reduce.change.order_number.view()), /*first_table_only=*/true);
  if (!order) return;
  check_leaves_lots_open(reduce.change, *order);
  send_one({reduce.change});
}

// A risk admin's cancel is the gateway's command, which stands until the order is gone. Anybody else's is an ordinary
// request. The gateway's refusal tells the two apart, so that the console needn't keep track of the user's roles.
void Console::run(const CancelOne& cancel) {
  const auto failure = run_at_gateway(fmt::format("cancel {}", cancel.order_number.view()));
  if (!failure) return;
  if (!failure->starts_with(kCancelNeedsRole)) throw std::runtime_error(*failure);
  send_one({client::Change{.order_number = cancel.order_number, .kind = RequestKind::Cancel}});
}

void Console::run(const ChooseAccount& choice) {
  // If the new choice is refused, the next order must not go to the account that the user meant to leave.
  if (!choice.typed.empty()) account_.reset();
  if (!choice.typed.empty() && !equal_ignoring_case(choice.typed, "none")) {
    try {
      const AccountId wanted = parse_account(choice.typed);
      // The gateway refuses this filter if the account is not the user's.
      const auto no_orders = look_up(fmt::format("orders account={} last=0", raw(wanted)));
      if (!no_orders) return;
      if (no_orders->failed) throw InputError(no_orders->closing);
      account_ = wanted;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}; now no account is chosen", error.what()));
    }
  }
  display_.print(account_ ? fmt::format("buy and sell use account {}\n", raw(*account_)) : "no account is chosen\n");
}

}  // namespace ordergate::console
