// Bids for two lots, raises the bid a tick at a time up to a limit, and then cancels what has not traded.
#include <ordergate/client/client.hpp>

#include <cstdlib>
#include <iostream>

namespace {

using namespace ordergate;
using namespace std::chrono_literals;

constexpr Price kFirstBid = Price::from_scaled(23000, 0);
constexpr Price kLastBid = Price::from_scaled(23002, 0);
constexpr Price kTick = Price::from_scaled(1, 0);

struct Bid : client::Handler {
  SessionId session{};
  client::Report latest;
  std::string refusal;

  // An answer can carry a fill, like any other report.
  void on_answer(const client::Report& report, std::string_view symbol, client::RoundTrip /*trip*/) override {
    on_report(report, symbol);
  }

  void on_report(const client::Report& report, std::string_view symbol) override {
    if (report.session != session && report.order != latest.order) return;  // an order sent from elsewhere
    if (report.reject != RejectCode::None)
      refusal = describe({report.reject, report.reject_limit, report.reject_actual});
    if (report.state == OrderState::None) return;
    latest = report;
    std::cout << report.order_number.view() << ' ' << escaped(symbol) << ' ' << name_of(report.event) << " at "
              << to_string(report.price) << ": " << report.filled.lots << " filled, " << report.open.lots << " open\n";
  }
};

}  // namespace

int main(int argc, char** argv) try {
  const char* password = std::getenv("OMS_PASSWORD");
  if (argc != 3 || password == nullptr) throw std::runtime_error("usage: OMS_PASSWORD=... strategy ADDRESS USER");
  Bid bid;
  client::Client gateway({.address = argv[1], .user = argv[2], .password = password}, bid);
  bid.session = gateway.session();
  const Epoch epoch = gateway.epoch();

  // If the link drops meanwhile, poll() connects again and fetches what was missed.
  const auto await = [&](client::Submission sent) {
    if (!sent) throw std::runtime_error("the request was not taken");
    while (gateway.in_flight() > 0) gateway.poll(1s);
    // The number by which we know our order may now mean another.
    if (gateway.epoch() != epoch) throw std::runtime_error("the gateway has started afresh: check its orders");
  };
  const OrderTerms terms{.price = kFirstBid, .account = AccountId{10}, .qty = Qty{2}, .side = Side::Buy};
  await(gateway.submit({.terms = terms}, "TXFA7"));
  while (bid.latest.open && bid.latest.price < kLastBid && bid.refusal.empty()) {
    const Price higher = Price::from_millionths(bid.latest.price.millionths + kTick.millionths);
    await(gateway.change({.price = higher, .order = bid.latest.order, .kind = RequestKind::Reprice}));
  }
  if (bid.latest.open) await(gateway.cancel(bid.latest.order));
  if (!bid.refusal.empty()) throw std::runtime_error(bid.refusal);
} catch (const std::exception& error) {
  std::cerr << "strategy: " << error.what() << '\n';
  return 1;
}
