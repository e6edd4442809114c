// `accounts`, which lists each account's use of its limits, the fullest first.
#include <fmt/format.h>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using oms::Limit;

// The core looks up the limits of each, between two batches of orders.
constexpr std::size_t kPerQuestion = 64;
constexpr std::size_t kLookedAtPerQuestion = 1024;

// How much of one limit is used. A group's amounts are in millionths of a lot.
struct Use {
  oms::Value used = 0;
  std::int64_t limit = oms::kUnlimited;
  oms::InstrumentIndex instrument = oms::kAnyInstrument;  // for a limit on positions, where it is used most

  // In tenths of a per cent. A limit of zero leaves no room, so it is full.
  oms::Value fullness() const noexcept {
    if (limit == oms::kUnlimited) return 0;
    return limit == 0 ? 1000 : used * 1000 / limit;
  }
  void raise_to(const Use& other) noexcept {
    if (std::pair(other.fullness(), other.used) > std::pair(fullness(), used)) *this = other;
  }
};

constexpr std::array kLimits{Limit::Margin, Limit::Position, Limit::GroupPosition, Limit::OpenOrders, Limit::OpenValue};

struct AccountRow {
  Use& operator[](Limit limit) noexcept {
    return uses[static_cast<std::size_t>(std::ranges::find(kLimits, limit) - kLimits.begin())];
  }
  std::size_t fullest() const noexcept {
    return static_cast<std::size_t>(std::ranges::max_element(uses, {}, &Use::fullness) - uses.begin());
  }

  oms::AccountIndex account{};
  std::array<Use, kLimits.size()> uses;
  oms::HaltStatus stopped;
  bool is_all_halted = false;
};

// On the core thread.
void read_account(const State& state, AccountRow& row) noexcept {
  const oms::LimitSet limits = state.overrides().in_force(state.reference().limits, {row.account});
  const oms::AccountUse& use = state.exposure().use_of(row.account);
  row[Limit::OpenOrders] = {use.open_orders, limits.value(Limit::OpenOrders)};
  row[Limit::OpenValue] = {use.open_value, limits.value(Limit::OpenValue)};
  // Asking for the margin makes the core keep it in step from then on, so an account without that limit is spared.
  const std::int64_t max_margin = limits.value(Limit::Margin);
  row[Limit::Margin] = {max_margin == oms::kUnlimited ? 0 : state.exposure().margin_of(row.account), max_margin};
  row.stopped = state.halts().accounts[raw(row.account)];
  row.is_all_halted = state.halts().everything.halted;
}

struct HoldingUse {
  oms::AccountIndex account{};
  Use position;
  Use group;
};

// On the core thread.
HoldingUse read_holding(const State& state, const oms::Holding& holding) noexcept {
  const oms::LimitTable& table = state.reference().limits;
  const oms::LimitSet limits = state.overrides().in_force(table, {holding.account, holding.instrument});
  const auto [long_lots, short_lots] = holding.worst_case();
  HoldingUse use{holding.account, {std::max(long_lots, short_lots), limits.value(Limit::Position), holding.instrument}};
  const std::int64_t most = limits.value(Limit::GroupPosition);
  if (most == oms::kUnlimited) return use;
  if (const auto* group = state.exposure().group_of(holding.account, table.instruments[raw(holding.instrument)].group))
    use.group = {std::max(group->sides[0], group->sides[1]), most * Price::kOne, holding.instrument};
  return use;
}

// It walks the holdings, then reads the accounts that have any, sorts those, and lists them. The idle accounts
// follow, and are read only if they are listed.
class AccountListing {
 public:
  AccountListing(CommandContext& context, Selection selection) : context_(&context), selection_(std::move(selection)) {}

  std::optional<std::string> operator()(Table& table) {
    if (next_holding_) {
      walk_holdings();
    } else if (!is_sorted_) {
      read_page();
      if (next_row_ == rows_.size()) sort_and_add_idle(table);
    } else {
      const std::size_t first = next_row_;
      read_page();
      for (std::size_t i = first; i < next_row_; ++i) add_row(table, rows_[i]);
      if (next_row_ == rows_.size()) return fmt::format("{} account{}", count_, count_ == 1 ? "" : "s");
    }
    return std::nullopt;
  }

