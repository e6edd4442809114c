// What the readers of all kinds of file share: adding a request to a trace, and showing how far they are.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>

#include "analyser/input/trace.hpp"

namespace ordergate::analyser {

// Later times are nonsense, and sums and differences of earlier ones can't overflow.
inline constexpr std::int64_t kLatestTime = INT64_MAX / 2;

// The part of a ClOrdId before its colon; none without a colon.
constexpr std::string_view group_in(std::string_view client_order_id) {
  const std::size_t colon = client_order_id.find(':');
  return client_order_id.substr(0, colon == std::string_view::npos ? 0 : colon);
}

class TraceBuilder {
 public:
  // No request takes fewer than `least_request_bytes` of the file.
  TraceBuilder(Trace& trace, std::size_t least_request_bytes);
  ~TraceBuilder();
  TraceBuilder(const TraceBuilder&) = delete;
  TraceBuilder& operator=(const TraceBuilder&) = delete;

  // A new row of the latest boot. `offset` is the reader's place in the file.
  Row& add(std::string_view form, std::string_view group, std::string_view user, Clock clock, std::uint64_t offset);

 private:
  void show_progress(std::uint64_t offset);

  Trace& trace_;
  std::uint64_t file_bytes_;
  std::map<Origin, std::uint32_t> known_;  // with the names as the file has them
  std::map<Origin, std::uint32_t>::const_iterator latest_ = known_.end();
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

}  // namespace ordergate::analyser
