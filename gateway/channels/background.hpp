// Hands the service thread whatever is too slow for the receive thread: hashing, reading the log back, commands and the
// operator's log. The calls are the receive thread's, and return at once.
#pragma once

#include "gateway/channels/channels.hpp"
#include "gateway/channels/operator_log.hpp"

namespace ordergate::gateway {

class Background {
 public:
  // Outsiders can cause some lines any number of times, so only so many a second are kept. Alarms have an allowance of
  // their own, so that a flood of routine lines can't hide one.
  enum class Allowance : std::uint8_t { Routine, Alarm };

  Background(Channels& channels, Host& host, const OperatorLog& log) : channels_(channels), host_(host), log_(log) {}

  void run(Mailbox::Task work) { channels_.service.post(std::move(work)); }
  // Runs `work` on the service thread, and afterwards `then`, with its result, on the receive thread.
  template <class Work, class Then>
  void run(Work work, Then then) {
    run([this, work = std::move(work), then = std::move(then)] {
      channels_.receive.post([then, result = work()] { then(result); });
    });
  }

  void log(Severity severity, std::string text);
  // Counts a line against the allowance.
  bool may_log(Allowance allowance);
  // The same as log(), within the routine allowance.
  void log_repetitive(Severity severity, std::string text);

 private:
  struct Window {
    Stamp ends;
    std::size_t lines = 0;
  };

  Channels& channels_;
  Host& host_;
  const OperatorLog& log_;
  std::array<Window, 2> windows_;
};

}  // namespace ordergate::gateway
