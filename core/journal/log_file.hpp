// The writing end of a day's log: creating it, taking it up again after any kind of stop, and appending to it.
#pragma once

#include <filesystem>
#include <functional>

#include "core/journal/format.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate::journal {

// Records gathered in memory, for the ones that are written before trading starts.
class Batch {
 public:
  template <Fields Kind>
  Batch& add(const Kind& fields, std::string_view text = {}) {
    std::array<char, kMaxRecordBytes> space;
    bytes_ += encode(space, Kind::kType, bytes_of(fields), text);
    return *this;
  }

  Batch& add(const Batch& other) {
    bytes_ += other.bytes_;
    return *this;
  }

  // Ends a step.
  Batch& commit() { return add(Commit{}); }

  const std::string& bytes() const { return bytes_; }
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::string_view rest = bytes_; !rest.empty();) {
      const Record record = decode_checked(rest);
      visit(record);
      rest.remove_prefix(record.size_bytes);
    }
  }

 private:
  std::string bytes_;
};

class LogFile {
 public:
  struct Resumption {
    std::uint64_t torn_bytes = 0;      // cut off the end: an incomplete record or step
    std::uint64_t salvaged_bytes = 0;  // taken from the ring
    bool may_have_lost = false;        // neither a clean stop nor the ring shows that the end is complete
  };

  // The file appears whole, with its opening records, or not at all.
  static void create(const std::filesystem::path& path, std::uint32_t trading_day, const Batch& opening);

  // Shows every committed record to `visit`, the ring's too, and makes the file hold exactly those. They are all on
  // disk when it returns, even if an earlier sync of them failed.
  // Throws, and leaves the file as it was, if it is damaged in the middle.
  LogFile(const std::filesystem::path& path, const std::filesystem::path& ring_dir,
          const std::function<void(const Record&)>& visit);
  virtual ~LogFile() = default;

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& ring_path() const { return ring_path_; }
  std::uint64_t file_id() const { return file_id_; }
  const Resumption& resumption() const { return resumption_; }
  std::uint64_t size() const { return size_; }

  // Both throw std::system_error. After a failed append, size() tells how much of it was written.
  virtual void append(std::string_view bytes);
  virtual void sync();

 private:
  void write_again_from(std::uint64_t offset);

  std::filesystem::path path_;
  std::filesystem::path ring_path_;
  Descriptor file_;
  std::uint64_t file_id_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t written_out_ = 0;  // the disk has been asked to write up to here
  std::uint64_t synced_ = 0;
  Resumption resumption_;
};

// Keeps a second gateway away from a log_dir, which it creates if need be. Throws, naming the holder.
Descriptor lock_log_dir(const std::filesystem::path& log_dir);
// The id of the process that has that lock, if any has.
std::optional<int> holder_of_log_dir(const std::filesystem::path& log_dir);

}  // namespace ordergate::journal
