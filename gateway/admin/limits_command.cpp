// `limits`, which lists the limits in force.
#include <fmt/format.h>

#include <set>

#include "gateway/admin/limit_command.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using oms::Limit;
using oms::LimitPlace;
using std::to_string;

constexpr std::size_t kRowsPerPage = 64;
constexpr std::size_t kMostPairsInFull = 1000;

std::string text_of(const oms::LimitSet& set, Limit limit) { return oms::limit_text(limit, set.value(limit)); }

// First a row for each pair of account and instrument, then one for each account. If there are too many pairs to read,
// the first table has a row for the defaults and for each place that sets a limit.
class LimitListing {
 public:
  LimitListing(CommandContext& context, const CommandCall& call) : context_(&context), user_(call.user) {
    const Selection selection(call, context.directory(), {"account", "symbol"});
    const oms::Directory& directory = context.directory();
    if (selection.account) accounts_.push_back(*selection.account);
    for (std::size_t i = 0; i < directory.accounts().size() && !selection.account; ++i) {
      const auto account = static_cast<oms::AccountIndex>(i);
      if (directory[account].listed && selection.asker.has(account)) accounts_.push_back(account);
    }
    std::vector<oms::InstrumentIndex> instruments;
    if (selection.instrument) instruments.push_back(*selection.instrument);
    for (std::size_t i = 0; i < directory.instruments().size() && !selection.instrument; ++i) {
      if (directory.instruments()[i].listed) instruments.push_back(static_cast<oms::InstrumentIndex>(i));
    }
    in_full_ = selection.account || selection.instrument || accounts_.size() * instruments.size() <= kMostPairsInFull;
    if (!in_full_) {
      find_places_that_set_limits(selection.asker, instruments);
      return;
    }
    for (const oms::AccountIndex account : accounts_) {
      for (const oms::InstrumentIndex instrument : instruments) places_.push_back({account, instrument});
    }
  }

  std::optional<std::string> operator()(Table& table) {
    if (next_place_ == 0 && next_account_ == 0) {
      table.row({"account", "symbol", "max_order_qty", "max_order_value", "max_position", "price_collar_percent",
                 "reference_price", "limit_down", "limit_up", "tick", "restricted", "price_collar_min_ticks",
                 "max_group_position", "group_long", "group_short"});
    }
    if (next_place_ < places_.size()) add_places(table);
    if (next_place_ < places_.size()) return std::nullopt;
    if (next_account_ == 0) {
      table.next_table();
      table.row({"account", "open_orders", "max_open_orders", "open_value", "max_open_value", "margin", "max_margin"});
    }
    add_accounts(table);
    if (next_account_ < accounts_.size()) return std::nullopt;
    std::int64_t rate = 0;
    context_->ask_core([&] { rate = context_->engine.risk.rate_limit(user_); });
    return "your max_messages_per_second is " + oms::limit_text(Limit::MessageRate, rate) +
           (in_full_ ? "" : "; only the places that set a limit are listed, so give account= or symbol= for the rest");
  }

 private:
  void find_places_that_set_limits(const oms::User& asker, const std::vector<oms::InstrumentIndex>& instruments) {
    const oms::LimitTable& table = context_->roster->reference->limits;
    std::set<LimitPlace> places;
    std::map<std::pair<std::string, decltype(oms::LimitSet::values)>, std::vector<oms::InstrumentIndex>> alike;
    for (const oms::InstrumentIndex instrument : instruments) {
      const oms::LimitSet& set = table.instruments[raw(instrument)].limits;
      if (!set.empty())
        alike[{product_code(context_->directory()[instrument].symbol.view()), set.values}].push_back(instrument);
    }
    for (const auto& [key, members] : alike) {
      if (members.size() == 1) {
        places.insert({.instrument = members.front()});
      } else {
        products_.emplace_back(fmt::format("{}*({})", key.first, members.size()),
                               table.instruments[raw(members.front())].limits);
      }
    }
    for (const oms::AccountIndex account : accounts_) {
      if (!table.accounts[raw(account)].empty()) places.insert({account});
    }
    for (const auto& [pair, set] : table.pairs) {
      if (asker.has(pair.first)) places.insert({pair.first, pair.second});
    }
    for (const oms::Overrides::Entry& entry : overrides_for(*context_, asker)) {
      if (entry.place.user == oms::kNobody && entry.place != LimitPlace{}) places.insert(entry.place);
    }
    std::erase_if(accounts_, [&](oms::AccountIndex account) { return !places.contains({account}); });
    accounts_.insert(accounts_.begin(), oms::kAnyAccount);
    places_ = {LimitPlace{}};
    places_.insert(places_.end(), places.begin(), places.end());
  }

