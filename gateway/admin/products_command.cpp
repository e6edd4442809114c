// `products`, which lists each product's sessions: the one that is open, or else the next.
#include <fmt/core.h>

#include <set>

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kRowsPerPage = 256;

// The contracts of a product share one, unless their last day makes them differ.
struct ProductSession {
  std::string code;
  WallTime opens;  // min() for a product without hours
  WallTime closes;
  TradingSession session{};
  TradeDate trade_date{};
  Market market{};

  auto operator<=>(const ProductSession&) const = default;
};

std::vector<ProductSession> sessions_from(WallTime now, const CommandContext& context) {
  const ReferenceData& reference = *context.roster->reference;
  std::set<ProductSession> sessions;
  for (std::size_t place = 0; place < reference.products.size(); ++place) {
    const Product& product = reference.products[place];
    if (!reference.is_in_use(place) || has_expired(product, now, context.config.calendar)) continue;
    if (product.hours.always_open()) {
      sessions.insert({.code = product.code, .opens = WallTime::min(), .market = product.market});
      continue;
    }
    for (const TradingSession session : kTradingSessions) {
      const auto [opens, closes, trade_date] = session_from(product, session, now, context.config.calendar);
      if (opens != WallTime::max()) sessions.insert({product.code, opens, closes, session, trade_date, product.market});
    }
  }
  return {sessions.begin(), sessions.end()};
}

void add_session(Table& table, const CommandContext& context, const ProductSession& each, WallTime now) {
  const std::string_view market = each.market == Market::Options ? "options" : "futures";
  if (each.opens == WallTime::min()) return table.row({each.code, market, "any", "open", "-", "-", "-"});
  table.row({each.code, market, word_for(each.session), each.opens <= now ? "open" : "closed",
             minute_text(context, each.opens), minute_text(context, each.closes),
             std::to_string(raw(each.trade_date))});
}

}  // namespace

Step products_command(CommandContext& context, const CommandCall& call) {
  if (call.words().size() != 1) throw std::runtime_error("products takes no arguments");
  const WallTime now = context.host.wall();
  return [&context, now, sessions = sessions_from(now, context),
          next = std::size_t{0}](Table& table) mutable -> std::optional<std::string> {
    if (next == 0) table.row({"product", "market", "session", "state", "opens", "closes", "trade_date"});
    for (const std::size_t stop = std::min(sessions.size(), next + kRowsPerPage); next < stop; ++next)
      add_session(table, context, sessions[next], now);
    if (next < sessions.size()) return std::nullopt;
    return "times are in the trading zone; a product without hours is always open";
  };
}

}  // namespace ordergate::gateway
