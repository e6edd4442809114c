#include "analyser/books/orders.hpp"

#include "analyser/books/coverage.hpp"
#include "analyser/books/day_reader.hpp"
#include "core/oms/holding.hpp"

namespace ordergate::analyser {
namespace {

using figures::Cell;
using figures::Column;
using figures::if_any;
using journal::Disposition;
using journal::RecordType;

void begin_orders(figures::RowSink& rows) {
  using enum Column::Kind;
  static constexpr auto kColumns = std::to_array<Column>({
      {"trade_date", Date},      {"session", Text},      {"time", Time},
      {"exchange_time", Time},   {"account", Integer},   {"user", Text},
      {"symbol", Text},          {"side", Text},         {"qty", Integer},
      {"price", Price},          {"price_type", Text},   {"tif", Text},
      {"position_effect", Text}, {"state", Text},        {"open", Integer},
      {"filled", Integer},       {"cancelled", Integer}, {"average_price", Price},
      {"reject", Text},          {"legs", Text},         {"ordno", Text},
      {"inisno", Integer},       {"clordid", Text},      {"usrdef", Text},
      {"sub_account", Text},     {"line", Text},         {"report_number", Integer},
      {"uniq_id", Integer},
  });
  rows.begin(kColumns);
}

// How far an order has come. There is one for each request, and those of changes stay unused.
struct Progress {
  oms::Value filled_value = 0;  // millionths times lots
  journal::ExchangeDetails answer;
  WallTime time;  // when it was asked for, which may be in an earlier log; zero if that isn't known
  Price price;
  Qty open;
  Qty filled;
  RejectCode reject{};
  OrderState state{};
  PriceType price_type{};
  TimeInForce time_in_force{};
  journal::LineIndex line = journal::kNoLine;
  bool lacks_prices = false;  // it had fills before the first log that is read
  bool goes_on = false;       // the next log has it
};
static_assert(sizeof(Progress) == 64);

std::optional<Price> average_price(const Progress& order) {
  if (!order.filled || order.lacks_prices) return std::nullopt;
  const oms::Value half = order.filled_value < 0 ? -order.filled.lots / 2 : order.filled.lots / 2;
  return Price::from_millionths(static_cast<std::int64_t>((order.filled_value + half) / order.filled.lots));
}

// "sell TXFA7 + buy TXFB7".
std::string legs_of(std::string_view symbol, Side side) {
  const auto combination = parse_combination(symbol);
  if (!combination) return {};
  const std::array sides = leg_sides(combination->kind, side);
  std::string text;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    text.append(i == 0 ? "" : " + ").append(word_for(sides[i])).append(" ").append(combination->legs[i].view());
  }
  return text;
}

class DayOfOrders {
 public:
  // Reads the log. The orders that were carried into it are taken over from `earlier`, if that is the log before.
  DayOfOrders(const DayLog& log, DayOfOrders* earlier) : day_(log) {
    progress_.reserve(file_size(log.path) / sizeof(journal::Request));
    if (earlier != nullptr && opening_of(log).previous_day == earlier->day_.log().day)
      earlier->offer_open_orders(handed_over_);
    while (const auto record = day_.next()) {
      if (record->type == RecordType::Request) add(day_[Serial{day_.requests()}]);
      if (record->type == RecordType::Event) apply(record->as<journal::Event>(), record->text);
      if (record->type == RecordType::Dispatch) apply(record->as<journal::Dispatch>());
      if (record->type == RecordType::CarriedOrder) apply(record->as<journal::CarriedOrder>());
    }
    handed_over_.clear();
  }

  void list(const Coverage& coverage, figures::RowSink& rows) const {
    WallTime near = opening_of(day_.log()).started;  // stands in for a time that isn't known
    for (std::uint32_t serial = 1; serial <= day_.requests(); ++serial) {
      const Asked& order = day_[Serial{serial}];
      const Progress& progress = progress_[serial - 1];
      if (order.time != WallTime{}) near = order.time;
      if (order.kind != RequestKind::New || progress.goes_on) continue;
      if (coverage.has_account(order.terms.account) && coverage.has_user(day_.user_of(order)) &&
          coverage.has_symbol(day_.symbol_of(order)) &&
          coverage.covers(order.trade_date, day_.log().day, progress.time == WallTime{} ? near : progress.time)) {
        add_row(rows, serial, order, progress);
      }
    }
    day_.check_end(coverage.note());
  }

 private:
  using ByRank = std::unordered_map<std::uint32_t, Progress*>;

  void offer_open_orders(ByRank& offered) {
    for (std::uint32_t serial = 1; serial <= day_.requests(); ++serial) {
      const Asked& order = day_[Serial{serial}];
      Progress& progress = progress_[serial - 1];
      if (order.kind == RequestKind::New && progress.open) offered[order.order_number.rank()] = &progress;
    }
  }

