#include "client/client.hpp"

#include <exception>
#include <stdexcept>

#include "client/address_rounds.hpp"
#include "client/session.hpp"
#include "client/transport.hpp"
#include "core/platform/clock.hpp"

namespace ordergate::client {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kFirstConnectTimeout = 5s;
constexpr int kFirstLogonTries = 5;
constexpr Nanos kReconnectTimeout = 1s;
constexpr Nanos kPatienceAtLogout = 5s;

}  // namespace

// A Session on a Transport and the real clock. It stands between the session and the application's handler
// to learn why a logon failed, and so that no exception leaves the session half way through a step.
class Client::Connection final : Handler {
 public:
  Connection(const Options& options, Handler& handler)
      : addresses_(addresses_in(options.address)),
        transport_(addresses_, options.tls),
        rounds_(addresses_, options.reconnect_delay),
        fixed_delay_(options.reconnect_delay),
        handler_(handler),
        session_({.user = options.user,
                  .password = options.password,
                  .follow = options.follow,
                  .boot = boot_id(),
                  .has_other_address = has_list()},
                 *this) {}

  void log_on() {
    give_up_at_ = monotonic_now() + kFirstConnectTimeout;
    has_list() ? reconnect() : connect(kFirstConnectTimeout);
    while (!was_up_) poll(Session::kLogonTimeout, -1);
  }

  ~Connection() override {
    if (!session_.log_out()) return;
    flush();
    if (session_.awaits_answers()) await_hang_up();
  }

  Session& session() noexcept { return session_; }

  // Nothing is taken while the socket is full, so that no request grows old in a buffer of ours.
  template <class Encode>
  Submission send(Write write, Encode encode) noexcept {
    if (socket_full_) flush();
    if (write_failed_) return {Submission::Status::LinkDown};
    if (socket_full_) return {Submission::Status::Busy};
    const Submission submission = encode(monotonic_now());
    if (write == Write::Now || !submission) flush();
    return submission;
  }

  // A failure is left for the next read to report: a Logout that says why may still be waiting there.
  void flush() noexcept {
    ByteQueue& output = session_.output();
    if (transport_.is_open() && (!output.empty() || transport_.has_unsent())) {
      const auto sent = transport_.send(output.view());
      write_failed_ = !sent;
      output.consume(sent.value_or(output.size()));
    }
    socket_full_ = !output.empty() || (transport_.has_unsent() && !write_failed_);
  }

