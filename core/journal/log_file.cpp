#include "core/journal/log_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <random>

#include "core/journal/file_writes.hpp"
#include "core/journal/reader.hpp"
#include "core/journal/ring.hpp"
#include "core/journal/salvage.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::journal {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kStretchBytes = std::uint64_t{2} << 20U;  // the largest piece of the page cache

void create_private_folder(const fs::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) permissions(folder, fs::perms::owner_all, error);
  if (error) throw std::system_error(error, "cannot create the folder " + folder.string());
}

// Makes the names of a log and of its day's folder survive a power cut.
void sync_folders_of(const fs::path& log) {
  sync_entry(log.parent_path());
  sync_entry(log.parent_path() / "..");
}

// What a log's Start and Stop records tell about its last run.
struct LastRun {
  std::optional<Start> start;
  bool running = false;
  // A run that marks its commits syncs the whole log before it writes its Start, and again before its Stop.
  std::uint64_t synced = sizeof(FileHeader);

  void note(const Record& record, std::uint64_t offset) {
    if (record.type != RecordType::Start && record.type != RecordType::Stop) return;
    running = record.type == RecordType::Start;
    if (running) start = record.as<Start>();
    if (start && (start->flags & Start::kMarksCommits) != 0) synced = offset;
  }
};

// The offset up to which a log of this size is known to be on disk, and not only in the page cache.
std::uint64_t known_on_disk(const LastRun& run, std::optional<std::uint64_t> synced_by_ring, std::uint64_t size) {
  // A ring that claims more than the file has describes some other state of the file.
  if (synced_by_ring) return *synced_by_ring <= size ? std::max(*synced_by_ring, run.synced) : run.synced;
  // If no run has written since the boot, all that was read came from the disk or was synced by create().
  if (!run.start || run.start->boot != boot_id()) return size;
  return run.synced;
}

// A path as one word of a shell command that works from any folder.
std::string shell_word(const fs::path& path) {
  std::string text = absolute(path);
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("/._-", c) != nullptr; };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

[[noreturn]] void refuse(const fs::path& path, const fs::path& ring_dir, std::uint64_t offset, std::string_view where) {
  throw std::runtime_error(
      fmt::format("{} is damaged at offset {}, {}. It is left as it is. Without this log, the positions, halts and "
                  "open orders that "
                  "it holds would be lost. To repair it, or keep what can be read, run: oms-gateway salvage {}{}",
                  path.string(), offset, where, shell_word(path),
                  ring_dir == kUsualRingDir ? "" : " --ring-dir " + shell_word(ring_dir)));
}

// The Reader checks the header too, but it serves other programs and gives no advice.
void check_header(const Descriptor& file, const fs::path& path, const fs::path& ring_dir) {
  std::array<char, sizeof(FileHeader)> bytes{};
  if (::pread(file.get(), bytes.data(), bytes.size(), 0) < 0) throw_errno("cannot read " + path.string());
  const auto header = fields_from<FileHeader>({bytes.data(), bytes.size()});
  if (header.magic != FileHeader{}.magic) refuse(path, ring_dir, 0, "in its header, or is not an Ordergate log");
  if (header.crc != header.expected_crc()) refuse(path, ring_dir, 0, "in its header");
}

}  // namespace

void LogFile::create(const fs::path& path, std::uint32_t trading_day, const Batch& opening) {
  create_private_folder(path.parent_path());
  std::random_device random;
  FileHeader header{.trading_day = trading_day, .file_id = std::uniform_int_distribution<std::uint64_t>(1)(random)};
  header.crc = header.expected_crc();

  const fs::path draft = path.string() + ".new";
  std::uint64_t offset = 0;
  write_at(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC), draft, std::string(bytes_of(header)) + opening.bytes(),
           offset);
  sync_entry(draft);
  fs::rename(draft, path);
  sync_folders_of(path);
}

