#include "core/journal/ring.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/platform/cache.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::journal {
namespace {

constexpr std::size_t kHeaderBytes = 4096;

std::array<std::string_view, 2> between(std::string_view data, std::uint64_t from, std::uint64_t to) noexcept {
  const std::string_view first = data.substr(from % data.size(), to - from);
  return {first, data.substr(0, to - from - first.size())};
}

std::filesystem::path draft_of(const std::filesystem::path& path) { return path.string() + ".new"; }

Mapping create(const std::filesystem::path& path, std::size_t size_bytes) {
  std::filesystem::remove(path);
  const Descriptor file = open_file(path, O_RDWR | O_CREAT | O_EXCL);
  // Reserved now, because touching a page that a full file system can't supply is a SIGBUS.
  if (const int error = ::posix_fallocate(file.get(), 0, static_cast<off_t>(size_bytes)); error != 0) {
    std::filesystem::remove(path);
    errno = error;
    throw_errno(fmt::format("cannot reserve {} MB in {} (see journal.ring_mb and journal.ring_dir)", size_bytes >> 20U,
                            path.parent_path().string()));
  }
  return {file, size_bytes};
}

}  // namespace

// A ring that another Ring object made, in this process or in one that has ended.
class Ring::Existing {
 public:
  Existing(const std::filesystem::path& path, std::uint64_t file_id) {
    if (!exists(path)) return;
    const Descriptor file = open_file(path, O_RDWR | O_NOFOLLOW);
    struct stat status{};
    // The folder is open to every user, so only a file of our own can be believed.
    if (::fstat(file.get(), &status) != 0 || status.st_uid != ::geteuid()) return;
    size_bytes_ = static_cast<std::size_t>(status.st_size);
    if (size_bytes_ <= kHeaderBytes) return;
    mapping_.emplace(file, size_bytes_);
    if (header().file_id != file_id || header().boot != boot_id()) mapping_.reset();
  }

  // Whether it is this file's ring, from this boot.
  bool valid() const { return mapping_.has_value(); }
  const Header& header() const { return *reinterpret_cast<const Header*>(mapping_->data()); }
  std::string_view data() const { return {mapping_->data() + kHeaderBytes, size_bytes_ - kHeaderBytes}; }

 private:
  std::optional<Mapping> mapping_;
  std::size_t size_bytes_ = 0;
};

std::filesystem::path Ring::path_for(const std::filesystem::path& folder, std::uint64_t file_id) {
  return folder / fmt::format("ordergate-{:016x}.ring", file_id);
}

std::optional<std::string> Ring::salvage(const std::filesystem::path& path, std::uint64_t file_id,
                                         std::uint64_t offset) {
  const Existing ring(path, file_id);
  if (!ring.valid()) return std::nullopt;
  const std::uint64_t end = ring.header().committed;
  // The log is longer than the ring if the next run was killed after it wrote its first records.
  if (offset >= end) return std::string();
  if (end - offset > ring.data().size()) return std::nullopt;
  const auto [first, second] = between(ring.data(), offset, end);
  std::string records = std::string(first).append(second);
  for (std::string_view rest = records; !rest.empty();) {
    const auto record = decode(rest);
    if (!record) return std::nullopt;
    rest.remove_prefix(record->size_bytes);
  }
  return records;
}

std::optional<std::uint64_t> Ring::synced_offset(const std::filesystem::path& path, std::uint64_t file_id) {
  const Existing ring(path, file_id);
  if (!ring.valid()) return std::nullopt;
  return ring.header().synced.load();
}

Ring::Ring(const std::filesystem::path& path, std::uint64_t file_id, std::uint64_t offset, std::size_t capacity_bytes)
    : mapping_(create(draft_of(path), kHeaderBytes + capacity_bytes)),
      header_(new(mapping_.data()) Header{file_id, boot_id(), offset, offset, offset}),
      data_(mapping_.data() + kHeaderBytes),
      capacity_(capacity_bytes),
      appended_(offset),
      committed_(offset) {
  assert(std::has_single_bit(capacity_bytes));
  std::memset(data_, 0, capacity_);               // takes the page faults now
  std::filesystem::rename(draft_of(path), path);  // so that there is never a moment without a ring
}

bool Ring::append_by_copy(RecordType type, std::string_view fields, std::string_view text) noexcept {
  return append_encoded(encode(scratch_, type, fields, text));
}

void Ring::copy_in(std::string_view record) noexcept {
  const std::size_t at = appended_ & (capacity_ - 1);
  const std::size_t fitted = record.copy(data_ + at, capacity_ - at);
  if (fitted < record.size()) record.copy(data_, record.size(), fitted);
  appended_ += record.size();
}

bool Ring::append_steps(std::string_view steps) noexcept {
  if (used() + steps.size() > capacity_) return false;
  copy_in(steps);
  committed_ = appended_;
  header_->committed.store(committed_, std::memory_order_release);
  return true;
}

bool Ring::copy_out(std::uint64_t from, std::span<char> space) const noexcept {
  if (from < taken()) return false;
  const auto [first, second] = between({data_, capacity_}, from, from + space.size());
  second.copy(space.data() + first.copy(space.data(), first.size()), second.size());
  // The core may overwrite what the recorder has taken meanwhile. Adding zero keeps the copy before this look.
  return from >= header_->taken.fetch_add(0, std::memory_order_acq_rel);
}

void Ring::fetch_ahead() const noexcept {
  constexpr std::size_t kOrderBytes = 320;
  const std::size_t at = appended_ & (capacity_ - 1);
  fetch_into_cache(data_ + at, std::min(kOrderBytes, capacity_ - at));
  fetch_into_cache(&header_->committed, 1);
  fetch_into_cache(&header_->taken, 1);
}

void Ring::commit_step() noexcept {
  assert(used() + kCommitBytes <= capacity_);
  const std::size_t at = appended_ & (capacity_ - 1);
  if (at + kCommitBytes <= capacity_) [[likely]] {
    appended_ += encode_in_place(data_ + at, Commit{}, {});
  } else {
    copy_in(encode(scratch_, Commit::kType, {}, {}));
  }
  committed_ = appended_;
  header_->committed.store(committed_, std::memory_order_release);
}

std::array<std::string_view, 2> Ring::pending(std::uint64_t from) const noexcept {
  const std::uint64_t end = header_->committed.load(std::memory_order_acquire);
  assert(taken() <= from && from <= end);
  return between({data_, capacity_}, from, end);
}

void Ring::take(std::size_t count) noexcept { header_->taken.fetch_add(count, std::memory_order_acq_rel); }

void Ring::set_synced(std::uint64_t offset) noexcept {
  assert(offset <= taken());
  header_->synced.store(offset, std::memory_order_release);
}

}  // namespace ordergate::journal
