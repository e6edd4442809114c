#include "gateway/channels/operator_log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/base/text.hpp"
#include "core/platform/scheduling.hpp"

namespace ordergate::gateway {
namespace {

constexpr const char* kPattern = "%Y-%m-%d %H:%M:%S.%e %-7l %v";
constexpr std::size_t kQueuedLines = 1024;

}  // namespace

struct OperatorLog::Loggers {
  std::shared_ptr<spdlog::logger> make(std::vector<spdlog::sink_ptr> sinks, const char* pattern) const {
    std::shared_ptr<spdlog::logger> logger =
        thread ? std::make_shared<spdlog::async_logger>("", sinks.begin(), sinks.end(), thread,
                                                        spdlog::async_overflow_policy::overrun_oldest)
               : std::make_shared<spdlog::logger>("", sinks.begin(), sinks.end());
    logger->set_pattern(pattern);
    logger->flush_on(spdlog::level::info);
    return logger;
  }

  void write_lines_to(std::vector<spdlog::sink_ptr> sinks) {
    if (thread) sinks.push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    const std::lock_guard lock(mutex);
    earlier_lines = std::exchange(lines, make(std::move(sinks), kPattern));
  }

  std::shared_ptr<spdlog::details::thread_pool> thread;
  std::mutex mutex;  // for `lines`
  std::shared_ptr<spdlog::logger> lines;
  std::shared_ptr<spdlog::logger> earlier_lines;  // the thread may still be writing through it
  std::shared_ptr<spdlog::logger> announcements;
};

OperatorLog::OperatorLog(bool quiet) : loggers_(std::make_unique<Loggers>()) {
  if (!quiet) {
    loggers_->thread = std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1, [] { name_thread("oms-log"); });
  }
  loggers_->write_lines_to({});
  loggers_->announcements = loggers_->make({std::make_shared<spdlog::sinks::stdout_sink_mt>()}, "%v");
}

// The thread ends first, having written what is queued.
OperatorLog::~OperatorLog() { loggers_->thread.reset(); }

void OperatorLog::write_also_to(const std::filesystem::path& file) {
  loggers_->write_lines_to({std::make_shared<spdlog::sinks::basic_file_sink_mt>(file.string())});
}

void OperatorLog::write(Severity severity, std::string_view text) const {
  constexpr std::array kLevels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  const std::lock_guard lock(loggers_->mutex);
  loggers_->lines->log(kLevels[static_cast<std::size_t>(severity)], spdlog::string_view_t(escaped(text)));
}

void OperatorLog::announce(std::string_view text) const {
  loggers_->announcements->log(spdlog::level::info, spdlog::string_view_t(text));
}

}  // namespace ordergate::gateway
