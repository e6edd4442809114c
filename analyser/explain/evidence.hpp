// What else went on while a request waited: the gateway's recorded stalls, and the progress of other requests.
// Every question takes a few binary searches, so that it can be asked about a whole tail.
#pragma once

#include <map>

#include "analyser/input/trace.hpp"

namespace ordergate::analyser {

struct Period {
  std::int64_t from = 0;
  std::int64_t to = 0;

  std::int64_t length() const { return to - from; }
  std::int64_t middle() const { return from + length() / 2; }
  Period within(Period outer) const {
    return {std::clamp(from, outer.from, outer.to), std::clamp(to, outer.from, outer.to)};
  }
  // The bar that evidence must clear to be a cause.
  bool mostly(std::int64_t part) const { return part > 0 && part >= length() / 2; }
};

class Evidence {
 public:
  explicit Evidence(const Trace& trace);

  // How much of the period lay in stalls of this kind.
  std::int64_t stalled(journal::StallKind kind, Period period) const;

  // What the kernel charged to the core in the samples that touch the period, which may reach beyond it.
  struct Charges {
    std::int64_t waited_for_cpu = 0;
    std::uint64_t page_faults = 0;
  };
  Charges charges(Period period) const;

  // The requests that passed a mark within the period, short of its end.
  struct Traffic {
    std::size_t count = 0;
    // Between the two passages around the middle. A pause that takes half of a period has to contain its middle.
    std::int64_t pause = 0;
    const Row* before_middle = nullptr;  // the last to pass until then, perhaps before the period
    const Row* after_middle = nullptr;   // the next to pass, perhaps after the period
  };
  Traffic traffic(Mark mark, Period period);

 private:
  struct Stalled {
    Period period;
    std::int64_t earlier;  // the total length of those before it
  };
  struct Charged {
    Period period;
    Charges total;  // up to and including this one
  };

  const std::vector<RowIndex>& in_order_of(Mark mark);

  const Trace& trace_;
  std::map<journal::StallKind, std::vector<Stalled>> stalls_;  // ascending and disjoint
  std::vector<Charged> charged_{1};                            // the first is empty
  std::map<Mark, std::vector<RowIndex>> passages_;
};

}  // namespace ordergate::analyser
