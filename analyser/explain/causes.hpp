// The reasons that a request can be slow for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ordergate::analyser {

enum class Cause : std::uint8_t {
  Queued,
  Woken,
  Stalled,
  SocketFull,
  FlowLimit,
  SlowExchange,
  ClientLate,
  SlowClient,
  ReceiveHeldUp,
  DiskBehind,
  LineDropped,
  Standby,
  Unexplained,
};

struct CauseText {
  std::string_view key;  // stable, for scripts
  std::string_view name;
};

inline constexpr std::array<CauseText, 13> kCauses{{
    {"queued", "queued behind earlier orders"},
    {"woken", "core woken from sleep"},
    {"stalled", "core thread stalled"},
    {"socket_full", "exchange socket full"},
    {"flow_limit", "flow limit"},
    {"slow_exchange", "slow exchange"},
    {"client_late", "client late"},
    {"slow_client", "slow client or network"},
    {"receive_held_up", "receive thread held up"},
    {"disk_behind", "log's disk behind"},
    {"line_dropped", "line dropped"},
    {"standby", "waiting for the standby"},
    {"unexplained", "unexplained"},
}};

constexpr const CauseText& text_of(Cause cause) { return kCauses[static_cast<std::size_t>(cause)]; }

}  // namespace ordergate::analyser