  std::string account_text(oms::AccountIndex account) const {
    return account == oms::kAnyAccount ? "*" : to_string(raw(context_->directory()[account].id));
  }

  void add_places(Table& table) {
    const auto page = std::span(places_).subspan(next_place_, std::min(kRowsPerPage, places_.size() - next_place_));
    next_place_ += page.size();
    const oms::LimitTable& limits = context_->roster->reference->limits;
    std::array<oms::LimitSet, kRowsPerPage> sets;
    std::array<std::optional<oms::GroupUse>, kRowsPerPage> groups;
    context_->ask_core([&] {
      for (std::size_t i = 0; i < page.size(); ++i) {
        sets[i] = context_->state().overrides().in_force(limits, page[i]);
        if (!in_full_ || sets[i].value(Limit::GroupPosition) == oms::kUnlimited) continue;
        const auto* group =
            context_->state().exposure().group_of(page[i].account, limits.instruments[raw(page[i].instrument)].group);
        groups[i] = group != nullptr ? *group : oms::GroupUse{};
      }
    });
    for (std::size_t i = 0; i < page.size(); ++i) {
      add_place(table, page[i], sets[i], groups[i]);
      if (page[i] != LimitPlace{}) continue;
      for (const auto& [name, own] : products_) {
        oms::LimitSet set = sets[i];
        set.override_with(own);
        add_place(table, {}, set, {}, name);
      }
    }
  }

  void add_place(Table& table, const LimitPlace& place, const oms::LimitSet& set,
                 const std::optional<oms::GroupUse>& group, const std::string& symbols = "*") const {
    std::array<std::string, 6> of_symbol{symbols, "-", "-", "-", "-", "-"};
    if (place.instrument != oms::kAnyInstrument) {
      const oms::InstrumentRules& rules = context_->roster->reference->limits.instruments[raw(place.instrument)];
      of_symbol = {std::string(context_->directory()[place.instrument].symbol.view()),
                   to_string(rules.reference),
                   to_string(rules.limit_down),
                   to_string(rules.limit_up),
                   to_string(rules.ticks.tick_at(rules.reference)),
                   rules.restricted ? "yes" : "no"};
    }
    const auto& [symbol, reference, down, up, tick, restricted] = of_symbol;
    table.row({account_text(place.account), symbol, text_of(set, Limit::OrderQty), text_of(set, Limit::OrderValue),
               text_of(set, Limit::Position), text_of(set, Limit::Collar), reference, down, up, tick, restricted,
               text_of(set, Limit::CollarTicks), text_of(set, Limit::GroupPosition),
               group ? lots_text(group->sides[1]) : "-", group ? lots_text(group->sides[0]) : "-"});
  }

  void add_accounts(Table& table) {
    const auto page =
        std::span(accounts_).subspan(next_account_, std::min(kRowsPerPage, accounts_.size() - next_account_));
    next_account_ += page.size();
    std::array<oms::LimitSet, kRowsPerPage> sets;
    std::array<oms::AccountUse, kRowsPerPage> uses;
    context_->ask_core([&] {
      const State& state = context_->state();
      for (std::size_t i = 0; i < page.size(); ++i) {
        sets[i] = state.overrides().in_force(state.reference().limits, {page[i]});
        if (page[i] == oms::kAnyAccount) continue;
        uses[i] = state.exposure().use_of(page[i]);
        if (sets[i].value(Limit::Margin) != oms::kUnlimited) uses[i].margin = state.exposure().margin_of(page[i]);
      }
    });
    for (std::size_t i = 0; i < page.size(); ++i) {
      const auto used = [&](auto amount, bool counted = true) {
        return counted && page[i] != oms::kAnyAccount ? fmt::format("{}", amount) : "-";
      };
      table.row({account_text(page[i]), used(uses[i].open_orders), text_of(sets[i], Limit::OpenOrders),
                 used(uses[i].open_value), text_of(sets[i], Limit::OpenValue),
                 used(uses[i].margin, sets[i].value(Limit::Margin) != oms::kUnlimited),
                 text_of(sets[i], Limit::Margin)});
    }
  }

  CommandContext* context_;
  oms::UserIndex user_;
  bool in_full_ = true;
  std::vector<LimitPlace> places_;
  std::vector<std::pair<std::string, oms::LimitSet>> products_;  // instruments of one code with the same limits
  std::vector<oms::AccountIndex> accounts_;
  std::size_t next_place_ = 0;
  std::size_t next_account_ = 0;
};

}  // namespace

Step limits_command(CommandContext& context, const CommandCall& call) { return LimitListing(context, call); }

}  // namespace ordergate::gateway
