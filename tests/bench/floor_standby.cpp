// The floor's standby: it acknowledges each record of one floor-relay, and keeps nothing.
// Usage: floor-standby PORT busy|block
#include <iostream>

#include "tests/bench/standby_link.hpp"

int main(int argc, char** argv) {
  using namespace ordergate;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const Descriptor listener = listen_on({"127.0.0.1", parse_integer<std::uint16_t>(arguments.at(0)).value()});
  std::cout << "ready\n" << std::flush;
  bench::await(listener, POLLIN);
  bench::StandbyLink(std::move(accept_from(listener.get())->socket), arguments.at(1) == "busy").acknowledge_all();
}
