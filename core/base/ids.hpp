// Identifiers, each its own type so that one can't stand in for another. Zero means "none".
#pragma once

#include <cstdint>
#include <type_traits>

namespace ordergate {

// The gateway's count of the day's requests. An order is known by the serial of the request that made it (IniSNO).
enum class Serial : std::uint32_t {};
// The gateway's count of the day's reports.
enum class ReportNumber : std::uint32_t {};
// A client's logon, which lasts across its reconnections.
enum class SessionId : std::uint32_t {};
// A client's count of its requests within a session.
enum class RequestId : std::uint32_t {};
// An unbroken history. It changes with the trading day, and when a power cut may have lost the log's tail.
enum class Epoch : std::uint64_t {};
// The business day that an order's trades belong to, as yyyymmdd.
enum class TradeDate : std::uint32_t {};
// IvacNo: at most seven digits.
enum class AccountId : std::uint32_t {};
inline constexpr std::uint32_t kMaxAccount = 9'999'999;

template <class Enum>
  requires std::is_enum_v<Enum>
constexpr std::underlying_type_t<Enum> raw(Enum value) noexcept {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

template <class Id>
  requires std::is_enum_v<Id>
constexpr Id after(Id id) noexcept {
  return Id{raw(id) + 1};
}

}  // namespace ordergate
