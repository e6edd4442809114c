#include "gateway/receive/receiver.hpp"

namespace ordergate::gateway {
namespace {

constexpr Nanos kTick = std::chrono::milliseconds(50);
constexpr std::size_t kOutputsPerTurn = 2048;
constexpr std::uint32_t kTurnsPerSocketLook = 16;

}  // namespace

Receiver::Receiver(const Config& config, Descriptor listener, Channels& channels, Service& service, Host& host)
    : channels_(channels),
      reactor_(channels.receive.doorbell, kTick),
      feeder_(channels),
      context_{config, host, reactor_, feeder_, service},
      fix_clients_(context_),
      clients_(context_, fix_clients_),
      gate_(context_, clients_, fix_clients_) {
  if (listener) gate_.listen(std::move(listener), Dialect::Native);
  for (std::size_t line = 0; line < config.lines.size(); ++line) {
    lines_.emplace_back(static_cast<LineIndex>(line), context_, channels.meters.dialled[line]);
  }
}

std::size_t Receiver::poll() {
  std::size_t work = clients_.poll_rings();
  work += take_outputs();
  work += channels_.receive.poll();
  work += feeder_.poll();
  work += resume_lines();
  work += poll_clients();
  // A look at the sockets is a system call, which an order in shared memory would have to wait for.
  if (work == 0 && clients_.has_rings() && ++turns_ % kTurnsPerSocketLook != 0) return 0;
  work += reactor_.poll();
  if (const Stamp now = context_.host.now(); now >= next_tick_) {
    next_tick_ = now + kTick / 2;
    for (LineReader& line : lines_) line.on_tick(now);
    gate_.on_tick(now);
    clients_.on_tick(now);
    fix_clients_.on_tick(now);
    channels_.meters.clients.set(clients_.logged_on() + fix_clients_.count());
    channels_.meters.receive_turn.set(now);
  }
  return work;
}

std::size_t Receiver::take_outputs() {
  std::size_t taken = 0;
  for (; taken < kOutputsPerTurn; ++taken, channels_.outbound.pop()) {
    const Output* output = channels_.outbound.front();
    if (output == nullptr) break;
    std::visit(
        [&]<class Kind>(const Kind& each) {
          if constexpr (std::is_same_v<Kind, out::Notice>) {
            lines_[each.line].on(each);
            context_.service.tell(each);
          } else if constexpr (std::is_same_v<Kind, out::AwaitWritable>) {
            lines_[each.link.line].on(each);
          } else if constexpr (requires { clients_.on(each); }) {
            clients_.on(each);
          } else {
            fix_clients_.on(each);
          }
        },
        *output);
  }
  if (taken != 0) channels_.outbound.release();
  return taken;
}

// Whichever kind comes first gets the room in a full ring, so they take turns at that.
std::size_t Receiver::poll_clients() {
  const bool fix_first = fix_first_;
  std::size_t work = fix_first ? fix_clients_.poll() : clients_.poll();
  if (work != 0) fix_first_ = !fix_first;
  return work + (fix_first ? clients_.poll() : fix_clients_.poll());
}

std::size_t Receiver::resume_lines() {
  std::size_t resumed = 0;
  for (LineReader& line : lines_) {
    if (!line.held_up() || !feeder_.takes_line_message()) continue;
    line.resume();
    ++resumed;
  }
  return resumed;
}

void Receiver::shut_down(const std::string& reason) {
  while (take_outputs() != 0) poll_clients();
  clients_.close_all(reason);
}

void Receiver::sleep_until(Stamp deadline) {
  const bool line_waits = feeder_.holds_events() || std::ranges::any_of(lines_, &LineReader::held_up);
  // The core may read this too early once, but thousands of inputs are still ahead of it then, and it reads again.
  const bool held_up = line_waits || clients_.any_held_up() || fix_clients_.any_held_up();
  if (held_up != channels_.receiver_held_up.load(std::memory_order_relaxed)) channels_.receiver_held_up = held_up;

  feeder_.depth();  // fetches the core's count now, rather than when the next order is waiting
  Doorbell& doorbell = channels_.receive.doorbell;
  doorbell.prepare_to_sleep();
  const bool has_work = channels_.outbound.front() != nullptr || channels_.receive.waiting() || clients_.has_work() ||
                        fix_clients_.has_work() || (line_waits && channels_.inbound.has_room()) ||
                        (context_.config.core_inline && channels_.core.waiting()) || !clients_.prepare_to_sleep();
  has_work ? doorbell.stay_awake() : reactor_.sleep_until(deadline);
  clients_.stay_awake();
  turns_ = kTurnsPerSocketLook - 1;
}

}  // namespace ordergate::gateway
