// Reading a file that someone else supplies, with a limit on its size.
#pragma once

#include <cstddef>
#include <string>

namespace ordergate {

// Throws std::runtime_error with the path and the cause if the file can't be read, is not a regular file, or is
// larger than the limit. It never waits for the writer of a FIFO, and a large file is refused before it is read.
std::string read_whole_file(const std::string& path, std::size_t max_bytes);

}  // namespace ordergate
