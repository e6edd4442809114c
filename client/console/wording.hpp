// Requests, reports and tables as lines for people. Whatever came from the gateway is escaped.
#pragma once

#include "client/console/forms.hpp"
#include "core/platform/zone.hpp"

namespace ordergate::console {

std::string line_for(const Request& request, RequestId id);
// With a zone, it also has the user and the times, if the report does.
std::string line_for(const client::Report& report, std::string_view symbol, const Zone* zone = nullptr);
std::string reject_text(const client::Report& report);

// Aligns tab-separated tables a page at a time. A column widens when a later page needs it to.
class TableAligner {
 public:
  static constexpr std::size_t kGatheredBytes = 16'384;

  std::string align(std::string_view page);
  // A search of a long day gives its rows a few to a page, so this holds pages back until it has enough.
  std::string gather(std::string_view page);
  std::string rest() { return align(std::exchange(gathered_, {})); }

 private:
  std::string align_table(const std::vector<std::string_view>& rows);

  std::string gathered_;
  std::vector<std::size_t> widths_;
};

}  // namespace ordergate::console
