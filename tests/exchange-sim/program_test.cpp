#include <gmock/gmock.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>

#include "tests/exchange-sim/broker.hpp"
#include "tests/support/process.hpp"

namespace ordergate::sim {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;

test::Launch launch(const std::vector<std::string>& overrides) {
  test::Launch result{{test::program("oms-exchange"), "--config", test::source_dir() / "config/exchange.yaml", "--set",
                       "listen=127.0.0.1:0"}};
  for (const std::string& assignment : overrides)
    result.arguments.insert(result.arguments.end(), {"--set", assignment});
  return result;
}

Address address_of(test::Process& exchange) {
  exchange.await("\n");
  return Address::parse(split(split(exchange.output(), '\n').at(0), ' ').at(2)).value();
}

class TcpBroker {
 public:
  explicit TcpBroker(const Address& address) : socket_(connect_to(address, 60s)) {}

  explicit TcpBroker(Descriptor socket) : socket_(std::move(socket)) {}

  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      await(POLLOUT);
      bytes.remove_prefix(send_some(socket_.get(), bytes).value());
    }
  }

  // `count` frames, or fewer if the exchange hangs up.
  Texts read(std::size_t count) {
    Texts frames;
    std::string space(65'536, '\0');
    while (frames.size() < count) {
      await(POLLIN);
      const auto size = receive_some(socket_.get(), space);
      if (!size) break;
      take_frames(stream_.append(space, 0, *size), frames);
    }
    return frames;
  }

  void log_on(std::uint8_t system_type = 20) {
    write(frame_of(tmp::L10{}) + frame_of(tmp::L20{}));
    const auto challenge = tmp::decode<tmp::L30>(read(2).at(1)).value();
    write(frame_of(tmp::L40{{},
                            challenge.append_no,
                            279,
                            50,
                            system_type,
                            4,
                            tmp::key_value(challenge.append_no, 9999),
                            challenge.end_out_bound_num}));
    EXPECT_EQ(describe(read(1).at(0)), "L50");
    write(frame_of(tmp::L60{}));
  }

  void submit(tmp::Request request) {
    request.header.msg_seq_num = ++seq_;
    write(frame_of(request));
  }

 private:
  void await(short events) {
    pollfd watched{socket_.get(), events};
    if (::poll(&watched, 1, 60'000) != 1) throw std::runtime_error("the exchange does not respond");
  }

  Descriptor socket_;
  std::string stream_;
  std::uint32_t seq_ = 0;
};

TEST(SimProgram, Ledger_HasARowForEachRequestAndOutlivesARestart) {
  const test::TempDir folder;
  for (const int signal : {SIGINT, SIGTERM}) {
    test::Process exchange(launch({"ledger=" + (folder / "ledger.csv").string()}));
    TcpBroker broker(address_of(exchange));
    broker.log_on();
    auto hostile = buy(2);
    hostile.symbol = tmp::text_symbol("=A1,\"\n");
    for (auto request : {buy(0, 3, 10925), sell(1, 2, 10925)}) {
      request.symbol = tmp::text_symbol("XJFL9");
      broker.submit(request);
    }
    broker.submit(hostile);
    EXPECT_EQ(broker.read(4).size(), 4U);
    exchange.signal(signal);
    EXPECT_EQ(exchange.wait(), 0);
  }
  const std::string ledger = test::read_file(folder / "ledger.csv");
  const auto rows = split(ledger, '\n');
  ASSERT_EQ(rows.size(), 8U);
  EXPECT_EQ(rows[0], "time,line,seq,exec_type,ordno,ordid,account,symbol,side,price,qty,status,filled,result,fcm");
  EXPECT_THAT(std::string(rows[1]), EndsWith("Z,50,1,0,A0000,1,10,XJFL9,B,109.25,3,0,0,accepted,279"));
  EXPECT_THAT(std::string(rows[2]), EndsWith("Z,50,2,0,A0001,2,20,XJFL9,S,109.25,2,0,2,accepted,279"));
  EXPECT_THAT(std::string(rows[6]), EndsWith("Z,50,3,0,A0002,3,10,%3DA1%2C%22%0A,B,23000,1,20,0,rejected,279"));
}

TEST(SimProgram, TradesFile_LiesBesideTheLedgerAndHasBothSides) {
  const test::TempDir folder;
  for (int start = 0; start < 2; ++start) {
    test::Process exchange(launch({"ledger=" + (folder / "day.csv").string(),
                                   "instruments.A,1={decimals: 2, tick: 0.05, limit_down: 1, limit_up: 200}"}));
    TcpBroker broker(address_of(exchange));
    broker.log_on();
    for (auto request : {buy(0, 3, 10925), sell(1, 2, 10900)}) {
      request.symbol = tmp::text_symbol("A,1");
      broker.submit(request);
    }
    EXPECT_EQ(broker.read(3).size(), 3U);
    exchange.signal(SIGTERM);
    EXPECT_EQ(exchange.wait(), 0);
  }
  const std::string trades = test::read_file(folder / "day.trades.csv");
  const auto rows = split(trades, '\n');
  ASSERT_EQ(rows.size(), 6U);
  EXPECT_EQ(rows[0], "time,trade_date,market,session,line,fcm,ordno,account,symbol,side,price,qty,role");
  EXPECT_THAT(std::string(rows[1]), testing::MatchesRegex("[-0-9]{10}T[:.0-9]{15}Z,[-0-9]{10},futures,.*"));
  EXPECT_THAT(std::string(rows[1]), EndsWith(",futures,day,50,279,A0001,20,A%2C1,S,109.25,2,incoming"));
  EXPECT_THAT(std::string(rows[4]), EndsWith(",futures,day,50,279,A0000,10,A%2C1,B,109.25,2,resting"));
}

TEST(SimProgram, LineWithItsOwnAddress_IsServedThere) {
  // Written differently from the top-level address, so it takes a free port of its own.
  test::Process exchange(
      launch({"lines.1={fcm_id: 279, session_id: 50, password: 9999, session: after_hours, listen: '127.1:0'}"}));
  TcpBroker day(address_of(exchange));
  day.log_on();
  exchange.await("logged on");
  const std::string output = exchange.output();
  const auto words = split(split(output, '\n').at(1), ' ');
  EXPECT_EQ(words.at(0), "lines.1.listen");
  TcpBroker night(Address::parse(words.at(2)).value());
  night.log_on(21);
  for (TcpBroker* broker : {&day, &night}) {
    broker->submit(buy(0));
    EXPECT_EQ(describe(broker->read(1).at(0)), "A0000 0 1>1");
  }
}

TEST(SimProgram, Source_AdmitsThatPortAlone) {
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  ASSERT_EQ(::bind(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  const std::string source = to_string(local_address(socket));
  test::Process exchange(launch({"lines.0.source=" + source}));

  TcpBroker stranger(address_of(exchange));
  stranger.write(frame_of(tmp::L10{}));
  EXPECT_EQ(stranger.read(1), Texts{});
  exchange.await("but the line's source is " + source);

  address.sin_port = htons(address_of(exchange).port);
  ASSERT_EQ(::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  TcpBroker(std::move(socket)).log_on();
}

TEST(SimProgram, PeerThatWritesEverythingBeforeReading_GetsEveryAnswer) {
  test::Process exchange(launch({"faults.stall_after=100", "faults.stall_ms=20", "faults.delay_us=500"}));
  TcpBroker broker(address_of(exchange));
  broker.log_on();
  constexpr std::uint32_t kOrders = 30'000;
  for (std::uint32_t i = 0; i < kOrders; ++i) broker.submit(buy(i));
  EXPECT_EQ(tmp::decode_header(broker.read(kOrders).at(kOrders - 1))->msg_seq_num, kOrders);
}

TEST(SimProgram, Garbage_ClosesThatConnectionAlone_AndADroppedLineCanLogOnAgain) {
  test::Process exchange(launch({"faults.drop_after=2", "faults.split_bytes=7"}));
  TcpBroker broker(address_of(exchange));
  broker.log_on();
  TcpBroker stranger(address_of(exchange));
  stranger.write(std::string(40, '\0'));
  EXPECT_EQ(stranger.read(2).size(), 1U);
  broker.submit(buy(0));
  broker.submit(buy(1));
  EXPECT_EQ(broker.read(2).size(), 1U);
  exchange.await("line 279/50 closed: faults.drop_after");
  TcpBroker(address_of(exchange)).log_on();
}

TEST(SimProgram, BadSetting_IsOneLineThatNamesIt) {
  const test::TempDir folder;
  test::write_file(folder / "notes.txt", "keep me");
  const Descriptor taken = listen_on({"127.0.0.1", 0});
  const std::string address = to_string(local_address(taken));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"listen=" + address, address},
      {"ledger=" + (folder / "notes.txt").string(), "a ledger's header"},
      {"ledger=" + (folder / "missing/ledger.csv").string(), "missing/ledger.csv"},
      {"trades=" + (folder / "notes.txt").string(), "a trades file's header"},
      {"lines.0.listen=" + address, "lines.0.listen"},
      {"faults.delay=1", "faults.delay is not a known key"},
      {"lines.0.faults.repeat_percent=101", "from 0 to 100"},
      {"lines.1={fcm_id: 279, session_id: 50, password: 1}", "earlier line"},
      {"lines=[]", "lines must list"},
      {"instruments.TXFA7.tick=0.5", "instruments.TXFA7.tick is 0.5"},
      {"instruments.TXFA7.limit_up=100", "below limit_down"},
  };
  for (const auto& [assignment, cause] : cases) {
    const test::Finished finished = test::run(launch({assignment}));
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.output, "");
    EXPECT_THAT(finished.errors, HasSubstr(cause));
    EXPECT_EQ(test::count_of("\n", finished.errors), 1U);
  }
  EXPECT_EQ(test::read_file(folder / "notes.txt"), "keep me");
}

}  // namespace
}  // namespace ordergate::sim
