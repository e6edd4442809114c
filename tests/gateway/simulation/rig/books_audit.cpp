#include "tests/gateway/simulation/rig/books_audit.hpp"

#include "analyser/books/fills.hpp"
#include "analyser/books/orders.hpp"
#include "analyser/books/positions.hpp"
#include "analyser/books/reconcile/reconcile.hpp"

namespace ordergate::simulation {
namespace {

using figures::Column;
using std::to_string;

class RowList : public figures::RowSink {
 public:
  void begin(std::span<const Column> columns) override { columns_ = columns; }
  void add(std::initializer_list<figures::Cell> cells) override {
    BookRow& row = rows.emplace_back();
    for (const figures::Cell& cell : cells) {
      const Column& column = columns_[row.size()];
      row[std::string(column.name)] = cell.is_empty ? "" : text_of(cell, column.kind);
    }
  }

  std::vector<BookRow> rows;

 private:
  static std::string text_of(const figures::Cell& cell, Column::Kind kind) {
    if (kind == Column::Kind::Text) return std::string(cell.text);
    if (kind == Column::Kind::Price) return to_string(Price::from_millionths(cell.number));
    return kind == Column::Kind::Time ? iso_time(WallTime(Nanos(cell.number)), 8h) : to_string(cell.number);
  }

  std::span<const Column> columns_;
};

std::int64_t sum_of(const std::vector<BookRow>& rows, const std::string& column) {
  std::int64_t sum = 0;
  for (const BookRow& row : rows) sum += std::stoll(row.at(column));
  return sum;
}

// Our side of the exchange's trades, by trade date.
std::map<TradeDate, analyser::ClearingFile> clearing_files(World& world) {
  std::map<TradeDate, analyser::ClearingFile> files;
  for (const sim::TradeRow& trade : world.exchange.trades()) {
    if (trade.line->fcm_id != 279) continue;
    const TradeDate date = to_trade_date(Date(std::chrono::days(trade.trade_date - sim::Date(1970, 1, 1))));
    files[date].has_dates = files[date].has_order_numbers = true;
    files[date].trades.push_back({date, trade.ord_no, AccountId{trade.account},
                                  Symbol::from(trade.instrument->symbol).value(), trade.side,
                                  Price::from_scaled(trade.price, trade.instrument->decimals), trade.qty.lots});
  }
  return files;
}

std::string audit_each_trade_date(World& world) {
  std::string breaches;
  std::map<std::string, std::string> closed_with;  // by account and symbol
  for (const auto& [date, file] : clearing_files(world)) {
    const analyser::Query query{.logs = {world.config.log_dir}, .trade_dates = to_string(raw(date))};
    RowList differences;
    analyser::reconcile(query, file, differences);
    for (const std::string& line : cells_of(differences.rows, {"trade_date", "ordno", "text"})) breaches += line + '\n';

    std::int64_t lots = 0;
    for (const analyser::TradeLine& trade : file.trades) lots += trade.lots;
    const std::vector<BookRow> positions = rows_of(world, analyser::list_positions, query);
    if (sum_of(positions, "bought") + sum_of(positions, "sold") != lots) {
      breaches += "the positions of " + query.trade_dates + " have other lots than the exchange\n";
    }
    for (const BookRow& row : positions) {
      const std::string pair = row.at("account") + ' ' + row.at("symbol");
      const std::string before = std::exchange(closed_with.try_emplace(pair, "0").first->second, row.at("position"));
      if (before != row.at("opening")) breaches += pair + " opens " + query.trade_dates + " with another position\n";
    }
  }
  return breaches;
}

}  // namespace

std::vector<BookRow> rows_of(World& world, ListRows* list, analyser::Query query) {
  if (world.running()) world.read_log([](const journal::Record&) {});
  query.logs = {world.config.log_dir};
  query.zone = Zone("Asia/Taipei");
  RowList rows;
  list(query, rows);
  return std::move(rows.rows);
}

std::vector<std::string> cells_of(const std::vector<BookRow>& rows, const std::vector<std::string>& columns) {
  std::vector<std::string> lines;
  for (const BookRow& row : rows) {
    std::string& line = lines.emplace_back();
    for (const std::string& column : columns) line += (&column == columns.data() ? "" : " ") + row.at(column);
  }
  return lines;
}

std::string audit_books(World& world, bool after_trouble) {
  const analyser::Query all{.trade_dates = "all"};
  const std::vector<BookRow> fills = rows_of(world, analyser::list_fills, all);
  std::string breaches;
  const std::vector<std::string> cursors = cells_of(fills, {"cursor"});
  if (std::ranges::adjacent_find(cursors, std::greater_equal()) != cursors.end())
    breaches += "the cursors don't rise\n";

  // The week began with no position, so all that the State ends with must be explained by what moved.
  for (const BookRow& row : rows_of(world, analyser::list_positions, all)) {
    if (row.at("opening") != "0")
      breaches += row.at("account") + ' ' + row.at("symbol") + " has lots that no row explains\n";
  }
  std::int64_t lots = 0;
  for (const BookRow& order : rows_of(world, analyser::list_orders, all)) {
    lots += std::stoll(order.at("filled")) * (order.at("legs").empty() ? 1 : 2);
  }
  if (lots != sum_of(fills, "qty")) breaches += "the orders have other lots than the fills\n";
  return after_trouble ? breaches : breaches + audit_each_trade_date(world);
}

}  // namespace ordergate::simulation
