// Gives each request its serial and logs it, which puts a new order or a change into the Book.
// Owned by the core thread.
#pragma once

#include "gateway/engine/client_sessions.hpp"

namespace ordergate::gateway {

class RequestLog {
 public:
  RequestLog(EngineContext& context, ClientSessions& sessions) : context_(context), sessions_(sessions) {}

  // The Book must have room for it.
  const oms::Order& add_order(journal::Request& request, std::string_view symbol, const Subject& subject) noexcept;
  const oms::Change& add_change(journal::Request& request, const oms::Order& order) noexcept;
  // Any request. By itself it is for one that adds nothing to the Book.
  void add(journal::Request& request, std::string_view symbol, const Subject* subject = nullptr) noexcept;

 private:
  void put_out(const journal::Request& request, std::string_view symbol, oms::UserIndex user) noexcept;

  EngineContext& context_;
  ClientSessions& sessions_;
};

}  // namespace ordergate::gateway
