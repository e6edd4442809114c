#include "core/base/reject.hpp"

#include <algorithm>
#include <charconv>
#include <ctime>

#include "core/base/ids.hpp"
#include "core/base/price.hpp"
#include "core/base/reject_symbol.hpp"

namespace ordergate {
namespace {

struct Wording {
  RejectCode code;
  std::string_view name;
  std::string_view pattern;
};

using enum RejectCode;
constexpr auto kWordings = std::to_array<Wording>({
    {None, "", ""},
    {Exchange, "exchange", "exchange status %a: %s"},
    {BadKind, "bad_kind", "Kind must be D, C, P or Q"},
    {BadSide, "bad_side", "Side must be B or S"},
    {BadQty, "bad_qty", "Qty %a is not possible for this request"},
    {BadPrice, "bad_price", "Pri %A does not fit the instrument's decimals, the exchange's field or PriType"},
    {BadPriceType, "bad_price_type", "PriType must be L, M or m"},
    {BadTimeInForce, "bad_time_in_force", "TimeInForce must be R, I or F, and not R for a market order"},
    {BadPositionEffect, "bad_position_effect", "PosEff must be O, C, D, A, 7 or 9"},
    {BadAccountFlag, "bad_account_flag", "IvacNoFlag must be one digit or capital letter"},
    {BadSource, "bad_source", "OrderSource must be D, A, M, W, P, V or G, and InfoSource three characters"},
    {BadSession, "bad_session", "SessionId must be N or A, and that of the order"},
    {BadMarket, "bad_market", "Market must be f or o, and that of the instrument"},
    {BadText, "bad_text", "Symbol, BrkId, SubacNo, ClOrdId and UsrDef must be printable ASCII"},
    {BadOrderNumber, "bad_order_number", "OrdNo must be five letters or digits"},
    {UnknownBroker, "unknown_broker", "BrkId is not this gateway's broker"},
    {UnknownSymbol, "unknown_symbol", "Symbol is not among the gateway's instruments"},
    {UnknownAccount, "unknown_account", "IvacNo %a is not one of your accounts"},
    {UnknownOrder, "unknown_order", "your accounts have no order with this OrdNo or IniSNO"},
    {DuplicateOrderNumber, "duplicate_order_number", "OrdNo has been used today"},
    {NotPermitted, "not_permitted", "your roles do not allow this request"},
    {PriceAndQty, "price_and_qty", "Pri and Qty cannot change in one request"},
    {DuplicateClOrdId, "duplicate_cl_ord_id", "this session has used the ClOrdID today"},
    {Unsupported, "unsupported", "the exchange cannot do what tag %a asks for"},
    {Stale, "stale", "it was first sent over 2 minutes ago"},
    {NotTheOrders, "not_the_orders", "tag %a differs from the order's, and cannot be changed"},
    {BadCombination, "bad_combination",
     "Symbol is not spelt like TXFA7/B7, TXO23100/23000A7, TXO23000A7/B7, TXO23000A7:M7, TXO23100A7:22900M7 or "
     "TXO23000A7-M7"},
    {UnknownLeg, "unknown_leg", "the leg %y is not among the gateway's instruments"},
    {CombinationSpelling, "combination_spelling", "the exchange spells this combination %y"},
    {LegOrder, "leg_order", "the legs are in the wrong order; write %y, and give the Side of its second leg"},
    {UnlikeLegs, "unlike_legs", "the legs differ in product, market, decimals, multiplier or hours"},
    {ProtectedCombination, "protected_combination", "an option combination cannot be a market order with protection"},
    {TooLate, "too_late", "too late: the order is finished"},
    {NothingToReduce, "nothing_to_reduce", "Qty %a is not below the order's %l, and the exchange cannot raise it"},
    {CancelledInQueue, "cancelled_in_queue", "the order was cancelled before it was sent"},
    {ChangePending, "change_pending", "an earlier request for this order awaits its answer"},
    {Superseded, "superseded", "OrigClOrdID is not the order's latest ClOrdID"},
    {Halted, "halted", "trading is halted"},
    {Restricted, "restricted", "the instrument is restricted"},
    {OffTick, "off_tick", "Pri %A is not a multiple of the tick %L"},
    {PriceLimit, "price_limit", "Pri %A is beyond the instrument's price limit %L"},
    {PriceCollar, "price_collar", "Pri %A is beyond %L, the edge of price_collar_percent"},
    {MaxOrderQty, "max_order_qty", "Qty %a is over max_order_qty %l"},
    {MaxOrderValue, "max_order_value", "order value %a is over max_order_value %l"},
    {MaxPosition, "max_position", "worst-case position %a is over max_position %l"},
    {MaxOpenValue, "max_open_value", "open value %a is over max_open_value %l"},
    {MaxOpenOrders, "max_open_orders", "open order count %a is over max_open_orders %l"},
    {MaxMessageRate, "max_messages_per_second", "message %a of this second is over max_messages_per_second %l"},
    {LargestOrder, "largest_order", "Qty %a is over %l, the exchange's largest order of this kind"},
    {MaxGroupPosition, "max_group_position", "worst-case group position %A is over max_group_position %L"},
    {MaxMargin, "max_margin", "worst-case margin %a is over max_margin %l"},
    {NoMargin, "no_margin", "the product has no margin, so under max_margin it can only be closed"},
    {CloseOnly, "close_only", "the account is close-only, and this could open a position of %a"},
    {AccountRestricted, "account_restricted", "the account is restricted"},
    {NoLine, "no_line", "no exchange line for this market and session is up"},
    {QueueFull, "queue_full", "the queue for the exchange is full: queue.size is %l"},
    {QueueExpired, "queue_expired", "not sent within %l ms"},
    {OrderCapacity, "order_capacity", "the day's orders have reached capacity.orders %l"},
    {OrderNumbersUsedUp, "order_numbers_used_up", "the order numbers under order_numbers.prefix are used up"},
    {TooManyChanges, "too_many_changes", "%l changes are waiting for the exchange already"},
    {LogUnavailable, "log_unavailable", "the log cannot be written to disk"},
    {NeverArrived, "never_arrived", "the line dropped, and the exchange never received the request"},
    {PositionCapacity, "position_capacity", "%l pairs of account and instrument are in use already"},
    {ExchangeReset, "exchange_reset", "the exchange has started afresh and forgotten the order"},
    {DayEnded, "day_ended", "the trading day has ended"},
    {ClOrdIdCapacity, "cl_ord_id_capacity", "the day's FIX requests have reached %l; see capacity.orders"},
    {MarketClosed, "market_closed", "the product is closed; it next takes orders %t"},
    {SessionClosed, "session_closed", "the order's session has closed"},
    {FateUnknown, "fate_unknown", "the exchange ended its run while the line was down; the order may have traded"},
    {ExpiredByAdmin, "expired_by_admin", "a risk admin has declared the order dead"},
    {MassCancelCapacity, "mass_cancel_capacity", "too many mass cancels by symbol today; cancel all symbols instead"},
    {NotReceived, "not_received", "the link dropped, and the gateway never received the request"},
    {OutcomeUnknown, "outcome_unknown", "the gateway's history has changed: check `orders` before sending it again"},
});

struct Status {
  std::int64_t code;
  std::string_view text;
};

constexpr auto kStatuses = std::to_array<Status>({
    {1, "trading has ended"},
    {2, "the market is not open"},
    {3, "quotes are not open"},
    {4, "busy, try again"},
    {5, "unknown OrdNo"},
    {6, "too late: already filled"},
    {7, "too late: already cancelled"},
    {10, "too late: no longer in the book"},
    {11, "bad ExecType"},
    {12, "bad FcmId"},
    {14, "bad IvacNo"},
    {15, "bad IvacFlag"},
    {16, "no cancels in this period"},
    {17, "duplicate OrdNo"},
    {18, "bad OrdNo"},
    {19, "no order on the same side to protect the price from"},
    {20, "bad Symbol"},
    {21, "price beyond the daily limit"},
    {22, "bad Qty"},
    {23, "quote requests are not open, or the price is at a limit"},
    {24, "bad Side"},
    {25, "bad PriType"},
    {26, "the price conflicts with PriType"},
    {27, "bad TimeInForce"},
    {28, "bad PosEff"},
    {29, "price off tick"},
    {31, "not a market maker of this product"},
    {32, "the reduction exceeded the remainder, which is cancelled"},
    {33, "the quote's spread is too wide"},
    {34, "the bid is above the offer"},
    {35, "the quote's other side is empty"},
    {36, "the quote is below the least size"},
    {37, "a quote request is already out"},
    {38, "a market order cannot be ROD"},
    {40, "bad price for one side of a quote"},
    {43, "bad CmId"},
    {44, "bad OrderSource"},
    {45, "bad InfoSource"},
    {46, "the kill switch was not on"},
    {47, "removed by the price band"},
    {48, "price band limit"},
    {51, "FOK unfilled"},
    {52, "IOC partly filled"},
    {53, "IOC unfilled"},
    {61, "Side differs from the order's"},
    {62, "Symbol differs from the order's"},
    {63, "an IOC order cannot be repriced"},
    {65, "the kill switch is on"},
    {89, "too many errors"},
    {92, "bad message length"},
    {93, "bad message format"},
    {99, "fatal error"},
    {121, "more than one R13 in 10 s"},
    {155, "the kill switch's serial did not rise"},
    {200, "clock off by over 0.5 s"},
    {201, "wrong AppendNo"},
    {202, "wrong FcmId"},
    {203, "wrong ApCode"},
    {204, "wrong password"},
    {205, "wrong SessionId, or the line is in use"},
    {206, "wrong SystemType"},
    {207, "wrong MsgSeqNum"},
    {209, "bad flow group"},
    {210, "bad kind of session state request"},
    {240, "flow limit exceeded"},
    {241, "the line is locked for a while"},
    {242, "stale request"},
    {248, "80 % of the flow limit"},
    {249, "90 % of the flow limit"},
    {250, "request over 2 s old"},
});

const Wording* wording_of(RejectCode code) noexcept {
  const auto* found = std::ranges::find(kWordings, code, &Wording::code);
  return found == kWordings.end() ? nullptr : found;
}

using TimeText = std::array<char, 64>;

// "at 2027-01-04 08:30:00 +0800"
std::string_view opening_text(const Reject& reject, TimeText& space) noexcept {
  constexpr std::int64_t kDay = 86'400;
  const bool is_time = reject.actual > 0 && reject.actual < UINT32_MAX && reject.limit > -kDay && reject.limit < kDay;
  if (!is_time) return "at no time in the calendar";
  const std::time_t local = reject.actual + reject.limit;
  std::tm parts{};
  ::gmtime_r(&local, &parts);
  parts.tm_gmtoff = reject.limit;
  return {space.data(), std::strftime(space.data(), space.size(), "at %F %T %z", &parts)};
}

std::string_view value_of(char mark, const Reject& reject, PriceText& space, TimeText& time) noexcept {
  if (mark == 't') return opening_text(reject, time);
  if (mark == 'y') return symbol_named_by(reject, space);
  if (mark == 's') return exchange_status_text(reject.actual);
  const std::int64_t number = mark == 'l' || mark == 'L' ? reject.limit : reject.actual;
  if (mark == 'L' || mark == 'A') return to_text(Price::from_millionths(number), space);
  return {space.data(), std::to_chars(space.data(), space.data() + space.size(), number).ptr};
}

}  // namespace

std::string_view name_of(RejectCode code) noexcept {
  const Wording* wording = wording_of(code);
  return wording != nullptr ? wording->name : "unknown";
}

std::string_view pattern_of(RejectCode code) noexcept {
  const Wording* wording = wording_of(code);
  return wording != nullptr ? wording->pattern : "";
}

std::string_view fill_in(Sentence& space, std::initializer_list<std::string_view> patterns,
                         const Reject& reject) noexcept {
  std::size_t size = 0;
  for (const std::string_view pattern : patterns) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      PriceText number;
      TimeText time;
      const std::string_view part =
          pattern[at] == '%' ? value_of(pattern[++at], reject, number, time) : pattern.substr(at, 1);
      size += part.copy(space.data() + size, space.size() - size);
    }
  }
  return {space.data(), size};
}

std::string describe(const Reject& reject) {
  if (wording_of(reject.code) == nullptr) return "reject code " + std::to_string(raw(reject.code));
  Sentence space;
  return std::string(fill_in(space, {pattern_of(reject.code)}, reject));
}

std::string_view exchange_status_text(std::int64_t status) noexcept {
  const auto* found = std::ranges::find(kStatuses, status, &Status::code);
  return found == kStatuses.end() ? "see the exchange's specification" : found->text;
}

}  // namespace ordergate
