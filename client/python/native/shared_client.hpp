// A client::Client that any thread may send through. A thread of its own logs on, reads, reconnects and sends the
// heartbeats, and queues what it learns as events. Nothing here knows of Python, so none of it needs the GIL.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/client.hpp"

namespace ordergate::python {

// Counts the sessions that a client has had, from zero. A serial means something only within one generation.
using Generation = std::uint32_t;

struct Event {
  enum class Kind : std::uint8_t { Answer, Report, Rows, Done, Link };

  Kind kind{};
  client::Link link{};  // Link
  bool failed = false;  // Done
  bool is_own = false;  // Answer, Report: report.id is a request of this client
  Generation generation = 0;
  RequestId command{};  // Rows, Done
  Stamp t0;             // Answer
  client::Report report;
  std::string text;  // the symbol, the rows, the command's last line, or the reason
};

class SharedClient {
 public:
  // With so many events untaken the thread stops reading. The gateway keeps the rest, so nothing is lost.
  static constexpr std::size_t kMaxEvents = 262'144;

  // Returns at once. The first event is of the link: Up, or Closed with the reason why the logon failed.
  explicit SharedClient(client::Options options, std::size_t max_events = kMaxEvents);
  // Stops, and leaves the thread to finish by itself.
  ~SharedClient();
  SharedClient(const SharedClient&) = delete;
  SharedClient& operator=(const SharedClient&) = delete;

  // The calling thread writes the request. It is refused with LinkDown unless `generation` is the present one.
  client::Submission submit(Generation generation, const client::NewOrder& order, std::string_view symbol);
  client::Submission change(Generation generation, const client::Change& change);
  client::Submission command(Generation generation, std::string_view line);

  // Waits for events, and returns up to `most`. The last of all is Link::Closed; after it, this returns none.
  std::vector<Event> take(std::size_t most);

  // Has the thread log out, and doesn't wait for it. A logon that is under way is given up, and counts as closed at
  // once. In the child of a fork this does nothing, since the session is the parent's.
  void stop() noexcept;

 private:
  class Service;
  std::shared_ptr<Service> service_;
};

}  // namespace ordergate::python
