#include "core/platform/setting_yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <array>
#include <istream>
#include <list>
#include <unordered_map>

#include "core/base/text.hpp"
#include "core/platform/setting_node.hpp"

namespace ordergate {
namespace {

using Node = Setting::Node;
using Shape = Node::Shape;

constexpr std::size_t kMaxDepth = 32;
constexpr std::size_t kMaxValues = 4'000'000;

std::string too_deep() { return fmt::format("is nested more than {} levels deep", kMaxDepth); }

// Feeds the parser. Where a bracket might begin a key, yaml-cpp holds every token up to the closing bracket before it
// reports anything, at some hundred bytes each. This stops it when it has read too far without a report.
class BoundedInput : public std::streambuf {
 public:
  explicit BoundedInput(std::string_view text) : rest_(text) {}

  void note_report(const YAML::Mark& mark) {
    last_report_ = mark;
    open_brackets_ = 0;
    items_ = 0;
  }

 private:
  int_type underflow() override {
    constexpr int kMaxOpenBrackets = 10'000;  // far above kMaxDepth, because those in comments count too
    constexpr int kMaxItems = 1'000'000;
    if (open_brackets_ > kMaxOpenBrackets) throw YAML::Exception(last_report_, "what follows " + too_deep());
    if (items_ > kMaxItems) {
      throw YAML::Exception(last_report_, fmt::format("more than {} items follow within one bracket", kMaxItems));
    }
    const std::size_t size = rest_.copy(block_.data(), block_.size());
    rest_.remove_prefix(size);
    for (const char c : std::string_view(block_.data(), size)) {
      if (c == '[' || c == '{') ++open_brackets_;
      if (c == ']' || c == '}') --open_brackets_;
      if (c == ',') ++items_;
    }
    if (size == 0) return traits_type::eof();
    setg(block_.data(), block_.data(), block_.data() + size);
    return traits_type::to_int_type(block_[0]);
  }

  std::string_view rest_;
  std::array<char, 4096> block_{};
  YAML::Mark last_report_;
  int open_brackets_ = 0;
  int items_ = 0;
};

void refuse_repeated_keys(const Node& section) {
  std::unordered_map<std::string_view, const Node*> seen;
  for (const auto& [key, child] : section.children) {
    const auto [first, is_new] = seen.emplace(key, child.get());
    if (!is_new) child->fail(fmt::format("is given twice; the first is at {}", first->second->origin()));
  }
}

void copy_content(const Node& from, Node& to, std::size_t depth) {
  if (depth > kMaxDepth) to.fail(too_deep());
  to.shape = from.shape;
  to.value = from.value;
  for (const auto& [key, original] : from.children) {
    Node& copy = *to.children.emplace_back(key, to.make_child(key)).second;
    copy.line = original->line;
    copy_content(*original, copy, depth + 1);
  }
}

// Builds the tree from the parser's events. Aliases are only counted at first, and copied once the whole text is
// known to be within the limits, so refusing a text costs no more than reading it.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(Node& root, YamlText kind, BoundedInput& input) : root_(root), kind_(kind), input_(input) {}

  int line_of(const YAML::Mark& mark) const { return kind_ == YamlText::File ? mark.line + 1 : 0; }

  void expand_aliases() {
    for (const Alias& alias : aliases_) copy_content(*alias.original, *alias.copy, alias.depth);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser takes a token that can't begin a value for an empty document, and then meets the same token again.
    if (mark.pos == document_start_) throw YAML::Exception(mark, "a stray comma or other sign; a list needs [ and ]");
    document_start_ = mark.pos;
    input_.note_report(mark);
  }
  void OnDocumentEnd() override {}

