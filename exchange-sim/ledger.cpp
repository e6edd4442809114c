#include "exchange-sim/ledger.hpp"

namespace ordergate::sim {
namespace {

constexpr std::string_view kHeader =
    "time,line,seq,exec_type,ordno,ordid,account,symbol,side,price,qty,status,filled,result,fcm";

// Remembers the latest time and price as text, since rows that arrive together mostly share them.
class RowFormat {
 public:
  [[gnu::flatten]] char* write(Cells cells, const LedgerRow& row) {
    const tmp::Request& request = row.request;
    const Price price = Price::from_scaled(request.price, row.instrument != nullptr ? row.instrument->decimals : 0);
    if (row.time != time_ || time_text_.empty()) time_text_ = iso_time(time_ = row.time);
    if (price != price_) price_text_ = to_string(price_ = price);
    const char exec_type = raw(request.exec_type);
    const auto side = tmp::side_from(request.side);
    const char side_letter = side ? raw(*side) : '?';

    cells.plain(time_text_);
    cells.number(request.header.session_id);
    cells.number(request.header.msg_seq_num);
    cells.text({&exec_type, 1});
    cells.text({request.ord_no.chars.data(), request.ord_no.chars.size()});
    cells.number(request.ord_id);
    cells.number(request.ivac_no);
    cells.text(row.instrument != nullptr ? row.instrument->symbol : tmp::symbol_text(request.symbol));
    cells.plain({&side_letter, 1});
    cells.plain(price_text_);
    cells.number(request.qty);
    cells.number(row.status);
    cells.number(row.filled.lots);
    cells.plain(row.accepted ? "accepted" : "rejected");
    cells.number(request.header.session_fcm_id);
    return cells.at;
  }

 private:
  WallTime time_;
  std::string time_text_;
  Price price_;
  std::string price_text_ = "0";
};

}  // namespace

LedgerFile::LedgerFile(const std::string& path) : file_(path, "ledger", kHeader) {}

void LedgerFile::append(std::span<const LedgerRow> rows) { file_.append(rows, RowFormat{}); }

}  // namespace ordergate::sim
