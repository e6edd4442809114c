// YAML text to the tree behind a Setting, within limits that keep a mistake from taking the machine's memory:
// 32 levels of nesting, and 4,000,000 values or 64 MB of them once aliases are expanded.
#pragma once

#include <string_view>

#include "core/platform/setting.hpp"

namespace ordergate {

// An override or a CSV cell is a fragment: its errors name the place of the whole, and no line within it.
enum class YamlText { File, Fragment };

// Fills a node that has no children yet. A text without a document leaves the node as it is.
void read_yaml(std::string_view text, YamlText kind, Setting::Node& node);

}  // namespace ordergate
