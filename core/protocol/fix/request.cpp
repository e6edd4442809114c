#include "core/protocol/fix/request.hpp"

#include "core/base/text.hpp"
#include "core/protocol/fix/choices.hpp"
#include "core/protocol/fix/values.hpp"

namespace ordergate::fix {
namespace {

// An order that is carried out without these is not the one that was asked for.
constexpr std::array kInstructions{Tag::ExecInst,
                                   Tag::StopPx,
                                   Tag::MinQty,
                                   Tag::MaxFloor,
                                   Tag::MaxShow,
                                   Tag::EffectiveTime,
                                   Tag::DiscretionOffsetValue};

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
    require(Tag::ClOrdId);
    label(Tag::ClOrdId, request_.cl_ord_id);
    label(type == MsgType::OrderStatusRequest ? Tag::OrdStatusReqId : Tag::OrigClOrdId, request_.other_id);
    label(Tag::Symbol, request_.symbol);
    request_.terms = {.side = Side{choose(kSide)}, .price_type = {}, .time_in_force = {}};
    if (message_.has(Tag::Side)) request_.side = message_[Tag::Side].front();
    if (const std::string_view time = message_[Tag::TransactTime]; !time.empty() && !to_time(time)) {
      blame(Why::BadFormat, Tag::TransactTime);
    }
    read_t0();

    if (type == MsgType::OrderCancelRequest || type == MsgType::OrderCancelReplaceRequest) require(Tag::OrigClOrdId);
    if (type == MsgType::NewOrderSingle || type == MsgType::OrderCancelReplaceRequest) read_terms();
    if (type == MsgType::NewOrderSingle) complete_new_order();
    if (type == MsgType::OrderMassCancelRequest) read_mass_cancel();
    return fault_;
  }

 private:
  void read_terms() noexcept {
    OrderTerms& terms = request_.terms;
    terms.price_type = PriceType{choose(kOrdType)};
    terms.time_in_force = TimeInForce{choose(kTimeInForce)};
    terms.position_effect = choose(kPositionEffect);
    if (message_.has(Tag::Account)) {
      terms.account = AccountId{to_number(message_[Tag::Account]).value_or(0)};
      if (terms.account == AccountId{}) refuse(RejectCode::UnknownAccount, Tag::Account);
    }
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
#pragma GCC unroll 8  // so that each tag's place is a constant
    for (const Tag tag : kInstructions) {
      if (message_.has(tag) && (tag == Tag::ExecInst || Price::parse(message_[tag]) != Price{})) {
        refuse(RejectCode::Unsupported, tag);
      }
    }
  }

  void complete_new_order() noexcept {
    require(Tag::Symbol);
    require(Tag::Side);
    require(Tag::OrderQty);
    require(Tag::OrdType);
    // An order that names several sessions goes to whichever is open.
    if (message_.has(Tag::TradingSessionId) && to_number(message_[Tag::NoTradingSessions]).value_or(1) <= 1) {
      request_.terms.session = session_named(message_[Tag::TradingSessionId]);
    }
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
