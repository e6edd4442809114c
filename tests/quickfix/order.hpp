// A NewOrderSingle as an application on QuickFIX reads it. This folder's headers are C++14, and name no QuickFIX type
// beyond a declaration.
#pragma once

#include <cstdint>
#include <string>

namespace FIX {
class Message;
}

namespace ordergate {
namespace quickfix {

struct Order {
  std::string cl_ord_id;
  std::string account;
  std::string symbol;
  double price;
  double qty;
  char side;
  char ord_type;
  char time_in_force;
  char position_effect;
  std::int64_t t0_ns;
};

Order order_of(const FIX::Message& message);
// Framing, length, checksum and parsing, without a dictionary; then order_of(). For one thread: it reuses its buffers.
Order decode_order(const std::string& bytes);

}  // namespace quickfix
}  // namespace ordergate
