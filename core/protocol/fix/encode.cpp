#include "core/protocol/fix/encode.hpp"

#include "core/protocol/fix/choices.hpp"
#include "core/protocol/fix/echo.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/reasons.hpp"
#include "core/protocol/fix/tags.hpp"

namespace ordergate::fix {
namespace {

// Writes the body first, because BodyLength depends on it. BeginString and BodyLength then go into the room before it.
class Writer {
 public:
  Writer(Space& space, const Header& header, MsgType type) noexcept
      : body_(space.data() + kPreambleBytes), at_(body_), end_(space.data() + space.size()) {
    text(Tag::MsgType, letters_of(type).view());
    text(Tag::SenderCompId, header.sender);
    text(Tag::TargetCompId, header.target);
    number(Tag::MsgSeqNum, header.seq);
    time(Tag::SendingTime, std::max(header.resent.value_or(header.sent), header.sent));
    if (!header.resent) return;
    letter(Tag::PossDupFlag, 'Y');
    time(Tag::OrigSendingTime, header.sent);
  }

  // An empty text and a zero letter are left out.
  void text(Tag tag, std::string_view value) noexcept {
    if (value.empty()) return;
    open(tag, value.size());
    at_ += value.copy(at_, value.size());
    *at_++ = kSoh;
  }
  void letter(Tag tag, char value) noexcept { text(tag, {&value, value == 0 ? 0U : 1U}); }

  // A Text that is too long ends at a word, with three dots.
  void sentence(std::string_view value) noexcept {
    if (value.size() <= kMaxTextBytes) return text(Tag::Text, value);
    constexpr std::string_view kDots = "...";
    constexpr std::size_t kRoom = kMaxTextBytes - kDots.size();
    std::array<char, kMaxTextBytes> space{};
    std::size_t size = value.copy(space.data(), std::min(value.rfind(' ', kRoom), kRoom));
    size += kDots.copy(&space[size], kDots.size());
    text(Tag::Text, {space.data(), size});
  }

  // Whole fields, each with its delimiter.
  void fields(std::string_view text) noexcept {
    assert(text.size() < static_cast<std::size_t>(end_ - at_));
    at_ += text.copy(at_, text.size());
  }

  void number(Tag tag, std::uint64_t value, int base = 10) noexcept {
    open(tag, kValueBytes);
    at_ = std::to_chars(at_, end_, value, base).ptr;
    *at_++ = kSoh;
  }

  void price(Tag tag, Price value) noexcept {
    PriceText space;
    text(tag, to_text(value, space));
  }

