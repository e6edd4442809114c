// Reading a file that someone else supplies, with a limit on its size.
#pragma once

#include <cstddef>
#include <string>

namespace ordergate {

enum class Pipes : bool { Refuse, Read };

// Throws std::runtime_error with the path and the cause if the file can't be read or is larger than the limit. A large
// file is refused before it is read. A pipe that is refused is never waited for.
std::string read_whole_file(const std::string& path, std::size_t max_bytes, Pipes pipes = Pipes::Refuse);

}  // namespace ordergate
