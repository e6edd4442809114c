// Gives the page's commands and cancels to the gateway, and responds to each exactly once: with the answer, or with
// whether the gateway may have got it. Owned by a GatewayLink's thread.
#pragma once

#include <deque>
#include <variant>

#include "client/client.hpp"
#include "client/web/json_bodies.hpp"

namespace ordergate::web {

struct Job {
  std::variant<CommandLine, OrderNumber> work;  // the number is of an order to cancel
  Respond respond;
  Stamp asked_at;
};

class JobRunner final : client::Handler {
 public:
  // A job that hasn't had its turn by then never will, because the person may have decided otherwise meanwhile.
  static constexpr std::chrono::seconds kLongestWait{5};
  static constexpr std::chrono::seconds kLongestAnswer{30};
  static constexpr std::size_t kMaxOfAKind = 8;

  // Logs on, or throws why not.
  explicit JobRunner(const client::Options& options) : client_(options, *this) {}
  ~JobRunner() override;

  SessionId session() const noexcept { return client_.session(); }
  // Once the gateway has ended the session for good, why.
  std::optional<std::string> why_closed() const;

  void add(Job job);
  // Sleeps for a quarter of a second at most, or until that descriptor is readable.
  void poll(int wake_on);

 private:
  // The gateway runs one command of a session at a time, and one halt beside it. Cancels don't wait for each other.
  enum class Kind : std::uint8_t { Command, Halt, Cancel };

  struct Entry {
    Job job;
    Kind kind;
    RequestId id{};  // zero until the gateway has been given it
    AnswerTables tables;
  };

  void drop_waiting_resumes();
  void forget_finished();
  bool has_its_turn(const Entry& entry) const;
  void start(Entry& entry);
  static void finish(Entry& entry, Response response);
  Entry* find(RequestId id, bool is_cancel);

  void on_answer(const client::Report& report, std::string_view symbol, client::RoundTrip trip) override;
  void on_rows(RequestId command, std::string_view lines) override;
  void on_done(RequestId command, bool failed, std::string_view text) override;
  void on_link(client::Link link, std::string_view reason) override;

  std::deque<Entry> entries_;
  std::string why_down_;
  client::Client client_;  // last, because its constructor calls on_link()
};

}  // namespace ordergate::web
