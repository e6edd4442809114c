// `fills`.
#include <fmt/core.h>

#include "core/journal/trades.hpp"
#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kFillsPerPage = 128;

std::string if_any(std::uint32_t number) { return number == 0 ? "" : to_string(number); }

// Lists the fills that were in the log when it began, with a row for each leg of a combination. The core is not
// asked for them. For `last`, it first looks back from the end until it has counted so many rows.
class FillListing {
 public:
  FillListing(CommandContext& context, Selection selection) : context_(&context), selection_(std::move(selection)) {
    context.ask_core([&] { log_end_ = context.engine.context.journal.end(); });
    const oms::Directory& directory = context.directory();
    if (selection_.instrument) symbol_ = oms::symbol_of({*selection_.instrument}, directory);
    if (selection_.combination) symbol_ = oms::symbol_of(*selection_.combination, directory);
    symbol_hash_ = History::hash_of(symbol_.view());
  }

  std::optional<std::string> operator()(Table& table) {
    if (!context_->history.reach(log_end_)) return std::nullopt;
    if (!end_) begin();
    for (std::size_t looked_at = 0, read = 0; looked_at < History::kRecordsPerStep && read < kFillsPerPage;
         ++looked_at) {
      looks_back_ = looks_back_ && next_ != 0 && found_ < *selection_.last;
      if (!looks_back_ && next_ == *end_) return fmt::format("{} fill{}", listed_, listed_ == 1 ? "" : "s");
      if (take(looks_back_ ? --next_ : next_++, table)) ++read;
    }
    return std::nullopt;
  }

 private:
  void begin() {
    const auto& fills = context_->history.fills();
    const auto in_log = std::ranges::lower_bound(fills, log_end_, {}, &History::FillEntry::offset) - fills.begin();
    const std::size_t before = std::max<std::size_t>(selection_.before.value_or(SIZE_MAX), 1);
    end_ = std::min(static_cast<std::size_t>(in_log), before - 1);
    looks_back_ = selection_.last.has_value();
    next_ = looks_back_ ? *end_ : 0;
  }

  // Returns whether it read the fill's records, which is what takes the time.
  bool take(std::size_t place, Table& table) {
    const History& history = context_->history;
    const History::FillEntry& fill = history.fills()[place];
    const History::Entry& entry = history[fill.order];
    if (!symbol_.empty() && !entry.may_trade(symbol_hash_)) return false;
    const auto account = history.directory().find_account(entry.account);
    const oms::UserIndex user = history.user_of(entry.session);
    if (!account || !selection_.includes(*account) || selection_.user.value_or(user) != user) return false;

    std::array<char, journal::kMaxRecordBytes> space;
    const journal::Record record = history.read(fill.offset, space);
    const History::WholeRequest order = history.read_request(fill.order);
    const auto take_trade = [&](const journal::Trade& trade) {
      if (!symbol_.empty() && symbol_ != order.symbol && symbol_.view() != trade.symbol) return;
      if (looks_back_) {
        ++found_;
      } else if (found_ > selection_.last.value_or(SIZE_MAX)) {
        --found_;  // the first leg of the oldest fill is one row too many
      } else {
        add_row(table, place + 1, record, order, user, trade);
      }
    };
    for_each_trade(record.as<journal::Event>(), order.symbol.view(), order.fields.terms.side, order.fields.flags,
                   take_trade);
    return true;
  }

  void add_row(Table& table, std::size_t number, const journal::Record& record, const History::WholeRequest& order,
               oms::UserIndex user, const journal::Trade& trade) {
    if (listed_++ == 0) {
      table.row({"time", "exchange_time", "ordno", "inisno", "account", "user", "symbol", "side", "qty", "price",
                 "combination", "clordid", "session", "trade_date", "line", "report_number", "uniq_id", "fill_no"});
    }
    const auto event = record.as<journal::Event>();
    const auto details = fields_from<journal::ExchangeDetails>(record.text);
    const OrderTerms& terms = order.fields.terms;
    table.row({time_text(*context_, context_->history.time_of(event)), time_text(*context_, details.time),
               event.outcome.order_number.view(), to_string(raw(event.outcome.order)), to_string(raw(terms.account)),
               context_->directory().name_of(user), trade.symbol, word_for(trade.side),
               to_string(event.outcome.fill_qty.lots), trade.price ? to_string(*trade.price) : "",
               trade.leg != 0 ? order.symbol.view() : "", order.client_order_id(), word_for(terms.session),
               if_any(raw(event.trade_date)), context_->config.lines.at(event.line).name(),
               if_any(details.report_number), if_any(details.uniq_id), to_string(number)});
  }

  CommandContext* context_;
  Selection selection_;
  Symbol symbol_;  // empty for all
  std::size_t symbol_hash_ = 0;
  std::uint64_t log_end_ = 0;
  std::optional<std::size_t> end_;  // this and the next are places among the History's fills
  std::size_t next_ = 0;
  bool looks_back_ = false;
  std::size_t found_ = 0;  // rows, while looking back
  std::size_t listed_ = 0;
};

}  // namespace

Step fills_command(CommandContext& context, const CommandCall& call) {
  return FillListing(context, Selection(call, context.directory(), {"account", "symbol", "user", "last", "before"}, 1,
                                        Selection::Symbols::AndCombinations));
}

}  // namespace ordergate::gateway
