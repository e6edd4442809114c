#include "gateway/venue/tmp/dialler.hpp"

#include <future>
#include <thread>

namespace ordergate::gateway {

struct Dialler::LookUp {
  std::packaged_task<std::vector<Address>(Address)> task{resolve_numeric};
  std::future<std::vector<Address>> result = task.get_future();
};

std::optional<Address> Dialler::address() {
  if (is_numeric(as_configured())) return as_configured();
  if (!found_.empty()) return found_.front();
  if (!look_up_) {
    // A name server may take minutes, so the look-up gets a thread that nobody waits for. The service thread starts
    // it, because a thread inherits its CPU and its priority.
    look_up_ = std::make_shared<LookUp>();
    background_.run([look_up = look_up_, name = as_configured()] {
      try {
        std::thread([look_up, name] { look_up->task(name); }).detach();
      } catch (const std::system_error&) {
        return;  // the attempt times out, and is made again
      }
    });
  }
  if (look_up_->result.wait_for(Nanos{}) != std::future_status::ready) return std::nullopt;
  found_ = std::exchange(look_up_, nullptr)->result.get();
  return found_.at(0);
}

bool Dialler::move_on() noexcept {
  look_up_.reset();
  if (!found_.empty()) found_.erase(found_.begin());
  if (!found_.empty()) return true;
  place_ = (place_ + 1) % configured_.size();
  return place_ != 0;
}

void Dialler::back_to_primary() noexcept {
  look_up_.reset();
  found_.clear();
  place_ = 0;
}

}  // namespace ordergate::gateway
