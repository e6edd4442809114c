#include "core/platform/setting.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <filesystem>

#include "core/base/text.hpp"
#include "core/platform/setting_node.hpp"
#include "core/platform/setting_yaml.hpp"
#include "core/platform/whole_file.hpp"

namespace ordergate {
namespace {

using Node = Setting::Node;
using Shape = Node::Shape;

std::shared_ptr<const Node::Source> source_named(const std::string& name) {
  return std::make_shared<Node::Source>(Node::Source{.name = name});
}

// YAML would take these as part of a value or a comment, and the error would turn up somewhere else.
void refuse_invisible_mistakes(std::string_view yaml, const std::string& file) {
  for (int number = 1; !yaml.empty(); ++number) {
    const auto [line, rest] = cut(yaml, '\n');
    yaml = rest;
    const bool lone_cr = trimmed(line).find('\r') != std::string_view::npos;
    if (!lone_cr && line.substr(0, line.find('#')).find("\u00A0") == std::string_view::npos) continue;
    throw std::runtime_error(fmt::format("{}:{}: {}", file, number,
                                         lone_cr ? "lines end in CR alone; save the file with LF or CRLF"
                                                 : "a no-break space; replace it by a plain one"));
  }
}

// "key:value" or "key value" in the place of a key. The value may be a password, so no message shows it.
std::string without_value(std::string_view key) {
  const std::size_t end = key.find_first_of(":= ");
  return end == std::string_view::npos ? std::string(key) : fmt::format("{}...", key.substr(0, end + 1));
}

bool is_blank(const Node& node) {
  return node.shape == Shape::Absent || (node.shape == Shape::Value && node.value.empty());
}

void expect_section(const Node& node) {
  if (node.shape != Shape::Section && !is_blank(node)) node.fail("must be a section of 'key: value' lines");
}

void reset_for_override(Node& node) { node = Node{.source = source_named("--set"), .path = node.path}; }

Node& child_to_override(Node& parent, std::string_view key) {
  if (const auto existing = parent.child(key)) return *existing;
  const auto child = parent.make_child(key);
  reset_for_override(*child);
  if (is_blank(parent)) parent.shape = key == "0" ? Shape::List : Shape::Section;
  if (parent.shape == Shape::Value) child->fail(fmt::format("cannot be set, because {} is one value", parent.path));
  if (parent.shape == Shape::List && key != std::to_string(parent.children.size())) {
    child->fail(fmt::format("is not in the list, whose next item is number {}", parent.children.size()));
  }
  return *parent.children.emplace_back(key, child).second;
}

void apply_override(Node& root, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw std::runtime_error(fmt::format("--set takes key=value, not '{}'", escaped(without_value(assignment))));
  }
  Node* node = &root;
  for (const std::string_view key : split(trimmed(assignment.substr(0, equals)), '.')) {
    node = &child_to_override(*node, key);
  }
  const std::string value(trimmed(assignment.substr(equals + 1)));
  reset_for_override(*node);
  node->shape = Shape::Value;
  node->value = value;
  if ((value.starts_with('[') && value.ends_with(']')) || (value.starts_with('{') && value.ends_with('}'))) {
    read_yaml(value, YamlText::Fragment, *node);
  }
}

bool has_default(const Node& node) {
  return node.fallback ||
         std::ranges::any_of(node.absent_children, [](const auto& child) { return has_default(*child.second); });
}

void emit(YAML::Emitter& out, const Node& node, const std::vector<std::string_view>& secret_keys) {
  if (node.shape == Shape::List) {
    if (node.children.empty()) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const auto& item : node.children) emit(out, *item.second, secret_keys);
    out << YAML::EndSeq;
  } else if (node.shape == Shape::Section || !node.absent_children.empty()) {
    if (node.children.empty() && !has_default(node)) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& [key, child] : node.children) {
      if (child->shape == Shape::Absent) continue;
      out << key;
      if (std::ranges::count(secret_keys, key) != 0) {
        out << "(hidden)";
      } else {
        emit(out, *child, secret_keys);
      }
    }
    for (const auto& [key, child] : node.absent_children) {
      if (has_default(*child)) emit(out << key, *child, secret_keys);
    }
    out << YAML::EndMap;
  } else {
    const std::string& text = node.shape == Shape::Absent && node.fallback ? node.fallback->value : node.value;
    if (text.find(':') != std::string::npos) out << YAML::DoubleQuoted;  // YAML 1.1 reads 14:30 as 870
    out << text;
  }
}

}  // namespace

Setting Setting::load(const std::string& path, const std::vector<std::string>& overrides) {
  return parse(read_text(path), path, overrides);
}

