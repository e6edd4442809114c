// The console's grammar: a line of text becomes a command, or an InputError. No I/O and no state.
#pragma once

#include <span>

#include "client/client.hpp"
#include "client/console/forms.hpp"
#include "client/console/trade_commands.hpp"

namespace ordergate::console {

struct Set {
  Form form;
  std::vector<Assignment> assignments;
};

struct Cycle {
  std::string field;
  std::vector<std::string> values;
};

struct Send {
  static constexpr std::uint32_t kMaxCount = 100'000'000;

  Form form;
  std::uint32_t count = 1;
  Nanos interval{};  // zero: as fast as the link takes them
  std::string group;
  bool step_order_number = false;
  std::vector<Cycle> cycles;
};

struct Batch {
  static constexpr std::uint32_t kMaxSize = 1024;
  std::uint32_t size;
};

struct Wait {
  Nanos timeout = std::chrono::seconds(30);
};

struct LogFlags {
  std::optional<unsigned> flags;  // nothing: show them
  std::string file;
};

// A line that the gateway runs.
struct Remote {
  std::string line;
};

// `cancel ORDNO`.
struct CancelOne {
  OrderNumber order_number;
};

// `account`. Its argument is checked when it runs, because a wrong one must also undo the earlier choice.
struct ChooseAccount {
  std::string typed;  // empty: show the choice
};

struct Nothing {};
struct ShowConfig {};
struct Help {};
struct Quit {};

using Command = std::variant<Nothing, PlaceOrder, Reprice, Reduce, CancelOne, ChooseAccount, Set, Send, Batch, Wait,
                             LogFlags, Remote, ShowConfig, Help, Quit>;

inline constexpr std::size_t kMaxLineBytes = 65'536;

Command parse_command(std::string_view line);

// The -a flag: addresses, or "dn=ADDRESSES|ClosedReopen=SECONDS". It fills the address and the reconnect delay.
client::Options parse_address(std::string_view text);

struct CommandHelp {
  std::string_view name;
  std::string_view arguments;
  std::string_view purpose;
  bool remote = false;
};
std::span<const CommandHelp> commands();

}  // namespace ordergate::console