  std::size_t poll(Nanos timeout, int wake_on) {
    const std::size_t frames = take_turn(timeout, wake_on);
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, {}));
    return frames;
  }

 private:
  bool has_list() const noexcept { return addresses_.size() > 1; }

  // It makes one attempt to connect at most, so that it blocks no longer with a list than with one address.
  std::size_t take_turn(Nanos timeout, int wake_on) {
    if (!socket_full_) flush();
    if (timeout > Nanos{}) sleep(timeout, wake_on);
    if (!transport_.is_open() && monotonic_now() >= reconnect_at_) reconnect();
    if (!transport_.is_open()) return 0;

    ByteQueue& input = session_.input();
    const auto received = transport_.receive(input.prepare(input.room()));
    input.commit(received.value_or(0));
    const Stamp now = monotonic_now();
    const std::size_t frames = session_.poll(now);
    if (!received) session_.disconnected(transport_.why_ended(), now);
    flush();
    return frames;
  }

  // Closing now would drop what the gateway has yet to read. It hangs up once it has come to our Logout.
  void await_hang_up() noexcept try {
    const Stamp deadline = monotonic_now() + kPatienceAtLogout;
    std::array<char, 16384> discarded;
    for (Stamp now; transport_.is_open() && (now = monotonic_now()) < deadline; flush()) {
      const auto received = transport_.receive(discarded);
      if (!received) return;
      if (*received == 0) transport_.sleep(deadline - now, socket_full_, -1);
    }
  } catch (const std::runtime_error&) {
    return;  // the shared memory could not be joined, so nothing has been written to it
  }

  void sleep(Nanos timeout, int wake_on) {
    const Stamp due = transport_.is_open() ? session_.deadline() : reconnect_at_;
    transport_.sleep(std::clamp(due - monotonic_now(), Nanos{}, timeout), socket_full_, wake_on);
  }

  void connect(Nanos timeout) {
    transport_.connect(rounds_.current(), timeout);
    write_failed_ = false;
    connected_at_ = monotonic_now();
    session_.connected(connected_at_);
  }

  void reconnect() {
    try {
      connect(has_list() && !was_up_ ? Session::kFirstWordTimeout : kReconnectTimeout);
    } catch (const std::runtime_error& error) {
      on_link(Link::Down, error.what());
    }
  }

  void on_link(Link link, std::string_view reason) override {
    if (link == Link::Up) {
      was_up_ = is_up_ = true;
      back_off_ = kMinBackOff;
      tell(&Handler::on_link, link, reason);
    } else if (!has_list()) {
      try_only_address_again(link, reason);
    } else if (was_up_) {
      go_to_next_address(link, reason);
    } else {
      go_on_with_first_logon(link, reason);
    }
  }

  // One address is not a list of one: no standby is about to take over, so it backs off from the start, and the handler
  // hears of every attempt.
  void try_only_address_again(Link link, std::string_view reason) {
    // A first logon that a flood of others has pushed out is tried again, but one that has timed out is not.
    if (!was_up_ && (link == Link::Closed || ++failed_logons_ == kFirstLogonTries || monotonic_now() > give_up_at_)) {
      throw std::runtime_error("cannot log on to " + escaped(addresses_.front()) + ": " + escaped(reason));
    }
    transport_.close();
    const Nanos delay = was_up_ && fixed_delay_ > Nanos{} ? fixed_delay_ : back_off_;
    reconnect_at_ = link == Link::Closed ? kNever : monotonic_now() + delay;
    back_off_ = std::min(2 * back_off_, kMaxBackOff);
    if (was_up_) tell(&Handler::on_link, link, reason);
  }

  // Another round follows only if a gateway has pushed the logon out, and none has refused it for good.
  void go_on_with_first_logon(Link link, std::string_view reason) {
    const Stamp now = monotonic_now();
    was_refused_ = was_refused_ || link == Link::Closed;
    was_pushed_out_ = was_pushed_out_ || (transport_.is_open() && now < connected_at_ + Session::kFirstWordTimeout);
    transport_.close();
    reconnect_at_ = now + rounds_.on_attempt_failed(reason, now);
    if (!rounds_.round_has_ended()) return;
    if (!std::exchange(was_pushed_out_, false) || was_refused_ || ++failed_logons_ == kFirstLogonTries ||
        now > give_up_at_) {
      throw std::runtime_error("cannot log on to any address: " + escaped(rounds_.failures()));
    }
  }

  // The handler hears of the loss, and then of each round that has failed.
  void go_to_next_address(Link link, std::string_view reason) {
    const Stamp now = monotonic_now();
    transport_.close();
    if (std::exchange(is_up_, false) || link == Link::Closed) {
      reconnect_at_ = link == Link::Closed ? kNever : now + rounds_.on_link_lost(now);
      return tell(&Handler::on_link, link, reason);
    }
    reconnect_at_ = now + rounds_.on_attempt_failed(reason, now);
    if (rounds_.round_has_ended()) tell(&Handler::on_link, link, rounds_.failures());
  }

  void on_answer(const Report& report, std::string_view symbol, RoundTrip trip) override {
    tell(&Handler::on_answer, report, symbol, trip);
  }
  void on_report(const Report& report, std::string_view symbol) override { tell(&Handler::on_report, report, symbol); }
  void on_rows(RequestId command, std::string_view lines) override { tell(&Handler::on_rows, command, lines); }
  void on_done(RequestId command, bool failed, std::string_view text) override {
    tell(&Handler::on_done, command, failed, text);
  }

  void tell(auto callback, const auto&... arguments) try { (handler_.*callback)(arguments...); } catch (...) {
    if (!thrown_) thrown_ = std::current_exception();
  }

  std::vector<std::string> addresses_;
  Transport transport_;
  AddressRounds rounds_;
  Nanos fixed_delay_;
  Handler& handler_;
  Session session_;
  std::exception_ptr thrown_;
  bool socket_full_ = false;
  bool write_failed_ = false;
  bool was_up_ = false;
  int failed_logons_ = 0;  // before the first that succeeded
  Stamp give_up_at_;
  Nanos back_off_ = kMinBackOff;
  Stamp reconnect_at_ = kNever;

  // Only a list needs these.
  Stamp connected_at_;
  bool is_up_ = false;
  bool was_pushed_out_ = false;  // in this round of the first logon
  bool was_refused_ = false;
};

Client::Client(const Options& options, Handler& handler) : connection_(std::make_unique<Connection>(options, handler)) {
  connection_->log_on();
}

Client::~Client() = default;

Submission Client::submit(const NewOrder& order, std::string_view symbol, Write write) noexcept {
  return connection_->send(write, [&](Stamp t0) { return connection_->session().submit(order, symbol, t0); });
}

Submission Client::change(const Change& change, Write write) noexcept {
  return connection_->send(write, [&](Stamp t0) { return connection_->session().change(change, t0); });
}

Submission Client::cancel(Serial order, Write write) noexcept {
  return change({.order = order, .kind = RequestKind::Cancel}, write);
}

void Client::flush() noexcept { connection_->flush(); }

Submission Client::command(std::string_view line) {
  const Submission submission = connection_->session().command(line, monotonic_now());
  flush();
  return submission;
}

std::size_t Client::poll(Nanos timeout, int wake_on) { return connection_->poll(timeout, wake_on); }
Link Client::link() const noexcept { return connection_->session().link(); }
SessionId Client::session() const noexcept { return connection_->session().id(); }
Epoch Client::epoch() const noexcept { return connection_->session().epoch(); }
std::size_t Client::in_flight() const noexcept { return connection_->session().in_flight(); }

}  // namespace ordergate::client