  void time(Tag tag, WallTime value) noexcept {
    using namespace std::chrono;
    const auto today = floor<days>(value);
    const year_month_day date(today);
    const auto ms = static_cast<unsigned>(floor<milliseconds>(value - today).count());
    open(tag, kValueBytes);
    digits<4>(static_cast<unsigned>(static_cast<int>(date.year())));
    digits<2>(static_cast<unsigned>(date.month()));
    digits<2>(static_cast<unsigned>(date.day()), '-');
    digits<2>(ms / 3'600'000, ':');
    digits<2>(ms / 60'000 % 60, ':');
    digits<2>(ms / 1000 % 60, '.');
    digits<3>(ms % 1000, kSoh);
  }

  std::string_view finish() noexcept {
    char* begin = body_;
    *--begin = kSoh;
    for (auto size = at_ - body_; size != 0; size /= 10) *--begin = static_cast<char>('0' + size % 10);
    constexpr std::string_view kOpening = "8=FIX.4.4\0019=";
    begin -= kOpening.size();
    kOpening.copy(begin, kOpening.size());
    const unsigned sum = check_sum({begin, at_});
    open(Tag::CheckSum, 3);
    digits<3>(sum, kSoh);
    return {begin, at_};
  }

 private:
  static constexpr std::size_t kPreambleBytes = 24;
  static constexpr std::size_t kValueBytes = 24;

  void open(Tag tag, [[maybe_unused]] std::size_t value_bytes) noexcept {
    assert(value_bytes + 8 < static_cast<std::size_t>(end_ - at_));
    at_ = std::to_chars(at_, end_, raw(tag)).ptr;
    *at_++ = '=';
  }

  template <std::size_t Count>
  void digits(unsigned value, char then = 0) noexcept {
    for (std::size_t i = Count; i-- > 0; value /= 10) at_[i] = static_cast<char>('0' + value % 10);
    at_ += Count;
    if (then != 0) *at_++ = then;
  }

  char* body_;
  char* at_;
  char* end_;
};

std::string_view or_else(std::string_view text, std::string_view stand_in) noexcept {
  return text.empty() ? stand_in : text;
}

// One report for the whole combination. An engine without a dictionary rejects a repeating group, so it gets the legs
// of a fill as Text, which a fill has no other use for.
void write_legs(Writer& writer, const Report& report) noexcept {
  const auto combination = parse_combination(report.symbol.view());
  if (!combination) return;
  const std::array sides = leg_sides(combination->kind, report.side == side_of(Side::Buy) ? Side::Buy : Side::Sell);
  const bool has_prices = report.last_qty && (report.flags & Report::kHasLegPrices) != 0;
  writer.text(Tag::SecurityType, "MLEG");
  writer.letter(Tag::MultiLegReportingType, '3');
  if ((report.flags & Report::kLegGroup) != 0) {
    writer.number(Tag::NoLegs, sides.size());
    for (std::size_t leg = 0; leg < sides.size(); ++leg) {
      writer.text(Tag::LegSymbol, combination->legs[leg].view());
      writer.number(Tag::LegRatioQty, 1);
      writer.letter(Tag::LegSide, side_of(sides[leg]));
      if (has_prices) writer.price(Tag::LegLastPx, report.leg_last_px[leg]);
    }
  } else if (has_prices) {
    const auto verb = [](Side side) { return side == Side::Buy ? "buy " : "sell "; };
    const auto& [first, second] = combination->legs;
    Sentence space;
    writer.sentence(fill_in(space, {verb(sides[0]), first.view(), " @ %L, ", verb(sides[1]), second.view(), " @ %A"},
                            {{}, report.leg_last_px[0].millionths, report.leg_last_px[1].millionths}));
  }
}

void write_execution(Writer& writer, const Report& report, const ReportDetail& detail, const Reject& reject) noexcept {
  const bool is_status = report.exec_type == ExecType::OrderStatus;
  if ((detail.flags & ReportDetail::kMassStatus) != 0) {
    writer.text(Tag::MassStatusReqId, report.other_id.view());
    writer.number(Tag::TotNumReports, detail.total);
    writer.letter(Tag::LastRptRequested, (detail.flags & ReportDetail::kLast) != 0 ? 'Y' : 'N');
  } else {
    writer.text(is_status ? Tag::OrdStatusReqId : Tag::OrigClOrdId, report.other_id.view());
  }
  writer.number(Tag::ExecId, report.exec_id, 16);
  writer.letter(Tag::ExecType, raw(report.exec_type));
  writer.letter(Tag::OrdStatus, raw(report.ord_status));
  if (report.exec_type == ExecType::Rejected || (is_status && reject)) {
    writer.number(Tag::OrdRejReason, ord_rej_reason(reject));
  }
  if (report.exec_type == ExecType::Restated) writer.letter(Tag::ExecRestatementReason, '4');  // the broker's option
  writer.text(Tag::ExecRestatementReason, exec_restatement_reason(detail.cause));
  if (report.account != AccountId{}) writer.number(Tag::Account, raw(report.account));
  writer.text(Tag::Symbol, or_else(report.symbol.view(), "[N/A]"));
  writer.letter(Tag::Side, report.side == 0 ? side_of({}) : report.side);
  writer.number(Tag::OrderQty, report.order_qty.lots);
  writer.letter(Tag::OrdType, kOrdType.to_fix(raw(report.price_type)));
  if (report.price_type == PriceType::Limit || report.price != Price{}) writer.price(Tag::Price, report.price);
  writer.letter(Tag::TimeInForce, kTimeInForce.to_fix(raw(report.time_in_force)));
  if (report.last_qty) {
    writer.number(Tag::LastQty, report.last_qty.lots);
    writer.price(Tag::LastPx, report.last_px);
  }
  writer.number(Tag::LeavesQty, report.leaves_qty.lots);
  writer.number(Tag::CumQty, report.cum_qty.lots);
  writer.price(Tag::AvgPx, report.avg_px);
  if (report.trade_date != TradeDate{}) writer.number(Tag::TradeDate, raw(report.trade_date));
  if ((report.flags & Report::kCombination) != 0) write_legs(writer, report);
  if ((report.flags & Report::kCopy) != 0) writer.letter(Tag::CopyMsgIndicator, 'Y');
}

void write_cancel_reject(Writer& writer, const Report& report, const Reject& reject) noexcept {
  writer.text(Tag::OrigClOrdId, report.other_id.view());
  writer.letter(Tag::OrdStatus, raw(report.ord_status));
  writer.letter(Tag::CxlRejResponseTo, report.answers == MsgType::OrderCancelRequest ? '1' : '2');
  writer.number(Tag::CxlRejReason, cxl_rej_reason(reject));
}

void write_mass_cancel(Writer& writer, const Report& report, const Reject& reject) noexcept {
  writer.number(Tag::OrderId, report.exec_id, 16);
  writer.letter(Tag::MassCancelRequestType, report.mass_cancel_type);
  writer.letter(Tag::MassCancelResponse, reject ? '0' : report.mass_cancel_type);
  // Some dictionaries take this field for one character, so "other" (99) is left to Text.
  if (reject.code == RejectCode::Unsupported) writer.letter(Tag::MassCancelRejectReason, '0');
  if (reject.code == RejectCode::UnknownSymbol) writer.letter(Tag::MassCancelRejectReason, '1');
  writer.text(Tag::Symbol, report.symbol.view());
  writer.letter(Tag::Side, report.side);
}

// What a RequestForPositionsAck and a PositionReport both have.
void write_position_answer(Writer& writer, const Report& report, const ReportDetail& detail,
                           const Reject& reject) noexcept {
  constexpr unsigned kNoPositions = 2;
  writer.number(Tag::PosMaintRptId, report.exec_id, 16);
  writer.text(Tag::PosReqId, report.cl_ord_id.view());
  writer.number(Tag::TotalNumPosReports, detail.total);
  writer.number(Tag::PosReqResult, !reject && detail.total == 0 ? kNoPositions : pos_req_result(reject));
  writer.number(Tag::Account, raw(report.account));
  writer.letter(Tag::AccountType, detail.account_type);
  writer.text(Tag::Symbol, report.symbol.view());
  if (report.type == MsgType::RequestForPositionsAck) writer.letter(Tag::PosReqStatus, reject ? '2' : '0');
}

// FIX requires settlement prices. The gateway has only the reference price, which it marks as theoretical.
void write_position(Writer& writer, const Report& report, const ReportDetail& detail) noexcept {
  const auto lots = static_cast<std::uint64_t>(detail.position);
  writer.letter(Tag::PosReqType, '0');
  writer.number(Tag::ClearingBusinessDate, raw(report.trade_date));
  writer.price(Tag::SettlPrice, report.price);
  writer.letter(Tag::SettlPriceType, '2');
  writer.price(Tag::PriorSettlPrice, report.price);
  writer.number(Tag::NoPositions, 1);
  writer.text(Tag::PosType, "TOT");
  writer.number(Tag::LongQty, detail.position > 0 ? lots : 0);
  writer.number(Tag::ShortQty, detail.position < 0 ? 0 - lots : 0);
}

std::string_view text_of(const Report& report, const ReportDetail& detail, const Reject& reject,
                         Sentence& space) noexcept {
  if ((report.flags & Report::kInDoubt) != 0) return "in doubt: the line dropped; the answer follows when it is back";
  if (reject) return explain(reject, space);
  if ((detail.flags & ReportDetail::kMassStatus) != 0 && detail.total == 0) return "no open orders";
  return explain(detail.cause, detail.exchange_status, space);
}

// Writes a notice's header and fields, up to its Text. The result is empty if the notice is no message.
struct NoticeWriter {
  using Result = std::optional<Writer>;

