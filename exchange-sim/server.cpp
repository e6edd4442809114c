#include "exchange-sim/server.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>

#include <csignal>
#include <iostream>

#include "core/platform/clock.hpp"
#include "exchange-sim/exchange.hpp"

namespace ordergate::sim {
namespace {

constexpr std::size_t kMaxConnections = 256;
constexpr std::size_t kReadBytes = 64 * 1024;
constexpr int kWritesPerTurn = 16;  // so that one busy connection can't keep the others waiting

Moment read_clocks() { return {monotonic_now(), wall_now()}; }

// Becomes readable on SIGINT or SIGTERM.
Descriptor stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  Descriptor descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
  if (!descriptor) throw_errno("cannot watch for signals");
  return descriptor;
}

class Server {
 public:
  explicit Server(const Config& config)
      : listener_(listen_on("listen", config.listen)), exchange_(config, read_clocks()) {
    if (!config.ledger.empty()) ledger_.emplace(config.ledger);
  }

  void run() {
    std::cout << "ready on " << to_string(local_address(listener_)) << '\n' << std::flush;
    ::sd_notify(0, "READY=1");
    for (Moment now = read_clocks(); wait(now);) {
      now = read_clocks();
      exchange_.poll(now);
      // Oldest first, so that a line's old connection is seen to end before its new one asks for the line.
      for (std::size_t i = 0; i < peers_.size(); ++i) read(peers_[i], watched_[kFirstPeer + i].revents, now);
      for (Peer& peer : peers_) write(peer, now);
      std::erase_if(peers_, [](const Peer& peer) { return peer.session == nullptr; });
      if (watched_[kListener].revents != 0) accept(now);
      record();
    }
  }

 private:
  enum Watched : std::size_t { kSignals, kListener, kFirstPeer };

  struct Peer {
    Descriptor socket;
    Session* session;  // null once the connection has ended
  };

  // False when it is time to stop.
  bool wait(Moment now) {
    watched_.assign({{signals_.get(), POLLIN}, {listener_.get(), POLLIN}});
    for (const Peer& peer : peers_) {
      const int events = (peer.session->room(now) > 0 ? POLLIN : 0) | (peer.session->output(now).empty() ? 0 : POLLOUT);
      watched_.push_back({peer.socket.get(), static_cast<short>(events)});
    }
    const Nanos left = std::max(exchange_.deadline(now) - monotonic_now(), Nanos{});
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout{seconds.count(), (left - seconds).count()};
    if (::ppoll(watched_.data(), watched_.size(), &timeout, nullptr) < 0 && errno != EINTR) {
      throw_errno("cannot wait for the connections");
    }
    return watched_[kSignals].revents == 0;
  }

  void accept(Moment now) {
    Descriptor socket(::accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (!socket) {
      if (errno == EMFILE || errno == ENFILE) throw_errno("cannot accept a connection");
    } else if (peers_.size() == kMaxConnections) {
      exchange_.notices().push_back("connection refused: " + std::to_string(kMaxConnections) + " are open");
    } else {
      peers_.push_back({std::move(socket), &exchange_.connect(now)});
    }
  }

  void read(Peer& peer, short events, Moment now) {
    if ((events & (POLLIN | POLLHUP | POLLERR)) == 0) return;
    const std::size_t room = std::min(peer.session->room(now), buffer_.size());
    if (room == 0) {
      if ((events & (POLLHUP | POLLERR)) != 0) end(peer);
      return;
    }
    const auto count = receive_some(peer.socket.get(), {buffer_.data(), room});
    if (!count) return end(peer);
    peer.session->receive({buffer_.data(), *count}, now);
  }

  void write(Peer& peer, Moment now) {
    if (peer.session == nullptr) return;
    for (int i = 0; i < kWritesPerTurn; ++i) {
      const std::string_view bytes = peer.session->output(now);
      if (bytes.empty()) break;
      const auto count = send_some(peer.socket.get(), bytes);
      if (!count) return end(peer);
      peer.session->sent(*count, now);
      if (*count < bytes.size()) break;
    }
    if (peer.session->finished()) end(peer);
  }

  void end(Peer& peer) { exchange_.disconnect(*std::exchange(peer.session, nullptr)); }

  // After the replies, so that they don't wait for the disk; before sleeping, so that the file is never behind.
  void record() {
    if (ledger_) ledger_->append(exchange_.ledger());
    exchange_.ledger().clear();
    for (const std::string& notice : exchange_.notices()) std::cout << notice << '\n' << std::flush;
    exchange_.notices().clear();
  }

  Descriptor signals_ = stop_signals();
  Descriptor listener_;
  Exchange exchange_;
  std::optional<LedgerFile> ledger_;
  std::vector<Peer> peers_;
  std::vector<pollfd> watched_;
  std::vector<char> buffer_ = std::vector<char>(kReadBytes);
};

}  // namespace

void serve(const Config& config) {
  std::signal(SIGPIPE, SIG_IGN);  // whoever waited for `ready` may have stopped reading
  Server(config).run();
}

}  // namespace ordergate::sim
