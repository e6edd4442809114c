#include "core/platform/setting_node.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "core/base/text.hpp"

namespace ordergate {

std::string Setting::Node::origin() const {
  const int number = line != 0 ? line : source->row_line;
  return number != 0 ? fmt::format("{}:{}", source->name, number) : source->name;
}

std::shared_ptr<Setting::Node> Setting::Node::make_child(std::string_view key) const {
  return std::make_shared<Node>(
      Node{.line = line, .source = source, .path = path.empty() ? std::string(key) : fmt::format("{}.{}", path, key)});
}

std::shared_ptr<Setting::Node> Setting::Node::child(std::string_view key) const {
  for (const Children* among : {&children, &std::as_const(absent_children)}) {
    for (const auto& [name, node] : *among) {
      if (name == key) return node;
    }
  }
  return nullptr;
}

void Setting::Node::fail(std::string_view problem) const {
  const char* whole = source->row_line != 0 ? "the row" : "the configuration";
  throw std::runtime_error(fmt::format("{}: {} {}", origin(), path.empty() ? whole : escaped(path), problem));
}

}  // namespace ordergate
