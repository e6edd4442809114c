#include "exchange-sim/csv_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <ctime>
#include <stdexcept>

namespace ordergate::sim {

std::string iso_time(WallTime time) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  const std::time_t epoch_s = second.time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&epoch_s, &parts);
  std::array<char, 32> text{};
  const std::size_t length = std::strftime(text.data(), text.size(), "%FT%T.", &parts);
  const auto micros = std::chrono::floor<std::chrono::microseconds>(time - second).count();
  return std::string(text.data(), length) + std::to_string(1'000'000 + micros).substr(1) + "Z";
}

CsvFile::CsvFile(const std::string& path, const std::string& noun, std::string_view header)
    : name_("the " + noun + " " + path),
      file_(open_file(path, O_RDWR | O_CREAT | O_APPEND)),
      buffer_(kBufferBytes, '\0') {
  const off_t size = ::lseek(file_.get(), 0, SEEK_END);
  if (size <= 0) {
    write(std::string(header) + "\n");
    return;
  }
  std::string start(header.size() + 3, '\0');  // a spreadsheet may have put a byte order mark first
  char last = 0;
  if (::pread(file_.get(), start.data(), start.size(), 0) < 0 || ::pread(file_.get(), &last, 1, size - 1) < 0) {
    throw_errno("cannot read " + name_);
  }
  if (start.find(header) == std::string::npos) {
    throw std::runtime_error(name_ + " exists and does not start with a " + noun + "'s header; name another file");
  }
  if (last != '\n') write("\n");
}

void CsvFile::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(file_.get(), text.data(), text.size());
    if (written < 0) throw_errno("cannot write " + name_);
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

}  // namespace ordergate::sim
