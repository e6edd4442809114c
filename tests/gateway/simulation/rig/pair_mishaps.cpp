#include "tests/gateway/simulation/rig/pair_mishaps.hpp"

namespace ordergate::simulation {

using gateway::NodeState;

std::string PairMishaps::play() {
  if (world_.now() >= heal_at_) return heal();
  if (!dice_.one_in(heal_at_ == kNever ? 100 : 250)) return {};
  heal_at_ = std::min(heal_at_, world_.now() + std::chrono::milliseconds(dice_.below(dice_.one_in(3) ? 1200 : 4000)));
  return strike();
}

bool PairMishaps::is_redundant() {
  PairHost* const primary = pair_.primary();
  return primary != nullptr && primary->state() == NodeState::Paired && pair_.link_works &&
         pair_.other_than(*primary).state() == NodeState::Standby && !pair_.other_than(*primary).is_frozen() &&
         !pair_.etcd.pair().roles.standby.empty() && pair_.etcd.is_up && pair_.etcd.reaches[0] && pair_.etcd.reaches[1];
}

std::string PairMishaps::strike() {
  const std::uint32_t which = dice_.below(12);
  if (which == 0) {
    pair_.etcd.is_up = false;
    return "etcd is down";
  }
  if (which == 1) {
    pair_.link_works = false;
    return "the nodes are parted";
  }
  if (which == 2) {
    pair_.cut_link();
    return "the link is reset";
  }
  if (which == 3 && pair_.primary() != nullptr && pair_.primary()->state() == NodeState::Paired) {
    pair_.primary()->hand_over();
    return "handover";
  }
  const bool is_a = pair_.primary() != nullptr && !dice_.one_in(3) ? pair_.primary() == &pair_.a : dice_.one_in(2);
  return (is_a ? "a " : "b ") + strike(is_a ? pair_.a : pair_.b, is_a ? 0 : 1);
}

std::string PairMishaps::strike(PairHost& host, std::size_t index) {
  const std::uint32_t which = dice_.below(9);
  if (which < 3) {
    pair_.etcd.reaches[index] = false;
    pair_.link_works = pair_.link_works && which == 0;
    return which == 0 ? "can't reach etcd" : "is cut off";
  }
  if (which < 5) {
    if (host.is_running() && !host.is_frozen()) host.freeze(which == 4);
    return which == 4 ? "is paused, and its clock too" : "is frozen";
  }
  if (which < 7 && is_redundant()) {
    which == 5 ? host.lose_disk() : host.cut_power();
    return which == 5 ? "loses its disk" : "loses power";
  }
  host.kill();
  return "is killed";
}

std::string PairMishaps::heal() {
  heal_at_ = kNever;
  pair_.mend();
  return "all is mended";
}

}  // namespace ordergate::simulation
