// A native client over TLS, against the same without.
#include "client/tls.hpp"

#include <fmt/core.h>

#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/support/certificates.hpp"

namespace ordergate::bench {

void tls(unsigned rounds) {
  using namespace std::chrono_literals;
  const test::Authority authority;
  const std::string address = fmt::format("127.0.0.1:{}", test::free_port());
  test::Sets sets = authority.issue("gateway").sets();
  sets.push_back("tls.listen=" + address);
  const auto trusting = client::load_tls({.ca = authority.certificate()});
  for (const std::string wait : {"busy", "block"}) {
    std::vector<Trips> encrypted;
    std::vector<Trips> plain;
    for (unsigned round = 0; round < rounds; ++round) {
      encrypted.push_back(run_block({.wait = wait, .sets = sets}, [&](const std::string& /*plain_address*/) {
        return paced(500, 1ms, round, trusting)("tls:" + address);
      }));
      plain.push_back(run_block({wait}, paced(500, 1ms, round)));
    }
    print_table(fmt::format("one per ms, {}: TLS against plain", wait), paced_measures(), encrypted, plain);
  }
}

}  // namespace ordergate::bench