  Space& space;
  const Header& header;

  Result operator()(const Counted&) const noexcept { return std::nullopt; }
  Result operator()(const ResendWanted&) const noexcept { return std::nullopt; }

  Result operator()(const Logon& logon) const noexcept {
    Writer writer(space, header, MsgType::Logon);
    writer.letter(Tag::EncryptMethod, '0');
    writer.number(Tag::HeartBtInt, logon.heartbeat_s);
    if (logon.resets_sequence) writer.letter(Tag::ResetSeqNumFlag, 'Y');
    return writer;
  }

  Result operator()(const Heartbeat& heartbeat) const noexcept {
    Writer writer(space, header, MsgType::Heartbeat);
    writer.text(Tag::TestReqId, heartbeat.test_req_id.view());
    return writer;
  }

  Result operator()(const TestRequest& request) const noexcept {
    Writer writer(space, header, MsgType::TestRequest);
    writer.text(Tag::TestReqId, request.test_req_id.view());
    return writer;
  }

  Result operator()(const ResendRequest& request) const noexcept {
    Writer writer(space, header, MsgType::ResendRequest);
    writer.number(Tag::BeginSeqNo, request.begin_seq);
    writer.number(Tag::EndSeqNo, request.end_seq);
    return writer;
  }

  Result operator()(const GapFill& fill) const noexcept {
    Writer writer(space, header, MsgType::SequenceReset);
    writer.letter(Tag::GapFillFlag, 'Y');
    writer.number(Tag::NewSeqNo, fill.new_seq);
    return writer;
  }

