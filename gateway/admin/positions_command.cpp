// `positions`.
#include <fmt/core.h>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kRowsPerPage = 256;

}  // namespace

Step positions_command(CommandContext& context, const CommandCall& call) {
  const Selection selection(call, context.directory(), {"account", "symbol"});
  return [&context, selection, next = std::size_t{0}, listed = 0](Table& table) mutable -> std::optional<std::string> {
    std::vector<oms::Holding> page;
    page.reserve(kRowsPerPage);
    context.ask_core([&] {
      const auto all = context.state().exposure().holdings().slots();
      while (next < all.size() && page.size() < kRowsPerPage) page.push_back(all[next++]);
    });
    for (const oms::Holding& each : page) {
      if (!each.at_stake() || !selection.includes(each.account, each.instrument)) continue;
      if (listed++ == 0) {
        table.row({"account", "symbol", "position", "open_buy", "open_sell", "worst_long", "worst_short"});
      }
      table.row({to_string(raw(context.directory()[each.account].id)),
                 context.directory()[each.instrument].symbol.view(), to_string(each.position), to_string(each.open_buy),
                 to_string(each.open_sell), to_string(each.position + each.open_buy),
                 to_string(each.position - each.open_sell)});
    }
    if (page.size() == kRowsPerPage) return std::nullopt;
    return fmt::format("{} position{}", listed, listed == 1 ? "" : "s");
  };
}

}  // namespace ordergate::gateway
