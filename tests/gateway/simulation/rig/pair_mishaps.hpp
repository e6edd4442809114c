// What goes wrong with a pair on a random day. Any number of faults may overlap, but a host loses its disk or its power
// only while the other is sure to have every record, since no design survives the loss of all copies.
#pragma once

#include "tests/gateway/simulation/rig/dice.hpp"
#include "tests/gateway/simulation/rig/pair.hpp"

namespace ordergate::simulation {

class PairMishaps {
 public:
  PairMishaps(World& world, Pair& pair, Dice& dice) : world_(world), pair_(pair), dice_(dice) {}

  // Once a round. Returns what has happened, if anything has.
  std::string play();

 private:
  std::string strike();
  std::string strike(PairHost& host, std::size_t index);
  std::string heal();
  bool is_redundant();

  World& world_;
  Pair& pair_;
  Dice& dice_;
  Stamp heal_at_ = kNever;
};

}  // namespace ordergate::simulation
