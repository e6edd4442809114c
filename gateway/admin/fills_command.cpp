// `fills`.
#include <fmt/core.h>

#include "core/journal/trades.hpp"
#include "core/platform/zone.hpp"
#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using std::to_string;

constexpr std::size_t kFillsPerPage = 128;

std::string if_any(std::uint32_t number) { return number == 0 ? "" : to_string(number); }

// Lists the fills that were in the log when it began, with a row for each leg of a combination. The core is not
// asked for them. For `last`, the log is read twice: first to count.
class FillListing {
 public:
  FillListing(CommandContext& context, Selection selection)
      : context_(&context), selection_(std::move(selection)), counting_(selection_.last.has_value()) {
    context.ask_core([&] { log_end_ = context.engine.context.journal.end(); });
    const oms::Directory& directory = context.directory();
    if (selection_.instrument) symbol_ = oms::symbol_of({*selection_.instrument}, directory);
    if (selection_.combination) symbol_ = oms::symbol_of(*selection_.combination, directory);
  }

  std::optional<std::string> operator()(Table& table) {
    if (!context_->history.reach(log_end_)) return std::nullopt;
    if (reader_ == nullptr) {
      reader_ = std::make_shared<journal::Reader>(context_->history.reader_from(sizeof(journal::FileHeader)));
    }
    for (std::size_t read = 0, fills = 0; read < History::kRecordsPerStep && fills < kFillsPerPage; ++read) {
      if (reader_->offset() >= log_end_) return end_pass();
      const auto record = reader_->next();
      if (!record) throw std::runtime_error(History::kChanged);
      if (record->type == journal::RecordType::Event && take(*record, table)) ++fills;
    }
    return std::nullopt;
  }

 private:
  std::optional<std::string> end_pass() {
    if (!std::exchange(counting_, false)) return fmt::format("{} fill{}", listed_, listed_ == 1 ? "" : "s");
    to_skip_ -= std::min(to_skip_, selection_.last.value_or(0));
    reader_.reset();
    return std::nullopt;
  }

  // Returns whether it read the order's request, which is what takes the time.
  bool take(const journal::Record& record, Table& table) {
    const History& history = context_->history;
    const auto event = record.as<journal::Event>();
    if (!event.outcome.fill_qty) return false;
    const History::Entry& entry = history[event.outcome.order];
    const auto account = history.directory().find_account(entry.account);
    const oms::UserIndex user = history.user_of(entry.session);
    if (!account || !selection_.includes(*account) || selection_.user.value_or(user) != user) return false;

    const History::WholeRequest order = history.read_request(event.outcome.order);
    const auto take_trade = [&](const journal::Trade& trade) {
      if (!symbol_.empty() && symbol_ != order.symbol && symbol_.view() != trade.symbol) return;
      if (counting_) {
        ++to_skip_;
      } else if (to_skip_ != 0) {
        --to_skip_;
      } else {
        add_row(table, record, order, user, trade);
      }
    };
    for_each_trade(event, order.symbol.view(), order.fields.terms.side, order.fields.flags, take_trade);
    return true;
  }

  void add_row(Table& table, const journal::Record& record, const History::WholeRequest& order, oms::UserIndex user,
               const journal::Trade& trade) {
    if (listed_++ == 0) {
      table.row({"time", "exchange_time", "ordno", "inisno", "account", "user", "symbol", "side", "qty", "price",
                 "combination", "clordid", "session", "trade_date", "line", "report_number", "uniq_id"});
    }
    const auto event = record.as<journal::Event>();
    const auto details = fields_from<journal::ExchangeDetails>(record.text);
    const OrderTerms& terms = order.fields.terms;
    table.row({time_text(context_->history.time_of(event)), time_text(details.time), event.outcome.order_number.view(),
               to_string(raw(event.outcome.order)), to_string(raw(terms.account)), context_->directory().name_of(user),
               trade.symbol, word_for(trade.side), to_string(event.outcome.fill_qty.lots),
               trade.price ? to_string(*trade.price) : "", trade.leg != 0 ? order.symbol.view() : "",
               order.client_order_id(), word_for(terms.session), if_any(raw(event.trade_date)),
               context_->config.lines.at(event.line).name(), if_any(details.report_number), if_any(details.uniq_id)});
  }

  std::string time_text(WallTime time) const {
    return time == WallTime{} ? "" : iso_time(time, context_->config.calendar.utc_offset_at(time));
  }

  CommandContext* context_;
  Selection selection_;
  Symbol symbol_;  // empty for all
  bool counting_;
  std::uint64_t log_end_ = 0;
  std::shared_ptr<journal::Reader> reader_;
  std::size_t to_skip_ = 0;
  std::size_t listed_ = 0;
};

}  // namespace

Step fills_command(CommandContext& context, const CommandCall& call) {
  return FillListing(context, Selection(call, context.directory(), {"account", "symbol", "user", "last"}, 1,
                                        Selection::Symbols::AndCombinations));
}

}  // namespace ordergate::gateway
