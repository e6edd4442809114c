#include "core/journal/reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "core/journal/ring.hpp"

namespace ordergate::journal {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;

}  // namespace

std::vector<std::filesystem::path> logs_in(const std::filesystem::path& log_dir) {
  std::vector<std::filesystem::path> logs;
  for (const auto& entry : std::filesystem::directory_iterator(log_dir)) {
    const std::string name = entry.path().filename();
    const bool is_day = name.size() == 8 && parse_integer<std::uint32_t>(name);
    if (is_day && exists(entry.path() / kFileName)) logs.push_back(entry.path() / kFileName);
  }
  std::ranges::sort(logs);
  return logs;
}

Reader::Reader(const std::filesystem::path& path) : path_(path), file_(open_file(path, O_RDONLY)), ahead_(kChunkBytes) {
  std::array<char, sizeof(FileHeader)> bytes{};
  header_ = fields_from<FileHeader>({bytes.data(), read_at(0, bytes)});
  if (header_.magic != FileHeader{}.magic) throw std::runtime_error(path_ + " is not an Ordergate log");
  if (header_.crc != header_.expected_crc()) throw std::runtime_error(path_ + " is damaged at offset 0, in its header");
  if (header_.version > kFormatVersion) {
    throw std::runtime_error(fmt::format("{} has log format {}, but this release reads up to {}; use a later one",
                                         path_, header_.version, kFormatVersion));
  }
}

Reader::Reader(const Reader& other, std::uint64_t offset)
    : path_(other.path_),
      file_(::fcntl(other.file_.get(), F_DUPFD_CLOEXEC, 0)),
      header_(other.header_),
      borrowed_(other.borrowed_),
      ahead_(kChunkBytes),
      offset_(offset) {
  if (!file_) throw_errno("cannot read " + path_);
}

Reader Reader::fork(std::uint64_t offset) const { return {*this, offset}; }

void Reader::borrow_from_ring(const std::filesystem::path& ring) {
  // What was borrowed before is kept until the file has it.
  const std::uint64_t end = borrowed_->offset + borrowed_->bytes.size();
  if (std::cmp_greater_equal(::lseek(file_.get(), 0, SEEK_END), end)) *borrowed_ = {offset_};
  borrowed_->bytes += Ring::salvage(ring, header_.file_id, offset_).value_or("");
}

std::optional<Record> Reader::next() {
  std::optional<Record> record = decode(ahead_.view());
  if (!record) {
    // Read the rest afresh: a restarted gateway may have replaced a torn tail.
    ahead_.clear();
    ahead_.commit(read_at(offset_, ahead_.prepare(kChunkBytes)));
    record = decode(ahead_.view());
    if (!record) return std::nullopt;
  }
  ahead_.consume(record->size_bytes);
  offset_ += record->size_bytes;
  return record;
}

Reader::End Reader::end() const {
  if (ahead_.empty()) return End::Clean;
  // Judge by the bytes that next() saw, as the file may have grown since; read on only if they filled the buffer.
  std::string chunk(ahead_.view());
  for (std::uint64_t from = offset_;; chunk.resize(read_at(from, chunk))) {
    for (std::string_view rest = chunk; !rest.empty(); rest.remove_prefix(1)) {
      if (decode(rest)) return End::Damaged;
    }
    if (chunk.size() < kChunkBytes) return End::Torn;
    from += kChunkBytes - kMaxRecordBytes;
  }
}

std::optional<Record> Reader::record_at(std::uint64_t offset, std::span<char, kMaxRecordBytes> space) const {
  constexpr std::size_t kMostRecordsBytes = 256;
  if (auto record = decode({space.data(), read_at(offset, space.first(kMostRecordsBytes))})) return record;
  return decode({space.data(), read_at(offset, space)});
}

std::size_t Reader::read_at(std::uint64_t offset, std::span<char> space) const {
  if (offset >= borrowed_->offset && offset - borrowed_->offset < borrowed_->bytes.size()) {
    return borrowed_->bytes.copy(space.data(), space.size(), offset - borrowed_->offset);
  }
  const ssize_t count = ::pread(file_.get(), space.data(), space.size(), static_cast<off_t>(offset));
  if (count < 0) throw_errno("cannot read " + path_);
  return static_cast<std::size_t>(count);
}

}  // namespace ordergate::journal
