// Several logs on one screen: for each span, a row for each group, and each log's median and 99th percentile.
#pragma once

#include <iosfwd>
#include <map>

#include "analyser/figures/table.hpp"
#include "analyser/input/selection.hpp"
#include "analyser/latency/spans.hpp"

namespace ordergate::analyser {

class Brief {
 public:
  // The names head the logs' columns.
  Brief(const std::vector<std::string>& names, std::vector<Span> spans);

  // In the order of the names.
  void add(const Selection& log);
  void print(std::ostream& out) const;

 private:
  std::vector<Span> spans_;
  std::vector<figures::Table> tables_;         // by span
  std::map<std::string, std::size_t> places_;  // of each group's row, by its title
  std::size_t logs_;
  std::size_t added_ = 0;
  bool has_standby_waits_ = false;
};

}  // namespace ordergate::analyser
