// The risk limits that there are, and what people call them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ordergate::oms {

// The log has these numbers.
enum class Limit : std::uint8_t {
  OrderQty,
  OrderValue,
  Position,
  Collar,
  OpenValue,
  OpenOrders,
  MessageRate,
  GroupPosition,
  Margin,
  CollarTicks,
};

// As in the configuration. The collar is in millionths of a per cent.
inline constexpr std::array<std::string_view, 10> kLimitNames{
    "max_order_qty",           "max_order_value",    "max_position",
    "price_collar_percent",    "max_open_value",     "max_open_orders",
    "max_messages_per_second", "max_group_position", "max_margin",
    "price_collar_min_ticks"};

}  // namespace ordergate::oms
