// What the client library tells an application: answers, other reports, the output of commands, and the link's state.
#pragma once

#include <string_view>

#include "core/protocol/native/orders.hpp"

namespace ordergate::client {

using native::Change;
using native::LegFill;
using native::NewOrder;
using native::Report;

enum class Link : std::uint8_t {
  Down,    // being connected again; requests in flight keep waiting
  Up,      // logged on, and every missed report has been delivered
  Closed,  // for good, as after a wrong password
};

// Whether a request was taken. One that wasn't has had no effect, and gets no answer.
struct Submission {
  enum class Status : std::uint8_t {
    Taken,
    Busy,  // the socket is full, or too many requests are unanswered: poll, then try again
    LinkDown,
    BadText,  // a symbol or a command that is too long, or not printable ASCII
  };

  Status status;
  RequestId id{};

  explicit operator bool() const noexcept { return status == Status::Taken; }
};

struct RoundTrip {
  Stamp sent;  // T0
  Stamp answered;
};

// A callback may submit, but must not poll. Its views last until it returns. If it throws, poll() finishes its work,
// further callbacks included, and then throws the first exception.
class Handler {
 public:
  virtual ~Handler() = default;

  // Exactly once for each request that was taken.
  virtual void on_answer(const Report& /*report*/, std::string_view /*symbol*/, RoundTrip /*trip*/) {}
  // Every other report: fills, news of a request that still waits, and the doings of other sessions.
  virtual void on_report(const Report& /*report*/, std::string_view /*symbol*/) {}
  // Whole lines of a command's tables, with tabs between the cells.
  virtual void on_rows(RequestId /*command*/, std::string_view /*lines*/) {}
  // Exactly once for each command that was taken.
  virtual void on_done(RequestId /*command*/, bool /*failed*/, std::string_view /*text*/) {}
  virtual void on_link(Link /*link*/, std::string_view /*reason*/) {}
};

}  // namespace ordergate::client
