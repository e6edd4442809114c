#include "client/console/listing.hpp"

#include "core/base/text.hpp"

namespace ordergate::console {

void Listing::add(std::string_view lines) {
  while (!lines.empty() && !past_first_table_) {
    const auto [line, rest] = cut(lines, '\n');
    past_first_table_ = line.empty();
    if (!past_first_table_) lines_.emplace_back(line);
    lines = rest;
  }
}

std::vector<std::string> Listing::column(std::string_view name) const {
  std::vector<std::string> found;
  if (lines_.empty()) return found;
  const std::vector<std::string_view> names = split(lines_.front(), '\t');
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  for (std::size_t row = 1; row < lines_.size() && place < names.size(); ++row) {
    const std::vector<std::string_view> cells = split(lines_[row], '\t');
    found.push_back(place < cells.size() ? escaped(cells[place]) : "");
  }
  return found;
}

}  // namespace ordergate::console
