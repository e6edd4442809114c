#include "tests/gateway/simulation/rig/audit.hpp"

#include <set>

#include "tests/gateway/simulation/rig/follower.hpp"

namespace ordergate::simulation {
namespace {

using std::to_string;

class Auditor {
 public:
  explicit Auditor(World& world) : world_(world), state_(world.state()) {}

  std::string run() {
    check_ledger();
    check_orders();
    for (const Trader& trader : world_.traders) {
      for (const Asked& asked : trader.asked) check_answer(asked);
      check_reports(trader);
      if (world_.power_cuts() == 0) check_leg_fills(trader);
    }
    require(Follower(world_).agrees(), "the log", "rebuilds another state");
    return breaches_;
  }

 private:
  void require(bool holds, std::string_view subject, std::string_view breach) {
    if (!holds) breaches_.append(subject).append(": ").append(breach) += '\n';
  }

  const sim::Order* at_exchange(OrderNumber number) const {
    return world_.exchange.matcher().find({Market::Futures, 279, number});
  }

  // Only short reports leave an order that a power cut took unknown, and then the gateway must have been halted.
  bool halted_for_unknown_order() {
    bool halted = false;
    bool in_force = false;  // it adds no halt of its own to an operator's
    bool after_loss = false;
    bool in_force_after_loss = false;
    world_.read_log([&](const journal::Record& record) {
      if (record.type == journal::RecordType::Start) {
        after_loss = after_loss || (record.as<journal::Start>().flags & journal::Start::kAfterLoss) != 0;
      } else if (record.type == journal::RecordType::Control) {
        const auto control = record.as<journal::Control>();
        if (control.scope != journal::Scope::Everything && !record.text.starts_with("(gateway)")) return;
        const journal::Action action = control.action;
        in_force = action == journal::Action::Halt || (in_force && action != journal::Action::Resume);
        halted = halted || record.text.starts_with("(gateway)");
      }
      in_force_after_loss = in_force_after_loss || (in_force && after_loss);
    });
    const auto has_short_reports = [](const auto& line) { return line.credentials.ap_code == 6; };
    require(!halted || world_.power_cuts() != 0, "the gateway", "halted by itself without a power cut");
    return in_force_after_loss && std::ranges::any_of(world_.config.lines, has_short_reports);
  }

  void check_ledger() {
    std::map<std::pair<std::size_t, std::uint32_t>, const journal::Request*> unmatched;
    std::set<std::pair<std::string_view, std::size_t>> labels;
    for (const auto& [era, request] : world_.logged_requests()) {
      unmatched[{era, oms::short_id(request.serial)}] = &request;
      const std::string_view label = request.tags.client_order_id.view();
      // A FIX engine sends again what a power cut has lost. Of that, only a cancel may run.
      const bool may_recur = request.kind == RequestKind::Cancel && !world_.fix_traders.empty();
      require(label.empty() || labels.emplace(label, may_recur ? era : 0).second, label, "was run twice");
    }
    std::set<std::string_view> numbers;
    for (const sim::LedgerRow& row : world_.exchange.ledger()) {
      const std::string_view number = row.request.ord_no.view();
      if (!row.request.ord_no.valid()) continue;  // it only provoked a report, to get a skipped one replayed
      const bool is_new = row.request.exec_type == tmp::ExecType::New;
      require(!is_new || numbers.insert(number).second, number, "the order number was used twice");
      const auto logged = unmatched.extract({world_.era_at(row.request.header.msg_time.wall()), row.request.ord_id});
      const bool matches = logged && logged.mapped()->order_number == row.request.ord_no;
      require(matches, number, "a request reached the exchange twice, or without a record");
      if (matches && row.accepted) carried_out_.insert(logged.mapped()->tags.client_order_id.view());
    }
  }

