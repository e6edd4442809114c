// The reports that one session missed, read back from the log a page at a time. Owned by the service thread.
#pragma once

#include "gateway/service/history.hpp"

namespace ordergate::gateway {

class Replay {
 public:
  Replay(History& history, const Listener& listener, ReportNumber after)
      : history_(history), listener_(listener), after_(after) {}

  // The page is the last if it reaches the offset `to`, which may grow from one call to the next.
  Page next(std::uint64_t to);

 private:
  void fill(Page& page, std::uint64_t to);
  void add(const journal::Event& event, Page& page) const;

  History& history_;
  Listener listener_;
  ReportNumber after_;
  std::optional<journal::Reader> reader_;
  std::uint64_t next_refused_ = 1;  // with the next, the ids of an Unlogged record that are still to be told
  std::uint64_t last_refused_ = 0;
};

}  // namespace ordergate::gateway
