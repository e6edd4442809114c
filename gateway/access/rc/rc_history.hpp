// The day's steps, read back from the log for Rc's replays. All clients share the one index, which is built only when
// one of them asks. Owned by the service thread.
#pragma once

#include "gateway/access/rc/rc_reporter.hpp"
#include "gateway/history/history.hpp"
#include "gateway/history/page.hpp"

namespace ordergate::gateway {

// How far the day has come.
struct RcMark {
  StepNumber step = 0;
  std::uint64_t log_end = 0;  // just past that step's record
};

// One client's way through the day.
struct RcReplay {
  oms::UserIndex user{};
  bool checksums = true;
  rc::Filter filter;
  std::uint64_t first_serial = 0;
  StepNumber subscribed_at = 0;  // the filter judges orders as they stood then
  StepNumber done = 0;
};

class RcHistory {
 public:
  RcHistory(History& history, const BrokerId& broker, std::uint32_t host)
      : history_(history), reporter_(broker, host) {}

  // The page is the last if it reaches `to`, which may grow from one call to the next.
  Page next(RcReplay& replay, const RcMark& to);

 private:
  struct Entry {
    RcStep step;
    std::uint64_t offset = 0;
    // These are kept in the entry of a request, and name later steps.
    StepNumber last_update = 0;
    StepNumber first_fill = 0;
    StepNumber finished = 0;
  };

  bool reach(const RcMark& to);
  void index(const journal::Record& record, std::uint64_t offset);
  void fill(Page& page, RcReplay& replay, StepNumber to);
  bool wants(const RcReplay& replay, const RcStep& step) const;
  RcReporter::Reports reports_of(const Entry& entry);
  const Entry& entry_of(StepNumber step) const { return entries_.at(step - 1); }

  History& history_;
  RcReporter reporter_;
  RcLedger ledger_;
  std::optional<journal::Reader> reader_;
  std::deque<Entry> entries_;
  std::unordered_map<SessionId, std::string> from_ips_;
};

}  // namespace ordergate::gateway