LogFile::LogFile(const fs::path& path, const fs::path& ring_dir, const std::function<void(const Record&)>& visit)
    : path_(path), file_(open_file(path, O_RDWR)) {
  check_header(file_, path, ring_dir);
  Reader reader(path);
  file_id_ = reader.header().file_id;
  ring_path_ = Ring::path_for(ring_dir, file_id_);
  LastRun run;
  const auto visit_the_rest = [&] {
    while (const auto record = reader.next()) {
      run.note(*record, reader.offset() - record->size_bytes);
      visit(*record);
    }
  };

  visit_the_rest();
  written_out_ = synced_ = size_ = reader.offset();
  if (reader.end() == Reader::End::Damaged) {
    refuse(path, ring_dir, reader.damage_offset(), "with whole records after it");
  }

  const std::optional<std::string> salvaged = Ring::salvage(ring_path_, file_id_, size_);
  const std::optional<std::uint64_t> synced_by_ring = Ring::synced_offset(ring_path_, file_id_);
  resumption_.torn_bytes = file_size(path) - size_;
  if (::ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) throw_errno("cannot cut " + path.string());
  write_again_from(known_on_disk(run, synced_by_ring, size_));
  if (salvaged) LogFile::append(*salvaged);
  LogFile::sync();
  if (!run.start) sync_folders_of(path);  // create() may have failed at this, its last step

  if (salvaged) {
    visit_the_rest();
    resumption_.salvaged_bytes = salvaged->size();
  } else if (synced_by_ring) {
    fs::remove(ring_path_);  // it cannot be joined to the file, so its offsets would mislead a later start
  }
  resumption_.may_have_lost = !salvaged && (run.running || resumption_.torn_bytes != 0);
}

// Linux marks the pages of a failed sync clean. They can still be read, but no later sync writes them to the disk
// unless they are written again.
void LogFile::write_again_from(std::uint64_t offset) {
  constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;
  assert(offset <= size_);
  for (std::string chunk(std::min<std::uint64_t>(kChunkBytes, size_ - offset), '\0'); offset < size_;) {
    const ssize_t count = ::pread(file_.get(), chunk.data(), chunk.size(), static_cast<off_t>(offset));
    if (count < 0) throw_errno("cannot read " + path_.string());
    // The records are checked again, because the kernel may have dropped such a page since it was first read.
    const std::string_view bytes(chunk.data(), static_cast<std::size_t>(count));
    std::size_t whole = 0;
    while (const auto record = decode(bytes.substr(whole))) whole += record->size_bytes;
    if (whole == 0) {
      throw std::runtime_error(fmt::format("{} changed at offset {} while it was read; check the disk, and start again",
                                           path_.string(), offset));
    }
    write_at(file_, path_, bytes.substr(0, whole), offset);
  }
}

// In a burst the disk is set to work at once. Left to the next sync, so much would keep the recorder from its ring for
// long enough to hold orders back. A failure shows in that sync.
void LogFile::append(std::string_view bytes) {
  write_at(file_, path_, bytes, size_);
  const std::uint64_t whole = size_ / kStretchBytes * kStretchBytes;
  if (whole < written_out_ + kStretchBytes) return;
  ::sync_file_range(file_.get(), static_cast<off_t>(written_out_), static_cast<off_t>(whole - written_out_),
                    SYNC_FILE_RANGE_WRITE);
  written_out_ = whole;
}

void LogFile::sync() {
  if (::fdatasync(file_.get()) != 0) throw_errno("cannot sync " + path_.string());
  // Only a burst writes this much between two syncs. Giving its pages back lets it use them again, which costs far less
  // than fresh ones do. The log of ordinary trading stays in the cache, for replays and for a restart.
  const std::uint64_t from = synced_ / kStretchBytes * kStretchBytes;
  if (written_out_ >= synced_ + 2 * kStretchBytes) {
    ::posix_fadvise(file_.get(), static_cast<off_t>(from), static_cast<off_t>(written_out_ - from),
                    POSIX_FADV_DONTNEED);
  }
  written_out_ = synced_ = size_;
}

Descriptor lock_log_dir(const fs::path& log_dir) {
  create_private_folder(log_dir);
  Descriptor file = open_file(log_dir / "lock", O_RDWR | O_CREAT);
  struct flock whole_file{};
  whole_file.l_type = F_WRLCK;
  if (::fcntl(file.get(), F_SETLK, &whole_file) == 0) return file;
  throw std::runtime_error(
      fmt::format("{} is in use by the gateway with process id {}; stop it, or set another log_dir", log_dir.string(),
                  holder_of_log_dir(log_dir).value_or(0)));
}

std::optional<int> holder_of_log_dir(const fs::path& log_dir) {
  if (!exists(log_dir / "lock")) return std::nullopt;
  struct flock whole_file{};
  whole_file.l_type = F_WRLCK;
  if (::fcntl(open_file(log_dir / "lock", O_RDWR).get(), F_GETLK, &whole_file) != 0) {
    throw_errno("cannot lock " + log_dir.string());
  }
  return whole_file.l_type != F_UNLCK && whole_file.l_pid > 0 ? std::optional(whole_file.l_pid) : std::nullopt;
}

}  // namespace ordergate::journal
