// The client library: a session with a gateway that reconnects and resumes by itself. See docs/client.md.
// It starts no thread. Use a Client from one thread at a time; every callback runs inside poll() or the constructor.
#pragma once

#include <memory>
#include <string>

#include "client/handler.hpp"

namespace ordergate::client {

class Tls;

struct Options {
  // HOST:PORT, tls:HOST:PORT, or shm:NAME for shared memory. For a pair of gateways, a list with commas between.
  std::string address;
  std::string user;
  std::string password;
  bool follow = false;               // also get the reports of other sessions on the user's accounts
  Nanos reconnect_delay{};           // zero: 50 ms at first, doubling up to a second; less with a list
  std::shared_ptr<const Tls> tls{};  // for an address with tls:, from load_tls() in tls.hpp
};

// Whether it has the form tls:HOST:PORT, or is a list of those.
bool is_tls_address(std::string_view address);

// Later lets requests share a write: they leave with the next Now, flush() or poll().
enum class Write : std::uint8_t { Now, Later };

class Client {
 public:
  // Connects and logs on. Throws an exception that says why if it can't.
  Client(const Options& options, Handler& handler);
  // Logs out. If requests are in flight, it waits up to 5 s for the gateway to have read them; it runs no callback.
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // These never block or allocate. They fill in the request's id and T0.
  Submission submit(const NewOrder& order, std::string_view symbol, Write write = Write::Now) noexcept;
  Submission change(const Change& change, Write write = Write::Now) noexcept;
  // `order` is the Report::order of any report on it.
  Submission cancel(Serial order, Write write = Write::Now) noexcept;
  void flush() noexcept;

  // One of the gateway's commands, such as "orders state=open".
  Submission command(std::string_view line);

  // Reads, writes, reconnects and runs the callbacks; returns the number of messages read. Call it at least once a
  // second, for the heartbeats. With nothing to do it sleeps for at most `timeout`, and less if a signal arrives or
  // the descriptor `wake_on` becomes readable. While the link is down, an attempt to connect may block for a second.
  std::size_t poll(Nanos timeout = {}, int wake_on = -1);

  Link link() const noexcept;
  // The session that the reports on this client's requests carry.
  SessionId session() const noexcept;
  // It changes with the trading day and after a power cut, and an earlier Report::order may then mean another order.
  Epoch epoch() const noexcept;
  // Orders and changes that await their answer.
  std::size_t in_flight() const noexcept;

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace ordergate::client
