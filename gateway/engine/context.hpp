// What every part of the engine, and the core's half of every adapter, works with. Owned by the core thread.
#pragma once

#include "gateway/engine/core_clock.hpp"

namespace ordergate::gateway {

// How much of a walk over orders one turn of the core does, so that live orders wait little behind it.
inline constexpr std::size_t kLookedAtPerTurn = 256;

struct EngineContext {
  EngineContext(const Config& configuration, State& day, journal::Ring& ring, journal::Recorder& recorder,
                SpscRing<Output>& outbound, CoreMeters& core_meters, Host& host, StandbyGate* standby_gate = nullptr)
      : config(configuration),
        state(day),
        meters(core_meters),
        gate(standby_gate),
        journal(day, ring, recorder, standby_gate),
        outbox(outbound),
        room(journal, ring.capacity(), outbox),
        evidence(journal, room, core_meters),
        clock(host, evidence) {}
  EngineContext(const EngineContext&) = delete;
  EngineContext& operator=(const EngineContext&) = delete;

  const Config& config;
  const State& state;  // only the journal can change it
  CoreMeters& meters;
  StandbyGate* gate;  // null in a single gateway
  Journal journal;
  Outbox outbox;
  Headroom room;
  Evidence evidence;
  CoreClock clock;
};

}  // namespace ordergate::gateway