  void check_orders() {
    const bool may_be_blind = halted_for_unknown_order();
    bool knows_all = true;
    for (const sim::LedgerRow& row : world_.exchange.ledger()) {
      if (!row.accepted || state_.book().find(row.request.ord_no) != nullptr) continue;
      require(may_be_blind, row.request.ord_no.view(), "is at the exchange, but unknown to the gateway");
      knows_all = false;
    }
    for (const oms::Order& order : state_.book().orders().slots()) check_order(order);
    if (!knows_all) return;
    std::set<std::string_view> symbols{kSymbol};
    for (const sim::LedgerRow& row : world_.exchange.ledger()) {
      if (row.combination == nullptr) continue;
      for (const sim::Leg& leg : row.combination->legs) symbols.insert(leg.instrument->symbol);
    }
    for (const std::string_view symbol : symbols) {
      for (const AccountId account : {kBuyer, kSeller}) check_holding(account, symbol);
    }
  }

  // The exchange's own reading of each symbol says which legs an order has, and on which sides.
  void check_holding(AccountId account, std::string_view symbol) {
    const sim::Matcher& matcher = world_.exchange.matcher();
    const std::string subject = to_string(raw(account)) + " in " + std::string(symbol);
    require(position_of(state_, account, symbol) == matcher.position(account, symbol), subject, "the positions differ");
    std::array<std::int64_t, 2> resting{};  // to sell, to buy
    for (const oms::Order& order : state_.book().orders().slots()) {
      const sim::Order* truth = at_exchange(order.number);
      if (truth == nullptr || truth->ivac_no != raw(account)) continue;
      const sim::Combination* combination = matcher.combination_of(*truth);
      for (std::size_t leg = 0; combination != nullptr && leg < 2; ++leg) {
        if (combination->legs[leg].instrument->symbol != symbol) continue;
        resting[combination->buys_leg(leg, truth->buys()) ? 1 : 0] += truth->leaves.lots;
      }
      if (combination == nullptr && world_.exchange_config.instruments[truth->instrument].symbol == symbol) {
        resting[truth->buys() ? 1 : 0] += truth->leaves.lots;
      }
    }
    const auto account_index = state_.directory().find_account(account);
    const auto instrument = state_.directory().find_instrument(symbol);
    const auto* holding = account_index && instrument ? state_.exposure().find(*account_index, *instrument) : nullptr;
    const oms::Holding ours = holding != nullptr ? *holding : oms::Holding{};
    require(resting == std::array{ours.open_sell, ours.open_buy}, subject, "the open lots differ");
  }

  // Each fill of the trader's own combinations, with its legs' symbols, sides, prices and lots.
  void check_leg_fills(const Trader& trader) {
    using Fill = std::tuple<std::string_view, std::string_view, Side, std::optional<std::int32_t>, std::uint16_t>;
    std::set<std::string_view> numbers;
    for (const Asked& asked : trader.asked) {
      if (asked.kind != RequestKind::New || asked.answers.empty() || !carried_out_.contains(asked.label)) continue;
      const sim::Order* truth = at_exchange(asked.answer().order_number);
      if (truth != nullptr && world_.exchange.matcher().combination_of(*truth) != nullptr) {
        numbers.insert(asked.answer().order_number.view());
      }
    }
    std::multiset<Fill> heard;
    for (const auto& [epoch, report] : trader.heard) {
      if (!report.fill_qty || !numbers.contains(report.order_number.view())) continue;
      for (const client::LegFill& leg : report.legs) {
        heard.emplace(report.order_number.view(), leg.symbol.view(), leg.side, leg.price.scaled(0),
                      report.fill_qty.lots);
      }
    }
    std::multiset<Fill> traded;
    for (const sim::TradeRow& row : world_.exchange.trades()) {
      if (!numbers.contains(row.ord_no.view())) continue;
      traded.emplace(row.ord_no.view(), row.instrument->symbol, row.side, row.price, row.qty.lots);
    }
    require(heard == traded, "a trader", "heard of other legs than the exchange traded");
  }

