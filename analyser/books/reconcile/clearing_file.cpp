#include "analyser/books/reconcile/clearing_file.hpp"

#include <fmt/format.h>

#include "analyser/books/reconcile/clearing_values.hpp"
#include "core/platform/csv_table.hpp"
#include "core/platform/whole_file.hpp"

namespace ordergate::analyser {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{2} << 30U;

// The first is the one by which the header is found. The last four are the simulator's, and tell its two files apart.
enum Field : std::uint8_t { kSymbol, kAccount, kSide, kQty, kPrice, kOrdNo, kTradeDate, kFcm, kLine, kRole, kOrdId };
constexpr std::array<std::string_view, 11> kFields{"symbol",     "account", "side", "qty",  "price", "ordno",
                                                   "trade_date", "fcm",     "line", "role", "ordid"};
constexpr std::size_t kRequired = kPrice + 1;
constexpr std::size_t kNameable = kTradeDate + 1;

std::array<std::string_view, kFields.size()> headings_for(const ClearingLayout& layout) {
  std::array headings = kFields;
  const std::span nameable = std::span(kFields).first(kNameable);
  for (const std::string& column : layout.columns) {
    const auto [field, heading] = cut(column, '=');
    const auto is_it = [name = trimmed(field)](std::string_view each) { return equal_ignoring_case(each, name); };
    const auto found = std::ranges::find_if(nameable, is_it);
    if (found == nameable.end() || trimmed(heading).empty()) {
      throw std::runtime_error(fmt::format("--columns takes FIELD=HEADING, not '{}'; the fields are {}",
                                           escaped(column), fmt::join(nameable, ", ")));
    }
    headings[static_cast<std::size_t>(found - nameable.begin())] = trimmed(heading);
  }
  return headings;
}

class ClearingReader {
 public:
  ClearingReader(const std::string& path, const ClearingLayout& layout)
      : layout_(layout),
        headings_(headings_for(layout)),
        text_(read_whole_file(path, kMaxFileBytes, Pipes::Read)),
        table_(open_table(path)) {
    for (const CsvTable::Column& column : table_.columns()) {
      const auto is_it = [&](std::string_view heading) { return heading.data() == column.name.data(); };
      columns_[static_cast<std::size_t>(std::ranges::find_if(headings_, is_it) - headings_.begin())] = column;
    }
    if (columns_[kFcm] && columns_[kLine] && columns_[kOrdId] && layout.columns.empty()) {
      table_.fail(
          "this is the simulator's ledger, which lacks the resting side of each trade; name its trades file, "
          "such as ledger.trades.csv");
    }
    for (std::size_t field = 0; field < kNameable; ++field) {
      const bool is_named = headings_[field].data() != kFields[field].data();
      if (columns_[field] || (field >= kRequired && !is_named)) continue;
      table_.fail(fmt::format("there is no column '{}'; name the file's own, as in --columns {}=HEADING",
                              headings_[field], kFields[field]));
    }
  }

  ClearingFile read() {
    ClearingFile file{.has_dates = columns_[kTradeDate].has_value(), .has_order_numbers = columns_[kOrdNo].has_value()};
    const bool is_simulators = columns_[kFcm] && columns_[kLine] && columns_[kRole];
    const char mark = layout_.decimal_mark.empty() ? '\0' : layout_.decimal_mark.front();
    while (table_.next_row()) {
      TradeLine& trade = file.trades.emplace_back(TradeLine{.account = value_of(kAccount, account_in),
                                                            .symbol = value_of(kSymbol, symbol_in),
                                                            .side = value_of(kSide, side_in),
                                                            .price = value_of(kPrice, price_in, mark),
                                                            .lots = value_of(kQty, lots_in, mark),
                                                            .file_line = table_.line()});
      if (file.has_dates) trade.trade_date = value_of(kTradeDate, date_in, layout_.date_format);
      if (file.has_order_numbers) trade.order_number = value_of(kOrdNo, order_number_in);
      if (is_simulators) file.lines.push_back(fmt::format("{}/{}", number_in(kFcm), number_in(kLine)));
    }
    return file;
  }

 private:
  CsvTable open_table(const std::string& path) const {
    try {
      return {text_, path, headings_, CsvTable::Others::Skip};
    } catch (const std::runtime_error& error) {
      if (std::string_view(error.what()).find("has no header") == std::string_view::npos) throw;
      throw std::runtime_error(fmt::format("{}; {}", error.what(),
                                           layout_.columns.empty()
                                               ? "name its columns, as in --columns symbol=Contract,qty=Lots"
                                               : "check that heading, and that the file is in UTF-8"));
    }
  }

  template <class Read, class... Options>
  std::invoke_result_t<Read, std::string_view, Options...> value_of(Field field, Read read,
                                                                    const Options&... options) const {
    const std::string_view cell = table_.cell(*columns_[field]);
    if (cell.empty()) table_.fail(fmt::format("'{}' is empty", headings_[field]));
    try {
      return read(cell, options...);
    } catch (const std::invalid_argument& problem) {
      table_.fail(fmt::format("{} '{}' {}", headings_[field], escaped(cell.substr(0, 60)), problem.what()));
    }
  }

  std::int64_t number_in(Field field) const {
    return value_of(field, [](std::string_view cell) {
      if (const auto number = parse_integer<std::uint16_t>(cell)) return *number;
      throw std::invalid_argument("is not a number");
    });
  }

  const ClearingLayout& layout_;
  std::array<std::string_view, kFields.size()> headings_;
  std::string text_;
  CsvTable table_;
  std::array<std::optional<CsvTable::Column>, kFields.size()> columns_;
};

}  // namespace

ClearingFile read_clearing_file(const std::string& path, const ClearingLayout& layout) {
  return ClearingReader(path, layout).read();
}

}  // namespace ordergate::analyser
