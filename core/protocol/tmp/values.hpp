// What the values in TMP's fields mean, and how they map to the project's own types.
#pragma once

#include <cstdint>
#include <optional>

#include "core/base/order_terms.hpp"

namespace ordergate::tmp {

enum class ExecType : char {
  New = '0',
  Cancel = '4',
  Reduce = '5',
  Reprice = 'M',          // later fills come on the repricing line
  RepriceKeepLine = 'm',  // they stay on their line
  Query = 'I',
  NewAndMatch = '6',  // reports only: the ack of a new order, with its first match result
  Fill = 'F',         // reports only
};

// On the wire, R31 and R32 add 2 to these. Any other byte decodes as Unknown.
enum class SymbolType : std::uint8_t { Unknown = 0, Numeric = 1, Text = 2 };

inline constexpr std::uint8_t kApCodeFullReports = 4;   // R02 and R32
inline constexpr std::uint8_t kApCodeShortReports = 6;  // R22
inline constexpr std::uint32_t kMaxOrdId = 9'999'999;

// StatusCode. exchange_status_text() has the words.
namespace status {
inline constexpr std::uint8_t kOk = 0;
inline constexpr std::uint8_t kClosed = 1;
inline constexpr std::uint8_t kNotOpen = 2;
inline constexpr std::uint8_t kBusy = 4;
inline constexpr std::uint8_t kUnknownOrdNo = 5;
inline constexpr std::uint8_t kAlreadyFilled = 6;
inline constexpr std::uint8_t kAlreadyCancelled = 7;
inline constexpr std::uint8_t kNotInBook = 10;
inline constexpr std::uint8_t kBadExecType = 11;
inline constexpr std::uint8_t kBadIvacNo = 14;
inline constexpr std::uint8_t kBadIvacFlag = 15;
inline constexpr std::uint8_t kNoCancelPeriod = 16;
inline constexpr std::uint8_t kDuplicateOrdNo = 17;
inline constexpr std::uint8_t kBadOrdNo = 18;
inline constexpr std::uint8_t kNoSameSideOrder = 19;
inline constexpr std::uint8_t kBadSymbol = 20;
inline constexpr std::uint8_t kBeyondDailyLimit = 21;
inline constexpr std::uint8_t kBadQty = 22;
inline constexpr std::uint8_t kBadSide = 24;
inline constexpr std::uint8_t kBadPriType = 25;
inline constexpr std::uint8_t kPriceConflictsWithPriType = 26;
inline constexpr std::uint8_t kBadTimeInForce = 27;
inline constexpr std::uint8_t kBadPosEff = 28;
inline constexpr std::uint8_t kOffTick = 29;
inline constexpr std::uint8_t kReducedToNothing = 32;  // a warning
inline constexpr std::uint8_t kMarketWithRod = 38;
inline constexpr std::uint8_t kBadOrderSource = 44;
inline constexpr std::uint8_t kBadInfoSource = 45;
inline constexpr std::uint8_t kFokUnfilled = 51;
inline constexpr std::uint8_t kIocPartlyFilled = 52;
inline constexpr std::uint8_t kIocUnfilled = 53;
inline constexpr std::uint8_t kSideDiffers = 61;
inline constexpr std::uint8_t kSymbolDiffers = 62;
inline constexpr std::uint8_t kBadLength = 92;
inline constexpr std::uint8_t kBadFormat = 93;
inline constexpr std::uint8_t kClockOff = 200;  // a warning
inline constexpr std::uint8_t kBadAppendNo = 201;
inline constexpr std::uint8_t kBadSessionFcmId = 202;
inline constexpr std::uint8_t kBadApCode = 203;
inline constexpr std::uint8_t kBadKeyValue = 204;
inline constexpr std::uint8_t kBadSessionId = 205;
inline constexpr std::uint8_t kBadSystemType = 206;
inline constexpr std::uint8_t kBadMsgSeqNum = 207;
inline constexpr std::uint8_t kFlowExceeded = 240;
inline constexpr std::uint8_t kStale = 242;
inline constexpr std::uint8_t kFlowAt80 = 248;  // a warning
inline constexpr std::uint8_t kFlowAt90 = 249;  // a warning
}  // namespace status

// L40's proof of the password.
constexpr std::uint8_t key_value(std::uint16_t append_no, std::uint32_t password) noexcept {
  return static_cast<std::uint8_t>(std::uint64_t{append_no} * password / 100 % 100);
}

constexpr std::uint8_t system_type(Market market, TradingSession session) noexcept {
  return static_cast<std::uint8_t>((market == Market::Options ? 10 : 20) + (session == TradingSession::AfterHours));
}

constexpr std::uint8_t to_wire(Side side) noexcept { return side == Side::Buy ? 1 : 2; }

constexpr std::uint8_t to_wire(PriceType type) noexcept {
  if (type == PriceType::Limit) return 2;
  return type == PriceType::Market ? 1 : 3;
}

constexpr std::uint8_t to_wire(TimeInForce time_in_force) noexcept {
  if (time_in_force == TimeInForce::Rod) return 0;
  return time_in_force == TimeInForce::Ioc ? 3 : 4;
}

constexpr std::optional<Side> side_from(std::uint8_t wire) noexcept {
  if (wire == to_wire(Side::Buy)) return Side::Buy;
  if (wire == to_wire(Side::Sell)) return Side::Sell;
  return std::nullopt;
}

constexpr std::optional<PriceType> price_type_from(std::uint8_t wire) noexcept {
  for (const auto type : {PriceType::Limit, PriceType::Market, PriceType::ProtectedMarket}) {
    if (wire == to_wire(type)) return type;
  }
  return std::nullopt;
}

constexpr std::optional<TimeInForce> time_in_force_from(std::uint8_t wire) noexcept {
  for (const auto time_in_force : {TimeInForce::Rod, TimeInForce::Ioc, TimeInForce::Fok}) {
    if (wire == to_wire(time_in_force)) return time_in_force;
  }
  return std::nullopt;
}

}  // namespace ordergate::tmp
