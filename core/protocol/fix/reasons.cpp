#include "core/protocol/fix/reasons.hpp"

#include <span>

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
    {Why::SendingTime, 10, "SendingTime accuracy problem: over 2 minutes from our UTC clock"},
    {Why::InvalidMsgType, 11, "Invalid MsgType"},
    {Why::TagRepeated, 13, "Tag appears more than once: %l"},
    {Why::TagOutOfOrder, 14, "Tag specified out of required order: %l"},
    {Why::GroupOutOfOrder, 15, "Repeating group fields out of order: %l"},
    {Why::GroupCount, 16, "Incorrect NumInGroup count for repeating group %l"},
    {Why::BadLabel, 5, "Tag %l must be printable ASCII: up to 48 bytes, Symbol 40"},
    {Why::LowersSequence, 5, "Attempt to lower the sequence number with NewSeqNo"},
    {Why::ThirdParty, 9, "CompID problem: no third-party routing, so leave out tag %l"},
    {Why::OrigSendingTime, 10, "SendingTime accuracy problem: OrigSendingTime is after it"},
    {Why::UnsupportedType, 3, "Unsupported message type; send D, F, G, H, q, AF or AN"},
    {Why::ConditionalTagMissing, 5, "Conditionally required field missing: %l"},
    {Why::MayHaveBeenSent, 0, "Not sent again: may predate a power cut or the roll. Reconcile"},
    {Why::OverMessageRate, 0, "Over your max_messages_per_second; send it again later"},
    {Why::TooManyInquiries, 0, "Too many of your requests await their reports; send it later"},
    {Why::Version, kOther, "Incorrect BeginString; the gateway speaks FIX.4.4"},
    {Why::SequenceTooLow, kOther, "MsgSeqNum too low, expecting %l but received %a"},
    {Why::Silent, kOther, "No answer to a TestRequest"},
    {Why::LoggedOnAlready, kOther, "The session is logged on already"},
    {Why::ResetNotFromOne, kOther, "A Logon with ResetSeqNumFlag must have MsgSeqNum 1"},
    {Why::Credentials, kOther, "Wrong CompID, user or password"},
    {Why::Stopping, kOther, "The gateway is stopping"},
    {Why::Revoked, kOther, "The session or its user has been revoked"},
    {Why::DayEnded, kOther, "A new trading day begins, with both sequence numbers at 1"},
    {Why::GapNotFilled, kOther, "MsgSeqNum %l has not come after three requests; garbled?"},
    {Why::ExpectsTooMuch, kOther, "NextExpectedMsgSeqNum %a too high; ours is %l"},
    {Why::YesterdaysNumbers, kOther, "Your sequence numbers are from an earlier day; start both at 1"},
});

struct Wording {
  RejectCode code;
  std::string_view pattern;
};

// These codes have their own wording in FIX, because the usual one names fields of the gateway's native protocol.
constexpr auto kFixWordings = std::to_array<Wording>({
    {RejectCode::BadSide, "Side must be 1 or 2"},
    {RejectCode::BadQty, "OrderQty must be a whole number from 1 to 65535"},
    {RejectCode::BadPrice, "Price has too many decimals, or is too large"},
    {RejectCode::BadPriceType, "OrdType must be 2 (limit), 1 (market) or K"},
    {RejectCode::BadTimeInForce, "it must be 3, 4, or 0 for a limit order"},
    {RejectCode::BadPositionEffect, "PositionEffect must be O or C"},
    {RejectCode::BadSession, "TradingSessionID must be DAY or AFTER_HOURS"},
    {RejectCode::UnknownAccount, "Account is missing, or is not one of yours"},
    {RejectCode::UnknownOrder, "this session has no order with that ClOrdID"},
    {RejectCode::TooLate, "the order is finished"},
    {RejectCode::PriceAndQty, "change price and quantity one at a time"},
    {RejectCode::NothingToReduce, "cannot raise a quantity from %l to %a"},
});

