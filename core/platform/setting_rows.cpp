// Setting::for_each_row(). One tree is built from the header, and each row only changes the values in it.
#include "core/base/text.hpp"
#include "core/platform/csv_table.hpp"
#include "core/platform/setting_node.hpp"
#include "core/platform/setting_yaml.hpp"
#include "core/platform/whole_file.hpp"

namespace ordergate {
namespace {

using Node = Setting::Node;
using Shape = Node::Shape;

// Where a column's cells go.
struct Place {
  CsvTable::Column column;
  Node* node = nullptr;
  std::vector<Node*> sections;  // between the row and the node
};

Place add_place(Node& row, const CsvTable::Column& column) {
  Place place{.column = column, .node = &row};
  for (const std::string_view key : split(column.name, '.')) {
    Node& parent = *place.node;
    if (&parent != &row) place.sections.push_back(&parent);
    if (!parent.child(key)) parent.children.emplace_back(key, parent.make_child(key));
    place.node = parent.child(key).get();
  }
  return place;
}

void fill(const Place& place, std::string_view cell) {
  Node& node = *place.node;
  if (!node.children.empty()) {
    // The keys that were asked of one row's YAML would otherwise pile up.
    node.children.clear();
    node.absent_children.clear();
  }
  node.shape = cell.empty() ? Shape::Absent : Shape::Value;
  node.value = cell;
  if (cell.empty()) return;
  for (Node* section : place.sections) section->shape = Shape::Section;
  if (cell.starts_with('[') || cell.starts_with('{')) read_yaml(cell, YamlText::Fragment, node);
}

}  // namespace

void Setting::for_each_row(const std::string& path, std::span<const std::string_view> columns,
                           const std::function<void(const Setting&)>& visit) {
  // A table is read again at every reload, which a pipe would leave waiting for a writer.
  const std::string text = read_whole_file(path, kMaxFileBytes, Pipes::Refuse);
  CsvTable table(text, path, columns);
  const auto source = std::make_shared<Node::Source>(Node::Source{.name = path});
  const auto root = std::make_shared<Node>(Node{.shape = Shape::Section, .source = source});
  std::vector<Place> places;
  places.reserve(table.columns().size());
  for (const CsvTable::Column& column : table.columns()) places.push_back(add_place(*root, column));

  const Setting row(root);
  while (table.next_row()) {
    source->row_line = table.line();
    for (const Place& place : places) {
      for (Node* section : place.sections) section->shape = Shape::Absent;
    }
    for (const Place& place : places) fill(place, table.cell(place.column));
    visit(row);
  }
}

}  // namespace ordergate
