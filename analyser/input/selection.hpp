// The requests of a log that the user asked about, by form and group.
#pragma once

#include <span>

#include "analyser/input/trace.hpp"
#include "core/platform/zone.hpp"

namespace ordergate::analyser {

// An empty member lets everything through.
struct Filter {
  std::vector<std::string> forms;
  std::vector<std::string> groups;
  std::vector<std::string> users;
  std::string from;  // times as the user typed them; `to` itself is left out
  std::string to;
  Zone zone;
};

struct Group {
  std::string form;
  std::string name;
  std::vector<RowIndex> rows;  // in the log's order

  std::string title() const { return name.empty() ? form : form + ' ' + name; }
};

struct Selection {
  Trace trace;
  std::vector<Group> groups;  // in the order in which they first appear

  // Those of every group, or of one form, in the log's order.
  std::vector<RowIndex> rows(std::string_view form = {}) const;
};

// Loads a LOG. The trace's notes are for the user to see.
Selection select(const std::string& log, const Filter& filter);

// What first became of some requests, and how fast they came.
struct Counts {
  std::size_t requests = 0;
  std::size_t sending = 0;
  std::size_t queued = 0;
  std::size_t rejected = 0;
  std::size_t abandoned = 0;
  std::size_t exchange_rejected = 0;
  std::size_t planned = 0;
  std::size_t other_clock = 0;
  std::size_t coarse_t0 = 0;
  std::optional<double> per_second;  // from the first request's earliest stamp to the latest stamp of all
};

Counts counts_of(const Trace& trace, std::span<const RowIndex> rows);

// The median time from one planned request to the next. Nothing unless they were paced.
std::optional<std::int64_t> planned_gap(const Trace& trace, std::span<const RowIndex> rows);

}  // namespace ordergate::analyser
