// TAIFEX is four systems: futures and options, each by day and after hours. These name them and index tables by them.
#pragma once

#include <array>

#include "core/base/order_terms.hpp"

namespace ordergate::sim {

inline constexpr std::array kSessions{TradingSession::Day, TradingSession::AfterHours};

// As the configuration and the trades file spell them.
constexpr std::string_view key_of(Market market) noexcept { return market == Market::Options ? "options" : "futures"; }
constexpr std::string_view key_of(TradingSession session) noexcept {
  return session == TradingSession::AfterHours ? "after_hours" : "day";
}

template <class T>
struct BySession {
  T day{};
  T after_hours{};

  T& operator[](TradingSession session) noexcept { return session == TradingSession::AfterHours ? after_hours : day; }
  const T& operator[](TradingSession session) const noexcept {
    return session == TradingSession::AfterHours ? after_hours : day;
  }
};

template <class T>
struct ByMarket {
  T futures{};
  T options{};

  T& operator[](Market market) noexcept { return market == Market::Options ? options : futures; }
  const T& operator[](Market market) const noexcept { return market == Market::Options ? options : futures; }
};

}  // namespace ordergate::sim
