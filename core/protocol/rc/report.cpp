#include "core/protocol/rc/report.hpp"

namespace ordergate::rc {
namespace {

constexpr std::size_t kMaxReportBytes = 1024;

// Appends cells, each with a kCellEnd after it.
class Cells {
 public:
  explicit Cells(std::string& out) : out_(out) { out_.clear(); }

  // Another protocol's refused request may hold any bytes, and none of them may pass for the end of a cell.
  Cells& text(std::string_view text) {
    for (const char c : text) out_ += c >= ' ' && c <= '~' ? c : '?';
    return end();
  }
  template <class Letter>
  Cells& letter(Letter letter) {
    const auto c = static_cast<char>(letter);
    return text({&c, c != 0 ? 1U : 0U});
  }
  Cells& number(std::int64_t number, int base = 10) { return digits(number, 1, base).end(); }
  Cells& lots(Qty qty) { return number(qty.lots); }
  Cells& state(State state) { return number(raw(state), 16); }
  Cells& price(Price price) {
    PriceText space;
    return text(to_text(price, space));
  }
  // Blank where a market order has none.
  Cells& price(Price value, PriceType type) {
    return type == PriceType::Limit || value != Price{} ? price(value) : end();
  }

  Cells& amount(Amount amount) {
    if (amount < 0) out_ += '-';
    const Amount size = amount < 0 ? -amount : amount;
    digits(static_cast<std::int64_t>(size / Price::kOne));
    PriceText space;
    const Price fraction = Price::from_millionths(static_cast<std::int64_t>(size % Price::kOne));
    return text(to_text(fraction, space).substr(1));
  }

  // yyyymmddHHMMSS.ffffff in UTC; blank for none.
  Cells& time(WallTime time) {
    using namespace std::chrono;
    if (time <= WallTime{}) return end();
    const auto midnight = floor<days>(time);
    const year_month_day date(midnight);
    const hh_mm_ss clock(floor<microseconds>(time - midnight));
    digits(int{date.year()}, 4).digits(unsigned{date.month()}, 2).digits(unsigned{date.day()}, 2);
    digits(clock.hours().count(), 2).digits(clock.minutes().count(), 2).digits(clock.seconds().count(), 2);
    out_ += '.';
    return digits(clock.subseconds().count(), 6).end();
  }

  // ReqUID
  Cells& unique_id(std::uint64_t serial, std::uint32_t host) {
    if (serial == 0) return end();
    digits(static_cast<std::int64_t>(serial));
    out_ += '.';
    return number(host);
  }

  Cells& end() {
    out_ += kCellEnd;
    return *this;
  }

 private:
  Cells& digits(std::int64_t number, std::size_t least = 1, int base = 10) {
    std::array<char, 24> space;
    const std::string_view text(space.data(),
                                std::to_chars(space.data(), space.data() + space.size(), number, base).ptr);
    out_.append(least - std::min(least, text.size()), '0').append(text);
    return *this;
  }