  Result operator()(const SessionReject& reject) const noexcept {
    Writer writer(space, header, MsgType::Reject);
    writer.number(Tag::RefSeqNum, reject.ref_seq);
    if (reject.tag != 0) writer.number(Tag::RefTagId, reject.tag);
    writer.text(Tag::RefMsgType, reject.ref_type.view());
    writer.number(Tag::SessionRejectReason, reason_code(reject.why));
    return writer;
  }

  Result operator()(const BusinessReject& reject) const noexcept {
    Writer writer(space, header, MsgType::BusinessMessageReject);
    writer.number(Tag::RefSeqNum, reject.ref_seq);
    writer.text(Tag::RefMsgType, or_else(reject.ref_type.view(), "U"));
    writer.text(Tag::BusinessRejectRefId, reject.ref_id.view());
    writer.number(Tag::BusinessRejectReason, reason_code(reject.why));
    return writer;
  }

  Result operator()(const Logout&) const noexcept { return Writer(space, header, MsgType::Logout); }
};

}  // namespace

std::string_view encode(Space& space, const Header& header, const Notice& notice) noexcept {
  std::optional<Writer> writer = std::visit(NoticeWriter{space, header}, notice);
  if (!writer) return {};
  Sentence sentence;
  writer->sentence(explain(notice, sentence));
  return writer->finish();
}

std::string_view encode(Space& space, const Header& header, const Report& report, const ReportDetail& detail) noexcept {
  const Reject reject{report.reject, report.reject_limit, report.reject_actual};
  const EchoParts echo = EchoParts::of(detail.echo.view());
  Writer writer(space, header, report.type);
  writer.fields(echo.address);
  if (report.type == MsgType::RequestForPositionsAck || report.type == MsgType::PositionReport) {
    writer.fields(echo.parties);
    write_position_answer(writer, report, detail, reject);
    if (report.type == MsgType::PositionReport) write_position(writer, report, detail);
  } else {
    writer.text(Tag::ClOrdId, report.cl_ord_id.view());
    if (report.type != MsgType::OrderMassCancelReport)
      writer.text(Tag::OrderId, or_else(report.order_number.view(), "NONE"));
    if (report.type == MsgType::OrderMassCancelReport) {
      write_mass_cancel(writer, report, reject);
    } else if (report.type == MsgType::ExecutionReport) {
      writer.fields(echo.parties);
      writer.fields(echo.session);
      write_execution(writer, report, detail, reject);
    } else {
      write_cancel_reject(writer, report, reject);
    }
    writer.time(Tag::TransactTime, detail.exchange_time != WallTime{} ? detail.exchange_time : header.sent);
  }
  Sentence sentence;
  writer.sentence(text_of(report, detail, reject, sentence));
  return writer.finish();
}

}  // namespace ordergate::fix
