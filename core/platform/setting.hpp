// Strict reading of a YAML configuration, and of CSV tables that go with it. Nothing is guessed, clamped or skipped:
// a wrong value, an unknown key or a key given twice throws std::runtime_error with the file, the line and the key.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/price.hpp"
#include "core/platform/socket.hpp"

namespace ordergate {

// One place in the configuration, which may be absent. Reading an absent value throws, unless or_default() gave one.
// Reading leaves notes in the tree, so all Settings of one file belong to one thread.
class Setting {
 public:
  static constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20U;

  // Each override is "key.path=value", as given to --set; a number in the path picks an item of a list.
  static Setting load(const std::string& path, const std::vector<std::string>& overrides = {});
  static Setting parse(const std::string& yaml, const std::string& file_name,
                       const std::vector<std::string>& overrides = {});

  // The first half of load(), for a caller that keeps a file's text and parses it again later.
  static std::string read_text(const std::string& path);

  // Reads a CSV file as a spreadsheet saves it, and hands over each row as a section with a key for each cell that is
  // not empty. A row, and every Setting taken from it, is valid only during its visit.
  // The header is the first row that names columns[0]. The column "risk.max_position" is row["risk"]["max_position"],
  // and the header may call it max_position if no other column ends so. A cell that begins with [ or { is YAML.
  static void for_each_row(const std::string& path, std::span<const std::string_view> columns,
                           const std::function<void(const Setting&)>& visit);

  bool present() const;
  bool is_list() const;
  bool is_section() const;
  Setting or_default(std::string_view text) const;

  // This section, after checking that it has no key but these.
  Setting with_keys(const std::vector<std::string_view>& known) const;
  Setting operator[](std::string_view key) const;
  // Empty if absent.
  std::vector<Setting> items() const;
  std::vector<std::pair<std::string, Setting>> entries() const;

  std::string text() const;
  bool boolean() const;
  Price price() const;
  Address address() const;

  template <std::integral T>
  T integer(T min = std::numeric_limits<T>::min(), T max = std::numeric_limits<T>::max()) const {
    constexpr auto kWidest = std::numeric_limits<std::int64_t>::max();
    return static_cast<T>(
        integer_within(static_cast<std::int64_t>(min), std::cmp_less(max, kWidest) ? std::int64_t(max) : kWidest));
  }

  // Letter case is ignored.
  template <class T>
  T choice(std::initializer_list<std::pair<std::string_view, T>> options) const {
    std::vector<std::string_view> names;
    for (const auto& option : options) names.push_back(option.first);
    return options.begin()[index_among(names)].second;
  }

  // Throws "FILE:LINE: KEY <problem>".
  [[noreturn]] void fail(std::string_view problem) const;

  // What was given, and every default that or_default() has supplied so far. The values of `secret_keys` are hidden.
  std::string effective_yaml(const std::vector<std::string_view>& secret_keys) const;

  struct Node;

 private:
  explicit Setting(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::int64_t integer_within(std::int64_t min, std::int64_t max) const;
  std::size_t index_among(const std::vector<std::string_view>& names) const;

  std::shared_ptr<const Node> node_;
};

// config/NAME in the current folder, for a program that was given no --config. If there is none, it throws what to
// pass: an installed program never picks up a configuration, and so a real exchange, that nobody named.
std::string default_config(const std::string& name);

}  // namespace ordergate
