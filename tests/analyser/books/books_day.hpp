// Writes the logs of a log_dir in which orders trade at once, for tests of the back office's commands.
#pragma once

#include <fstream>

#include "tests/analyser/day.hpp"

namespace ordergate::test {

struct Deal {
  Side side = Side::Buy;
  std::uint16_t lots = 1;
  std::string price = "23000";
  std::uint32_t account = 10;
  std::string symbol = "TXFA7";
  std::string client_order_id;
  std::uint32_t trade_date = 20270104;
};

// One run of the gateway, on line 279/50, from 01:00 UTC on 4 January 2027. Each deal takes a second.
class BooksDay {
 public:
  explicit BooksDay(const std::filesystem::path& log_dir, std::uint32_t day = 20270104, std::uint32_t previous_day = 0)
      : path(log_dir / std::to_string(day) / "omstw.log"), log(day) {
    if (previous_day != 0) log.add(journal::Rolled{.previous_day = previous_day});
    log.add(journal::Start{.at = Day::kStart, .wall = Day::kWall, .flags = journal::Start::kMarksCommits});
    log.add(journal::Line{.fcm_id = 279, .session_id = 50, .line = 0, .change = journal::LineChange::Configured});
    log.add(journal::Session{.at = Day::kStart, .session = SessionId{1}}, "demo\t127.0.0.1:5000").commit();
    create_directories(path.parent_path());
  }

  BooksDay& add(const Deal& deal) {
    const Serial serial{++deals_};
    const Stamp at = Day::kStart + deals_ * 1s;
    const OrderNumber number = OrderNumber::from_rank(OrderNumber::parse("A0000")->rank() + deals_ - 1);
    const Price price = Price::parse(deal.price).value();
    const Qty lots{deal.lots};
    log.add(journal::Request{.t1 = at,
                             .terms = {.price = price,
                                       .account = AccountId{deal.account},
                                       .qty = lots,
                                       .side = deal.side,
                                       .session = TradingSession::Day},
                             .tags = {.client_order_id = FixedText<16>::from(deal.client_order_id).value()},
                             .serial = serial,
                             .order = serial,
                             .session = SessionId{1},
                             .order_number = number,
                             .kind = RequestKind::New,
                             .disposition = journal::Disposition::Sending,
                             .line = 0,
                             .trade_date = TradeDate{deal.trade_date}},
            deal.symbol);
    log.add(journal::Event{.at = at + 50us,
                           .outcome = {.price = price,
                                       .fill_price = price,
                                       .request = serial,
                                       .order = serial,
                                       .before = lots,
                                       .fill_qty = lots,
                                       .filled = lots,
                                       .order_number = number,
                                       .kind = EventKind::Accepted,
                                       .state = OrderState::Filled,
                                       .flags = oms::Outcome::kAnswer,
                                       .price_type = PriceType::Limit,
                                       .time_in_force = TimeInForce::Rod},
                           .number = ReportNumber{deals_},
                           .line_seq = deals_,
                           .line = 0,
                           .flags = journal::Event::kFromExchange,
                           .trade_date = TradeDate{deal.trade_date}},
            bytes_of(journal::ExchangeDetails{Day::kWall + deals_ * 1s + 2ms, deals_, 100 + deals_}));
    log.commit();
    return *this;
  }

  // Appends what is new, as a gateway would, but for so many bytes at the end.
  BooksDay& save(std::size_t held_back = 0) {
    const std::size_t end = log.bytes().size() - held_back;
    std::ofstream(path, std::ios::binary | std::ios::app) << log.bytes().substr(saved_, end - saved_);
    saved_ = end;
    return *this;
  }

  std::filesystem::path path;
  LogBuilder log;

 private:
  std::uint32_t deals_ = 0;
  std::size_t saved_ = 0;
};

}  // namespace ordergate::test
