#include "tests/quickfix/acceptor.hpp"

#include <netinet/in.h>
#include <quickfix/FileStore.h>
#include <quickfix/Session.h>
#include <quickfix/SocketAcceptor.h>
#include <quickfix/ThreadedSocketAcceptor.h>
#include <quickfix/fix44/ExecutionReport.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

// QuickFIX 1.15 listens on every address, and has no setting for it. In a program that links this file, it gets this
// bind() in place of the C library's, and so listens on loopback.
extern "C" int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
  sockaddr_in loopback{};
  if (address->sa_family == AF_INET) {
    std::memcpy(&loopback, address, sizeof loopback);
    loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address = reinterpret_cast<const sockaddr*>(&loopback);
  }
  return static_cast<int>(::syscall(SYS_bind, socket, address, size));
}

namespace ordergate {
namespace quickfix {
namespace {

FIX::SessionSettings tuned_settings(std::uint16_t port) {
  std::istringstream text(R"([SESSION]
ConnectionType=acceptor
BeginString=FIX.4.4
SenderCompID=ORDERGATE
TargetCompID=DEMO
StartTime=00:00:00
EndTime=00:00:00
SocketNodelay=Y
UseDataDictionary=N
CheckLatency=N
SocketAcceptPort=)" + std::to_string(port));
  return {text};
}

// It logs nothing: a log is just the earliest place at which QuickFIX shows that a message has come.
class ArrivalHook : public FIX::LogFactory, FIX::NullLog {
 public:
  explicit ArrivalHook(std::function<void()> on_bytes) : on_bytes_(std::move(on_bytes)) {}

 private:
  FIX::Log* create() override { return this; }
  FIX::Log* create(const FIX::SessionID& /*id*/) override { return this; }
  void destroy(FIX::Log* /*log*/) override {}
  void onIncoming(const std::string& /*message*/) override { on_bytes_(); }

  std::function<void()> on_bytes_;
};

}  // namespace

class Acceptor::Engine : public FIX::NullApplication {
 public:
  Engine(std::uint16_t port, const std::string& store_dir, bool busy, Handlers handlers)
      : settings_(tuned_settings(port)),
        store_(store_dir),
        hook_(std::move(handlers.on_bytes)),
        on_order_(std::move(handlers.on_order)),
        busy_(busy) {
    // Only the first can spin. Where they sleep, the second is the faster.
    if (busy) {
      acceptor_ = std::make_unique<FIX::SocketAcceptor>(*this, store_, settings_, hook_);
      acceptor_->poll();
    } else {
      acceptor_ = std::make_unique<FIX::ThreadedSocketAcceptor>(*this, store_, settings_, hook_);
      acceptor_->start();
    }
  }

  ~Engine() override { acceptor_->stop(true); }

  bool poll() {
    if (busy_) acceptor_->poll();
    return !gone_;
  }

  void send(FIX::Message& message) { session_->send(message); }

 private:
  void onCreate(const FIX::SessionID& id) override { session_ = FIX::Session::lookupSession(id); }
  void onLogout(const FIX::SessionID& /*id*/) override { gone_ = true; }
  void fromApp(const FIX::Message& message, const FIX::SessionID& /*id*/) noexcept override {
    on_order_(order_of(message));
  }

  FIX::SessionSettings settings_;
  FIX::FileStoreFactory store_;
  ArrivalHook hook_;
  std::function<void(Order)> on_order_;
  bool busy_;
  std::atomic<bool> gone_{false};
  FIX::Session* session_ = nullptr;
  std::unique_ptr<FIX::Acceptor> acceptor_;
};

Acceptor::Acceptor(std::uint16_t port, const std::string& store_dir, bool busy, Handlers handlers)
    : engine_(std::make_unique<Engine>(port, store_dir, busy, std::move(handlers))) {}

Acceptor::~Acceptor() = default;

bool Acceptor::poll() { return engine_->poll(); }

void Acceptor::acknowledge(const Order& order, const std::string& order_id) {
  FIX44::ExecutionReport report(order_id, order_id, FIX::ExecType_NEW, FIX::OrdStatus_NEW, order.side, order.qty, 0, 0);
  report.set(FIX::ClOrdID(order.cl_ord_id));
  report.set(FIX::Account(order.account));
  report.set(FIX::Symbol(order.symbol));
  report.set(FIX::OrderQty(order.qty));
  report.set(FIX::Price(order.price));
  engine_->send(report);
}

}  // namespace quickfix
}  // namespace ordergate
