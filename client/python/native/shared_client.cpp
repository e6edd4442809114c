#include "client/python/native/shared_client.hpp"

#include <openssl/crypto.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <thread>

#include "client/python/native/unlocked_sleep.hpp"
#include "core/platform/descriptor.hpp"

namespace ordergate::python {
namespace {

using namespace std::chrono_literals;
using client::Link;
using client::Report;
using client::Submission;

constexpr std::string_view kStopped = "the client was closed";

}  // namespace

// The thread shares it with the SharedClient, because a logon can't be interrupted and may outlast its caller.
class SharedClient::Service final : client::Handler {
 public:
  explicit Service(std::size_t max_events) : max_events_(max_events), wake_(::eventfd(0, EFD_CLOEXEC)) {
    if (!wake_) throw_errno("cannot make an eventfd");
  }

  void run(const client::Options& options) {
    // Signals go to the application's threads, whose waits they are meant to end.
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    ::pthread_setname_np(::pthread_self(), "ordergate");

    std::unique_ptr<client::Client> client;
    try {
      client = std::make_unique<client::Client>(options, static_cast<Handler&>(*this));
      adopt(*client);
      while (publish() && last_reason_.empty()) take_turn();
    } catch (const std::exception& error) {
      last_reason_ = error.what();
    }
    adopt_none();
    publish();
    client.reset();
    OPENSSL_thread_stop();  // now, because the process may exit, and OpenSSL with it, as soon as it hears of the end
    const std::scoped_lock lock(events_mutex_);
    end(last_reason_.empty() ? kStopped : last_reason_);
  }

  // While the link is down the thread may hold the mutex for a whole attempt to connect, so `is_up_` is asked first.
  template <class Send>
  Submission send(Generation generation, Send request) {
    if (!is_up_ || stopping_) return {Submission::Status::LinkDown};
    const std::scoped_lock lock(client_mutex_);
    if (client_ == nullptr || generation != present_generation()) return {Submission::Status::LinkDown};
    return request(*client_);
  }

  std::vector<Event> take(std::size_t most) {
    std::unique_lock lock(events_mutex_);
    has_events_.wait(lock, [&] { return !events_.empty() || ended_; });
    const auto last = events_.begin() + static_cast<std::ptrdiff_t>(std::min(most, events_.size()));
    std::vector<Event> taken(std::make_move_iterator(events_.begin()), std::make_move_iterator(last));
    events_.erase(events_.begin(), last);
    has_room_.notify_one();
    return taken;
  }

  void stop() noexcept {
    if (::getpid() != process_) return;
    const std::scoped_lock lock(events_mutex_);
    stopping_ = true;
    ::eventfd_write(wake_.get(), 1);
    has_room_.notify_one();
    if (!logged_on_) end(kStopped);
  }

 private:
  void adopt(client::Client& client) {
    const std::scoped_lock lock(client_mutex_, events_mutex_);
    client_ = &client;
    session_ = {client.epoch(), client.session()};
    logged_on_ = true;
  }

  void adopt_none() {
    const std::scoped_lock lock(client_mutex_);
    client_ = nullptr;
  }

  void take_turn() {
    const std::scoped_lock lock(client_mutex_);
    const UnlockedSleep unlocked(client_mutex_);
    client_->poll(1h, wake_.get());
  }

  // Hands over the turn's events, and waits until there is room for more. False once the thread is to stop.
  bool publish() {
    std::unique_lock lock(events_mutex_);
    if (!ended_) std::ranges::move(gathered_, std::back_inserter(events_));
    if (!gathered_.empty()) has_events_.notify_all();
    gathered_.clear();
    has_room_.wait(lock, [&] { return events_.size() < max_events_ || stopping_; });
    return !stopping_;
  }

  // With events_mutex_ held.
  void end(std::string_view reason) {
    if (std::exchange(ended_, true)) return;
    events_.push_back({.kind = Event::Kind::Link, .link = Link::Closed, .text = std::string(reason)});
    has_events_.notify_all();
  }

  // With client_mutex_ held, or during the logon.
  Generation present_generation() {
    if (client_ == nullptr) return generation_;
    const std::pair now{client_->epoch(), client_->session()};
    if (std::exchange(session_, now) != now) ++generation_;
    return generation_;
  }

  Event& gather(Event::Kind kind, std::string_view text) {
    gathered_.push_back({.kind = kind, .generation = present_generation(), .text = std::string(text)});
    return gathered_.back();
  }

  void on_answer(const Report& report, std::string_view symbol, client::RoundTrip trip) override {
    Event& event = gather(Event::Kind::Answer, symbol);
    event.report = report;
    event.is_own = true;
    event.t0 = trip.sent;
  }

  void on_report(const Report& report, std::string_view symbol) override {
    Event& event = gather(Event::Kind::Report, symbol);
    event.report = report;
    event.is_own = client_ != nullptr && report.session == client_->session();
  }

  void on_rows(RequestId command, std::string_view lines) override {
    gather(Event::Kind::Rows, lines).command = command;
  }

  void on_done(RequestId command, bool failed, std::string_view text) override {
    Event& event = gather(Event::Kind::Done, text);
    event.command = command;
    event.failed = failed;
  }

  // The library answers the requests in flight after it has said Closed, so that event is kept for the end.
  void on_link(Link link, std::string_view reason) override {
    is_up_ = link == Link::Up;
    if (link == Link::Closed) last_reason_ = "the gateway ended the session: " + std::string(reason);
    gather(Event::Kind::Link, reason).link = is_up_ ? Link::Up : Link::Down;
  }

  const std::size_t max_events_;
  const Descriptor wake_;
  const pid_t process_ = ::getpid();
  std::atomic<bool> is_up_ = false;
  std::atomic<bool> stopping_ = false;

  // The thread's own.
  std::vector<Event> gathered_;
  std::string last_reason_;

  std::mutex client_mutex_;
  client::Client* client_ = nullptr;
  std::pair<Epoch, SessionId> session_;
  Generation generation_ = 0;

  std::mutex events_mutex_;
  std::condition_variable has_events_;
  std::condition_variable has_room_;
  std::deque<Event> events_;
  bool logged_on_ = false;
  bool ended_ = false;
};

SharedClient::SharedClient(client::Options options, std::size_t max_events)
    : service_(std::make_shared<Service>(max_events)) {
  std::thread([service = service_, options = std::move(options)] { service->run(options); }).detach();
}

SharedClient::~SharedClient() { stop(); }

Submission SharedClient::submit(Generation generation, const client::NewOrder& order, std::string_view symbol) {
  return service_->send(generation, [&](client::Client& client) { return client.submit(order, symbol); });
}

Submission SharedClient::change(Generation generation, const client::Change& change) {
  return service_->send(generation, [&](client::Client& client) { return client.change(change); });
}

Submission SharedClient::command(Generation generation, std::string_view line) {
  return service_->send(generation, [&](client::Client& client) { return client.command(line); });
}

std::vector<Event> SharedClient::take(std::size_t most) { return service_->take(most); }

void SharedClient::stop() noexcept { service_->stop(); }

}  // namespace ordergate::python
