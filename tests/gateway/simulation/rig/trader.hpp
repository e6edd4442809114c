// A client in the simulation: the library's own session on a Wire, and a note of all that it asked and heard.
#pragma once

#include <deque>
#include <map>

#include "client/session.hpp"
#include "tests/gateway/simulation/rig/wire.hpp"

namespace ordergate::simulation {

inline constexpr std::string_view kSymbol = "TXFA7";
inline constexpr AccountId kBuyer{10};
inline constexpr AccountId kSeller{11};

client::NewOrder buy(std::uint16_t lots = 1, std::int32_t price = 23000);
client::NewOrder sell(std::uint16_t lots = 1, std::int32_t price = 23000);

struct Asked {
  std::string label;  // its ClOrdId, which no other request has
  RequestKind kind{};
  std::vector<client::Report> answers;

  // These throw if there is none.
  const client::Report& answer() const { return answers.at(0); }
  client::Change change(RequestKind how) const { return {.order_number = answer().order_number, .kind = how}; }
};

class Trader : client::Handler {
 public:
  Trader(std::string name, const Stamp& now, const std::string& user = "demo", const std::string& password = "demo");

  // These throw unless the link is up.
  const Asked& ask(client::NewOrder order, std::string_view symbol = kSymbol);
  const Asked& ask(client::Change change);
  void command(std::string_view line);

  // Returns the gateway's end of the new connection.
  Descriptor connect();
  // Each moves at most so many bytes, and returns how many.
  std::size_t send(std::size_t most);
  std::size_t receive(std::size_t most);

  bool up() const { return session.link() == client::Link::Up; }

  client::Session session;
  Wire wire;
  std::deque<Asked> asked;
  // As they came over the wire, before the library could drop a repeat.
  std::vector<std::pair<Epoch, client::Report>> heard;
  Epoch epoch{};
  std::vector<std::string> commands_done;
  std::string rows;  // of every command

 private:
  template <class Message, class Submit>
  const Asked& note(Message& message, RequestKind kind, Submit submit);
  void overhear();
  void on_answer(const client::Report& report, std::string_view symbol, client::RoundTrip trip) override;
  void on_rows(RequestId /*command*/, std::string_view more) override { rows += more; }
  void on_done(RequestId command, bool failed, std::string_view text) override;

  std::string name_;
  const Stamp& now_;
  std::map<RequestId, Asked*> by_id_;
};

}  // namespace ordergate::simulation