// For when the usual wording, with its numbers, is too long for a Text.
constexpr auto kShortWordings = std::to_array<Wording>({
    {RejectCode::Exchange, "%a %s"},
    {RejectCode::BadAccountFlag, "the account's flag is not valid"},
    {RejectCode::BadSource, "OrderSource or InfoSource is not valid"},
    {RejectCode::BadText, "labels must be printable ASCII"},
    {RejectCode::NotTheOrders, "tag %a differs from the order's"},
    {RejectCode::BadCombination, "Symbol is not spelt like TXFA7/B7"},
    {RejectCode::UnknownLeg, "%y is not among the instruments"},
    {RejectCode::CombinationSpelling, "write %y"},
    {RejectCode::LegOrder, "write %y; Side is its second leg's"},
    {RejectCode::UnlikeLegs, "the legs differ in product, rules or hours"},
    {RejectCode::ProtectedCombination, "an option combination cannot have 40=K"},
    {RejectCode::CancelledInQueue, "cancelled before it was sent"},
    {RejectCode::ChangePending, "an earlier request awaits its answer"},
    {RejectCode::OffTick, "Price %A is off the tick %L"},
    {RejectCode::PriceLimit, "Price %A is beyond %L"},
    {RejectCode::PriceCollar, "Price %A is beyond %L"},
    {RejectCode::MaxOrderValue, "%a is over %l"},
    {RejectCode::MaxPosition, "worst case %a is over %l"},
    {RejectCode::MaxOpenValue, "%a is over %l"},
    {RejectCode::MaxOpenOrders, "%a is over %l"},
    {RejectCode::MaxMessageRate, "message %a is over %l"},
    {RejectCode::LargestOrder, "Qty %a is over the exchange's %l"},
    {RejectCode::MaxGroupPosition, "worst case %A is over %L"},
    {RejectCode::MaxMargin, "worst case %a is over %l"},
    {RejectCode::NoMargin, "a product without a margin can only be closed"},
    {RejectCode::CloseOnly, "this could open a position of %a"},
    {RejectCode::QueueFull, "queue.size %l is used up"},
    {RejectCode::OrderCapacity, "capacity.orders %l is used up"},
    {RejectCode::OrderNumbersUsedUp, "none is left under the prefix"},
    {RejectCode::TooManyChanges, "%l await the exchange already"},
    {RejectCode::NeverArrived, "the line dropped before the exchange had it"},
    {RejectCode::PositionCapacity, "%l positions are in use already"},
    {RejectCode::ExchangeReset, "the exchange has forgotten the order"},
    {RejectCode::ClOrdIdCapacity, "the day's %l ClOrdIDs are used up"},
    {RejectCode::MarketClosed, "it next opens %t"},
    {RejectCode::FateUnknown, "the line was down; the order may have traded"},
    {RejectCode::MassCancelCapacity, "cancel all symbols and accounts instead"},
    {RejectCode::NotReceived, "the gateway never received the request"},
    {RejectCode::OutcomeUnknown, "the gateway's history has changed"},
});

std::string_view pattern_in(std::span<const Wording> wordings, RejectCode code, std::string_view otherwise) noexcept {
  const auto found = std::ranges::find(wordings, code, &Wording::code);
  return found != wordings.end() ? found->pattern : otherwise;
}

std::string_view pattern_for(const Reject& reject) noexcept {
  using enum RejectCode;
  if (reject.code == NothingToReduce && reject.limit == reject.actual) return "the replace changes nothing";
  if (reject.code == UnknownSymbol && reject.actual != 0) return "tag %a is missing, or does not fit Symbol";
  return pattern_in(kFixWordings, reject.code, pattern_of(reject.code));
}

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

unsigned pos_req_result(const Reject& reject) noexcept {
  if (!reject) return 0;
  if (reject.code == RejectCode::UnknownAccount) return 3;
  return reject.code == RejectCode::Unsupported ? 4 : 1;
}

std::string_view exec_restatement_reason(CancelCause cause) noexcept {
  if (cause == CancelCause::None || cause == CancelCause::MassCancel) return {};
  if (cause == CancelCause::Exchange || cause == CancelCause::TimeInForce) return "8";  // the market's option
  return cause == CancelCause::Halt ? "6" : "4";  // a trading halt; the broker's option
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
  const std::string_view pattern = pattern_for(reject);
  const std::string_view text = fill_in(space, {name_of(reject.code), ": ", pattern}, reject);
  if (text.size() <= kMaxTextBytes) return text;
  return fill_in(space, {name_of(reject.code), ": ", pattern_in(kShortWordings, reject.code, pattern)}, reject);
}

std::string_view explain(CancelCause cause, std::uint16_t exchange_status, Sentence& space) noexcept {
  switch (cause) {
    case CancelCause::None:
      break;
    case CancelCause::Exchange:
      if (exchange_status == 0) return "exchange: cancelled there, and not through this gateway";
      return explain({RejectCode::Exchange, 0, exchange_status}, space);
    case CancelCause::TimeInForce:
      return "time_in_force: the rest could not be filled at once";
    case CancelCause::OtherClient:
      return "other_client: cancelled by another client of the account";
    case CancelCause::MassCancel:
      return "mass_cancel: by the session's OrderMassCancelRequest";
    case CancelCause::Halt:
      return "halted: trading is halted";
    case CancelCause::Disconnection:
      return "cancel_on_disconnect: the order's connection ended";
    case CancelCause::CancelAll:
      return "cancel_all: by a cancel all, or a halt that has been lifted";
    case CancelCause::SessionClose:
      return "session_closed: the order's session has closed";
  }
  return {};
}

}  // namespace ordergate::fix
