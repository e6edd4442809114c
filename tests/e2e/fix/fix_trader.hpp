// A trading firm on QuickFIX, set up from the settings in docs/fix.md. Its waits throw rather than hang, and throw if
// QuickFIX has found fault with any message of the gateway's. Fields are written as "11=a|38=10".
#pragma once

#include <gmock/gmock.h>

#include "tests/e2e/rig/raw_fix.hpp"
#include "tests/e2e/rig/trader.hpp"
#include "tests/quickfix/initiator.hpp"

namespace ordergate::test {

class FixRig : public Rig {
 public:
  // Starts both servers, with fix.listen set.
  explicit FixRig(Sets gateway_sets = {}, const Sets& exchange_sets = {});
  // By SIGKILL, if it is still running.
  void restart_gateway() { start_gateway(sets_); }

  std::uint16_t fix_port = free_port();

 private:
  Sets sets_;
};

// Overrides for user number `index` and a FIX session whose CompID is the user's name.
Sets add_fix_user(int index, const std::string& name, const std::string& more);

// For XJFL9.
std::string buy(const std::string& id, int lots, const std::string& price = "8000");
std::string sell(const std::string& id, int lots, const std::string& price = "8000");
// The fields by which a cancel or a status request names a buy order.
inline const std::string kOfBuy = "|55=XJFL9|54=1";

struct FixMessage {
  std::string text;

  // "" if absent.
  std::string operator[](int tag) const { return std::string(fix_field(text, tag)); }
  int number(int tag) const { return std::stoi((*this)[tag]); }
  friend std::ostream& operator<<(std::ostream& out, const FixMessage& message);
};

// "44=" stands for an absent field, and "58~late" for one that contains the text.
testing::Matcher<const FixMessage&> has(const std::string& fields);

class FixTrader {
 public:
  using Settings = std::map<std::string, std::string>;

  // Logs on. A later trader of the same user and rig finds this one's store.
  explicit FixTrader(const FixRig& rig, const std::string& user = "demo", Settings settings = {});

  // TransactTime is added where FIX requires it.
  void send(const std::string& type, const std::string& fields);
  // The next application message. Pending New, Cancel and Replace are passed over, since FIX leaves them optional.
  FixMessage next();
  FixMessage ask(const std::string& type, const std::string& fields);
  // Until the gateway has taken all that was sent before, on a session that is up.
  void sync();
  void await_next_logon();
  void log_out();
  void poll_until(const std::function<bool()>& done);
  // After a sync(), the application messages that next() has not returned.
  std::vector<FixMessage> unread();

  // What has gone over the wire with this MsgType, duplicates included.
  std::vector<FixMessage> received(const std::string& type) const;
  std::vector<FixMessage> sent(const std::string& type) const;

 private:
  void throw_if_faulted();
  bool has_next();

  std::unique_ptr<quickfix::Initiator> engine_;
  std::size_t read_ = 0;
  std::size_t sent_checked_ = 0;
  std::size_t events_checked_ = 0;
  int syncs_ = 0;
};

}  // namespace ordergate::test
