// What records do to the State, its digest, and the next day's opening records.
#include "gateway/state/state.hpp"

#include <gmock/gmock.h>

#include <set>

#include "gateway/state/carry_over.hpp"
#include "gateway/state/digest.hpp"
#include "tests/support/files.hpp"

namespace ordergate::gateway {
namespace {

using journal::Action;
using journal::Batch;
using journal::Scope;
using testing::ElementsAre;

constexpr AccountId kAccount{10};
constexpr SessionId kSession{1};
constexpr Price kPrice = Price::from_scaled(23000, 0);

OrderNumber number(std::string_view text) { return OrderNumber::parse(text).value(); }

journal::Request new_order(std::uint32_t serial, std::string_view order_number, Side side, std::uint16_t lots) {
  return {.terms = {.price = kPrice, .account = kAccount, .qty = {lots}, .side = side, .session = TradingSession::Day},
          .serial = Serial{serial},
          .order = Serial{serial},
          .session = kSession,
          .id = RequestId{serial},
          .order_number = number(order_number),
          .kind = RequestKind::New,
          .disposition = journal::Disposition::Sending,
          .line = 0};
}

journal::Event first_fill(const journal::Request& order, std::uint16_t lots) {
  const Qty open = order.terms.qty - Qty{lots};
  return {.outcome = {.price = kPrice,
                      .fill_price = kPrice,
                      .request = order.serial,
                      .order = order.serial,
                      .before = order.terms.qty,
                      .fill_qty = {lots},
                      .open = open,
                      .filled = {lots},
                      .order_number = order.order_number,
                      .kind = EventKind::Accepted,
                      .state = open ? OrderState::PartlyFilled : OrderState::Filled,
                      .flags = oms::Outcome::kAnswer},
          .number = ReportNumber{raw(order.serial)},
          .line_seq = raw(order.serial),
          .line = 0};
}

class StateTest : public testing::Test {
 protected:
  // Each record changes another part of the state.
  Batch a_day() const {
    const journal::FixKey key = config.trading.reference->fix_sessions.front().key;
    const journal::Request bought = new_order(1, "A0000", Side::Buy, 5);
    journal::Line line = line_record(config, 0, journal::LineChange::Advanced, {});
    line.last_seq = 7;
    Batch batch;
    batch.add(journal::Start{.epoch = Epoch{3}})
        .add(journal::Position{.lots = -4, .account = kAccount}, "TXFA7")
        .add(journal::LimitOverride{.value = 5, .account = kAccount}, "demo\tTXFA7")
        .add(journal::Lease{number("A0000").rank(), number("A0100").rank()})
        .add(journal::Session{.session = kSession}, "demo\tpeer")
        .add(bought, "TXFA7")
        .add(first_fill(bought, 2))
        .add(line)
        .add(journal::Unlogged{kSession, RequestId{2}, RequestId{3}})
        .add(journal::Control{.action = Action::CancelAll, .scope = Scope::Session, .session = kSession}, "demo\tdemo")
        .add(journal::Control{.account = kAccount, .action = Action::Halt, .scope = Scope::Account}, "demo\t")
        .add(journal::FixNotice{.envelope = {.key = key}, .next_in = 2})
        .add(journal::FixReport{.envelope = {.key = key, .seq = 1}})
        .add(journal::FixRequest{.key = key, .next_in = 2, .flags = journal::FixRequest::kUsesUpId}, "id\t");
    return batch;
  }

  void apply(const Batch& batch) {
    batch.for_each([&](const journal::Record& record) { state.apply(record); });
  }

  std::vector<std::string> carried_over_from(const Batch& day) const {
    const test::TempDir folder;
    const std::filesystem::path log = folder.path() / "20270104" / journal::kFileName;
    journal::LogFile::create(log, 20270104, day);
    std::vector<std::string> lines;
    carry_over(log, config, {}, false).records.for_each([&](const journal::Record& record) {
      const bool is_position = record.type == journal::RecordType::Position;
      if (!is_position &&
          (record.type != journal::RecordType::Control || record.as<journal::Control>().action != Action::Halt))
        return;
      const auto number =
          is_position ? record.as<journal::Position>().lots : raw(record.as<journal::Control>().account);
      lines.push_back((is_position ? "position " : "halt ") + std::to_string(number) + ' ' + std::string(record.text));
    });
    return lines;
  }

  const Config config = read_config({test::source_dir() / "config/gateway.yaml", {"fix.listen=127.0.0.1:6602"}});
  State state{shape_for(config)};
};

TEST_F(StateTest, EveryKindOfChange_ChangesTheDigest) {
  std::set digests{digest_of(state)};
  a_day().for_each([&](const journal::Record& record) {
    state.apply(record);
    EXPECT_TRUE(digests.insert(digest_of(state)).second) << "after a record of type " << int{raw(record.type)};
  });
  EXPECT_EQ(digests.size(), 15U);
}

TEST_F(StateTest, StampsAndEvidence_LeaveTheDigest) {
  apply(a_day());
  const std::uint64_t before = digest_of(state);
  apply(Batch().add(journal::Sent{.batch = 1}).add(journal::Stall{}).add(journal::Limits{}, "demo").commit());
  EXPECT_EQ(digest_of(state), before);
}

TEST_F(StateTest, Cleared_IsAsNew) {
  const std::uint64_t of_new = digest_of(state);
  const journal::Request bought = new_order(1, "A0000", Side::Buy, 5);
  apply(Batch().add(journal::Session{.session = kSession}, "demo").add(bought, "TXFA7").add(first_fill(bought, 2)));
  state.clear();
  EXPECT_EQ(digest_of(state), of_new);
}

TEST_F(StateTest, FinishedOrders_LeaveTheIndexOfOpenOnes) {
  const journal::Request filled = new_order(1, "A0000", Side::Buy, 2);
  const journal::Request resting = new_order(2, "A0001", Side::Buy, 2);
  apply(Batch().add(filled, "TXFA7").add(resting, "TXFA7").add(first_fill(filled, 2)).add(first_fill(resting, 1)));
  std::vector<std::uint32_t> open;
  state.book().open_orders().for_each([&](std::uint32_t index) { open.push_back(index); });
  EXPECT_THAT(open, ElementsAre(1));
}

TEST_F(StateTest, CarryOver_HasTheClosingPositionsAndTheHalts) {
  EXPECT_THAT(carried_over_from(a_day()), ElementsAre("position -2 TXFA7", "halt 10 demo\t"));
}

TEST_F(StateTest, CarryOver_NeedsNothingOfTodaysConfiguration) {
  const journal::Request sold = new_order(1, "Z0000", Side::Sell, 3);
  const Batch day = Batch()
                        .add(sold, "DELISTED")
                        .add(first_fill(sold, 3))
                        .add(journal::Control{.action = Action::Halt, .scope = Scope::User}, "risk\tleft")
                        .add(journal::Control{.action = Action::Halt, .scope = Scope::Everything}, "risk\t")
                        .add(journal::Control{.action = Action::Resume, .scope = Scope::Everything}, "risk\t");
  EXPECT_THAT(carried_over_from(day), ElementsAre("position -3 DELISTED", "halt 0 risk\tleft"));
}

TEST_F(StateTest, CarryOver_OfADayWithoutOrders_IsEmpty) {
  EXPECT_THAT(carried_over_from(Batch().add(journal::Start{})), ElementsAre());
}

}  // namespace
}  // namespace ordergate::gateway
