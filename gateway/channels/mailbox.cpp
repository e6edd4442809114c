#include "gateway/channels/mailbox.hpp"

#include <concurrentqueue/concurrentqueue.h>

#include <new>

namespace ordergate::gateway {

struct Mailbox::Letter {
  Task owned;
  const Task* borrowed = nullptr;
  std::atomic<bool>* done = nullptr;
};

struct Mailbox::Queue : moodycamel::ConcurrentQueue<Letter> {};

Mailbox::Mailbox(Doorbell& owners_doorbell) : doorbell(owners_doorbell), queue_(std::make_unique<Queue>()) {}

Mailbox::~Mailbox() = default;

void Mailbox::post(Task task) { send({.owned = std::move(task)}); }

void Mailbox::call(const Task& task, Host& host) {
  std::atomic<bool> done{false};
  send({.borrowed = &task, .done = &done});
  while (!done.load(std::memory_order_acquire)) host.pause();
}

void Mailbox::send(Letter letter) {
  if (!queue_->enqueue(std::move(letter))) throw std::bad_alloc();
  count_.fetch_add(1, std::memory_order_release);
  doorbell.ring();
}

std::size_t Mailbox::run_waiting() {
  const std::size_t waiting = count_.load(std::memory_order_acquire);
  std::size_t ran = 0;
  for (Letter letter; ran < waiting && queue_->try_dequeue(letter); ++ran) {
    count_.fetch_sub(1, std::memory_order_relaxed);
    (letter.borrowed != nullptr ? *letter.borrowed : letter.owned)();
    if (letter.done != nullptr) letter.done->store(true, std::memory_order_release);
  }
  return ran;
}

}  // namespace ordergate::gateway
