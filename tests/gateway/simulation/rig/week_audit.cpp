#include "tests/gateway/simulation/rig/week_audit.hpp"

#include <set>

#include "tests/gateway/simulation/rig/follower.hpp"

namespace ordergate::simulation {
namespace {

using gateway::LinePhase;
using std::to_string;

bool is_halted(const gateway::State& state, AccountId account) {
  return state.halts().halted(oms::UserIndex{}, state.directory().find_account(account).value(),
                              {oms::InstrumentIndex{}});
}

class WeekAuditor {
 public:
  WeekAuditor(World& world, bool clocks_agree)
      : world_(world),
        state_(world.state()),
        hours_(world.gateway().core().engine().hours),
        clocks_agree_(clocks_agree) {}

  std::string run() {
    state_.book().open_orders().for_each([&](std::uint32_t index) { check(state_.book().orders().slots()[index]); });
    for (std::size_t line = 0; line < world_.config.lines.size(); ++line) {
      const auto index = static_cast<gateway::LineIndex>(line);
      require(!world_.exchange.locked(line), "line " + to_string(line) + " is locked");
      if (state_.lines().standing(index).has(journal::LineStanding::kLostTail) && may_yet_tell(index)) {
        waiting_ = {kBuyer, kSeller};
      }
    }
    for (const AccountId account : {kBuyer, kSeller}) {
      if (!waiting_.contains(account) && !is_halted(state_, account)) check_positions(account);
    }
    for (const sim::LedgerRow& row : world_.exchange.ledger()) {
      require(row.status != tmp::status::kDuplicateOrdNo, std::string(row.request.ord_no.view()) + " was used twice");
    }
    require(Follower(world_).agrees(), "the log rebuilds another state");
    return breaches_;
  }

 private:
  void require(bool holds, const std::string& breach) {
    if (!holds) breaches_.append(breach) += '\n';
  }

  bool is_up(gateway::LineIndex line) { return world_.line(line).phase.get() == LinePhase::Up; }
  // A line that is down has until half an hour after its system's close. Without hours, that never comes.
  bool may_yet_tell(gateway::LineIndex line) {
    return !is_up(line) && hours_.of(world_.config.lines[line].system).near;
  }

  void check(const oms::Order& order) {
    const std::string name = "open order " + std::string(order.number.view());
    bool up = true;
    bool waits = false;
    oms::for_each_route(order.fill_routes, [&](gateway::LineIndex line) {
      up = up && is_up(line);
      waits = waits || may_yet_tell(line);
    });
    if (waits) waiting_.insert(order.terms.account);
    if (!up) return require(waits || is_halted(state_, order.terms.account), name + " has no line, and no halt");

    const gateway::ExchangeSystem system = state_.system_of(order);
    const sim::Order* truth = world_.exchange.matcher().find({system.market, 279, order.number, system.session});
    // The exchange answers no query before it opens.
    if (truth == nullptr) return require(order.state == OrderState::InDoubt, name + " is not at the exchange");
    require(truth->filled == order.filled, name + " has other fills than at the exchange");
    // An exchange that closes before our hours say so tells nobody.
    const bool may_have_closed = !truth->leaves && hours_.close_of(order) > world_.wall() - 20s &&
                                 (!clocks_agree_ || hours_.close_of(order) < world_.wall() + 20s);
    const bool change_in_doubt = order.pending_changes != 0 && truth->leaves < order.open;  // on another line
    require(truth->leaves == order.open || may_have_closed || change_in_doubt,
            name + " has other open lots at the exchange");
  }

  void check_positions(AccountId account) {
    for (const std::string_view symbol : audited_symbols(world_)) {
      const std::int64_t ours = position_of(state_, account, symbol);
      const std::int64_t theirs = world_.exchange.matcher().position(account, symbol);
      const bool may_be_settled = has_expired(state_.reference(), state_.directory().find_instrument(symbol).value(),
                                              world_.wall(), world_.config.calendar);
      require(ours == theirs || (may_be_settled && ours == 0), "account " + to_string(raw(account)) + " has " +
                                                                   to_string(ours) + ' ' + std::string(symbol) +
                                                                   ", but " + to_string(theirs) + " at the exchange");
      const auto* holding = state_.exposure().find(state_.directory().find_account(account).value(),
                                                   state_.directory().find_instrument(symbol).value());
      const std::int64_t open = holding != nullptr ? holding->open_buy + holding->open_sell : 0;
      const std::int64_t resting = resting_at_exchange(account, symbol);
      require(open >= resting, "account " + to_string(raw(account)) + " has " + to_string(resting) + ' ' +
                                   std::string(symbol) + " resting at the exchange, but counts " + to_string(open));
    }
  }

  std::int64_t resting_at_exchange(AccountId account, std::string_view symbol) {
    const sim::Matcher& matcher = world_.exchange.matcher();
    const auto trades_it = [&](const sim::Order& order) {
      const sim::Combination* combination = matcher.combination_of(order);
      return world_.exchange_config.instruments[order.instrument].symbol == symbol ||
             (combination != nullptr && combination->legs[1].instrument->symbol == symbol);
    };
    std::set<const sim::Order*> orders;
    for (const sim::LedgerRow& row : world_.exchange.ledger()) {
      const bool may_be_it =
          row.combination != nullptr || (row.instrument != nullptr && row.instrument->symbol == symbol);
      if (!may_be_it || !row.request.ord_no.valid()) continue;
      for (const TradingSession session : gateway::kTradingSessions) {
        const sim::Order* order = matcher.find({row.instrument->market, 279, row.request.ord_no, session});
        if (order != nullptr && order->ivac_no == raw(account) && trades_it(*order)) orders.insert(order);
      }
    }
    std::int64_t lots = 0;
    for (const sim::Order* order : orders) lots += order->leaves.lots;
    return lots;
  }

  World& world_;
  const gateway::State& state_;
  gateway::MarketHours& hours_;
  bool clocks_agree_;
  std::set<AccountId> waiting_;  // for a line that may yet tell of their orders
  std::string breaches_;
};

}  // namespace

std::vector<std::string_view> audited_symbols(World& world) {
  std::vector<std::string_view> symbols(kWeekSymbols.begin(), kWeekSymbols.end());
  if (world.state().directory().find_instrument(kMoreOptions[0])) {
    symbols.insert(symbols.end(), kMoreOptions.begin(), kMoreOptions.end());
  }
  return symbols;
}

bool awaits_a_line(World& world) {
  for (std::size_t line = 0; line < world.config.lines.size(); ++line) {
    const auto index = static_cast<gateway::LineIndex>(line);
    const bool has_news = world.state().book().open_on(index) != 0 ||
                          world.state().lines().standing(index).has(journal::LineStanding::kLostTail);
    if (has_news && world.line(line).phase.get() != LinePhase::Up) return true;
  }
  return false;
}

std::string audit_week(World& world, bool clocks_agree) { return WeekAuditor(world, clocks_agree).run(); }

}  // namespace ordergate::simulation
