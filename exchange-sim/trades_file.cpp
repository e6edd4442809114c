#include "exchange-sim/trades_file.hpp"

#include <unistd.h>

#include <filesystem>

namespace ordergate::sim {
namespace {

constexpr std::string_view kHeader = "time,trade_date,market,session,line,fcm,ordno,account,symbol,side,price,qty,role";

// Remembers the latest time and date as text, since rows that arrive together mostly share them.
class RowFormat {
 public:
  char* write(Cells cells, const TradeRow& row) {
    if (row.time != time_ || time_text_.empty()) time_text_ = iso_time(time_ = row.time);
    if (row.trade_date != date_ || date_text_.empty()) date_text_ = date_text(date_ = row.trade_date);
    const char side = raw(row.side);

    cells.plain(time_text_);
    cells.plain(date_text_);
    cells.plain(key_of(row.line->market));
    cells.plain(key_of(row.line->session));
    cells.number(row.line->session_id);
    cells.number(row.line->fcm_id);
    cells.text({row.ord_no.chars.data(), row.ord_no.chars.size()});
    cells.number(row.account);
    cells.text(row.instrument->symbol);
    cells.plain({&side, 1});
    cells.plain(to_string(Price::from_scaled(row.price, row.instrument->decimals)));
    cells.number(row.qty.lots);
    cells.plain(row.resting ? "resting" : "incoming");
    return cells.at;
  }

 private:
  WallTime time_;
  std::string time_text_;
  Date date_;
  std::string date_text_;
};

}  // namespace

TradesFile::TradesFile(const std::string& path) : file_(path, "trades file", kHeader) {}

void TradesFile::append(std::span<const TradeRow> rows) { file_.append(rows, RowFormat{}); }

std::string trades_path_beside(const std::string& ledger) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (ledger.empty() || fs::is_other(ledger, ignored)) return "";
  // /dev/stdout and /dev/fd/3 are links that may lead to an ordinary file.
  if ((ledger.starts_with("/dev/") || ledger.starts_with("/proc/")) && fs::is_symlink(ledger, ignored)) return "";

  constexpr std::string_view kSuffix = ".csv";
  std::string path = ledger.substr(0, ledger.size() - (ledger.ends_with(kSuffix) ? kSuffix.size() : 0)) + ".trades.csv";
  const fs::path folder = fs::absolute(path, ignored).parent_path();
  return fs::exists(path, ignored) || ::access(folder.c_str(), W_OK) == 0 ? path : "";
}

}  // namespace ordergate::sim
