// Rare work for one thread from any other: commands, password checks, log lines. It keeps no order between senders,
// so orders never travel through it.
#pragma once

#include <functional>
#include <memory>

#include "core/platform/host.hpp"
#include "core/platform/waiting.hpp"

namespace ordergate::gateway {

class Mailbox {
 public:
  using Task = std::function<void()>;

  explicit Mailbox(Doorbell& owners_doorbell);
  ~Mailbox();

  // Returns at once. The owner frees the task, so this is not for the core.
  void post(Task task);
  // Returns when the owner has run the task, which then allocates and frees nothing on the owner's behalf.
  void call(const Task& task, Host& host);

  // The owner runs the tasks that were waiting, and returns how many.
  std::size_t poll() { return waiting() ? run_waiting() : 0; }
  bool waiting() const noexcept { return count_.load(std::memory_order_acquire) != 0; }

  Doorbell& doorbell;

 private:
  struct Letter;
  struct Queue;

  void send(Letter letter);
  std::size_t run_waiting();

  std::unique_ptr<Queue> queue_;
  alignas(kNoFalseSharing) std::atomic<std::size_t> count_{0};
};

}  // namespace ordergate::gateway
