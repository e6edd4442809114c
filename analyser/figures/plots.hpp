// Plots of durations as inline SVG, coloured by the style sheet of page.hpp.
// A plot's size depends on its pixels, not on the number of samples, and no outlier is dropped.
#pragma once

#include "analyser/figures/table.hpp"

namespace ordergate::figures {

// A plot takes at most kColours series; one without samples keeps its colour and is not drawn.
// Durations are on a logarithmic axis, and those that are too small for it, or negative, sit on its edge.
struct Series {
  std::string name;
  Samples samples;
  std::vector<std::int64_t> times;  // for time_plot: when each sample was taken, in nanoseconds from the start
};

// Half as wide as the page. Each further nine of the percentile takes the same width.
std::string percentile_plot(std::span<const Series> series);
// Half as wide as the page. Heights are shares of each series, on a square-root scale so that the tail shows.
std::string histogram_plot(std::span<const Series> series);
// As wide as the page.
std::string time_plot(std::span<const Series> series);

// As wide as the page. Each sample's time is the gap between requests at that load, and the gaps fall.
std::string load_plot(std::span<const Series> series);

struct Bar {
  std::string name;
  std::string remark;
  std::vector<double> parts;  // durations; at most seven
};
// As wide as the page, with its legend. Each bar is 100 %.
std::string share_plot(const Cells& part_names, std::span<const Bar> bars);

}  // namespace ordergate::figures
