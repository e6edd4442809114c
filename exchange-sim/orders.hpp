// The orders of one system's run, finished ones included, and the way from an OrdNo to its order in constant time.
#pragma once

#include <array>
#include <map>

#include "core/base/order_state.hpp"
#include "core/protocol/tmp/messages.hpp"
#include "exchange-sim/chunked_vector.hpp"

namespace ordergate::sim {

using OrderIndex = std::uint32_t;
inline constexpr OrderIndex kNoOrder = 0;

// Counts the combinations from 1, in the order in which requests first named them.
using CombinationIndex = std::uint32_t;
inline constexpr CombinationIndex kOutright = 0;

// Fields that TMP names hold its wire values.
struct Order {
  std::int64_t px_sub_total = 0;
  std::array<char, 8> user_define{};
  tmp::MsgTime entered;
  OrderIndex ahead = kNoOrder;  // its neighbours in the queue at its price
  OrderIndex behind = kNoOrder;
  OrderIndex before_change = kNoOrder;  // a copy from before its first reduction or reprice
  std::int32_t price = 0;
  std::uint32_t ivac_no = 0;
  std::uint32_t ord_id = 0;
  std::uint32_t uniq_id = 0;
  CombinationIndex combination = kOutright;
  std::uint16_t cm_id = 0;
  std::uint16_t fcm_id = 0;
  Qty qty;
  Qty leaves;
  Qty filled;
  std::uint16_t instrument = 0;  // of a combination, its first leg
  std::uint16_t fill_line = 0;
  OrderNumber ord_no;
  OrderState state = OrderState::Rejected;
  bool long_symbol = false;
  tmp::SymbolType symbol_type{};
  char ivac_flag = 0;
  char pos_eff = 0;
  std::uint8_t side = 0;
  std::uint8_t pri_type = 0;
  std::uint8_t time_in_force = 0;

  bool buys() const noexcept { return side == tmp::to_wire(Side::Buy); }
};

// An OrdNo is unique among one broker's orders in one run of one system. It must be valid().
struct OrderKey {
  Market market = Market::Futures;
  std::uint16_t fcm_id = 0;
  OrderNumber ord_no;
  TradingSession session = TradingSession::Day;
};

class Orders {
 public:
  Orders() {
    orders_.add({});  // kNoOrder
    nodes_.add({});   // kEmpty
  }

  Order& operator[](OrderIndex index) noexcept { return orders_[index]; }
  const Order& operator[](OrderIndex index) const noexcept { return orders_[index]; }
  OrderIndex add(const Order& order) { return orders_.add(order); }

  // Before its terms change: the ack is made again from the order for a replay, and must still say the same.
  void keep_as_entered(OrderIndex index) {
    if (Order& order = orders_[index]; order.before_change == kNoOrder) order.before_change = orders_.add(order);
  }
  const Order& as_entered(OrderIndex index) const noexcept {
    const Order& order = orders_[index];
    return order.before_change == kNoOrder ? order : orders_[order.before_change];
  }

  OrderIndex find(const OrderKey& key) const {
    const auto root = roots_.find(key.fcm_id);
    std::uint32_t at = root == roots_.end() ? kEmpty : root->second;
    const std::uint32_t rank = key.ord_no.rank();
    for (const unsigned shift : kShifts) at = nodes_[at][(rank >> shift) % kFanOut];
    return at;
  }

  // Where find() looks for this key; kNoOrder until it is assigned.
  OrderIndex& slot(const OrderKey& key) {
    std::uint32_t* at = &roots_[key.fcm_id];
    const std::uint32_t rank = key.ord_no.rank();
    for (const unsigned shift : kShifts) {
      if (*at == kEmpty) *at = nodes_.add({});
      at = &nodes_[*at][(rank >> shift) % kFanOut];
    }
    return *at;
  }

 private:
  // A trie over the 30 bits of an OrdNo's rank. Unlike a hash table it is never rebuilt, and numbers that count up
  // share their cache lines.
  static constexpr std::uint32_t kFanOut = 64;
  static constexpr std::array kShifts{24U, 18U, 12U, 6U, 0U};
  static constexpr std::uint32_t kEmpty = 0;  // a node whose every branch leads to itself, and at last to kNoOrder

  ChunkedVector<Order> orders_;
  ChunkedVector<std::array<std::uint32_t, kFanOut>> nodes_;
  std::map<std::uint16_t, std::uint32_t> roots_;
};

}  // namespace ordergate::sim
