// The forms TwfNew and TwfChg, read from their text. A value is taken whole or refused; it is never cut or rounded.
#pragma once

#include <span>

#include "core/base/order_number.hpp"
#include "core/base/order_terms.hpp"
#include "core/base/reject.hpp"
#include "core/protocol/rc/calls.hpp"

namespace ordergate::rc {

struct Request {
  RequestKind kind{};
  OrderTerms terms;  // of a change: the session, and for a reprice the price, its type and time in force (or zero)
  Tags tags;
  Symbol symbol;
  SubAccount sub_account;
  BrokerId broker;
  OrderNumber order_number;
  Market market = Market::Unstated;
  std::int32_t change_qty = 0;
  std::uint32_t valid_ms = 0;
  std::uint64_t order_serial = 0;  // IniSNO
};

// Why a request's text is refused.
struct Fault {
  RejectCode code = RejectCode::None;
  std::string_view field;
  std::string_view rule;  // continues the sentence that `field` begins

  explicit operator bool() const noexcept { return code != RejectCode::None; }
};

// `request` is a fresh one. Despite a fault, it gets every field that is right, so that the refusal can echo them.
Fault read_request(const RequestText& text, Request& request) noexcept;

// In a group, whose ClOrdIds are GROUP:i, f9omstw's sample client writes the time of sending into UsrDef.
std::optional<WallTime> time_of_sending(const Tags& tags) noexcept;

// "REQ.TwfNew{...}" and "REQ.TwfChg{...}".
std::string request_layouts();

}  // namespace ordergate::rc
