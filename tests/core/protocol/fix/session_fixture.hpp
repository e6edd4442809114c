// A client that talks to a Session. In the tests, a comment such as "Case 2b" is the number of a session-level test
// case in the FIX 4.4 specification, volume 2. The cases that need a whole gateway are in tests/gateway/simulation.
#pragma once

#include "tests/core/protocol/fix/acceptor.hpp"
#include "tests/core/protocol/fix/expect.hpp"

namespace ordergate::fix {

using namespace std::chrono_literals;

inline const std::string kLogon = "A|98=0|108=30";

inline std::string order(const std::string& id) { return "D|11=" + id + "|55=TXFA7|54=1|38=1|40=2|44=23000"; }
inline std::string again(const std::string& fields) { return test::sent_before(kMorning, fields); }

class FixLogon : public testing::Test {
 protected:
  void connect(std::uint32_t expected = 1) { acceptor_.emplace(expected); }
  Acceptor& acceptor() { return acceptor_.value(); }
  std::uint32_t expected() { return acceptor().session.expected(); }
  bool ended() { return acceptor().session.ended(); }

  std::string message(std::uint32_t seq, const std::string& fields) {
    return test::client_message("DEMO", seq, acceptor().moment.wall, fields);
  }
  void send(std::uint32_t seq, const std::string& fields) { acceptor().receive(message(seq, fields)); }
  // With a header of the test's own.
  void send_body(const std::string& body) { acceptor().receive(test::fix_frame(body)); }

  // These two are about what has happened since they were last called.
  testing::AssertionResult hears(test::Patterns patterns) {
    const std::vector<std::string> sent = std::exchange(acceptor().sent, {});
    return test::say({sent.begin(), sent.end()}, patterns);
  }
  std::string taken() {
    std::string ids;
    for (const Acceptor::Taken& each : std::exchange(acceptor().taken, {})) ids += each.request.cl_ord_id.view();
    return ids;
  }

 private:
  std::optional<Acceptor> acceptor_{std::in_place};
};

// Logged on, and expecting MsgSeqNum 2.
class FixSession : public FixLogon {
 protected:
  void SetUp() override {
    connect();
    send(1, kLogon);
    ASSERT_TRUE(hears({"35=A"}));
  }
};

}  // namespace ordergate::fix
