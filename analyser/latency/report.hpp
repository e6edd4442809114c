// The page that `oms-analyser report` writes. One log is drawn group by group; several are overlaid, each as a whole.
#pragma once

#include "analyser/figures/page.hpp"
#include "analyser/input/selection.hpp"

namespace ordergate::analyser {

inline constexpr std::size_t kMostLogsInReport = figures::kColours;

// `names` has one for each log. Throws if a log has no request to draw.
std::string report_on(std::span<const Selection> logs, const std::vector<std::string>& names, const Zone& zone);

}  // namespace ordergate::analyser
