#include "core/journal/shared_end.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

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
  // The folder may be moved away at any moment, so the file is not looked for before it is opened.
  const std::filesystem::path path = path_beside(log);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) throw_errno("cannot open " + path.string());
  Content content;
  const ssize_t count = ::pread(file.get(), &content, sizeof content, 0);
  return count == sizeof content && content.complement == ~content.offset ? content.offset : 0;
}

void SharedEnd::remove(const std::filesystem::path& log) { std::filesystem::remove(path_beside(log)); }

SharedEnd::SharedEnd(const std::filesystem::path& log) : file_(open_file(path_beside(log), O_WRONLY | O_CREAT)) {}

void SharedEnd::set(std::uint64_t offset) noexcept {
  const Content content{offset, ~offset};
  if (offset != written_ && ::pwrite(file_.get(), &content, sizeof content, 0) == sizeof content) written_ = offset;
}

}  // namespace ordergate::journal