std::string Setting::read_text(const std::string& path) { return read_whole_file(path, kMaxFileBytes, Pipes::Read); }

Setting Setting::parse(const std::string& yaml, const std::string& file_name,
                       const std::vector<std::string>& overrides) {
  auto root = std::make_shared<Node>(Node{.source = source_named(file_name)});
  if (yaml.find('\0') == std::string::npos) refuse_invisible_mistakes(yaml, file_name);  // not in UTF-16
  read_yaml(yaml, YamlText::File, *root);
  for (const std::string& assignment : overrides) apply_override(*root, assignment);
  return Setting(root);
}

bool Setting::present() const { return node_->shape != Shape::Absent; }

bool Setting::is_list() const { return node_->shape == Shape::List; }

bool Setting::is_section() const { return node_->shape == Shape::Section; }

Setting Setting::or_default(std::string_view text) const {
  if (present()) return *this;
  if (!node_->fallback || node_->fallback->value != text) {
    node_->fallback = std::make_shared<Node>(Node{.shape = Shape::Value,
                                                  .line = node_->line,
                                                  .source = node_->source,
                                                  .path = node_->path,
                                                  .value = std::string(text)});
  }
  return Setting(node_->fallback);
}

Setting Setting::with_keys(const std::vector<std::string_view>& known) const {
  expect_section(*node_);
  for (const auto& [key, child] : node_->children) {
    if (child->shape == Shape::Absent || std::ranges::find(known, key) != known.end()) continue;
    const Node unknown{
        .line = child->line, .source = child->source, .path = node_->make_child(without_value(key))->path};
    unknown.fail(fmt::format("is not a known key; the keys here are {}", fmt::join(known, ", ")));
  }
  return *this;
}

Setting Setting::operator[](std::string_view key) const {
  if (auto child = node_->child(key)) return Setting(std::move(child));
  return Setting(node_->absent_children.emplace_back(key, node_->make_child(key)).second);
}

std::vector<Setting> Setting::items() const {
  if (is_blank(*node_)) return {};
  if (!is_list()) fail("must be a list");
  std::vector<Setting> result;
  result.reserve(node_->children.size());
  for (const auto& child : node_->children) result.push_back(Setting(child.second));
  return result;
}

std::vector<std::pair<std::string, Setting>> Setting::entries() const {
  expect_section(*node_);
  std::vector<std::pair<std::string, Setting>> result;
  result.reserve(node_->children.size());
  for (const auto& [key, child] : node_->children) {
    if (child->shape != Shape::Absent) result.emplace_back(key, Setting(child));
  }
  return result;
}

std::string Setting::text() const {
  if (!present()) fail("is missing");
  if (node_->shape != Shape::Value) fail("must be one value, not a list or a section");
  return node_->value;
}

bool Setting::boolean() const {
  return choice<bool>({{"true", true}, {"false", false}, {"yes", true}, {"no", false}, {"on", true}, {"off", false}});
}

Price Setting::price() const {
  const auto value = Price::parse(text());
  if (!value) fail(fmt::format("is '{}', but must be a plain decimal number such as 109.25", escaped(text())));
  return *value;
}

Address Setting::address() const {
  const auto value = Address::parse(text());
  if (!value) fail(fmt::format("is '{}', but must be HOST:PORT, with a port up to 65535", escaped(text())));
  return *value;
}

std::int64_t Setting::integer_within(std::int64_t min, std::int64_t max) const {
  const auto value = parse_integer<std::int64_t>(text());
  if (!value || *value < min || *value > max) {
    fail(fmt::format("is '{}', but must be a whole number from {} to {}", escaped(text()), min, max));
  }
  return *value;
}

std::size_t Setting::index_among(const std::vector<std::string_view>& names) const {
  const std::string value = text();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(value, names[i])) return i;
  }
  fail(fmt::format("is '{}', but must be one of: {}", escaped(value), fmt::join(names, ", ")));
}

void Setting::fail(std::string_view problem) const { node_->fail(problem); }

std::string Setting::effective_yaml(const std::vector<std::string_view>& secret_keys) const {
  YAML::Emitter out;
  emit(out, *node_, secret_keys);
  return fmt::format("{}\n", out.c_str());
}

std::string default_config(const std::string& name) {
  namespace fs = std::filesystem;
  std::string path = "config/" + name;
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path;
  const fs::path example =
      fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "share/ordergate" / path;
  throw std::runtime_error(
      fmt::format("this folder has no {}; pass --config FILE{}", path,
                  fs::exists(example, ignored) ? ", such as the example " + example.string() : ""));
}

}  // namespace ordergate
