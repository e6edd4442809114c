#include "analyser/input/trace_builder.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace ordergate::analyser {

TraceBuilder::TraceBuilder(Trace& trace, std::size_t least_request_bytes)
    : trace_(trace), file_bytes_(std::filesystem::file_size(trace.path)) {
  // Pages that stay untouched cost nothing, whereas a vector that grows holds its rows twice for a moment.
  trace_.rows.reserve(file_bytes_ / least_request_bytes);
}

TraceBuilder::~TraceBuilder() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

Row& TraceBuilder::add(std::string_view form, std::string_view group, std::string_view user, Clock clock,
                       std::uint64_t offset) {
  const std::size_t boot = trace_.boot_offsets.size() - 1;
  const auto is_same = [&](const Origin& origin) {
    return origin.group == group && origin.form == form && origin.user == user && origin.boot == boot &&
           origin.clock == clock;
  };
  if (latest_ == known_.end() || !is_same(latest_->first)) {
    const auto [place, is_new] =
        known_.try_emplace({std::string(form), std::string(group), std::string(user), boot, clock},
                           static_cast<std::uint32_t>(known_.size()));
    if (is_new) trace_.origins.push_back({escaped(form), escaped(group), escaped(user), boot, clock});
    latest_ = place;
  }
  constexpr std::size_t kRowsBetweenUpdates = 1U << 17U;
  if (trace_.rows.size() % kRowsBetweenUpdates == 0) show_progress(offset);
  Row& row = trace_.rows.emplace_back();
  row.origin = latest_->second;
  return row;
}

void TraceBuilder::show_progress(std::uint64_t offset) {
  if (std::chrono::steady_clock::now() - began_ < std::chrono::milliseconds(400)) return;
  if (::isatty(STDERR_FILENO) == 0) return;
  fmt::print(stderr, "\rreading: {}%", 100 * offset / std::max(offset + 1, file_bytes_));
  shown_ = true;
}

}  // namespace ordergate::analyser
