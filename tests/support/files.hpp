// Where tests find the source tree and the built programs, and where they keep scratch files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ordergate::test {

std::filesystem::path source_dir();
std::filesystem::path program(std::string_view name);

// A file of third-party reference data, which is not part of the project. Tests skip when it is absent.
// ORDERGATE_REFERENCE_DATA names its folder; see docs/development.md.
std::optional<std::filesystem::path> reference_data(std::string_view name);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

// A new empty folder, removed with its content.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace ordergate::test
