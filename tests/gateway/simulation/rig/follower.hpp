// A second State, built from nothing but the gateway's committed records. It must always equal the live one.
#pragma once

#include "core/journal/reader.hpp"
#include "gateway/state/digest.hpp"
#include "tests/gateway/simulation/rig/world.hpp"

namespace ordergate::simulation {

// It can follow the gateway through restarts, but not through a power cut, which takes records back.
class Follower {
 public:
  explicit Follower(World& world)
      : world_(world), state_(gateway::shape_for(world.config)), reader_(world.gateway().file().path()) {}

  // Between two turns of a running gateway. It needs no help from the recorder, so a stuck disk stays stuck.
  bool agrees() {
    apply_new_records();
    reader_.borrow_from_ring(world_.gateway().file().ring_path());
    apply_new_records();
    return gateway::digest_of(state_) == gateway::digest_of(world_.state());
  }

 private:
  void apply_new_records() {
    while (const auto record = reader_.next()) state_.apply(*record);
  }

  World& world_;
  gateway::State state_;
  journal::Reader reader_;
};

}  // namespace ordergate::simulation
