// An Rc client against a native one; and what rc.listen costs native clients.
#include <fmt/core.h>
#include <poll.h>

#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/support/rc_peer.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

// It subscribes to everything, as f9omstw's sample client does, but only counts the reports.
class RcClient {
 public:
  explicit RcClient(const std::string& address)
      : socket_(connect_to(Address::parse(address).value(), test::Process::kPatience)) {
    peer_.keeps_reports = false;
    await([&] { return peer_.configurations != 0; });
    peer_.post_subscription(1, 0);
    await([&] { return peer_.caught_up_to.has_value(); });
    order_ =
        peer_.items_of("TwfNew UsrDef=" + std::string(kTimeDigits, '#') +
                       "|ClOrdId=g:1|BrkId=8610|Symbol=XJFL9|IvacNo=10|Side=B|PosEff=O|Pri=8000|Qty=33|TimeInForce=R");
    time_at_ = order_.find(std::string(kTimeDigits, '#'));
  }

  void submit() {
    char* const digits = order_.data() + time_at_;
    std::to_chars(digits, digits + kTimeDigits, wall_now().time_since_epoch() / 1us);
    rc::append_frame(peer_.unsent, rc::Function::Orders, order_);
    ++sent_;
    flush();
  }

  // Whether anything came.
  bool poll(Nanos patience) {
    flush();
    pollfd wanted{.fd = socket_.get(), .events = POLLIN};
    const timespec limit{patience / 1s, (patience % 1s).count()};
    if (::ppoll(&wanted, 1, &limit, nullptr) != 1) return false;
    const auto count = receive_some(socket_.get(), space_);
    if (!count) throw std::runtime_error("the Rc connection has ended: " + peer_.logout.value_or("no reason"));
    peer_.receive({space_.data(), *count});
    return true;
  }

  // An order that is accepted has three reports; one that is refused has fewer.
  void await_answers() {
    await([&] { return peer_.report_count == 3 * sent_; });
  }

 private:
  static constexpr std::size_t kTimeDigits = 16;

  void flush() {
    if (!peer_.unsent.empty()) peer_.unsent.erase(0, send_some(socket_.get(), peer_.unsent).value_or(0));
  }
  void await(const std::function<bool()>& holds) {
    while (!holds()) {
      if (!poll(test::Process::kPatience)) throw std::runtime_error("the Rc client waited in vain");
    }
  }

  Descriptor socket_;
  test::RcPeer peer_{{}};
  std::array<char, 16384> space_{};
  std::string order_;
  std::size_t time_at_ = 0;
  std::size_t sent_ = 0;
};

}  // namespace

void rc_clients(unsigned rounds) {
  for (const std::string wait : {"busy", "block"}) {
    const std::string rc_address = fmt::format("127.0.0.1:{}", test::free_port());
    const Subject listening{.wait = wait, .sets = {"rc.listen=" + rc_address}};
    std::vector<Trips> by_rc;
    std::vector<Trips> native;
    std::vector<Trips> native_beside_rc;
    for (unsigned round = 0; round < rounds; ++round) {
      by_rc.push_back(run_block(listening, [&](const std::string& /*address*/) {
        RcClient client(rc_address);
        const std::size_t warm_up =
            pace(500, 1ms, round, [&] { client.submit(); }, [&](Nanos patience) { client.poll(patience); });
        client.await_answers();
        return warm_up;
      }));
      native.push_back(run_block({wait}, paced(500, 1ms, round)));
      native_beside_rc.push_back(run_block(listening, paced(500, 1ms, round)));
    }
    print_table(fmt::format("one per ms, {}: Rc against native", wait), paced_measures(), by_rc, native);
    print_table(fmt::format("one per ms, {}: native, with rc.listen against without", wait), paced_measures(),
                native_beside_rc, native);
  }
}

}  // namespace ordergate::bench
