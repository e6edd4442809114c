#include "core/protocol/fix/decode.hpp"

#include "core/base/text.hpp"
#include "core/protocol/fix/choices.hpp"
#include "core/protocol/fix/echo.hpp"
#include "core/protocol/fix/fields.hpp"
#include "core/protocol/fix/instrument.hpp"

namespace ordergate::fix {
namespace {

// The PartyRoles that say for whom an order is.
constexpr std::uint32_t kGiveUpClearingFirm = 14;
constexpr std::uint32_t kCustomerAccount = 24;
constexpr std::uint32_t kPositionAccount = 38;

// Stands for an OrderID that no order can have.
constexpr OrderNumber kNoSuchOrder{{'?', '?', '?', '?', '?'}};

// FIX 4.4 leaves the names to the two parties. 1 and 6 are those of later versions.
TradingSession session_named(std::string_view name) noexcept {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view each) { return equal_ignoring_case(each, name); });
  };
  if (is_among({"N", "1", "DAY", "REGULAR"})) return TradingSession::Day;
  const bool after_hours = is_among({"A", "6", "AFTER_HOURS", "AFTER-HOURS", "AFTERHOURS", "NIGHT"});
  return after_hours ? TradingSession::AfterHours : kUnknownSession;
}

class Decoder {
 public:
  Decoder(const Message& message, Request& request) noexcept : message_(message), request_(request) {}

  Fault run() noexcept {
    const MsgType type = request_.type = message_.type();
    is_inquiry(type) ? read_inquiry() : read_id(Tag::ClOrdId);
    label(type == MsgType::OrderStatusRequest ? Tag::OrdStatusReqId : Tag::OrigClOrdId, request_.other_id);
    label(Tag::Symbol, request_.symbol);
    request_.terms = {.side = Side{choose(kSide)}, .price_type = {}, .time_in_force = {}};
    if (message_.has(Tag::Side)) request_.side = message_[Tag::Side].front();
    if (const std::string_view time = message_[Tag::TransactTime]; !time.empty() && !to_time(time)) {
      blame(Why::BadFormat, Tag::TransactTime);
    }
    read_t0();
    if (message_.has(Tag::Account)) name_account(Tag::Account, message_[Tag::Account]);
    if (type != MsgType::NewOrderSingle) read_order_id();
    if (message_.has_rare_fields()) read_rare_fields();
    if (is_inquiry(type) && (covers_all_instruments() || request_.symbol.view() == "[N/A]")) request_.symbol = {};

    if (type == MsgType::OrderCancelRequest || type == MsgType::OrderCancelReplaceRequest) require(Tag::OrigClOrdId);
    if (type == MsgType::NewOrderSingle || type == MsgType::OrderCancelReplaceRequest) read_terms();
    if (type == MsgType::NewOrderSingle) complete_new_order();
    if (type == MsgType::OrderMassCancelRequest) read_mass_cancel();
    return fault_;
  }

 private:
  void read_id(Tag tag) noexcept {
    require(tag);
    label(tag, request_.cl_ord_id);
  }

  [[gnu::noinline]] void read_inquiry() noexcept {
    if (request_.type == MsgType::OrderMassStatusRequest) {
      read_id(Tag::MassStatusReqId);
      require(Tag::MassStatusReqType);
      const auto scope = to_number(message_[Tag::MassStatusReqType]);
      if (scope == 1U && !names_instrument()) blame(Why::ConditionalTagMissing, Tag::Symbol);
      if (scope == 6U && !message_.has(Tag::TradingSessionId)) blame(Why::ConditionalTagMissing, Tag::TradingSessionId);
      if (scope != 1U && scope != 6U && scope != 7U) refuse(RejectCode::Unsupported, Tag::MassStatusReqType);
      return;
    }
    read_id(Tag::PosReqId);
    require(Tag::PosReqType);
    if (to_number(message_[Tag::PosReqType]) != 0U) refuse(RejectCode::Unsupported, Tag::PosReqType);
    if (message_.has(Tag::Side)) refuse(RejectCode::Unsupported, Tag::Side);
    request_.account_type = static_cast<char>('0' + to_number(message_[Tag::AccountType]).value_or(1) % 10);
  }

