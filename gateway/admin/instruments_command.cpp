// `instruments`.
#include <fmt/format.h>

#include <set>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kRowsPerPage = 256;
constexpr std::array<std::string_view, 5> kStates{"open", "halted", "restricted", "expired", "dropped"};

// "0.1<10,0.5<50,1".
std::string text_of(const oms::TickLadder& ladder) {
  std::string text;
  for (const oms::TickStep& step : ladder.steps())
    text += fmt::format("{}<{},", to_string(step.tick), to_string(step.below));
  return text + to_string(ladder.top);
}

std::string_view text_of(Market market) { return market == Market::Options ? "options" : "futures"; }

class InstrumentListing {
 public:
  InstrumentListing(const CommandContext& context, const CommandCall& call) : roster_(context.roster) {
    const auto filters = filters_of(call, {"symbol", "product", "group", "market", "state", "last"});
    const ReferenceData& reference = *roster_->reference;
    std::set<oms::InstrumentIndex> halted;
    for (const Stops::Stop& stop : stops_in_force(context)) halted.insert(stop.target.instrument);
    const std::vector<bool> expired = expired_products(context, context.host.wall());

    for (std::size_t i = 0; i < reference.product_of.size(); ++i) {
      const auto index = static_cast<oms::InstrumentIndex>(i);
      const std::array holds{true, halted.contains(index), reference.limits.instruments[i].restricted,
                             static_cast<bool>(expired[reference.product_of[i]]), !reference.directory[index].listed};
      std::size_t state = holds.size() - 1;
      while (!holds[state]) --state;
      rows_.emplace_back(index, kStates[state]);
    }
    std::optional<std::size_t> last;
    for (const auto& [key, value] : filters) {
      if (key == "last") {
        last = count_named(key, value);
      } else {
        narrow(key, value);
      }
    }
    if (last && *last < rows_.size()) next_ = first_ = rows_.size() - *last;
  }

  std::optional<std::string> operator()(Table& table) {
    if (next_ == first_ && next_ < rows_.size()) {
      table.row({"symbol", "market", "state", "last_day", "reference_price", "limit_down", "limit_up", "ticks",
                 "decimals", "multiplier", "largest_order", "group", "weight", "margin_long", "margin_short"});
    }
    for (const std::size_t stop = std::min(rows_.size(), next_ + kRowsPerPage); next_ < stop; ++next_)
      add(table, rows_[next_]);
    if (next_ < rows_.size()) return std::nullopt;
    return fmt::format("{} instrument{}", next_ - first_, next_ - first_ == 1 ? "" : "s");
  }

 private:
  using Row = std::pair<oms::InstrumentIndex, std::string_view>;

  void narrow(std::string_view key, std::string_view value) {
    const auto is_it = [&](std::string_view text) { return equal_ignoring_case(text, value); };
    if (key == "state" && std::ranges::none_of(kStates, is_it)) {
      throw std::runtime_error(fmt::format("state '{}' is not one of: {}", value, fmt::join(kStates, ", ")));
    }
    if (key == "market" && !is_it("futures") && !is_it("options")) {
      throw std::runtime_error(fmt::format("market '{}' is not one of: futures, options", value));
    }
    const oms::Directory& directory = roster_->directory();
    std::erase_if(rows_, [&](const Row& row) {
      const oms::Instrument& instrument = directory[row.first];
      if (key == "state") return !is_it(row.second);
      if (key == "market") return !is_it(text_of(instrument.market));
      if (key == "group")
        return !is_it(directory.name_of(roster_->reference->limits.instruments[raw(row.first)].group));
      if (key == "product") return !is_it(instrument.product().view());
      return !is_it(instrument.symbol.view().substr(0, value.size()));
    });
  }

  void add(Table& table, const Row& row) const {
    const ReferenceData& reference = *roster_->reference;
    const oms::Instrument& instrument = reference.directory[row.first];
    const oms::InstrumentRules& rules = reference.limits.instruments[raw(row.first)];
    const std::optional<Date>& last_day = reference.product(row.first).last_day;
    const auto margin = [&](std::int64_t amount) { return rules.has_margin ? to_string(amount) : "-"; };
    table.row({instrument.symbol.view(), text_of(instrument.market), row.second,
               last_day ? to_string(raw(to_trade_date(*last_day))) : "-", to_string(rules.reference),
               to_string(rules.limit_down), to_string(rules.limit_up), text_of(rules.ticks),
               to_string(instrument.decimals), to_string(instrument.multiplier),
               rules.largest_order.lots == Qty::kMaxLots ? "-" : to_string(rules.largest_order.lots),
               reference.directory.name_of(rules.group), to_string(Price::from_millionths(rules.weight)),
               margin(rules.margin.if_long), margin(rules.margin.if_short)});
  }

  SharedRoster roster_;
  std::vector<Row> rows_;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
};

}  // namespace

Step instruments_command(CommandContext& context, const CommandCall& call) { return InstrumentListing(context, call); }

}  // namespace ordergate::gateway
