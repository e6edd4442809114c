#include "client/session.hpp"

#include <stdexcept>

namespace ordergate::client {
namespace {

using Status = Submission::Status;

constexpr std::size_t kInputBytes = 512 * 1024;
constexpr std::size_t kMaxRequestBytes = sizeof(native::FrameHeader) + sizeof(NewOrder) + sizeof(Symbol);
constexpr std::size_t kMaxCommandBytes =
    native::kMaxClientFrameBytes - sizeof(native::FrameHeader) - sizeof(native::Command);
constexpr std::size_t kMaxUserBytes = 255;
constexpr std::size_t kMaxOpenCommands = 16;

Report report_on(const NewOrder& order) {
  return {.price = order.terms.price,
          .tags = order.tags,
          .account = order.terms.account,
          .ordered = order.terms.qty,
          .order_number = order.order_number,
          .request_kind = RequestKind::New,
          .side = order.terms.side,
          .price_type = order.terms.price_type};
}

Report report_on(const Change& change) {
  return {.order = change.order, .tags = change.tags, .order_number = change.order_number, .request_kind = change.kind};
}

}  // namespace

// The output has room to send everything in flight again; its pages are touched only if that happens.
Session::Session(SessionOptions options, Handler& handler)
    : options_(std::move(options)),
      handler_(handler),
      in_flight_(2 * options_.max_in_flight),
      input_(kInputBytes),
      output_(2 * (options_.max_in_flight * kMaxRequestBytes + kMaxUnsentBytes)) {
  if (options_.user.empty() || options_.user.size() > kMaxUserBytes || !is_printable(options_.user)) {
    throw std::invalid_argument("the user's name must be 1 to 255 characters of printable ASCII");
  }
}

void Session::connected(Stamp now) {
  assert(!has_connection());
  input_.clear();
  output_.clear();
  phase_ = Phase::AwaitChallenge;
  last_heard_ = now;
  scram_.emplace(options_.user, options_.password);
  const native::Logon logon{.flags = options_.follow ? native::Logon::kFollow : std::uint16_t{0},
                            .session = id_,
                            .epoch = epoch_,
                            .boot = options_.boot,
                            .last_report = last_report_};
  write(logon, scram_->first_message(), now);
}

void Session::disconnected(std::string_view reason, Stamp now) {
  if (has_connection()) end_connection(Phase::Disconnected, reason, now);
}

std::size_t Session::poll(Stamp now) {
  std::size_t frames = 0;
  while (has_connection()) {
    const native::Frame frame = native::next_frame(input_.view(), native::kMaxGatewayFrameBytes);
    if (frame.status == native::Frame::Status::Incomplete) break;
    input_.consume(frame.size_bytes);  // first, so that a callback that throws doesn't get the frame again
    last_heard_ = now;
    ++frames;
    if (frame.status == native::Frame::Status::Malformed || !handle(frame, now)) {
      disconnected("the peer doesn't follow the client protocol; is it a gateway?", now);
    }
  }
  if (now >= silence_deadline()) disconnected("the gateway doesn't answer", now);
  if (phase_ >= Phase::CatchingUp && now >= last_written_ + heartbeat_) {
    if (output_.empty()) write(native::Heartbeat{}, {}, now);
    last_written_ = now;
  }
  return frames;
}

Stamp Session::deadline() const noexcept {
  return std::min(silence_deadline(), phase_ >= Phase::CatchingUp ? last_written_ + heartbeat_ : kNever);
}

Stamp Session::silence_deadline() const noexcept {
  if (!has_connection()) return kNever;
  if (phase_ == Phase::AwaitChallenge && options_.has_other_address) return last_heard_ + kFirstWordTimeout;
  return last_heard_ + (phase_ >= Phase::CatchingUp ? native::Heartbeat::kSilentIntervals * heartbeat_ : kLogonTimeout);
}

Link Session::link() const noexcept {
  return phase_ == Phase::Live ? Link::Up : phase_ == Phase::Closed ? Link::Closed : Link::Down;
}

Submission Session::submit(const NewOrder& order, std::string_view symbol, Stamp now) noexcept {
  const auto text = Symbol::from(symbol);
  return text ? take(order, *text, options_.max_in_flight, now) : Submission{Status::BadText};
}

Submission Session::change(const Change& change, Stamp now) noexcept {
  return take(change, {}, 2 * options_.max_in_flight, now);
}

Submission Session::command(std::string_view line, Stamp now) {
  if (line.size() > kMaxCommandBytes || !is_printable(line)) return {Status::BadText};
  if (phase_ != Phase::Live) return {Status::LinkDown};
  if (open_commands_.size() == kMaxOpenCommands) return {Status::Busy};
  last_command_ = after(last_command_);
  open_commands_.push_back(last_command_);
  write(native::Command{raw(last_command_)}, line, now);
  return {Status::Taken, last_command_};
}

bool Session::log_out() noexcept {
  if (std::exchange(phase_, Phase::Closed) < Phase::CatchingUp) return false;
  write(native::Logout{}, "the client has finished", last_written_);
  return true;
}

template <class Message>
Submission Session::take(const Message& message, const Symbol& symbol, std::size_t max_in_flight, Stamp now) noexcept {
  if (phase_ != Phase::Live) return {Status::LinkDown};
  if (in_flight_.size() >= max_in_flight || output_.size() >= kMaxUnsentBytes) return {Status::Busy};
  InFlight::Request& request = in_flight_.add();
  Message& kept = request.message.emplace<Message>(message);
  kept.id = request.id;
  kept.t0 = request.t0 = now;
  request.symbol = symbol;
  write(kept, symbol.view(), now);
  return {Status::Taken, request.id};
}

template <class Message>
void Session::write(const Message& message, std::string_view text, Stamp now) noexcept {
  const bool fitted = native::append_frame(output_, message, text);
  assert(fitted);
  static_cast<void>(fitted);
  last_written_ = now;
}

bool Session::handle(const native::Frame& frame, Stamp now) {
  using enum native::MessageType;
  switch (frame.type) {
    case Challenge:
      return on_challenge(frame, now);
    case Welcome:
      return on_welcome(frame, now);
    case CaughtUp:
      return on_caught_up();
    case Logout:
      return on_logout(frame, now);
    case Report:
      return on_report(frame, now);
    case Rows:
      return on_rows(frame);
    case Done:
      return on_done(frame);
    default:
      return true;  // a Heartbeat, or a message of a later release
  }
}

bool Session::on_challenge(const native::Frame& frame, Stamp now) {
  if (phase_ != Phase::AwaitChallenge || frame.text.size() > native::kMaxClientFrameBytes) return false;
  const auto proof = scram_->final_message(frame.text);
  if (!proof) return false;
  write(native::Proof{}, *proof, now);
  phase_ = Phase::AwaitWelcome;
  return true;
}

bool Session::on_welcome(const native::Frame& frame, Stamp now) {
  const auto welcome = frame.as<native::Welcome>();
  if (phase_ != Phase::AwaitWelcome || !welcome || welcome->heartbeat_ms == 0) return false;
  if (!scram_->trusts(frame.text)) {
    end_connection(Phase::Closed, "the gateway could not prove that it knows this user's password", now);
    return true;
  }
  phase_ = Phase::CatchingUp;
  heartbeat_ = std::chrono::milliseconds(welcome->heartbeat_ms);
  resumed_ = id_ != SessionId{} && welcome->session == id_ && welcome->epoch == epoch_;
  if (resumed_) {
    resend_after(welcome->last_request, now);
    return true;
  }
  abandon_all(now);
  id_ = welcome->session;
  epoch_ = welcome->epoch;
  last_report_ = welcome->last_report;
  return true;
}

bool Session::on_caught_up() {
  if (phase_ != Phase::CatchingUp) return phase_ == Phase::Live;
  phase_ = Phase::Live;
  handler_.on_link(Link::Up, (resumed_ ? "resumed session " : "new session ") + std::to_string(raw(id_)));
  return true;
}

bool Session::on_logout(const native::Frame& frame, Stamp now) {
  const auto logout = frame.as<native::Logout>();
  if (!logout) return false;
  end_connection((logout->flags & native::Logout::kFinal) != 0 ? Phase::Closed : Phase::Disconnected, frame.text, now);
  return true;
}

bool Session::on_report(const native::Frame& frame, Stamp now) {
  const auto report = frame.as<Report>();
  if (phase_ < Phase::CatchingUp || !report) return false;
  if (report->number != ReportNumber{}) {
    if (report->number <= last_report_) return true;
    last_report_ = report->number;
  }
  if (report->session != id_ || (report->flags & Report::kAnswer) == 0) {
    handler_.on_report(*report, frame.text);
  } else if (InFlight::Request* request = in_flight_.find(report->id)) {
    const RoundTrip trip{request->t0, now};
    in_flight_.remove(*request);
    handler_.on_answer(*report, frame.text, trip);
  }
  return true;
}

bool Session::on_rows(const native::Frame& frame) {
  const auto rows = frame.as<native::Rows>();
  if (!rows) return false;
  if (std::ranges::count(open_commands_, RequestId{rows->id}) != 0) handler_.on_rows(RequestId{rows->id}, frame.text);
  return true;
}

bool Session::on_done(const native::Frame& frame) {
  const auto done = frame.as<native::Done>();
  if (!done) return false;
  if (std::erase(open_commands_, RequestId{done->id}) != 0) {
    handler_.on_done(RequestId{done->id}, (done->flags & native::Done::kFailed) != 0, frame.text);
  }
  return true;
}

void Session::resend_after(RequestId last_received, Stamp now) {
  for (InFlight::Request* request : in_flight_.later_than(last_received)) {
    if (now - request->t0 > kResendAge) {
      answer_locally(*request, RejectCode::NotReceived, now);
    } else {
      std::visit([&](const auto& message) { this->write(message, request->symbol.view(), now); }, request->message);
    }
  }
}

void Session::abandon_all(Stamp now) {
  for (InFlight::Request* request : in_flight_.later_than({}))
    answer_locally(*request, RejectCode::OutcomeUnknown, now);
}

// The link is not up here, so the callback can't reuse the request's slot.
void Session::answer_locally(InFlight::Request& request, RejectCode code, Stamp now) {
  Report report = std::visit([](const auto& message) { return report_on(message); }, request.message);
  report.session = id_;
  report.id = request.id;
  report.reject = code;
  report.event = code == RejectCode::OutcomeUnknown ? EventKind::InDoubt : EventKind::Rejected;
  report.flags = Report::kAnswer;
  in_flight_.remove(request);
  handler_.on_answer(report, request.symbol.view(), {request.t0, now});
}

void Session::end_connection(Phase next, std::string_view reason, Stamp now) {
  phase_ = next;
  output_.clear();
  handler_.on_link(link(), reason);
  for (const RequestId command : std::exchange(open_commands_, {})) {
    handler_.on_done(command, true, "the link was lost before the command's answer was complete");
  }
  if (next == Phase::Closed) abandon_all(now);
}

}  // namespace ordergate::client