  // A key with nothing after it is an empty value, never a silent default.
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!open_.empty()) OnScalar(mark, "", anchor, "");
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    const Size size{1, value.size()};
    if (expects_key()) {
      take_key(mark, value);
      if (anchor == YAML::NullAnchor) return;
      anchors_[anchor] = {&anchored_keys_.emplace_back(Node{.shape = Shape::Value, .value = value}), size};
      return;
    }
    Node& node = add_node(mark, size);
    node.shape = Shape::Value;
    node.value = value;
    if (anchor != YAML::NullAnchor) anchors_[anchor] = {&node, size};
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::Exception(mark, "an alias inside the value that it stands for");
    const auto [original, size] = found->second;
    if (original->shape == Shape::Value) {
      OnScalar(mark, "", YAML::NullAnchor, original->value);
    } else {
      aliases_.push_back({original, &add_node(mark, size), open_.size()});
    }
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Shape::List);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Shape::Section);
  }
  void OnMapEnd() override {
    refuse_repeated_keys(*open_.back().node);
    close();
  }

 private:
  struct Size {
    std::size_t values = 0;
    std::size_t bytes = 0;
  };
  struct Anchored {
    const Node* node = nullptr;
    Size size;
  };
  struct Alias {
    const Node* original;
    Node* copy;
    std::size_t depth;
  };
  struct Collection {
    Node* node;
    YAML::anchor_t anchor;
    Size total_before;
    bool has_key = false;  // the last child has its key and waits for its value
  };

  bool expects_key() const {
    return !open_.empty() && open_.back().node->shape == Shape::Section && !open_.back().has_key;
  }

  void add_child(const YAML::Mark& mark, const std::string& key) {
    Node& parent = *open_.back().node;
    parent.children.emplace_back(key, parent.make_child(key)).second->line = line_of(mark);
  }

  void take_key(const YAML::Mark& mark, const std::string& key) {
    add_child(mark, key);
    open_.back().has_key = true;
    total_.bytes += key.size();
  }

  // The node for the value that begins here.
  Node& add_node(const YAML::Mark& mark, Size size) {
    input_.note_report(mark);
    if (expects_key()) throw YAML::Exception(mark, "a list or a section in the place of a key");
    if (open_.empty() && total_.values != 0) throw YAML::Exception(mark, "a second document; remove the '---'");
    if (!open_.empty() && !std::exchange(open_.back().has_key, false)) {
      add_child(mark, std::to_string(open_.back().node->children.size()));
    }
    Node& node = open_.empty() ? root_ : *open_.back().node->children.back().second;
    if (open_.size() > kMaxDepth) node.fail(too_deep());
    total_.values += size.values;
    total_.bytes += size.bytes;
    if (total_.values > kMaxValues || total_.bytes > Setting::kMaxFileBytes) {
      node.fail(fmt::format("goes past the limit of {} values or {} MB in all, counting what aliases repeat",
                            kMaxValues, Setting::kMaxFileBytes >> 20U));
    }
    return node;
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, Shape shape) {
    const Size before = total_;
    Node& node = add_node(mark, {1, 0});
    node.shape = shape;
    open_.push_back({&node, anchor, before});
  }

  void close() {
    const Collection& done = open_.back();
    if (done.anchor != YAML::NullAnchor) {
      anchors_[done.anchor] = {done.node,
                               {total_.values - done.total_before.values, total_.bytes - done.total_before.bytes}};
    }
    open_.pop_back();
  }

  Node& root_;
  YamlText kind_;
  BoundedInput& input_;
  int document_start_ = -1;
  Size total_;
  std::vector<Collection> open_;
  std::unordered_map<YAML::anchor_t, Anchored> anchors_;  // of the values that are complete
  std::list<Node> anchored_keys_;
  std::vector<Alias> aliases_;  // in the text's order, so an original is complete before it is copied
};

}  // namespace

void read_yaml(std::string_view text, YamlText kind, Node& node) {
  BoundedInput input(text);
  TreeBuilder builder(node, kind, input);
  try {
    std::istream stream(&input);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const Node place{.line = builder.line_of(error.mark), .source = node.source};
    const std::string subject = node.path.empty() ? "" : escaped(node.path) + " is ";
    throw std::runtime_error(fmt::format("{}: {}not valid YAML: {}", place.origin(), subject, escaped(error.msg)));
  }
  builder.expand_aliases();
}

}  // namespace ordergate
