#include "core/journal/shared_end.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace ordergate::journal {
namespace {

// A read may meet a write half way, and the complement shows that.
struct Content {
  std::uint64_t offset = 0;
  std::uint64_t complement = 0;
};

std::filesystem::path path_beside(const std::filesystem::path& log) { return log.parent_path() / "shared"; }

}  // namespace

std::optional<std::uint64_t> SharedEnd::of(const std::filesystem::path& log) {
  if (!exists(path_beside(log))) return std::nullopt;
  Content content;
  const ssize_t count = ::pread(open_file(path_beside(log), O_RDONLY).get(), &content, sizeof content, 0);
  return count == sizeof content && content.complement == ~content.offset ? content.offset : 0;
}

void SharedEnd::remove(const std::filesystem::path& log) { std::filesystem::remove(path_beside(log)); }

SharedEnd::SharedEnd(const std::filesystem::path& log) : file_(open_file(path_beside(log), O_WRONLY | O_CREAT)) {}

void SharedEnd::set(std::uint64_t offset) noexcept {
  const Content content{offset, ~offset};
  if (offset != written_ && ::pwrite(file_.get(), &content, sizeof content, 0) == sizeof content) written_ = offset;
}

}  // namespace ordergate::journal
