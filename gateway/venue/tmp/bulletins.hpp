// What a line tells besides reports: bulletins, notices, and warnings that our clock is off. They are logged and
// counted, and `status` shows the latest. Owned by the receive thread.
#pragma once

#include "core/protocol/tmp/messages.hpp"
#include "gateway/net/context.hpp"

namespace ordergate::gateway {

class Bulletins {
 public:
  Bulletins(const LineConfig& line, Background& background, LineNews& counts)
      : line_(line), background_(background), counts_(counts) {}

  // For every message of the line, once.
  void note(const tmp::Header& header, std::string_view frame, Stamp now) {
    const bool is_plain = header.status_code != tmp::status::kClockOff &&
                          header.message_type != tmp::MessageType::R14 && header.message_type != tmp::MessageType::R18;
    if (!is_plain) take(header, frame, now);
  }

  const std::string& latest() const noexcept { return latest_; }

 private:
  void take(const tmp::Header& header, std::string_view frame, Stamp now);

  const LineConfig& line_;
  Background& background_;
  LineNews& counts_;
  std::string latest_;
  Stamp warn_of_clock_from_;
};

}  // namespace ordergate::gateway