  bool names_instrument() const noexcept { return message_.has(Tag::Symbol) || message_.has(Tag::SecurityId); }

  // Before the exchange has answered, an engine has only the NONE of our own reports to give.
  void read_order_id() noexcept {
    const std::string_view id = message_[Tag::OrderId];
    if (!id.empty() && id != "NONE") request_.order_number = OrderNumber::parse(id).value_or(kNoSuchOrder);
  }

  void name_account(Tag tag, std::string_view text) noexcept {
    const AccountId account{to_number(text).value_or(0)};
    AccountId& named = request_.terms.account;
    if (named != AccountId{} && named != account) return refuse(RejectCode::Unsupported, tag);
    if (account == AccountId{}) return refuse(RejectCode::UnknownAccount, tag);
    named = account;
  }

  [[gnu::noinline]] void read_rare_fields() noexcept {
    const MsgType type = request_.type;
    request_.echo = echo_of(message_);
    // These two only point at an order, so no instruction that they repeat from it can get lost.
    const bool instructs = type != MsgType::OrderCancelRequest && type != MsgType::OrderStatusRequest;
    if (instructs && message_.unsupported() != Tag{}) refuse(RejectCode::Unsupported, message_.unsupported());
    read_parties(instructs);
    if (instructs) read_sessions();
    const Tag date = type == MsgType::RequestForPositions ? Tag::ClearingBusinessDate : Tag::TradeDate;
    if (instructs) request_.trade_date = TradeDate{to_date(message_[date]).value_or(0)};
    if (fault_ || covers_all_instruments()) return;
    if (const Tag misfit = read_instrument(message_, request_); misfit != Tag{})
      refuse(RejectCode::UnknownSymbol, misfit);
  }

  // FIX has the type of a mass request give its scope, and some engines fill in an instrument all the same.
  bool covers_all_instruments() const noexcept {
    if (request_.type == MsgType::OrderMassCancelRequest) return message_[Tag::MassCancelRequestType] != "1";
    return request_.type == MsgType::OrderMassStatusRequest && to_number(message_[Tag::MassStatusReqType]) != 1U;
  }

  void read_parties(bool instructs) noexcept {
    std::string_view id;
    for_each_field(message_.parties(), [&](Tag tag, std::string_view value) {
      if (tag == Tag::PartyId) id = value;
      const std::uint32_t role = tag == Tag::PartyRole ? to_number(value).value_or(0) : 0;
      if (role == kCustomerAccount || role == kPositionAccount) name_account(Tag::PartyId, id);
      if (role == kGiveUpClearingFirm && instructs) refuse(RejectCode::Unsupported, Tag::PartyRole);
    });
  }

  // A request that names both sessions is for whichever is open.
  void read_sessions() noexcept {
    if (!message_.has(Tag::TradingSessionId)) return;
    const MsgType type = request_.type;
    if (type == MsgType::OrderMassCancelRequest || type == MsgType::RequestForPositions) {
      return refuse(RejectCode::Unsupported, Tag::TradingSessionId);
    }
    TradingSession& session = request_.terms.session = session_named(message_[Tag::TradingSessionId]);
    for_each_field(message_.trading_sessions(), [&](Tag tag, std::string_view name) {
      if (tag != Tag::TradingSessionId || session == kUnknownSession) return;
      const TradingSession next = session_named(name);
      if (next != session) session = next == kUnknownSession ? next : TradingSession::Unstated;
    });
  }