  std::string& out_;
};

}  // namespace

std::uint16_t error_code_of(const Reject& reject) noexcept {
  switch (reject.code) {
    case RejectCode::None:
      return 0;
    case RejectCode::Exchange:
      return static_cast<std::uint16_t>(kExchangeErrors + std::clamp<std::int64_t>(reject.actual, 0, 9999));
    case RejectCode::UnknownOrder:
      return 1;
    case RejectCode::UnknownSymbol:
    case RejectCode::UnknownLeg:
      return 4;
    case RejectCode::UnknownAccount:
    case RejectCode::NotPermitted:
      return 300;
    case RejectCode::MaxMessageRate:
      return 400;
    case RejectCode::NoLine:
      return 900;
    default:
      const bool is_risk = reject.code >= RejectCode::Halted && reject.code < RejectCode::NoLine;
      return static_cast<std::uint16_t>((is_risk ? 10'000 : 9000) + raw(reject.code));
  }
}

State state_after(RejectCode refusal) noexcept {
  switch (refusal) {
    case RejectCode::Exchange:
      return State::RefusedByExchange;
    case RejectCode::CancelledInQueue:
      return State::CancelledInQueue;
    case RejectCode::NoLine:
    case RejectCode::QueueFull:
    case RejectCode::QueueExpired:
    case RejectCode::NeverArrived:
      return State::NoLine;
    default:
      return refusal < RejectCode::NoLine ? State::FailedCheck : State::RefusedByGateway;
  }
}

ReportWriter::ReportWriter() {
  for (std::string* each : {&cells_, &items_, &frame_}) each->reserve(kMaxReportBytes);
}

std::string_view ReportWriter::frame_of(const Echo& echo) {
  const Request& request = echo.request;
  const OrderTerms& terms = request.terms;
  const bool is_new = echo.form == RequestForm::TwfNew;
  Cells cells(cells_);
  cells.letter(request.market).letter(terms.session).text(request.broker.view()).text(request.order_number.view());
  cells.letter(request.kind).unique_id(echo.serials.own, echo.host).time(echo.received).text(echo.user);
  cells.text(echo.from_ip).text(request.tags.user_data.view()).text(request.tags.client_order_id.view());
  if (is_new) {
    cells.number(raw(terms.account)).text(request.sub_account.view()).text(request.symbol.view()).end();
    cells.letter(terms.side).letter(terms.position_effect).lots(terms.qty).price(terms.price, terms.price_type);
    cells.letter(terms.price_type).letter(terms.time_in_force);
  } else {
    const PriceType type = request.kind == RequestKind::Reprice ? terms.price_type : PriceType{};
    cells.number(request.change_qty).price(type == PriceType{} ? Price{} : terms.price, type).letter(type);
  }
  if (!echo.abandoned) return finish(is_new ? ReportForm::New : ReportForm::Change, echo.serials);
  cells.number(echo.abandoned->code).text(echo.abandoned->message);
  return finish(is_new ? ReportForm::NewAbandoned : ReportForm::ChangeAbandoned, echo.serials);
}

std::string_view ReportWriter::frame_of(const Fill& fill) {
  Cells(cells_).number(static_cast<std::int64_t>(fill.key)).time(fill.time).lots(fill.qty).price(fill.price);
  return finish(ReportForm::Fill, fill.serials);
}

std::string_view ReportWriter::frame_of(const Update& update) {
  Cells cells(cells_);
  cells.state(update.order_state).state(update.request_state).number(update.error.code);
  cells.text(update.order_number.view()).lots(update.before).lots(update.after).lots(update.leaves);
  cells.time(update.time).text(update.error.message).time(update.exchange_time);
  if (update.form == ReportForm::AfterFill) {
    cells.lots(update.filled);
    update.filled_amount ? cells.amount(*update.filled_amount) : cells.end();
  } else {
    cells.price(update.price, update.price_type).letter(update.price_type).letter(update.time_in_force);
    cells.time(update.price_time);
    if (update.form == ReportForm::AfterNew) cells.letter(update.position_effect);
  }
  return finish(update.form, update.serials);
}

std::string_view ReportWriter::finish(ReportForm form, const Serials& serials) {
  cells_.pop_back();
  items_.clear();
  ItemWriter(items_).count(raw(form)).count(serials.own).count(serials.reference).string(cells_);
  frame_.clear();
  append_frame(frame_, Function::Orders, items_);
  return frame_;
}

// The fields are in the order in which frame_of() writes them.
std::string layouts() {
  const std::string echo =
      "C1\tMarket\nC1\tSessionId\nC7\tBrkId\nC5\tOrdNo\nC1\tKind\nC0\tReqUID\nTs\tCrTime\nC32\tUserId\nC0\tFromIp\n"
      "C16\tUsrDef\nC16\tClOrdId\n";
  const std::string of_new = echo +
                             "U4\tIvacNo\nC10\tSubacNo\nC40\tSymbol\nC5\tSalesNo\nC1\tSide\nC1\tIniPosEff\nU2\tIniQty\n"
                             "S8.9\tPri\nC1\tPriType\nC1\tIniTimeInForce\n";
  const std::string of_change = echo + "S4\tChgQty\nS8.9\tChgPri\nC1\tChgPriType\n";
  const std::string error = "U2\tErrCode\nC0\tMessage\n";
  const std::string update =
      "U1H\tOrdSt\nU1H\tReqSt\nU2\tErrCode\nC5\tOrdNo\nU2\tBeforeQty\nU2\tAfterQty\nU2\tLeavesQty\nTs\tUpdateTime\n"
      "C0\tMessage\n";
  const std::string last = "Ts\tLastExgTime\nS8.9\tLastPri\nC1\tLastPriType\nC1\tLastTimeInForce\nTs\tLastPriTime\n";
  const auto form = [](const std::string& name, const std::string& fields) {
    return "RPT." + name + "{\n" + fields + "}\n";
  };
  return request_layouts() + form("TwfNew:ini", of_new) + form("TwfNew:abandon", of_new + error) +
         form("TwfChg", of_change) + form("TwfChg:abandon", of_change + error) +
         form("TwfFil:rpt", "U8\tMatchKey\nTs\tMatchTime\nU2\tMatchQty\nS8.9\tMatchPri\n") +
         form("TwfOrd:TwfNew", update + last + "C1\tPosEff\n") + form("TwfOrd:TwfChg", update + last) +
         form("TwfOrd:TwfFil", update + "Ts\tLastFilledTime\nU2\tCumQty\nS8.9\tCumAmt\n");
}

}  // namespace ordergate::rc
