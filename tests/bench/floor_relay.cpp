// The floor: the least that a gateway can do. Threaded, one thread reads the client and hands each order over, and the
// other writes it to the exchange; inline, one thread does both. There are no checks, no order state, no log until the
// end, and no warming. It serves one client, and then writes the stamps.
// With `standby`, the sending thread makes a round trip to the floor-standby on that port before each send.
// Usage: floor-relay CLIENT_PORT EXCHANGE_PORT busy|block LOG [inline] [kernel-stamps] [standby PORT]
#include <sys/epoll.h>

#include <iostream>
#include <thread>

#include "core/platform/scheduling.hpp"
#include "core/protocol/native/frame.hpp"
#include "core/protocol/native/scram.hpp"
#include "tests/bench/relay.hpp"
#include "tests/bench/standby_link.hpp"

namespace ordergate::bench {
namespace {

constexpr std::size_t kBatch = 256;

class Relay {
 public:
  Relay(RelayLine& line, bool is_inline, bool kernel_stamps)
      : line_(line), is_inline_(is_inline), kernel_stamps_(kernel_stamps) {}

  void connect_standby(std::uint16_t port, bool busy) {
    standby_.emplace(connect_to({"127.0.0.1", port}, std::chrono::seconds(5)), busy);
    line_.take_held_stamps();
  }

  void admit_client(const Descriptor& listener) {
    await(listener, POLLIN);
    client_ = std::move(accept_from(listener.get())->socket);
    if (kernel_stamps_) {
      line_.take_kernel_stamps();
      stamp_arrivals(client_.get());
    }
    auto scram = native::ScramServer::begin(hear_client()).value();
    tell(native::Challenge{}, scram.first_message(native::Verifier::from_password("demo", "salt")));
    write_all(client_, to_client_);
    tell(native::Welcome{.epoch = Epoch{1}, .session = SessionId{1}, .heartbeat_ms = 60'000},
         scram.final_message(hear_client()).value());
    tell(native::CaughtUp{});
    write_all(client_, to_client_);
  }

  // Until the client goes.
  void run(bool busy) {
    if (is_inline_) {
      run_on({1});
      return read_sockets(busy);
    }
    std::thread core([&] {
      run_on({1});
      while (!stopping_.load(std::memory_order_relaxed)) {
        if (!send_batch()) busy ? cpu_relax() : sleep();
      }
    });
    read_sockets(false);
    stopping_ = true;
    doorbell_.ring();
    core.join();
  }

 private:
  void read_sockets(bool busy) {
    const Descriptor events(::epoll_create1(0));
    for (const int socket : {client_.get(), line_.socket().get()}) {
      epoll_event wanted{EPOLLIN, {.fd = socket}};
      ::epoll_ctl(events.get(), EPOLL_CTL_ADD, socket, &wanted);
    }
    for (bool open = true; open;) {
      epoll_event event{};
      if (::epoll_wait(events.get(), &event, 1, busy ? 0 : -1) != 1) continue;
      open = event.data.fd == client_.get() ? read_orders() : read_answers();
    }
  }

  native::Frame client_frame() const { return native::next_frame(from_client_.view(), native::kMaxClientFrameBytes); }

  std::string hear_client() {
    while (client_frame().status != native::Frame::Status::Whole) {
      await(client_, POLLIN);
      if (!read_some(client_, from_client_)) throw std::runtime_error("the client hung up");
    }
    std::string text(client_frame().text);
    from_client_.consume(client_frame().size_bytes);
    return text;
  }

  template <class Message>
  void tell(const Message& message, std::string_view text = {}) {
    if (!native::append_frame(to_client_, message, text)) throw std::runtime_error("the client's buffer is full");
  }

  bool read_orders() {
    if (!ring_.has_room(1024)) return true;
    WallTime arrived;
    const std::span<char> space = from_client_.prepare(kReadBytes).first(kReadBytes);
    const auto count =
        kernel_stamps_ ? receive_stamped(client_.get(), space, arrived) : receive_some(client_.get(), space);
    const Stamp t1 = monotonic_now();
    from_client_.commit(count.value_or(0));
    for (auto frame = client_frame(); frame.status == native::Frame::Status::Whole; frame = client_frame()) {
      if (frame.type == native::MessageType::NewOrder) {
        const native::NewOrder& order = ring_.claim() = frame.as<native::NewOrder>().value();
        ring_.publish();
        Stamps& stamps = line_.stamps(received_);
        stamps.t0 = order.t0;
        stamps.t1 = t1;
        if (kernel_stamps_) line_.kernel_stamps(received_).arrived = arrived;
        ids_[received_++] = order.id;
      }
      from_client_.consume(frame.size_bytes);
    }
    if (!is_inline_) doorbell_.ring();
    while (is_inline_ && send_batch()) continue;
    return count.has_value();
  }

  bool read_answers() {
    const bool open = line_.read_answers([&](std::size_t index) {
      tell(native::Report{.session = SessionId{1},
                          .id = ids_[index],
                          .event = EventKind::Accepted,
                          .flags = native::Report::kAnswer},
           "XJFL9");
    });
    write_all(client_, to_client_);
    return open;
  }

  bool send_batch() {
    std::size_t count = 0;
    for (const native::NewOrder* order = nullptr; count < kBatch && (order = ring_.front()) != nullptr; ++count) {
      line_.add(order->terms.price.scaled(2).value(), order->terms.qty.lots);
      ring_.pop();
    }
    if (count == 0) return false;
    if (standby_) {
      line_.hold();
      standby_->round_trip();
    }
    line_.flush();
    ring_.release();
    return true;
  }

  void sleep() {
    doorbell_.prepare_to_sleep();
    ring_.front() != nullptr || stopping_ ? doorbell_.stay_awake() : doorbell_.sleep_until(kNever);
  }

  SpscRing<native::NewOrder> ring_{16384};
  Doorbell doorbell_;
  std::atomic<bool> stopping_{false};
  RelayLine& line_;
  bool is_inline_;
  bool kernel_stamps_;
  Descriptor client_;
  std::optional<StandbyLink> standby_;
  alignas(kNoFalseSharing) ByteQueue from_client_{kBufferBytes};
  ByteQueue to_client_{kBufferBytes};
  std::vector<RequestId> ids_{kMaxOrders};
  std::size_t received_ = 0;
};

}  // namespace
}  // namespace ordergate::bench

int main(int argc, char** argv) {
  using namespace ordergate;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto line = std::make_unique<bench::RelayLine>();
  const auto has = [&](std::string_view word) { return std::ranges::count(arguments, word) != 0; };
  const auto relay = std::make_unique<bench::Relay>(*line, has("inline"), has("kernel-stamps"));
  const Descriptor listener = listen_on({"127.0.0.1", parse_integer<std::uint16_t>(arguments.at(0)).value()});
  line->log_on(parse_integer<std::uint16_t>(arguments.at(1)).value());
  const bool busy = arguments.at(2) == "busy";
  if (has("standby")) relay->connect_standby(parse_integer<std::uint16_t>(arguments.back()).value(), busy);
  std::cout << "ready\n" << std::flush;
  relay->admit_client(listener);
  relay->run(busy);
  line->write_log(arguments.at(3));
}
