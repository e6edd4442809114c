// A FIX client in the simulation. Like any engine it numbers and keeps what it sends, asks for gaps and serves resends;
// unlike one, it notes where the gateway breaks the rules of the session.
#pragma once

#include <map>

#include "core/base/order_terms.hpp"
#include "core/platform/host.hpp"
#include "tests/core/protocol/fix/text.hpp"
#include "tests/gateway/simulation/rig/wire.hpp"

namespace ordergate::simulation {

using test::FixMessage;

inline const std::string kFixLogon = "A|98=0|108=30|554=demo";

// The fields of a limit order.
std::string fix_order(const std::string& id, int lots = 1, int price = 23000, Side side = Side::Buy,
                      std::string_view symbol = "TXFA7");

class FixTrader {
 public:
  struct Sent {
    std::string fields;
    WallTime time;
  };

  FixTrader(std::string comp_id, Host& clock) : comp_id_(std::move(comp_id)), clock_(clock) {}

  // Returns the gateway's end of a new connection, on which `first` is the first message.
  Descriptor connect(const std::string& first);
  // Until the gateway's Logon has come, it is only numbered and kept.
  void post(const std::string& fields);
  // Each moves at most so many bytes, and returns how many.
  std::size_t send(std::size_t most);
  std::size_t receive(std::size_t most);

  const std::string& comp_id() const { return comp_id_; }
  bool connected() const { return connected_; }
  bool logged_on() const { return logged_on_; }
  bool has_gap() const { return next_in_ <= highest_in_; }

  Wire wire;
  bool reads = true;
  bool asks_for_gaps = true;
  std::vector<Sent> sent;             // by MsgSeqNum, from 1
  std::vector<FixMessage> news;       // as they came, until the test takes them
  std::vector<FixMessage> delivered;  // all but the session's own, once each and in order
  struct Span {
    std::uint32_t first;
    std::uint32_t end;
  };
  std::vector<Span> lost;  // the gateway's messages that each power cut took from its log
  std::string breaches;

 private:
  void put(std::uint32_t seq, const std::string& fields);
  void take(const FixMessage& message);
  void check(const FixMessage& message);
  void serve_resend(std::uint32_t first);

  std::string comp_id_;
  Host& clock_;
  std::string input_;
  std::string output_;
  bool connected_ = false;
  bool logged_on_ = false;
  bool asked_ = false;  // for the gap that is open
  std::uint32_t next_in_ = 1;
  std::uint32_t highest_in_ = 0;
  std::map<std::uint32_t, std::string> originals_;
};

}  // namespace ordergate::simulation
