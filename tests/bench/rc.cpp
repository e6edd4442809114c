// An Rc client against a native one; and what rc.listen costs native clients.
#include <fmt/core.h>

#include "core/platform/clock.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/compare.hpp"
#include "tests/support/rc_link.hpp"

namespace ordergate::bench {
namespace {

using namespace std::chrono_literals;

// It subscribes to everything, as f9omstw's sample client does, but only counts the reports.
class RcClient {
 public:
  explicit RcClient(const std::string& address) : link_(address) {
    link_.keeps_reports = false;
    order_ =
        link_.items_of("TwfNew UsrDef=" + std::string(kTimeDigits, '#') +
                       "|ClOrdId=g:1|BrkId=8610|Symbol=XJFL9|IvacNo=10|Side=B|PosEff=O|Pri=8000|Qty=33|TimeInForce=R");
    time_at_ = order_.find(std::string(kTimeDigits, '#'));
  }

  void submit() {
    char* const digits = order_.data() + time_at_;
    std::to_chars(digits, digits + kTimeDigits, wall_now().time_since_epoch() / 1us);
    rc::append_frame(link_.unsent, rc::Function::Orders, order_);
    ++sent_;
    link_.flush();
  }

  void poll(Nanos patience) { link_.poll(patience); }

  // An order that is accepted has three reports; one that is refused has fewer.
  void await_answers() {
    link_.await([&] { return link_.report_count == 3 * sent_; });
  }

 private:
  static constexpr std::size_t kTimeDigits = 16;

  test::RcLink link_;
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
