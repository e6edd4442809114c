// The reports that one session missed, read back from the log a page at a time. Owned by the service thread.
#pragma once

#include "gateway/access/native/subscriber.hpp"
#include "gateway/history/history.hpp"
#include "gateway/history/page.hpp"

namespace ordergate::gateway {

class Replay {
 public:
  Replay(History& history, const Subscriber& subscriber, ReportNumber after)
      : history_(history), subscriber_(subscriber), after_(after) {}

  // The page is the last if it reaches the offset `to`, which may grow from one call to the next.
  Page next(std::uint64_t to);

 private:
  void fill(Page& page, std::uint64_t to);
  void add(const journal::Record& record, Page& page) const;

  History& history_;
  Subscriber subscriber_;
  ReportNumber after_;
  std::optional<journal::Reader> reader_;
  // The RequestIds of an Unlogged record whose refusals are still to be sent.
  std::uint64_t next_refused_ = 1;
  std::uint64_t last_refused_ = 0;
};

}  // namespace ordergate::gateway