  void add(const Asked& request) {
    const bool is_refused =
        request.disposition == Disposition::Rejected || request.disposition == Disposition::Abandoned;
    const OrderState first_state = request.disposition == Disposition::Queued ? OrderState::Queued : OrderState::Sent;
    progress_.push_back(
        {.time = request.time,
         .price = request.terms.price,
         .open = is_refused ? Qty{} : request.terms.qty,
         .state = is_refused ? OrderState::Rejected : first_state,
         .price_type = request.terms.price_type,
         .time_in_force = request.terms.time_in_force,
         .line = request.disposition == Disposition::Sending || request.disposition == Disposition::Adopted
                     ? request.line
                     : journal::kNoLine});
  }

  Progress& progress_of(Serial serial) {
    static_cast<void>(day_[serial]);  // which throws if there is no such request
    return progress_[raw(serial) - 1];
  }

  void apply(const journal::Dispatch& dispatch) {
    Progress& progress = progress_of(dispatch.serial);
    progress.state = OrderState::Sent;
    progress.line = dispatch.line;
  }

  void apply(const journal::Event& event, std::string_view details) {
    const oms::Outcome& outcome = event.outcome;
    if (outcome.order == Serial{}) {
      progress_of(outcome.request).reject = outcome.reject;
      return;
    }
    Progress& order = progress_of(outcome.order);
    order.filled_value += oms::Value{outcome.fill_price.millionths} * outcome.fill_qty.lots;
    order.price = outcome.price;
    order.open = outcome.open;
    order.filled = outcome.filled;
    order.state = outcome.state;
    order.price_type = outcome.price_type;
    order.time_in_force = outcome.time_in_force;
    if (outcome.request != outcome.order) return;
    if (outcome.reject != RejectCode::None || outcome.reinstates()) order.reject = outcome.reject;
    if (outcome.answers()) order.answer = fields_from<journal::ExchangeDetails>(details);
  }

  void apply(const journal::CarriedOrder& carried) {
    const Serial serial{day_.requests()};
    Progress& order = progress_of(serial);
    order.open = carried.open;
    order.filled = carried.filled;
    order.state = carried.state;
    order.line = day_[serial].line;
    const auto earlier = handed_over_.find(carried.order_number.rank());
    if (earlier == handed_over_.end()) {
      order.lacks_prices = static_cast<bool>(carried.filled);
      return;
    }
    earlier->second->goes_on = true;
    order.filled_value = earlier->second->filled_value;
    order.lacks_prices = earlier->second->lacks_prices;
    order.answer = earlier->second->answer;
    order.time = earlier->second->time;
  }

  void add_row(figures::RowSink& rows, std::uint32_t serial, const Asked& order, const Progress& progress) const {
    const OrderTerms& terms = order.terms;
    const std::string_view symbol = day_.symbol_of(order);
    const Labels labels = day_.labels_of(order);
    const bool has_price = progress.price_type == PriceType::Limit || progress.price != Price{};
    const bool was_made = order.disposition != Disposition::Rejected && order.disposition != Disposition::Abandoned;
    const bool has_legs = (order.flags & journal::Request::kCombination) != 0;
    rows.add({order.trade_date,
              word_for(terms.session),
              progress.time,
              progress.answer.time,
              raw(terms.account),
              day_.user_of(order),
              symbol,
              word_for(terms.side),
              terms.qty.lots,
              has_price ? Cell(progress.price) : Cell(),
              word_for(progress.price_type),
              word_for(progress.time_in_force),
              figures::letter(terms.position_effect),
              name_of(progress.state),
              progress.open.lots,
              progress.filled.lots,
              progress.state == OrderState::Rejected ? 0 : terms.qty.lots - progress.open.lots - progress.filled.lots,
              average_price(progress),
              progress.reject == RejectCode::None ? Cell() : Cell(name_of(progress.reject)),
              has_legs ? legs_of(symbol, terms.side) : std::string(),
              order.order_number.view(),
              if_any(was_made ? serial : 0),
              labels.client_order_id,
              labels.user_data,
              labels.sub_account,
              order.disposition == Disposition::Carried && order.line == progress.line
                  ? day_.earlier_line_name(order.line)
                  : day_.line_name(progress.line),
              if_any(progress.answer.report_number),
              if_any(progress.answer.uniq_id)});
  }

  DayReader day_;
  std::pmr::vector<Progress> progress_{huge_page_memory()};
  ByRank handed_over_;
};

}  // namespace

void list_orders(const Query& query, figures::RowSink& rows) {
  const Coverage coverage(query);
  begin_orders(rows);
  // A day is listed once the next has taken over its open orders.
  std::unique_ptr<DayOfOrders> earlier;
  for (const DayLog& log : coverage.logs()) {
    auto day = std::make_unique<DayOfOrders>(log, earlier.get());
    if (earlier) earlier->list(coverage, rows);
    earlier = std::move(day);
  }
  earlier->list(coverage, rows);
}

}  // namespace ordergate::analyser
