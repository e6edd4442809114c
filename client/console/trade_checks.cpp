#include "client/console/trade_checks.hpp"

#include <fmt/core.h>

#include "client/console/trade_commands.hpp"

namespace ordergate::console {
namespace {

std::string cell_of(const Listing& order, std::string_view column) {
  const std::vector<std::string> cells = order.column(column);
  return cells.empty() ? "" : cells.front();
}

std::int32_t number_in(const Listing& order, std::string_view column) {
  const auto number = parse_integer<std::uint16_t>(cell_of(order, column));
  if (!number) throw InputError(fmt::format("the gateway's answer lacks the order's '{}'; nothing was sent", column));
  return *number;
}

}  // namespace

AccountId only_account(const Listing& accounts) {
  constexpr std::string_view kRemedies = "add account=N to the line, or choose one for all orders with: account N";
  const std::vector<std::string> listed = accounts.column("account");
  const auto count = parse_integer<std::size_t>(cut(accounts.closing, ' ').first);
  if (accounts.failed || !count || (listed.empty() && *count != 0)) {
    throw InputError(fmt::format("which account? The gateway did not list yours; {}", kRemedies));
  }
  if (*count == 0) throw InputError("you have no account to trade on");
  if (*count == 1 && listed.size() == 1) return parse_account(listed.front());

  std::string names;
  for (const std::string& account : listed) names += (names.empty() ? "" : ", ") + account;
  if (*count > listed.size()) names += fmt::format(" and {} more", *count - listed.size());
  throw InputError(fmt::format("which account? You have {}; {}", names, kRemedies));
}

void check_leaves_lots_open(const client::Change& reduction, const Listing& order) {
  if (order.failed) throw InputError(order.closing);
  const std::string_view number = reduction.order_number.view();
  const std::int32_t open = number_in(order, "open");
  const std::int32_t filled = number_in(order, "filled");
  if (open == 0) throw InputError(fmt::format("order {} is {} already", number, cell_of(order, "state")));
  // The gateway allows for a pending reduction, but doesn't show how many lots it takes.
  if (number_in(order, "pending") != 0) {
    throw InputError(fmt::format("an earlier change of {} awaits its answer; reduce it after that", number));
  }
  const bool is_by = reduction.qty < 0;
  const std::int32_t left_open = is_by ? open + reduction.qty : reduction.qty - filled;
  if (left_open > 0) return;
  throw InputError(
      fmt::format("{0} has {1} open and {2} filled, so reducing it {3} {4} would cancel it; for that: cancel {0}",
                  number, open, filled, is_by ? "by" : "to a total of", std::abs(reduction.qty)));
}

}  // namespace ordergate::console
