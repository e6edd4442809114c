// What `status` shares with `latency`.
#pragma once

#include "gateway/admin/command_context.hpp"

namespace ordergate::gateway {

// Brings the context's RecentSpans up to the moment at which a command began, a page at a time.
class CatchUp {
 public:
  // It gives up after so many stretches of the log. It never waits long for the recorder, whose disk may be stuck.
  explicit CatchUp(const CommandContext& context, std::size_t most_stretches = SIZE_MAX);

  // False once there is no more to do.
  bool goes_on(CommandContext& context);
  bool gave_up() const noexcept { return stretches_left_ == 0; }

 private:
  std::uint64_t log_end_ = 0;
  std::size_t stretches_left_;
  std::size_t pauses_left_ = 400;
};

// The first column is named `title`.
void add_span_columns(Table& table, std::string_view title);
void add_span(Table& table, std::string_view name, const Histogram& spans);
void add_recent_span(Table& table, const CommandContext& context, SpanKind kind, Nanos window);

}  // namespace ordergate::gateway
