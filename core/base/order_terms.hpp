// What an order asks for. The client protocol and the log both hold these bytes as they are,
// so the values and the layouts never change.
#pragma once

#include <string_view>

#include "core/base/fixed_text.hpp"
#include "core/base/ids.hpp"
#include "core/base/price.hpp"
#include "core/base/quantity.hpp"

namespace ordergate {

enum class Side : char { Buy = 'B', Sell = 'S' };
enum class PriceType : char { Limit = 'L', Market = 'M', ProtectedMarket = 'm' };
enum class TimeInForce : char { Rod = 'R', Ioc = 'I', Fok = 'F' };
enum class Market : char { Unstated = 0, Futures = 'f', Options = 'o' };
enum class TradingSession : char { Unstated = 0, Day = 'N', AfterHours = 'A' };
enum class RequestKind : char { New = 'N', Cancel = 'D', Reduce = 'C', Reprice = 'P', Query = 'Q' };

// The letters that the exchange defines for each field.
inline constexpr std::string_view kPositionEffects = "OCDA79";
inline constexpr std::string_view kOrderSources = "DAMWPVG";

constexpr bool is_account_flag(char c) noexcept { return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z'); }

using Symbol = FixedText<40>;
using BrokerId = FixedText<7>;
using SubAccount = FixedText<10>;
using FixClOrdId = FixedText<48>;  // Tags has room only for its beginning

struct OrderTerms {
  Price price;  // zero unless price_type is Limit
  AccountId account{};
  Qty qty;
  Side side{};
  PriceType price_type = PriceType::Limit;
  TimeInForce time_in_force = TimeInForce::Rod;
  char position_effect = 'O';
  char account_flag = 0;  // IvacFlag; zero takes the account's configured one
  char order_source = 'A';
  FixedText<3> info_source{{'9', '9', '9'}};
  TradingSession session = TradingSession::Unstated;
};
static_assert(sizeof(OrderTerms) == 24);

// The client's own labels on a request, echoed in its reports.
struct Tags {
  FixedText<16> client_order_id;  // ClOrdId; the analyser's group is the part before a colon
  FixedText<16> user_data;        // UsrDef
};

// "new", "cancel", "reduce", "reprice", "query".
std::string_view name_of(RequestKind kind) noexcept;

// The words of listings. Each is empty for a value that the request left out or got wrong.
constexpr std::string_view word_for(Side side) noexcept {
  if (side == Side::Buy) return "buy";
  return side == Side::Sell ? "sell" : "";
}
constexpr std::string_view word_for(TradingSession session) noexcept {
  if (session == TradingSession::Day) return "day";
  return session == TradingSession::AfterHours ? "after_hours" : "";
}
constexpr std::string_view word_for(TimeInForce time_in_force) noexcept {
  if (time_in_force == TimeInForce::Rod) return "ROD";
  if (time_in_force == TimeInForce::Ioc) return "IOC";
  return time_in_force == TimeInForce::Fok ? "FOK" : "";
}
constexpr std::string_view word_for(PriceType type) noexcept {
  if (type == PriceType::Limit) return "limit";
  if (type == PriceType::Market) return "market";
  return type == PriceType::ProtectedMarket ? "protected" : "";
}

}  // namespace ordergate