  void check_order(const oms::Order& order) {
    const sim::Order* found = at_exchange(order.number);
    const sim::Order truth = found != nullptr ? *found : sim::Order{};
    const std::string_view number = order.number.view();
    require(order.open == truth.leaves && order.filled == truth.filled, number,
            "has " + to_string(order.open.lots) + " open and " + to_string(order.filled.lots) +
                " filled; the exchange has " + to_string(truth.leaves.lots) + " and " + to_string(truth.filled.lots));
    require(found == nullptr || order.state == truth.state, number, "the states differ");
    require(!order.open || !state_.wants_cancelled(order), number, "was to be cancelled, but is open");
    // Two lines don't tell which of two reprices came last.
    const bool price_is_certain = order.open && world_.config.lines.size() == 1;
    require(!price_is_certain || order.terms.price.scaled(0) == truth.price, number, "the prices differ");
  }

  void check_answer(const Asked& asked) {
    require(asked.answers.size() == 1, asked.label, "has " + to_string(asked.answers.size()) + " answers");
    if (asked.answers.empty()) return;
    const client::Report& answer = asked.answer();
    if (answer.reject == RejectCode::OutcomeUnknown) {
      return require(world_.power_cuts() != 0, asked.label, "has an unknown outcome without a power cut");
    }
    const bool carried_out = carried_out_.contains(asked.label);
    if (answer.reject != RejectCode::None) {
      return require(!carried_out, asked.label, "was carried out, but answered " + std::string(name_of(answer.reject)));
    }
    const bool cancelled_in_queue = answer.event == EventKind::Cancelled && at_exchange(answer.order_number) == nullptr;
    require(carried_out || cancelled_in_queue || asked.kind == RequestKind::Query, asked.label,
            "was confirmed, but not carried out");
  }

  void check_reports(const Trader& trader) {
    std::map<Epoch, ReportNumber> last;
    std::set<std::tuple<Epoch, SessionId, RequestId>> answered;
    std::map<std::string_view, Qty> filled;
    for (const auto& [epoch, report] : trader.heard) {
      if (report.number == ReportNumber{}) continue;
      const std::string name = "report " + to_string(raw(report.number));
      require(report.number > std::exchange(last[epoch], report.number), name, "came twice, or out of turn");
      const bool answers = (report.flags & client::Report::kAnswer) != 0 && report.session != SessionId{};
      require(!answers || answered.insert({epoch, report.session, report.id}).second, name, "is a second answer");
      filled[report.order_number.view()] += report.fill_qty;
    }
    if (world_.power_cuts() != 0) return;  // a new epoch promises no reports of the old one
    for (const Asked& asked : trader.asked) {
      if (asked.kind != RequestKind::New || asked.answers.empty() || !carried_out_.contains(asked.label)) continue;
      const OrderNumber& number = asked.answer().order_number;
      const sim::Order* truth = at_exchange(number);
      require(truth != nullptr && filled[number.view()] == truth->filled, asked.label, "did not hear each fill once");
    }
  }

  World& world_;
  const gateway::State& state_;
  std::set<std::string_view> carried_out_;  // labels
  std::string breaches_;
};

}  // namespace

// A withheld report shows only at the next logon, so the lines are cut until that brings nothing new.
void come_to_rest(World& world) {
  world.death = World::Death::None;
  world.send_bytes = world.piece_bytes = kAll;
  world.exchange_reads = world.exchange_writes = world.disk_works = true;
  world.unreachable.assign(world.unreachable.size(), false);
  if (!world.running()) world.start();
  const auto progress = [&] { return std::pair(world.exchange.ledger().size(), world.state().last_report()); };
  for (int round = 0; round < 100; ++round) {
    const auto before = progress();
    world.await_trading();
    world.pass(2500ms);
    world.cut_lines();
    world.await_trading();
    if (progress() == before && world.gateway().core().at_rest()) return;
  }
  throw std::runtime_error("the gateway does not come to rest");
}

std::string audit(World& world) {
  come_to_rest(world);
  return Auditor(world).run();
}

}  // namespace ordergate::simulation
