#include "core/journal/file_writes.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace ordergate::journal {

void sync_entry(const std::filesystem::path& path) {
  if (::fsync(open_file(path, O_RDONLY).get()) != 0) throw_errno("cannot sync " + path.string());
}

void write_at(const Descriptor& file, const std::filesystem::path& path, std::string_view bytes,
              std::uint64_t& offset) {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) throw_errno("cannot write " + path.string());
    offset += static_cast<std::size_t>(count);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

}  // namespace ordergate::journal
