#include "gateway/admin/command_context.hpp"

#include <fmt/core.h>

#include "core/platform/zone.hpp"

namespace ordergate::gateway {

Step finished(const std::string& closing) {
  return [closing](Table& /*table*/) { return closing; };
}

std::string time_text(const CommandContext& context, WallTime time) {
  return time == WallTime{} ? "" : iso_time(time, context.config.calendar.utc_offset_at(time));
}

std::string minute_text(const CommandContext& context, WallTime time) {
  const std::string whole = iso_time(time, context.config.calendar.utc_offset_at(time));
  return whole.substr(0, 10) + ' ' + whole.substr(11, 5);
}

std::string lots_text(oms::Value millionths) {
  return to_string(Price::from_millionths(static_cast<std::int64_t>(std::min<oms::Value>(millionths, INT64_MAX))));
}

void require_admin(const CommandContext& context, const CommandCall& call) {
  if (context.directory()[call.user].risk_admin) return;
  throw std::runtime_error(fmt::format("{} needs the risk_admin role", call.words().front()));
}

std::vector<bool> expired_products(const CommandContext& context, WallTime time) {
  const std::vector<Product>& products = context.roster->reference->products;
  std::vector<bool> expired(products.size());
  for (std::size_t i = 0; i < products.size(); ++i)
    expired[i] = has_expired(products[i], time, context.config.calendar);
  return expired;
}

void for_each_stake(const CommandContext& context, const std::function<void(const oms::Holding&)>& visit) {
  constexpr std::size_t kLookedAtPerPage = 2048;
  std::vector<oms::Holding> page;
  page.reserve(kLookedAtPerPage);
  bool more = true;
  for (std::size_t next = 0; more; next += kLookedAtPerPage, page.clear()) {
    context.ask_core([&] {
      const auto rest = context.state().exposure().holdings().slots().subspan(next);
      more = rest.size() > kLookedAtPerPage;
      std::ranges::copy_if(more ? rest.first(kLookedAtPerPage) : rest, std::back_inserter(page),
                           &oms::Holding::at_stake);
    });
    std::ranges::for_each(page, std::cref(visit));
  }
}

}  // namespace ordergate::gateway
