#include "tests/quickfix/order.hpp"

#include <quickfix/Message.h>
#include <quickfix/Parser.h>

namespace ordergate {
namespace quickfix {
namespace {

constexpr int kT0 = 20001;

}  // namespace

Order order_of(const FIX::Message& message) {
  return {FIELD_GET_REF(message, ClOrdID),  FIELD_GET_REF(message, Account),     FIELD_GET_REF(message, Symbol),
          FIELD_GET_REF(message, Price),    FIELD_GET_REF(message, OrderQty),    FIELD_GET_REF(message, Side),
          FIELD_GET_REF(message, OrdType),  FIELD_GET_REF(message, TimeInForce), FIELD_GET_REF(message, PositionEffect),
          std::stoll(message.getField(kT0))};
}

Order decode_order(const std::string& bytes) {
  static FIX::Parser parser;
  static std::string frame;
  static FIX::Message message;
  parser.addToStream(bytes);
  if (!parser.readFixMessage(frame)) throw std::runtime_error("not a whole message");
  message.setString(frame, true);
  return order_of(message);
}

}  // namespace quickfix
}  // namespace ordergate
