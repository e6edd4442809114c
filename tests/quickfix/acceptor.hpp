// The FIX side of the benchmark's peer: a QuickFIX acceptor with its file store, tuned for speed, on loopback.
// It has one session, ORDERGATE to DEMO.
#pragma once

#include <functional>
#include <memory>

#include "tests/quickfix/order.hpp"

namespace ordergate {
namespace quickfix {

class Acceptor {
 public:
  // Both are called on QuickFIX's thread.
  struct Handlers {
    std::function<void()> on_bytes;  // a message has been read, and is about to be parsed
    std::function<void(Order)> on_order;
  };

  // It listens at once. If `busy`, all work is done in poll(); otherwise on threads that inherit the caller's CPUs.
  Acceptor(std::uint16_t port, const std::string& store_dir, bool busy, Handlers handlers);
  ~Acceptor();

  // Never waits. False once the client has gone.
  bool poll();
  // Sends the order's ExecutionReport. From any thread.
  void acknowledge(const Order& order, const std::string& order_id);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace quickfix
}  // namespace ordergate
