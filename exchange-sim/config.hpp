// The simulator's configuration: its hours, its lines, its instruments and the faults that it is to show.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/order_terms.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/setting.hpp"
#include "core/protocol/tmp/codec.hpp"
#include "exchange-sim/instrument.hpp"

namespace ordergate::sim {

// Zero turns each fault off. The `_after` counts are of requests other than queries, and start again at every logon.
struct Faults {
  std::uint32_t seed = 1;
  std::uint32_t delay_us = 0;
  std::uint32_t jitter_us = 0;
  std::uint32_t bytes_per_second = 0;
  std::uint32_t split_bytes = 0;
  std::uint32_t stall_after = 0;
  std::uint32_t stall_ms = 1000;
  std::uint32_t drop_after = 0;
  std::uint32_t restart_logon_after = 0;
  std::uint32_t withhold_percent = 0;
  std::uint32_t repeat_percent = 0;
  std::uint32_t flow_limit = 0;
  std::uint32_t skip_single_replay = 0;
  std::uint32_t refuse_logon = 0;  // the status for every L40
};

// How many of each lock a line. Zero is no limit.
struct LockLimits {
  std::uint32_t logons = 0;
  std::uint32_t flow_excesses = 0;
  std::uint32_t disconnections = 0;
};

// As they are written: no name is resolved.
inline bool same_address(const Address& a, const Address& b) noexcept { return a.host == b.host && a.port == b.port; }

struct LineConfig {
  std::uint16_t fcm_id = 0;
  std::uint16_t session_id = 0;
  std::uint16_t password = 0;
  Market market = Market::Futures;
  TradingSession session = TradingSession::Day;
  std::uint8_t heartbeat_s = 0;
  Address listen;
  std::vector<Address> sources;  // the numeric addresses that `source` stands for; empty admits any peer
  Faults faults;
};

inline constexpr std::size_t kMaxBulletinBytes = tmp::kMaxFrameBytes - tmp::kR14OverheadBytes;

struct Bulletin {
  TimeOfDay at{};
  tmp::MessageType type = tmp::MessageType::R14;
  std::string text;
};

struct Config {
  // Throws with the file, the line and the key. `host_time` decides which months `contracts` lists.
  static Config read(const Setting& root, WallTime host_time = wall_now());

  Address listen;
  std::string ledger;         // empty: none
  std::string trades;         // empty: none
  std::string product_files;  // the folder; empty: none
  Calendar calendar;
  BySession<std::optional<Hours>> systems;  // without hours, they always run and start afresh at the roll
  std::chrono::milliseconds clock_offset{};
  bool clock_warning = false;
  LockLimits locks;
  std::vector<Bulletin> bulletins;
  std::vector<LineConfig> lines;
  std::vector<Instrument> instruments;
};

}  // namespace ordergate::sim
