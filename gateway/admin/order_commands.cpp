// `orders` and `order`.
#include <fmt/core.h>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using journal::RecordType;
using std::to_string;

constexpr std::size_t kOrdersPerPage = 256;
constexpr std::size_t kLookedAtPerPage = 1024;
constexpr std::size_t kRecordsPerPage = 8192;

void add_order_columns(Table& table) {
  table.row({"ordno", "inisno", "state", "account", "user", "symbol", "side", "price", "tif", "qty", "open", "filled",
             "cancelled", "pending", "clordid", "session", "trade_date"});
}

// What a listing copies from the core.
struct ListedOrder {
  ListedOrder(const State& state, const oms::Order& of_core) noexcept : order(of_core) {
    if (const ClOrdIdEntry* entry = state.cl_ord_id_of(order.origin)) fix_cl_ord_id = entry->id;
  }

  oms::Order order;
  FixClOrdId fix_cl_ord_id;
};

void add_order(Table& table, const ListedOrder& listed, const oms::Directory& directory) {
  const oms::Order& order = listed.order;
  const OrderTerms& terms = order.terms;
  const bool has_price = terms.price_type == PriceType::Limit || terms.price != Price{};
  table.row({order.number.view(), to_string(raw(order.origin.serial)), name_of(order.state),
             to_string(raw(terms.account)), directory.name_of(order.user),
             oms::symbol_of(order.legs(), directory).view(), word_for(terms.side),
             has_price ? to_string(terms.price) : "market", word_for(terms.time_in_force), to_string(terms.qty.lots),
             to_string(order.open.lots), to_string(order.filled.lots), to_string(order.cancelled().lots),
             to_string(order.pending_changes),
             listed.fix_cl_ord_id.empty() ? order.origin.tags.client_order_id.view() : listed.fix_cl_ord_id.view(),
             terms.session == TradingSession::AfterHours ? "after_hours" : "day",
             order.trade_date == TradeDate{} ? "-" : to_string(raw(order.trade_date))});
}

// Lists the orders that existed when it began.
class OrderListing {
 public:
  OrderListing(CommandContext& context, Selection selection) : context_(&context), selection_(std::move(selection)) {
    context.ask_core([&] {
      const auto all = context.state().book().orders().slots();
      const auto serial_of = [](const oms::Order& order) { return std::size_t{raw(order.origin.serial)}; };
      end_ = static_cast<std::size_t>(
          std::ranges::lower_bound(all, selection_.before.value_or(SIZE_MAX), {}, serial_of) - all.begin());
    });
    still_to_find_ = selection_.last.value_or(0);
    next_ = selection_.last ? end_ : 0;
  }

  std::optional<std::string> operator()(Table& table) {
    if (still_to_find_ != 0 && next_ != 0) {
      context_->ask_core([&] { look_back(context_->state()); });
      first_ = next_;
      return std::nullopt;
    }
    still_to_find_ = 0;
    std::vector<ListedOrder> page;
    page.reserve(kOrdersPerPage);
    context_->ask_core([&] { copy_page(context_->state(), page); });
    for (const ListedOrder& order : page) {
      if (listed_++ == 0) add_order_columns(table);
      add_order(table, order, context_->directory());
    }
    if (next_ < end_) return std::nullopt;
    if (listed_ == 0 && first_ != 0) {  // those found have changed since, which doesn't mean that there are none
      end_ = next_ = first_;
      still_to_find_ = selection_.last.value_or(0);
      return std::nullopt;
    }
    return fmt::format("{} order{}", listed_, listed_ == 1 ? "" : "s");
  }

 private:
  const oms::Order* selected(const State& state, std::size_t index) const noexcept {
    const oms::Order& order = state.book().orders().slots()[index];
    if (!selection_.includes(order, state.account_of(order))) return nullptr;
    return !selection_.only_cancelling || state.wants_cancelled(order) ? &order : nullptr;
  }

  void look_back(const State& state) noexcept {
    for (std::size_t looked_at = 0; looked_at < kLookedAtPerPage && next_ != 0 && still_to_find_ != 0; ++looked_at) {
      if (selected(state, --next_) != nullptr) --still_to_find_;
    }
  }

  void copy_page(const State& state, std::vector<ListedOrder>& page) {
    for (std::size_t looked_at = 0; looked_at < kLookedAtPerPage && page.size() < kOrdersPerPage; ++looked_at) {
      if (selection_.only_open) next_ = state.book().open_orders().first_from(static_cast<std::uint32_t>(next_));
      if (next_ >= end_) return;
      if (const oms::Order* order = selected(state, next_++)) page.emplace_back(state, *order);
    }
  }

  CommandContext* context_;
  Selection selection_;
  std::size_t first_ = 0;  // where looking back for `last` stopped
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::size_t still_to_find_ = 0;
  std::size_t listed_ = 0;
};

std::string microseconds(Stamp from, Stamp to) {
  if (from == Stamp{}) return "-";
  return fmt::format("{:.3f}", std::chrono::duration<double, std::micro>(to - from).count());
}

// Reads the log from an order's first record on, and tells what concerns it.
class OrderStory {
 public:
  OrderStory(CommandContext& context, const ListedOrder& listed, std::uint64_t log_end)
      : context_(&context),
        listed_(std::make_shared<ListedOrder>(listed)),
        serial_(listed.order.origin.serial),
        log_end_(log_end) {}

