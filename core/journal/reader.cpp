#include "core/journal/reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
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
      offset_(offset),
      limit_(other.limit_),
      checked_{offset} {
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
  if (offset_ == checked_.offset && !check_next_step()) return std::nullopt;
  const Record record = decode_checked(ahead_.view());
  ahead_.consume(record.size_bytes);
  offset_ += record.size_bytes;
  assert(offset_ <= checked_.offset);
  return record;
}

// Moves checked_ past the next step, if that is complete.
bool Reader::check_next_step() {
  Scan scan = checked_;
  if (scan_to_step_end(scan)) {
    checked_ = scan;
    return true;
  }
  // The step is read afresh from its start, because a restarted gateway may have replaced an incomplete one.
  for (scan = checked_;;) {
    const std::uint64_t from = scan.offset;
    load(from);
    if (scan_to_step_end(scan)) {
      if (from == offset_) break;
      // The step is larger than the buffer. Now that it is known to be complete, it is read again, record by record.
      long_step_end_ = scan.offset;
      scan = checked_;
    } else if (scan.offset == from || ahead_.size() < kChunkBytes) {
      ahead_.consume(scan.offset - from);
      stopped_at_ = scan.offset;
      return false;
    }
  }
  checked_ = scan;
  return true;
}

// Moves `scan` over the whole records at the front of ahead_. True if it stopped after one that may be given out.
bool Reader::scan_to_step_end(Scan& scan) const {
  for (std::string_view rest = ahead_.view(); const auto record = decode(rest);) {
    rest.remove_prefix(record->size_bytes);
    scan.offset += record->size_bytes;
    if (record->type == RecordType::Start) scan.marks_commits = (record->as<Start>().flags & Start::kMarksCommits) != 0;
    if (record->type == RecordType::Commit || !scan.marks_commits || scan.offset <= long_step_end_) return true;
  }
  return false;
}

void Reader::load(std::uint64_t offset) {
  ahead_.clear();
  ahead_.commit(read_at(offset, ahead_.prepare(kChunkBytes)));
}

void Reader::sync() const {
  if (::fdatasync(file_.get()) != 0) throw_errno("cannot sync " + path_);
}

bool Reader::was_replaced() const {
  struct stat opened{};
  struct stat named{};
  if (::fstat(file_.get(), &opened) != 0 || ::stat(path_.c_str(), &named) != 0) return false;
  return opened.st_ino != named.st_ino;
}

Reader::End Reader::end() const {
  if (ahead_.empty()) return stopped_at_ > offset_ ? End::Torn : End::Clean;
  // Judge by the bytes that next() saw, as the file may have grown since; read on only if they filled the buffer.
  std::string chunk(ahead_.view());
  for (std::uint64_t from = stopped_at_;; chunk.resize(read_at(from, chunk))) {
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
  if (offset >= limit_) return 0;
  space = space.first(std::min<std::uint64_t>(space.size(), limit_ - offset));
  if (offset >= borrowed_->offset && offset - borrowed_->offset < borrowed_->bytes.size()) {
    return borrowed_->bytes.copy(space.data(), space.size(), offset - borrowed_->offset);
  }
  const ssize_t count = ::pread(file_.get(), space.data(), space.size(), static_cast<off_t>(offset));
  if (count < 0) throw_errno("cannot read " + path_);
  return static_cast<std::size_t>(count);
}

}  // namespace ordergate::journal
