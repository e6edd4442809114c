// How a client protocol runs an operator's command, such as `halt` or `orders`, without knowing any of them.
#pragma once

#include <functional>

#include "core/base/text.hpp"
#include "core/oms/directory.hpp"
#include "gateway/channels/ids.hpp"

namespace ordergate::gateway {

// A logged-on connection, as `status` lists it.
struct SessionView {
  SessionId session;
  oms::UserIndex user;
  std::string peer;
  std::string_view state;
  std::size_t unsent_bytes;
};

struct LineView {
  std::string address;  // the latest that was dialled
  std::string last_bulletin;
};

struct CommandCall {
  std::string text;
  oms::UserIndex user{};
  LaneCounts after_inputs;  // it runs once the core has taken these, unless it is a halt
  // What only the receive thread knows, for `status`.
  std::size_t inbound_depth = 0;
  std::vector<SessionView> sessions;
  std::vector<LineView> lines;

  std::vector<std::string_view> words() const {
    std::vector<std::string_view> all = split(trimmed(text), ' ');
    std::erase(all, std::string_view());
    return all;
  }

  bool is(std::string_view command) const {
    const auto all = words();
    return !all.empty() && equal_ignoring_case(all.front(), command);
  }
};

struct AnswerPage {
  std::string rows;                    // lines of tab-separated cells; may be empty
  std::optional<std::string> closing;  // on the last page: what was done, or why not
  bool failed = false;
};

// Gives the next page at each call, which is made on the service thread.
using Answer = std::function<AnswerPage()>;

class Commands {
 public:
  virtual ~Commands() = default;
  // Any thread. Nothing runs until the first page is asked for.
  virtual Answer answer(CommandCall call) = 0;
};

}  // namespace ordergate::gateway