  std::optional<std::string> operator()(Table& table) {
    if (!context_->history.reach(log_end_)) return std::nullopt;
    if (reader_ == nullptr) begin(table);
    for (std::size_t read = 0; read < kRecordsPerPage; ++read) {
      const auto record = reader_->offset() < log_end_ ? reader_->next() : std::nullopt;
      if (!record) return "times are microseconds since the gateway took the order; stamps are CLOCK_MONOTONIC ns";
      if (record->type == RecordType::Request) tell(record->as<journal::Request>(), table);
      if (record->type == RecordType::Sent) tell(record->as<journal::Sent>(), record->text, table);
      if (record->type == RecordType::Event) tell(record->as<journal::Event>(), table);
      if (record->type == RecordType::Start) tell(record->as<journal::Start>(), table);
    }
    return std::nullopt;
  }

 private:
  void begin(Table& table) {
    const History& history = context_->history;
    reader_ = std::make_shared<journal::Reader>(history.reader_from(history[serial_].offset));
    origin_ = history.read_request(serial_).fields.t1;
    add_order_columns(table);
    add_order(table, *listed_, context_->directory());
    table.next_table();
    table.row({"request", "step", "stamp", "time_us", "detail", "time"});
  }

  void step(Table& table, Serial serial, std::string_view what, Stamp at, std::string_view detail = {},
            WallTime time = {}) const {
    if (at == Stamp{}) return;
    table.row({to_string(raw(serial)), what, to_string(at.time_since_epoch().count()), microseconds(origin_, at),
               detail, time_text(*context_, time)});
  }

  void tell(const journal::Request& request, Table& table) {
    if (request.order != serial_) return;
    serials_.push_back(request.serial);
    const oms::UserIndex user = context_->history.user_of(request.session);
    step(table, request.serial, "planned", request.planned);
    step(table, request.serial, "T0", request.t0);
    step(table, request.serial, "T1", request.t1);
    step(table, request.serial, "dequeued", request.dequeued,
         fmt::format("{} by {}", name_of(request.kind),
                     request.session == SessionId{} ? "the gateway" : context_->directory().name_of(user)));
  }

  void tell(const journal::Sent& sent, std::string_view serials, Table& table) const {
    for (std::size_t i = 0; i < journal::Sent::count_in(serials); ++i) {
      const Serial serial = journal::Sent::serial_in(serials, i);
      if (!std::ranges::binary_search(serials_, serial)) continue;
      step(table, serial, "presend", sent.presend);
      step(table, serial, "T2", sent.t2,
           fmt::format("line {}, batch of {}", context_->config.lines.at(sent.line).name(), sent.batch));
    }
  }

  void tell(const journal::Event& event, Table& table) const {
    const oms::Outcome& outcome = event.outcome;
    if (outcome.order != serial_) return;
    std::string detail = fmt::format("{}: {}, open {}, filled {}", name_of(outcome.kind), name_of(outcome.state),
                                     outcome.open.lots, outcome.filled.lots);
    if (outcome.fill_qty) detail += fmt::format("; {} at {}", outcome.fill_qty.lots, to_string(outcome.fill_price));
    if ((event.flags & journal::Event::kHasLegs) != 0) {
      detail += fmt::format(", legs at {} and {}", to_string(event.leg_prices[0]), to_string(event.leg_prices[1]));
    }
    if (outcome.kind == EventKind::Repriced) detail += "; now at " + to_string(outcome.price);
    if (outcome.reject != RejectCode::None) detail += "; " + describe(reject_of(event));
    const bool is_t3 = outcome.answers() && (event.flags & journal::Event::kFromExchange) != 0;
    step(table, outcome.request, is_t3 ? "T3" : "report", event.at, detail, context_->history.time_of(event));
  }

  // Which boot the order began in isn't known here, so after a restart only the stamps are shown.
  void tell(const journal::Start& start, Table& table) {
    if (std::exchange(restarted_, true)) return;
    origin_ = {};
    step(table, Serial{}, "restart", start.at, "the gateway was restarted");
  }

  CommandContext* context_;
  std::shared_ptr<const ListedOrder> listed_;
  Serial serial_;
  std::uint64_t log_end_;
  std::shared_ptr<journal::Reader> reader_;
  std::vector<Serial> serials_;
  Stamp origin_;
  bool restarted_ = false;
};

}  // namespace

Step orders_command(CommandContext& context, const CommandCall& call) {
  return OrderListing(context,
                      Selection(call, context.directory(), {"state", "account", "symbol", "user", "last", "before"}, 1,
                                Selection::Symbols::AndCombinations));
}

Step order_command(CommandContext& context, const CommandCall& call) {
  const auto words = call.words();
  const std::string_view name = words.size() == 2 ? words[1] : "";
  const auto number = OrderNumber::parse(name);
  // An order that has not left the queue has only its serial.
  const auto [key, value] = cut(name, '=');
  const auto serial =
      equal_ignoring_case(key, "inisno") ? parse_integer<std::underlying_type_t<Serial>>(value) : std::nullopt;
  if (!number && !serial)
    throw std::runtime_error("order takes one order number of five letters or digits, as in: order A0001; or inisno=N");

  std::optional<ListedOrder> order;
  std::uint64_t log_end = 0;
  context.ask_core([&] {
    const State& state = context.state();
    const oms::Order* found = number ? state.book().find(*number) : state.book().find(Serial{*serial});
    if (found != nullptr && state.directory()[call.user].has(state.account_of(*found))) order.emplace(state, *found);
    log_end = context.engine.context.journal.end();
  });
  if (!order) throw std::runtime_error(fmt::format("your accounts have no order {}", name));
  return OrderStory(context, *order, log_end);
}

}  // namespace ordergate::gateway
