// `fills` as a feed: each fill once, and only when neither a power cut nor a takeover can take it from the log.
#pragma once

#include "analyser/books/query.hpp"
#include "analyser/figures/row_printer.hpp"

namespace ordergate::analyser {

struct FeedOptions {
  figures::RowPrinter::Format format{};
  std::optional<std::string> after;  // a cursor. An empty one lies before every log; without one, the query chooses
  bool follow = false;               // then it ends only by throwing
};

// Writes to standard output. Throws rather than go on past a place where fills may be missing or repeated.
void feed_fills(const Query& query, const FeedOptions& options);

}  // namespace ordergate::analyser
