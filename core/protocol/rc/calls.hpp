// What a client says in a frame of the function Orders: a control message, one request, or a batch of requests.
#pragma once

#include <variant>

#include "core/protocol/rc/items.hpp"

namespace ordergate::rc {

// The second item of a control message, whose first is zero. Each has a client's form and a server's.
enum class Control : std::uint8_t { Configuration = 0, DayChange = 1, Subscription = 2 };

// Forms are numbered by their place in layouts().
enum class RequestForm : std::uint8_t { TwfNew = 1, TwfChg = 2 };

// The bits of a subscription's filter. Others mean nothing to a single gateway.
struct Filter {
  static constexpr std::uint64_t kReplayLastUpdates = 0x01;
  static constexpr std::uint64_t kReplayWorking = 0x02;
  static constexpr std::uint64_t kNoQueued = 0x10;
  static constexpr std::uint64_t kNoSending = 0x20;
  static constexpr std::uint64_t kFillsOnly = 0x40;
  static constexpr std::uint64_t kReplayFilled = 0x100;

  std::uint64_t bits = 0;

  bool has(std::uint64_t any_of) const noexcept { return (bits & any_of) != 0; }
};

struct ConfigurationQuery {};

struct DayConfirmation {
  WallTime day;
};

struct Subscription {
  WallTime day;
  std::uint64_t first_serial = 0;  // zero asks for no replay
  Filter filter;
};

struct RequestText {
  RequestForm form{};
  std::string_view cells;  // the fields in the form's order, split by kCellEnd
};
inline constexpr char kCellEnd = '\x01';

// Pairs of a form's number and a string. All of them have been found whole, so that a batch is never taken in part.
struct Requests {
  std::string_view pairs;
};
// Takes the first of those pairs.
std::optional<RequestText> next_request(ItemReader& pairs) noexcept;

struct BadCall {
  std::string_view why;
};

using Call = std::variant<BadCall, Requests, ConfigurationQuery, DayConfirmation, Subscription>;
Call read_call(std::string_view items) noexcept;

}  // namespace ordergate::rc
