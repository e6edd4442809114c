#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/platform/descriptor.hpp"

namespace ordergate::test {

namespace fs = std::filesystem;

fs::path source_dir() { return SOURCE_DIR; }

fs::path program(std::string_view name) { return fs::path(BIN_DIR) / name; }

std::optional<fs::path> reference_data(std::string_view name) {
  const char* folder = std::getenv("ORDERGATE_REFERENCE_DATA");
  if (folder == nullptr) return std::nullopt;
  const fs::path path = fs::path(folder) / name;
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(const fs::path& path, std::string_view content) { std::ofstream(path, std::ios::binary) << content; }

TempDir::TempDir() {
  std::string name = fs::temp_directory_path() / "ordergate-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno("cannot create " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ordergate::test
