// Combinations on the TMP line, byte by byte. The test plays the exchange's part from the specification's tables.
#include "tests/gateway/simulation/week_scenario.hpp"
#include "tests/support/hex.hpp"

namespace ordergate::simulation {
namespace {

using test::from_hex;
using test::to_hex;

struct Case {
  std::string symbol;
  std::int32_t price;
  std::string price_bytes;
  std::string second_leg_bytes;  // its price; the first leg trades at 23000
  std::array<std::string, 2> legs;
  bool buys_both;
};

const std::vector<Case> kCases{
    {"TXFA7/B7", -12, "fffffff4", "000059cc", {"TXFA7", "TXFB7"}, false},
    {"TXO23100/23000A7", 40, "00000028", "00005a00", {"TXO23100A7", "TXO23000A7"}, false},
    {"TXO23000A7/B7", 0, "00000000", "000059d8", {"TXO23000A7", "TXO23000B7"}, false},
    {"TXO23000A7:M7", 46'001, "0000b3b1", "000059d9", {"TXO23000A7", "TXO23000M7"}, true},
    {"TXO23100A7:22900M7", 45'999, "0000b3af", "000059d7", {"TXO23100A7", "TXO22900M7"}, true},
    {"TXO23000A7-M7", -1, "ffffffff", "000059d7", {"TXO23000A7", "TXO23000M7"}, false}};

class CombinationWire : public Scenario, public testing::WithParamInterface<std::tuple<std::size_t, Side, bool>> {
 protected:
  const Case& each = kCases[std::get<0>(GetParam())];
  const Side side = std::get<1>(GetParam());
  const bool short_reports = std::get<2>(GetParam());
  const bool buys_first = (side == Side::Buy) == each.buys_both;
  const std::string side_byte = side == Side::Buy ? "01" : "02";

  void SetUp() override {
    skip_audit();  // the simulated exchange never sees the order
    create(week_setup(Knows::Hours, with_more_options({})));
    world().await("trading", [&] { return world().trader().up(); });
    world().pass(2s);
    world().exchange_reads = false;
  }

  Wire& wire() {
    const std::size_t line = each.symbol.starts_with("TXO") ? kOptionsByDay : kFuturesByDay;
    return std::ranges::find(world().links, line, &ExchangeLink::line)->wire;
  }

  // As the line's first report. `hex` is what follows the header.
  void report(std::uint8_t type, const std::string& hex) {
    std::string frame =
        from_hex("0000 00000001 6b39a410 0000") + static_cast<char>(type) + from_hex("0117 0032 00" + hex);
    frame[1] = static_cast<char>(frame.size() - 2);
    char sum = 0;
    for (const char byte : frame) sum = static_cast<char>(sum + byte);
    wire().write(frame + sum);
    world().settle();
  }

  // From the symbol's type to PosEff.
  std::string order_bytes() const {
    return "02" + to_hex(each.symbol + std::string(20 - each.symbol.size(), ' ')) + each.price_bytes + "0005" +
           (side == Side::Buy ? "0000000a" : "0000000b") + "31" + side_byte + "02004f";
  }

  // Three of its five lots, on entry.
  void fill(const std::string& first_side, const std::string& leg_lots) {
    const std::string ids = "0117" + to_hex("A0000") + "00000001 2020202020202020";
    const std::string legs = "000059d8" + each.second_leg_bytes + leg_lots;
    const std::string time = "6b39a410 0000";
    if (short_reports)
      return report(122,
                    "36" + ids + side_byte + "4f 0002 0005" + legs + time + "00000001 00000001 01" + each.price_bytes);
    report(102, "36 0000" + ids + order_bytes() + "00003039 0003 0000000000000000 0003 0002 0005" + first_side +
                    side_byte + legs + time + time + "04 00000001 00000001 01");
  }

  const Asked& send() {
    const Asked& asked =
        world().trader().ask(side == Side::Buy ? buy(5, each.price) : sell(5, each.price), each.symbol);
    world().settle();
    return asked;
  }
  AccountId account() const { return side == Side::Buy ? kBuyer : kSeller; }
  bool is_halted() {
    const gateway::State& state = world().state();
    return state.halts().accounts[raw(state.directory().find_account(account()).value())].halted;
  }
};

TEST_P(CombinationWire, GoesAsOneR01_AndOneReportMovesBothLegs) {
  const Asked& asked = send();
  const std::string request = wire().read(kAll);
  ASSERT_EQ(request.size(), 80U);
  EXPECT_EQ(to_hex(request.substr(12, 1) + request.substr(39, 36)), "65" + order_bytes());

  fill(buys_first ? "01" : "02", "0003 0003");
  const client::Report& answer = asked.answer();
  EXPECT_EQ(std::tuple(answer.fill_qty.lots, answer.fill_price.scaled(0), answer.price.scaled(0), answer.price_type),
            std::tuple(3, each.price, each.price, PriceType::Limit));
  const auto& [first, second] = answer.legs;
  EXPECT_EQ(std::tuple(first.symbol.view(), first.side, first.price.scaled(0)),
            std::tuple(each.legs[0], buys_first ? Side::Buy : Side::Sell, 23'000));
  EXPECT_EQ(std::tuple(second.symbol.view(), second.side, second.price.scaled(0)),
            std::tuple(each.legs[1], side, std::stoi(each.second_leg_bytes, nullptr, 16)));
  EXPECT_EQ(position_of(world().state(), account(), each.legs[0]), buys_first ? 3 : -3);
  EXPECT_EQ(position_of(world().state(), account(), each.legs[1]), side == Side::Buy ? 3 : -3);
  EXPECT_FALSE(is_halted());
}

INSTANTIATE_TEST_SUITE_P(EachKindAndSide, CombinationWire,
                         testing::Combine(testing::Range<std::size_t>(0, 6), testing::Values(Side::Buy, Side::Sell),
                                          testing::Bool()));

class CombinationMisfit : public CombinationWire {};

TEST_P(CombinationMisfit, LegsThatAreNotTheOrders_HaltTheAccount) {
  const Asked& asked = send();
  short_reports ? fill("", "0003 0002") : fill("01", "0003 0003");
  EXPECT_TRUE(is_halted());
  EXPECT_EQ(asked.answer().fill_qty.lots, 3);
  EXPECT_EQ(asked.answer().fill_price.scaled(0), -12);
  EXPECT_FALSE(asked.answer().has_legs());
}

INSTANTIATE_TEST_SUITE_P(BoughtCalendar, CombinationMisfit,
                         testing::Combine(testing::Values(0U), testing::Values(Side::Buy), testing::Bool()));

}  // namespace
}  // namespace ordergate::simulation
