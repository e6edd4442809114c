// The operator's log: lines for people, on standard error and in a file beside the journal. A thread of its own
// writes them, and drops the oldest if it falls behind, so a stuck terminal or disk can't hold up a halt.
// Writing formats and locks, so it is for neither the core nor the receive thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace ordergate::gateway {

enum class Severity : std::uint8_t { Info, Warning, Error };

class OperatorLog {
 public:
  // To standard error alone, until a file is given. A quiet one has only the file, and no thread.
  explicit OperatorLog(bool quiet = false);
  ~OperatorLog();

  // In place of the file before.
  void write_also_to(const std::filesystem::path& file);
  // Whatever the text holds, it makes one line.
  void write(Severity severity, std::string_view text) const;
  // A bare line on standard output, after the lines before it.
  void announce(std::string_view text) const;

 private:
  struct Loggers;

  std::unique_ptr<Loggers> loggers_;
};

}  // namespace ordergate::gateway
