#include "exchange-sim/server.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <systemd/sd-daemon.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "core/platform/clock.hpp"
#include "exchange-sim/exchange.hpp"
#include "exchange-sim/product_folder.hpp"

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

struct Listener {
  std::string key;  // the first that names the address
  Address configured;
  Descriptor socket;
};

// One for each address, and the top-level one first.
std::vector<Listener> open_listeners(const Config& config) {
  std::vector<Listener> listeners;
  const auto open = [&](const std::string& key, const Address& address) {
    const auto same = [&](const Listener& other) { return same_address(other.configured, address); };
    if (std::ranges::any_of(listeners, same)) return;
    Descriptor socket = listen_on(key, address);
    listeners.push_back({key, address, std::move(socket)});
  };
  open("listen", config.listen);
  for (std::size_t i = 0; i < config.lines.size(); ++i)
    open("lines." + std::to_string(i) + ".listen", config.lines[i].listen);
  return listeners;
}

class Server {
 public:
  explicit Server(const Config& config)
      : config_(config), listeners_(open_listeners(config)), exchange_(config, read_clocks()) {
    if (!config.ledger.empty()) ledger_.emplace(config.ledger);
    if (!config.trades.empty()) trades_.emplace(config.trades);
    for (const TradingSession session : kSessions) write_due_files(session);
  }

  void run() {
    for (const Listener& listener : listeners_) {
      const std::string address = to_string(local_address(listener.socket));
      if (&listener == &listeners_.front()) {
        std::cout << "ready on " << address << '\n';
      } else {
        std::cout << listener.key << " is " << address << '\n';
      }
    }
    std::cout << std::flush;
    record();
    ::sd_notify(0, "READY=1");
    for (Moment now = read_clocks(); wait(now);) {
      now = read_clocks();
      exchange_.poll(now);
      renew_product_files();
      // Oldest first, so that a line's old connection is seen to end before its new one asks for the line.
      const std::size_t first_peer = kFirstListener + listeners_.size();
      for (std::size_t i = 0; i < peers_.size(); ++i) read(peers_[i], watched_[first_peer + i].revents, now);
      for (Peer& peer : peers_) write(peer, now);
      std::erase_if(peers_, [](const Peer& peer) { return peer.session == nullptr; });
      for (std::size_t i = 0; i < listeners_.size(); ++i) {
        if (watched_[kFirstListener + i].revents != 0) accept(listeners_[i], now);
      }
      record();
    }
  }

 private:
  enum Watched : std::size_t { kSignals, kFirstListener };  // the peers follow the listeners

  struct Peer {
    Descriptor socket;
    Session* session;  // null once the connection has ended
  };

  // False when it is time to stop.
  bool wait(Moment now) {
    watched_.assign(1, {signals_.get(), POLLIN});
    for (const Listener& listener : listeners_) watched_.push_back({listener.socket.get(), POLLIN});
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

  void accept(const Listener& listener, Moment now) {
    auto accepted = accept_from(listener.socket.get());
    if (!accepted) return;
    if (peers_.size() == kMaxConnections) {
      exchange_.notices().push_back("connection refused: " + std::to_string(kMaxConnections) + " are open");
    } else {
      peers_.push_back({std::move(accepted->socket), &exchange_.connect(now, listener.configured, accepted->peer)});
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

  void write_due_files(TradingSession session) {
    const auto trade_date = exchange_.take_files_due(session);
    if (!trade_date || config_.product_files.empty()) return;
    if (write_product_files(config_.product_files, config_.instruments, session, *trade_date)) {
      exchange_.notices().push_back(std::string(key_of(session)) + " product files written, for trade date " +
                                    date_text(*trade_date));
    }
  }

  // Before any byte moves, so that a line which logs on to a new run finds that run's files.
  void renew_product_files() {
    for (const TradingSession session : kSessions) {
      try {
        write_due_files(session);
      } catch (const std::runtime_error& error) {
        exchange_.notices().push_back(std::string(key_of(session)) + " product files not written: " + error.what());
      }
    }
  }

  // After the replies, so that they don't wait for the disk; before sleeping, so that the files are never behind.
  void record() {
    if (ledger_) ledger_->append(exchange_.ledger());
    exchange_.ledger().clear();
    if (trades_) trades_->append(exchange_.trades());
    exchange_.trades().clear();
    for (const std::string& notice : exchange_.notices()) std::cout << notice << '\n' << std::flush;
    exchange_.notices().clear();
  }

  const Config& config_;
  Descriptor signals_ = stop_signals();
  std::vector<Listener> listeners_;
  Exchange exchange_;
  std::optional<LedgerFile> ledger_;
  std::optional<TradesFile> trades_;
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