  void read_terms() noexcept {
    OrderTerms& terms = request_.terms;
    terms.price_type = PriceType{choose(kOrdType)};
    terms.time_in_force = TimeInForce{choose(kTimeInForce)};
    terms.position_effect = choose(kPositionEffect);
    if (const auto qty = decimal(Tag::OrderQty, RejectCode::BadQty)) {
      const std::int64_t lots = qty->millionths / Price::kOne;
      const bool fits = lots * Price::kOne == qty->millionths && lots > 0 && lots <= Qty::kMaxLots;
      fits ? static_cast<void>(terms.qty = {static_cast<std::uint16_t>(lots)})
           : refuse(RejectCode::BadQty, Tag::OrderQty);
    }
    if (terms.price_type == PriceType::Market || terms.price_type == PriceType::ProtectedMarket) {
      if (!message_.has(Tag::TimeInForce)) terms.time_in_force = TimeInForce::Ioc;  // the exchange has no resting one
    } else if (const auto price = decimal(Tag::Price, RejectCode::BadPrice)) {
      terms.price = *price;
      request_.has_price = true;
    }
  }

  void complete_new_order() noexcept {
    if (!names_instrument()) blame(Why::TagMissing, Tag::Symbol);
    require(Tag::Side);
    require(Tag::OrderQty);
    require(Tag::OrdType);
    if (request_.terms.position_effect == 0) request_.terms.position_effect = OrderTerms{}.position_effect;
    if (!message_.has(Tag::TimeInForce) && request_.terms.time_in_force == TimeInForce{}) {
      request_.terms.time_in_force = TimeInForce::Rod;
    }
    if (request_.terms.price_type == PriceType::Limit && !message_.has(Tag::Price)) {
      blame(Why::ConditionalTagMissing, Tag::Price);
    }
  }

  void read_mass_cancel() noexcept {
    require(Tag::MassCancelRequestType);
    choose(kMassCancelType);
    if (!fault_) request_.mass_cancel_type = message_[Tag::MassCancelRequestType].front();
    if (request_.mass_cancel_type == '1' && request_.symbol.empty()) blame(Why::ConditionalTagMissing, Tag::Symbol);
  }

  void read_t0() noexcept {
    if (!message_.has(Tag::T0)) return;
    const auto ns = parse_integer<std::int64_t>(message_[Tag::T0]);
    ns > 0 ? static_cast<void>(request_.t0 = Stamp(Nanos(*ns))) : blame(Why::BadFormat, Tag::T0);
  }

  // Zero if it is absent or can't be had.
  char choose(const Choice& choice) noexcept {
    const std::string_view text = message_[choice.tag];
    if (text.empty()) return 0;
    if (const char ours = choice.from_fix(text[0]); ours != 0 && text.size() == 1) return ours;
    if (text.size() != 1) blame(Why::BadFormat, choice.tag);
    if (choice.defined.find(text) == std::string_view::npos) blame(Why::BadValue, choice.tag);
    refuse(choice.refusal, choice.tag);
    return 0;
  }

  std::optional<Price> decimal(Tag tag, RejectCode refusal) noexcept {
    const std::string_view text = message_[tag];
    if (text.empty()) return std::nullopt;
    if (const auto whole = tag == Tag::OrderQty ? to_number(text) : std::nullopt)
      return Price::from_millionths(*whole * Price::kOne);
    const auto value = text.starts_with('+') ? std::nullopt : Price::parse(text);
    if (!value) is_decimal(text) ? refuse(refusal, tag) : blame(Why::BadFormat, tag);
    return value;
  }

  template <std::size_t N>
  void label(Tag tag, FixedText<N>& target) noexcept {
    if (!target.assign(message_[tag])) blame(Why::BadLabel, tag);
  }

  void require(Tag tag) noexcept {
    if (!message_.has(tag)) blame(Why::TagMissing, tag);
  }

  void blame(Why why, Tag tag) noexcept {
    if (!fault_) fault_ = {why, tag};
  }

  void refuse(RejectCode code, Tag tag) noexcept {
    if (request_.unsupported != RejectCode::None) return;
    request_.unsupported = code;
    request_.unsupported_tag = tag;
  }

  const Message& message_;
  Request& request_;
  Fault fault_;
};

}  // namespace

[[gnu::flatten]] Fault decode(const Message& message, Request& request) noexcept {
  return Decoder(message, request).run();
}

}  // namespace ordergate::fix
