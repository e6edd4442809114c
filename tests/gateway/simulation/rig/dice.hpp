// Random choices that a seed repeats with every standard library, which a distribution's are not.
#pragma once

#include <cstdint>
#include <random>

namespace ordergate::simulation {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }

 private:
  std::mt19937 engine_;
};

}  // namespace ordergate::simulation
