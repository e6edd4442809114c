#include "gateway/app/promotion.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kPatience = 10s;

// The program gets none of our descriptors but the standard ones, and no blocked or ignored signals.
pid_t spawn(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t pid = 0;
  const int error = ::posix_spawnp(&pid, arguments.front(), &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + words.front());
  return pid;
}

void await_success(pid_t pid) {
  int status = 0;
  for (const Stamp deadline = monotonic_now() + kPatience; ::waitpid(pid, &status, WNOHANG) == 0;) {
    std::this_thread::sleep_for(1ms);
    if (monotonic_now() < deadline) continue;
    ::kill(-pid, SIGKILL);
    ::waitpid(pid, &status, 0);
    throw std::runtime_error("it was ended after 10 s");
  }
  if (!WIFEXITED(status)) throw std::runtime_error(fmt::format("it was ended by signal {}", WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) throw std::runtime_error(fmt::format("its status was {}", WEXITSTATUS(status)));
}

}  // namespace

void run_promotion_command(const ClusterConfig& config, const OperatorLog& log) try {
  if (config.on_promotion.empty()) return;
  await_success(spawn(config.on_promotion));
  log.write(Severity::Info, "cluster.on_promotion has run");
} catch (const std::runtime_error& error) {
  log.write(Severity::Error, fmt::format("cluster.on_promotion has failed: {}", error.what()));
}

}  // namespace ordergate::gateway
