// The peer: what one would write on QuickFIX instead of using the gateway. It writes each order straight to the
// exchange, with no checks or order state. Under `busy`, one thread on CPU 1 spins on both sockets; under `block`,
// QuickFIX's thread sleeps on CPU 1, and the one that reads the exchange on CPU 0. Other layouts were no faster.
// Usage: quickfix-relay CLIENT_PORT EXCHANGE_PORT busy|block LOG. It serves one client, and then writes the stamps.
#include <cmath>
#include <iostream>

#include "core/base/text.hpp"
#include "core/platform/scheduling.hpp"
#include "tests/bench/relay.hpp"
#include "tests/quickfix/acceptor.hpp"

namespace ordergate::bench {
namespace {

void relay(RelayLine& line, std::uint16_t port, bool busy, const std::string& store_dir) {
  std::vector<quickfix::Order> orders(kMaxOrders);
  std::size_t received = 0;
  const auto on_bytes = [&] { line.stamps(received).t1 = monotonic_now(); };
  const auto on_order = [&](quickfix::Order order) {
    line.stamps(received).t0 = Stamp(Nanos(order.t0_ns));
    line.add(static_cast<std::int32_t>(std::lround(order.price * 100)), static_cast<std::uint16_t>(order.qty));
    orders.at(received++) = std::move(order);
    line.flush();
  };
  run_on({1});
  quickfix::Acceptor acceptor(port, store_dir, busy, {on_bytes, on_order});
  if (!busy) run_on({0});
  std::cout << "ready\n" << std::flush;
  for (pollfd answers{.fd = line.socket().get(), .events = POLLIN}; acceptor.poll();) {
    if (!busy) ::poll(&answers, 1, 100);
    line.read_answers([&](std::size_t index) { acceptor.acknowledge(orders[index], std::to_string(index)); });
  }
}

}  // namespace
}  // namespace ordergate::bench

int main(int argc, char** argv) {
  using namespace ordergate;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::filesystem::path log = arguments.at(3);
  const auto line = std::make_unique<bench::RelayLine>();
  line->log_on(parse_integer<std::uint16_t>(arguments.at(1)).value());
  bench::relay(*line, parse_integer<std::uint16_t>(arguments.at(0)).value(), arguments.at(2) == "busy",
               log.parent_path());
  line->write_log(log);
}
