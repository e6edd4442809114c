// The tree behind a Setting. Only the files that implement Setting include this.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/platform/setting.hpp"

namespace ordergate {

struct Setting::Node {
  enum class Shape { Absent, Value, Section, List };
  using Children = std::vector<std::pair<std::string, std::shared_ptr<Node>>>;

  // The nodes of a CSV file serve every row in turn, so the row's line is kept here, where one store changes it.
  struct Source {
    std::string name;  // a file's, or "--set"
    int row_line = 0;  // 0 unless the file is CSV
  };

  Shape shape = Shape::Absent;
  int line = 0;  // in a YAML file; otherwise 0
  std::shared_ptr<const Source> source;
  std::string path;
  std::string value;
  Children children;  // a list's keys are its indexes; a row's empty cells are here too, as absent nodes

  // What readers have asked for, kept for effective_yaml() and for the next row.
  mutable Children absent_children;
  mutable std::shared_ptr<const Node> fallback;

  // "FILE:LINE" or "--set".
  std::string origin() const;
  // An absent node with this one's origin, which is not yet among the children.
  std::shared_ptr<Node> make_child(std::string_view key) const;
  std::shared_ptr<Node> child(std::string_view key) const;
  [[noreturn]] void fail(std::string_view problem) const;
};

}  // namespace ordergate
