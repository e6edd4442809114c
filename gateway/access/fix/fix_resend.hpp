// Answers a ResendRequest from the log, a page at a time: reports and rejects as they were, and gap fills for the rest.
// Owned by the service thread.
#pragma once

#include "core/protocol/fix/encode.hpp"
#include "gateway/history/history.hpp"
#include "gateway/history/page.hpp"

namespace ordergate::gateway {

// MsgSeqNums, both ends included.
struct SeqRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

class FixResend {
 public:
  // The records of the range end before the offset `log_end`. The header has the CompIDs, which are copied: a page may
  // be made after the connection has gone.
  FixResend(journal::FixKey key, const fix::Header& header, SeqRange range, std::uint64_t log_end)
      : key_(key), sender_(header.sender), target_(header.target), left_(range), log_end_(log_end) {}

  Page next(History& history, WallTime now);

 private:
  void fill(Page& page, const History& history, WallTime now);

  journal::FixKey key_;
  std::string sender_;
  std::string target_;
  SeqRange left_;
  std::uint64_t log_end_;
};

}  // namespace ordergate::gateway
