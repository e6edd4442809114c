#include "gateway/cluster/node_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/journal/file_writes.hpp"
#include "core/platform/whole_file.hpp"

namespace ordergate::gateway {
namespace {

// "standby complete 7 a 10.0.0.1:6610", or "primary incomplete 0".
std::string text_of(NodeFile::Role role, bool has_lost_records, const PairRoles& followed) {
  return fmt::format("{} {} {}{}\n", role == NodeFile::Role::Primary ? "primary" : "standby",
                     has_lost_records ? "incomplete" : "complete", followed.term,
                     followed.term != 0 ? ' ' + followed.primary + ' ' + followed.address : "");
}

}  // namespace

NodeFile::NodeFile(const std::filesystem::path& log_dir) : path_(log_dir / "node") {
  if (!exists(path_)) return;
  const std::string text = read_whole_file(path_, 1024);
  std::vector<std::string_view> words = split(cut(text, '\n').first, ' ');
  words.resize(5);
  role_ = words[0] == "primary" ? Role::Primary : Role::Standby;
  has_lost_records_ = words[1] != "complete";
  followed_ = {parse_integer<std::uint64_t>(words[2]).value_or(0), std::string(words[3]), std::string(words[4])};
  if (text.starts_with(text_of(role_, has_lost_records_, followed_))) return;
  throw std::runtime_error(path_.string() + " is damaged. Remove it; this node then joins its pair as a new one");
}

void NodeFile::set(Role role, bool has_lost_records, const PairRoles& followed) {
  const std::string text = text_of(role, has_lost_records, followed);
  if (role != Role::None && (role != role_ || text != text_of(role_, has_lost_records_, followed_))) {
    const std::filesystem::path draft = path_.string() + ".new";
    std::uint64_t offset = 0;
    journal::write_at(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC), draft, text, offset);
    journal::sync_entry(draft);
    rename(draft, path_);
    journal::sync_entry(path_.parent_path());
  }
  role_ = role;
  has_lost_records_ = has_lost_records;
  followed_ = followed;
}

}  // namespace ordergate::gateway
