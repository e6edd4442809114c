#include "core/protocol/fix/reasons.hpp"

#include "core/protocol/tmp/values.hpp"

namespace ordergate::fix {
namespace {

namespace status = tmp::status;

constexpr unsigned kOther = 99;

struct Reason {
  Why why;
  unsigned code;
  std::string_view text;  // %l stands for the tag, or the MsgSeqNum expected; %a for the one received
};

constexpr auto kReasons = std::to_array<Reason>({
    {Why::InvalidTag, 0, "Invalid tag number"},
    {Why::TagMissing, 1, "Required tag missing: %l"},
    {Why::TagNotForType, 2, "Tag not defined for this message type: %l"},
    {Why::NoValue, 4, "Tag specified without a value: %l"},
    {Why::BadValue, 5, "Value is incorrect (out of range) for tag %l"},
    {Why::BadFormat, 6, "Incorrect data format for tag %l"},
    {Why::Encrypted, 7, "Decryption problem: EncryptMethod must be 0"},
    {Why::CompId, 9, "CompID problem: tag %l is not that of the Logon"},
    {Why::SendingTime, 10, "SendingTime accuracy problem: it is over 2 minutes from the gateway's clock, in UTC"},
    {Why::InvalidMsgType, 11, "Invalid MsgType"},
    {Why::TagRepeated, 13, "Tag appears more than once: %l"},
    {Why::TagOutOfOrder, 14, "Tag specified out of required order: %l"},
    {Why::GroupOutOfOrder, 15, "Repeating group fields out of order: %l"},
    {Why::GroupCount, 16, "Incorrect NumInGroup count for repeating group %l"},
    {Why::BadLabel, 5, "Tag %l must be printable ASCII: up to 48 characters, or 40 for Symbol"},
    {Why::LowersSequence, 5, "Attempt to lower the sequence number with NewSeqNo"},
    {Why::ThirdParty, 9, "CompID problem: there is no third-party routing, so leave out tag %l"},
    {Why::OrigSendingTime, 10, "SendingTime accuracy problem: OrigSendingTime is after SendingTime"},
    {Why::UnsupportedType, 3, "Unsupported message type; the gateway takes D, F, G, H and q"},
    {Why::ConditionalTagMissing, 5, "Conditionally required field missing: %l"},
    {Why::MayHaveBeenSent, 0,
     "Not sent again: it is from before a power cut or the roll, and may have been carried out. Reconcile"},
    {Why::OverMessageRate, 0, "Over your max_messages_per_second; send it again later"},
    {Why::Version, kOther, "Incorrect BeginString; the gateway speaks FIX.4.4"},
    {Why::SequenceTooLow, kOther, "MsgSeqNum too low, expecting %l but received %a"},
    {Why::Silent, kOther, "No answer to a TestRequest"},
    {Why::LoggedOnAlready, kOther, "The session is logged on already"},
    {Why::ResetNotFromOne, kOther, "A Logon with ResetSeqNumFlag must have MsgSeqNum 1"},
    {Why::Credentials, kOther, "Wrong CompID, user or password"},
    {Why::Stopping, kOther, "The gateway is stopping"},
    {Why::Revoked, kOther, "The session or its user has been revoked"},
    {Why::DayEnded, kOther, "A new trading day begins, with both sequence numbers at 1"},
    {Why::GapNotFilled, kOther,
     "MsgSeqNum %l has not come after three ResendRequests; if it was sent, its BodyLength or CheckSum is wrong"},
    {Why::ExpectsTooMuch, kOther, "NextExpectedMsgSeqNum too high, the gateway's next is %l but received %a"},
    {Why::YesterdaysNumbers, kOther,
     "Your sequence numbers are from an earlier trading day; start both at 1, and today's reports will be resent"},
});

// These codes have their own wording in FIX, because the usual one names fields of the gateway's native protocol.
constexpr auto kFixWordings = std::to_array<std::pair<RejectCode, std::string_view>>({
    {RejectCode::BadSide, "Side must be 1 or 2"},
    {RejectCode::BadQty, "OrderQty must be a whole number from 1 to 65535"},
    {RejectCode::BadPrice, "Price has more decimals than the instrument, or is too large"},
    {RejectCode::BadPriceType, "OrdType must be 2 (limit), 1 (market) or K (market with protection)"},
    {RejectCode::BadTimeInForce, "TimeInForce must be 0, 3 or 4, and not 0 for a market order"},
    {RejectCode::BadPositionEffect, "PositionEffect must be O or C"},
    {RejectCode::BadSession, "TradingSessionID must be DAY or AFTER_HOURS"},
    {RejectCode::UnknownAccount, "Account is missing, or is not one of yours"},
    {RejectCode::UnknownOrder, "this session has no order with that ClOrdID today"},
    {RejectCode::TooLate, "the order is finished"},
    {RejectCode::PriceAndQty, "the exchange cannot change price and quantity at once; send one replace for each"},
    {RejectCode::NothingToReduce, "OrderQty %a is not below the order's %l, and the exchange cannot raise a quantity"},
});

Reason reason_of(Why why) noexcept {
  const auto* found = std::ranges::find(kReasons, why, &Reason::why);
  return found == kReasons.end() ? Reason{why, kOther, {}} : *found;
}

bool is_exchanges(const Reject& reject, std::initializer_list<std::int64_t> statuses) noexcept {
  return reject.code == RejectCode::Exchange && std::ranges::count(statuses, reject.actual) != 0;
}

std::string_view text_of(Why why, std::uint32_t tag_or_expected, std::uint32_t received, Sentence& space) noexcept {
  return fill_in(space, {reason_of(why).text}, {{}, tag_or_expected, received});
}

}  // namespace

unsigned reason_code(Why why) noexcept { return reason_of(why).code; }

unsigned ord_rej_reason(const Reject& reject) noexcept {
  using enum RejectCode;
  if (reject.code >= PriceLimit && reject.code <= NoMargin) return 3;
  if (reject.code == NoLine || reject.code == MarketClosed || is_exchanges(reject, {status::kClosed, status::kNotOpen}))
    return 2;
  switch (reject.code) {
    case UnknownSymbol:
    case BadCombination:
    case UnknownLeg:
    case CombinationSpelling:
    case LegOrder:
    case UnlikeLegs:
      return 1;
    case Halted:
    case Restricted:
    case NotPermitted:
      return 0;
    case UnknownOrder:
      return 5;
    case DuplicateClOrdId:
      return 6;
    case Stale:
    case QueueExpired:
      return 8;
    case BadSide:
    case BadPriceType:
    case BadTimeInForce:
    case BadPositionEffect:
    case ProtectedCombination:
    case Unsupported:
      return 11;
    case BadQty:
      return 13;
    case UnknownAccount:
      return 15;
    default:
      return kOther;
  }
}

unsigned cxl_rej_reason(const Reject& reject) noexcept {
  using enum RejectCode;
  if (reject.code == TooLate) return 0;
  if (is_exchanges(reject, {status::kAlreadyFilled, status::kAlreadyCancelled, status::kNotInBook})) return 0;
  if (reject.code == UnknownOrder || is_exchanges(reject, {status::kUnknownOrdNo})) return 1;
  if (reject.code == ChangePending) return 3;
  if (reject.code == DuplicateClOrdId) return 6;
  return reject.code == PriceAndQty || reject.code == NothingToReduce ? 2 : kOther;
}

std::string_view explain(const Notice& notice, Sentence& space) noexcept {
  if (const auto* reject = std::get_if<SessionReject>(&notice)) {
    return text_of(reject->why, reject->tag, reject->ref_seq, space);
  }
  if (const auto* reject = std::get_if<BusinessReject>(&notice)) {
    return text_of(reject->why, reject->tag, reject->ref_seq, space);
  }
  if (const auto* logout = std::get_if<Logout>(&notice)) {
    return text_of(logout->why, logout->expected_seq != 0 ? logout->expected_seq : logout->tag, logout->received_seq,
                   space);
  }
  return {};
}

std::string_view explain(const Reject& reject, Sentence& space) noexcept {
  if (!reject) return {};
  const auto* own = std::ranges::find(kFixWordings, reject.code, [](const auto& each) { return each.first; });
  return fill_in(space, {name_of(reject.code), ": ", own != kFixWordings.end() ? own->second : pattern_of(reject.code)},
                 reject);
}

}  // namespace ordergate::fix
