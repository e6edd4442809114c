#include "core/platform/whole_file.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include "tests/support/files.hpp"

namespace ordergate {
namespace {

std::string content_or_error(const std::string& path, std::size_t max_bytes) {
  try {
    return read_whole_file(path, max_bytes);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

TEST(WholeFile, UpToTheLimit_IsReadByteForByte) {
  const test::TempDir folder;
  const std::string path = folder / "a";
  const std::string content = std::string(100'000, '\0') + "\r\n\xff";
  test::write_file(path, content);
  EXPECT_EQ(content_or_error(path, 100'003), content);
  EXPECT_EQ(content_or_error(path, 100'002), path + " is larger than the limit of 100002 bytes");
}

TEST(WholeFile, AnythingButAFile_IsRefusedWithoutWaiting) {
  const test::TempDir folder;
  const std::string path = folder / "a";
  EXPECT_EQ(content_or_error(path, 10), "cannot read " + path + ": No such file or directory");
  EXPECT_EQ(content_or_error(folder.path(), 10), folder.path().string() + " is a folder, not a file");
  ASSERT_EQ(::mkfifo(path.c_str(), S_IRUSR), 0);
  EXPECT_EQ(content_or_error(path, 10), path + " is a pipe or a device, not a regular file");
}

}  // namespace
}  // namespace ordergate
