#include "tests/compatibility/expect_kept.hpp"

#include <gmock/gmock.h>

#include "core/base/text.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::test {
namespace {

Rows rows_of_tables(std::string_view text, char separator) {
  Rows rows;
  std::vector<std::string> names;
  for (const std::string& line : lines_of(text)) {
    const auto cells = split(line, separator);
    if (line.empty()) {
      names.clear();
    } else if (names.empty()) {
      names.assign(cells.begin(), cells.end());
    } else {
      auto& row = rows.emplace_back();
      for (std::size_t i = 0; i < cells.size(); ++i) row.emplace(names.at(i), cells[i]);
    }
  }
  return rows;
}

bool has_words_of(std::string_view released, std::string_view today) {
  const auto words = split(today, ' ');
  auto next = words.begin();
  for (const std::string_view word : split(released, ' ')) {
    if (word.empty()) continue;
    next = std::find(next, words.end(), word);
    if (next == words.end()) return false;
    ++next;
  }
  return true;
}

}  // namespace

void expect_tables_kept(std::string_view released, std::string_view today, char separator) {
  const Rows before = rows_of_tables(released, separator);
  const Rows now = rows_of_tables(today, separator);
  ASSERT_EQ(now.size(), before.size()) << "released:\n" << released << "today:\n" << today;
  for (std::size_t i = 0; i < now.size(); ++i) EXPECT_THAT(now[i], testing::IsSupersetOf(before[i])) << "row " << i + 1;
}

void expect_rows_kept(std::string_view released, std::string_view today) {
  std::vector<testing::Matcher<const Rows::value_type&>> rows;
  for (const auto& row : rows_of_tables(released, '\t')) rows.emplace_back(testing::IsSupersetOf(row));
  EXPECT_THAT(rows_of_tables(today, '\t'), testing::UnorderedElementsAreArray(rows));
}

void expect_lines_kept(std::string_view released, std::string_view today) {
  const std::vector<std::string> lines = lines_of(today);
  std::string lost;
  for (const std::string& line : lines_of(released)) {
    if (std::ranges::any_of(lines, [&](const std::string& now) { return has_words_of(line, now); })) continue;
    lost.append(line).append("\n");
  }
  EXPECT_TRUE(lost.empty()) << "lost:\n" << lost << "today:\n" << today;
}

void expect_each_line_kept(std::string_view released, std::string_view today) {
  const std::vector<std::string> before = lines_of(released);
  const std::vector<std::string> now = lines_of(today);
  ASSERT_EQ(now.size(), before.size()) << "released:\n" << released << "today:\n" << today;
  for (std::size_t i = 0; i < now.size(); ++i) EXPECT_PRED2(has_words_of, before[i], now[i]);
}

void expect_frame_kept(const RawClient::Message& released, const RawClient::Message& today) {
  ASSERT_EQ(raw(today.type), raw(released.type)) << escaped(today.text);
  EXPECT_THAT(to_hex(today.fields), testing::StartsWith(to_hex(released.fields)));
  if (released.type == native::MessageType::Rows) {
    expect_tables_kept(released.text, today.text);
  } else {
    EXPECT_EQ(today.text, released.text);
  }
}

}  // namespace ordergate::test
