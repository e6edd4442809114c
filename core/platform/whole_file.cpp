#include "core/platform/whole_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>

#include "core/platform/descriptor.hpp"

namespace ordergate {
namespace {

[[noreturn]] void refuse_size(const std::string& path, std::size_t max_bytes) {
  constexpr std::size_t kMegabyte = std::size_t{1} << 20U;
  const bool round = max_bytes != 0 && max_bytes % kMegabyte == 0;
  throw std::runtime_error(fmt::format("{} is larger than the limit of {} {}", path,
                                       round ? max_bytes / kMegabyte : max_bytes, round ? "MB" : "bytes"));
}

}  // namespace

std::string read_whole_file(const std::string& path, std::size_t max_bytes, Pipes pipes) {
  // Without O_NONBLOCK, opening a FIFO waits for a writer.
  const Descriptor file(
      ::open(path.c_str(), O_RDONLY | (pipes == Pipes::Refuse ? O_NONBLOCK : 0) | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) throw_errno("cannot read " + path);
  if (S_ISDIR(status.st_mode)) throw std::runtime_error(path + " is a folder, not a file");
  if (pipes == Pipes::Refuse && !S_ISREG(status.st_mode))
    throw std::runtime_error(path + " is a pipe or a device, not a regular file");
  if (std::cmp_greater(status.st_size, max_bytes)) refuse_size(path, max_bytes);

  std::string content;
  content.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 65'536> block{};
  for (;;) {
    const ssize_t count = ::read(file.get(), block.data(), block.size());
    if (count == 0) return content;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_errno("cannot read " + path);
    content.append(block.data(), static_cast<std::size_t>(count));
    if (content.size() > max_bytes) refuse_size(path, max_bytes);  // a pipe, or a file that has grown
  }
}

}  // namespace ordergate
