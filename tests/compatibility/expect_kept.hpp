// Expectations that all of what a release gave is still there and the same. A later version may add to it.
#pragma once

#include "tests/compatibility/rig/observations.hpp"

namespace ordergate::test {

// Tables with an empty line between two, each under a line of column names. Columns may be added, but no rows.
void expect_tables_kept(std::string_view released, std::string_view today, char separator = '\t');
// The same in any order of the rows.
void expect_rows_kept(std::string_view released, std::string_view today);

// For each line there is one with the same words in the same order. Words and lines may be added.
void expect_lines_kept(std::string_view released, std::string_view today);

// The same for each line in turn, so no lines may be added.
void expect_each_line_kept(std::string_view released, std::string_view today);

// Fields may be added at the end of a frame's, and columns to a command's rows.
void expect_frame_kept(const RawClient::Message& released, const RawClient::Message& today);

}  // namespace ordergate::test