 private:
  void walk_holdings() {
    std::vector<HoldingUse> page;
    page.reserve(kPerQuestion);
    context_->ask_core([&] {
      const auto all = context_->state().exposure().holdings().slots();
      std::size_t& next = *next_holding_;
      const std::size_t stop = std::min(all.size(), next + kLookedAtPerQuestion);
      for (; next < stop && page.size() < kPerQuestion; ++next) {
        if (all[next].at_stake() && selection_.includes(all[next].account))
          page.push_back(read_holding(context_->state(), all[next]));
      }
      if (next >= all.size()) next_holding_.reset();
    });
    for (const HoldingUse& use : page) {
      const auto [place, is_new] = places_.try_emplace(use.account, rows_.size());
      if (is_new) rows_.push_back({use.account});
      rows_[place->second][Limit::Position].raise_to(use.position);
      rows_[place->second][Limit::GroupPosition].raise_to(use.group);
    }
  }

  void read_page() {
    const std::size_t stop = std::min(rows_.size(), next_row_ + kPerQuestion);
    context_->ask_core([&] {
      for (; next_row_ < stop; ++next_row_) read_account(context_->state(), rows_[next_row_]);
    });
  }

  void sort_and_add_idle(Table& table) {
    std::ranges::sort(
        rows_, {}, [](const AccountRow& row) { return std::pair(-row.uses[row.fullest()].fullness(), row.account); });
    const std::size_t most = selection_.first.value_or(SIZE_MAX);
    count_ = rows_.size();
    const oms::Directory& directory = context_->directory();
    for (std::size_t i = 0; i < directory.accounts().size(); ++i) {
      const auto account = static_cast<oms::AccountIndex>(i);
      if (!directory[account].listed || !selection_.includes(account) || places_.contains(account)) continue;
      if (++count_ <= most) rows_.push_back({account});
    }
    rows_.resize(std::min(rows_.size(), most));
    next_row_ = 0;
    is_sorted_ = true;
    table.row({"account", "state", "used_percent", "fullest", "margin", "max_margin", "position", "max_position",
               "symbol", "group_position", "max_group_position", "group", "open_orders", "max_open_orders",
               "open_value", "max_open_value"});
  }

  std::string_view state_of(const AccountRow& row) const {
    const oms::Account& account = context_->directory()[row.account];
    if (!account.listed) return "dropped";
    if (row.stopped.halted) return "halted";
    if (account.restricted) return "restricted";
    if (row.stopped.close_only) return "close-only";
    return row.is_all_halted ? "stopped" : "trading";
  }

  void add_row(Table& table, const AccountRow& row) const {
    const oms::Directory& directory = context_->directory();
    const auto& [margin, position, group, orders, value] = row.uses;
    const auto used = [](const Use& use) { return fmt::format("{}", use.used); };
    const auto limit = [](const Use& use) { return oms::limit_text(Limit::Position, use.limit); };
    const bool has_position = position.instrument != oms::kAnyInstrument;
    const bool has_group = group.instrument != oms::kAnyInstrument;
    const oms::Value tenths = row.uses[row.fullest()].fullness();
    table.row(
        {std::to_string(raw(directory[row.account].id)), state_of(row), fmt::format("{}.{}", tenths / 10, tenths % 10),
         tenths == 0 ? "-" : oms::kLimitNames[raw(kLimits[row.fullest()])],
         margin.limit == oms::kUnlimited ? "-" : used(margin), limit(margin), used(position),
         has_position ? limit(position) : "-", has_position ? directory[position.instrument].symbol.view() : "-",
         has_group ? lots_text(group.used) : "-", has_group ? lots_text(group.limit) : "-",
         has_group ? directory.name_of(context_->roster->reference->limits.instruments[raw(group.instrument)].group)
                   : "-",
         used(orders), limit(orders), used(value), limit(value)});
  }

  CommandContext* context_;
  Selection selection_;
  std::optional<std::size_t> next_holding_ = 0;
  std::unordered_map<oms::AccountIndex, std::size_t> places_;  // in rows_, until they are sorted
  std::vector<AccountRow> rows_;
  std::size_t next_row_ = 0;
  std::size_t count_ = 0;
  bool is_sorted_ = false;
};

}  // namespace

Step accounts_command(CommandContext& context, const CommandCall& call) {
  return AccountListing(context, Selection(call, context.directory(), {"account", "first"}));
}

}  // namespace ordergate::gateway
