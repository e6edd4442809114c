#include "gateway/cluster/node_file.hpp"

#include <fcntl.h>

#include "core/journal/file_writes.hpp"
#include "core/platform/whole_file.hpp"

namespace ordergate::gateway {
namespace {

std::string text_of(NodeFile::Role role, bool has_lost_records) {
  return std::string(role == NodeFile::Role::Primary ? "primary" : "standby") +
         (has_lost_records ? " incomplete\n" : " complete\n");
}

}  // namespace

NodeFile::NodeFile(const std::filesystem::path& log_dir) : path_(log_dir / "node") {
  if (!exists(path_)) return;
  const std::string text = read_whole_file(path_, 1024);
  role_ = text.starts_with("primary") ? Role::Primary : Role::Standby;
  has_lost_records_ = text == text_of(role_, true);
  if (text == text_of(role_, has_lost_records_)) return;
  throw std::runtime_error(path_.string() + " is damaged. Remove it; this node then joins its pair as a new one");
}

void NodeFile::set(Role role, bool has_lost_records) {
  if (role == role_ && has_lost_records == has_lost_records_) return;
  if (role != Role::None) {
    const std::filesystem::path draft = path_.string() + ".new";
    std::uint64_t offset = 0;
    journal::write_at(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC), draft, text_of(role, has_lost_records), offset);
    journal::sync_entry(draft);
    rename(draft, path_);
    journal::sync_entry(path_.parent_path());
  }
  role_ = role;
  has_lost_records_ = has_lost_records;
}

}  // namespace ordergate::gateway
