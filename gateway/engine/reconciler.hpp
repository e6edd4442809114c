// What a risk admin corrects by hand after comparing the books with the exchange's. Each correction is logged with who
// made it. Owned by the core thread.
#pragma once

#include "gateway/engine/outcomes.hpp"
#include "gateway/engine/venue_line.hpp"

namespace ordergate::gateway {

class Reconciler {
 public:
  enum class Result : std::uint8_t { Done, NoRoomInLog, NoRoomForPair, OverAlready, MayBeAlive };

  Reconciler(EngineContext& context, const VenueLines& lines, Outcomes& outcomes)
      : context_(context), lines_(lines), outcomes_(outcomes) {}

  Result set_position(oms::AccountIndex account, oms::InstrumentIndex instrument, std::int64_t lots,
                      std::string_view by) noexcept;
  // It refuses an order that an ordinary cancel could reach, unless a halt has tried that.
  Result expire(const oms::Order& order, std::string_view by) noexcept;

 private:
  EngineContext& context_;
  VenueLines lines_;
  Outcomes& outcomes_;
};

}  // namespace ordergate::gateway
