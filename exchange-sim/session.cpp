#include "exchange-sim/session.hpp"

#include <algorithm>
#include <utility>

#include "core/base/reject.hpp"
#include "exchange-sim/exchange.hpp"

namespace ordergate::sim {

using namespace std::chrono_literals;
using namespace tmp::status;
using tmp::MessageType;

namespace {

constexpr auto kLogonStep = 10s;
constexpr auto kAnswerTime = 5s;  // for R05, and for a closing connection to take its last bytes
constexpr auto kClockTolerance = 500ms;
constexpr std::size_t kInputBytes = 2 * tmp::kMaxFrameBytes;
constexpr std::size_t kReplayBlockBytes = 32 * 1024;

std::string line_name(const tmp::Header& ids) {
  return "line " + std::to_string(ids.session_fcm_id) + "/" + std::to_string(ids.session_id);
}

bool may_connect(const LineConfig& line, Address peer) {
  // A listener on an IPv6 address sees IPv4 peers in this form.
  constexpr std::string_view kMapped = "::ffff:";
  if (peer.host.starts_with(kMapped)) peer.host.erase(0, kMapped.size());
  return line.sources.empty() ||
         std::ranges::any_of(line.sources, [&](const Address& source) { return same_address(source, peer); });
}

}  // namespace

Session::Session(Exchange& exchange, Moment now, Address listened_on, Address peer)
    : exchange_(exchange),
      listened_on_(std::move(listened_on)),
      peer_(std::move(peer)),
      timeout_(now.steady + kLogonStep),
      input_(kInputBytes) {}

std::size_t Session::room(Moment now) const noexcept {
  return paused(now.steady) ? 0 : std::min(input_.room(), bandwidth_.allowance(now.steady));
}

void Session::receive(std::string_view bytes, Moment now) {
  [[maybe_unused]] const bool fitted = input_.append(bytes);
  assert(fitted);
  bandwidth_.spend(bytes.size(), now.steady);
  process_input(now);
}

void Session::sent(std::size_t count, Moment now) {
  outbox_.consume(count, now.steady);
  process_input(now);  // a full outbox may have held it up
}

void Session::poll(Moment now) {
  process_input(now);
  if (now.steady >= timeout_) on_timeout(now);
}

Stamp Session::deadline(Moment now) const noexcept {
  Stamp next = std::min(timeout_, outbox_.deadline(now.steady));
  for (const Stamp resume : {stalled_until_, bandwidth_.next_step()}) {
    if (resume > now.steady) next = std::min(next, resume);
  }
  return next;
}

void Session::process_input(Moment now) {
  while (!paused(now.steady)) {
    const tmp::Frame frame = tmp::next_frame(input_.view());
    if (frame.framing == tmp::Framing::Incomplete) return;
    if (frame.framing == tmp::Framing::BadLength) return refuse(kBadLength, "a frame has a wrong length", now);
    if (frame.framing == tmp::Framing::BadChecksum) return refuse(kBadFormat, "a frame has a wrong checksum", now);
    on_frame(frame, now);
    input_.consume(frame.bytes.size());
    if (state_ == State::Trading) {
      // The peer isn't silent while it is we who don't read.
      timeout_ = std::max(now.steady, stalled_until_) + std::chrono::seconds(line_->config.heartbeat_s);
      prompted_ = false;
    }
  }
}

void Session::on_frame(const tmp::Frame& frame, Moment now) {
  if (line_ == nullptr) {
    ids_ = *tmp::decode_header(frame.bytes);
    if (frame.type != MessageType::L10) return refuse(kBadFormat, "the first message is not L10", now);
    return on_l10(ids_, now);
  }
  const std::uint8_t flow_status = flow_.count(now.steady, line_->config.faults.flow_limit);
  if (!tmp::is_request(frame.type)) return on_link_message(frame, now);
  // Otherwise it was on its way when the logon restarted, and is lost like one on a broken line.
  if (state_ == State::Trading) on_request(*tmp::decode<tmp::Request>(frame.bytes), flow_status, now);
}

void Session::on_link_message(const tmp::Frame& frame, Moment now) {
  const auto is = [&](MessageType type, State turn) { return frame.type == type && state_ == turn; };
  if (frame.type == MessageType::R05) return;
  if (frame.type == MessageType::R04) return send(tmp::R05{}, now);
  if (frame.type == MessageType::L10)
    return restart_logon(kOk, state_ == State::Trading ? "the peer sent L10" : "", now);
  if (is(MessageType::L20, State::AwaitL20)) {
    append_no_ = static_cast<std::uint16_t>(100 + line_->throw_dice(900));
    end_out_bound_num_ = line_->reports.last_seq();
    send(tmp::L30{{}, append_no_, end_out_bound_num_, tmp::system_type(line_->config.market, line_->config.session)},
         now);
    return await(State::AwaitL40, now);
  }
  if (is(MessageType::L40, State::AwaitL40)) return on_l40(*tmp::decode<tmp::L40>(frame.bytes), now);
  if (is(MessageType::L42, State::AwaitL42)) return continue_replay(now);
  if (is(MessageType::L60, State::AwaitL60)) return start_trading(now);
  restart_logon(kOk, "message type " + std::to_string(raw(frame.type)) + " is out of turn or not supported", now);
}

void Session::on_l10(const tmp::Header& header, Moment now) {
  bool known_broker = false;
  for (Line& line : exchange_.lines_) {
    if (line.config.fcm_id != header.session_fcm_id) continue;
    known_broker = true;
    if (line.config.session_id == header.session_id && same_address(line.config.listen, listened_on_)) {
      return admit(line, now);
    }
  }
  refuse(known_broker ? kBadSessionId : kBadSessionFcmId, "no such line is configured on this address", now);
}

void Session::admit(Line& line, Moment now) {
  if (!exchange_.running_[line.config.session]) return abort("its system is not running");
  if (!may_connect(line.config, peer_)) {
    return abort("it comes from " + to_string(peer_) + ", but the line's source is " +
                 to_string(line.config.sources.front()));
  }
  if (line.holder != nullptr) return refuse(kBadSessionId, "another connection holds the line", now);
  line_ = &line;
  outbox_.attach(line);
  bandwidth_ = Bandwidth(line.config.faults.bytes_per_second);
  restart_logon(kOk, "", now);
}

Session::Refusal Session::check_logon(const tmp::L40& logon) const {
  const LineConfig& config = line_->config;
  if (line_->lock.locked()) return {kBadSessionId, "the line is locked after " + line_->lock.cause()};
  if (const auto status = config.faults.refuse_logon) return {static_cast<std::uint8_t>(status), "faults.refuse_logon"};
  if (logon.append_no != append_no_) return {kBadAppendNo, "AppendNo is not the one of L30"};
  if (logon.fcm_id != config.fcm_id) return {kBadSessionFcmId, "L40 has another FcmId"};
  if (logon.session_id != config.session_id) return {kBadSessionId, "L40 has another SessionId"};
  if (logon.system_type != tmp::system_type(config.market, config.session)) {
    return {kBadSystemType, "SystemType is not that of the line's market and session"};
  }
  if (logon.ap_code != tmp::kApCodeFullReports && logon.ap_code != tmp::kApCodeShortReports) {
    return {kBadApCode, "ApCode must be 4 or 6"};
  }
  if (logon.key_value != tmp::key_value(append_no_, config.password)) return {kBadKeyValue, "wrong password"};
  if (line_->holder != nullptr && line_->holder != this) {
    return {kBadSessionId, "another connection holds the line"};
  }
  return {};
}

void Session::on_l40(const tmp::L40& logon, Moment now) {
  if (const Refusal refusal = check_logon(logon); refusal.status != kOk) {
    refuse(refusal.status, refusal.why, now);
    if (line_->lock.count_refused_logon()) note_lock();
    return;
  }
  line_->lock.clear_refused_logons();
  line_->holder = this;
  line_->short_reports = logon.ap_code == tmp::kApCodeShortReports;
  cancel_order_sec_ = logon.cancel_order_sec;
  replayed_seq_ = std::min(logon.request_start_seq, end_out_bound_num_);
  if (line_->config.faults.skip_single_replay != 0 && end_out_bound_num_ - replayed_seq_ == 1) ++replayed_seq_;
  replay_bytes_ = 0;
  for (std::uint32_t seq = replayed_seq_; seq < end_out_bound_num_;) {
    replay_bytes_ += static_cast<std::uint32_t>(tmp::frame_bytes(line_->reports.at(++seq).message_type));
  }
  continue_replay(now);
}

void Session::continue_replay(Moment now) {
  if (replayed_seq_ == end_out_bound_num_) {
    send(tmp::L50{{}, line_->config.heartbeat_s, static_cast<std::uint16_t>(line_->config.faults.flow_limit)}, now);
    return await(State::AwaitL60, now);
  }
  std::string block(kReplayBlockBytes, '\0');
  std::size_t size = 0;
  while (replayed_seq_ < end_out_bound_num_ && size + tmp::kMaxReportBytes <= block.size()) {
    ++replayed_seq_;
    size += line_->encode(std::span(block).subspan(size), line_->reports.at(replayed_seq_), replayed_seq_);
  }
  block.resize(size);
  send(tmp::L41{{}, replayed_seq_ == end_out_bound_num_, replay_bytes_, block}, now);
  await(State::AwaitL42, now);
}

void Session::start_trading(Moment now) {
  await(State::Trading, now);
  last_inbound_seq_.reset();
  requests_ = 0;
  has_logged_on_ = true;
  note("logged on");
  // Fills that came during the logon.
  for (std::uint32_t seq = end_out_bound_num_; seq < line_->reports.last_seq();) outbox_.add_report(++seq, now.steady);
}

void Session::announce(MessageType type, std::uint32_t number, std::string_view text, Moment now) {
  if (state_ != State::Trading) return;
  if (type == MessageType::R18) return send(tmp::R18{.data = text}, now);
  send(tmp::R14{.bulletin_number = number,
                .bulletin_time = tmp::MsgTime::from(exchange_.clock(now)),
                .system_type = tmp::system_type(line_->config.market, line_->config.session),
                .data = text},
       now);
}

void Session::on_report(std::uint32_t seq, Stamp now) {
  if (state_ == State::Trading) outbox_.add_report(seq, now);
}

// The StatusCode with which the session itself refuses a request, or kOk.
std::uint8_t Session::check_request(const tmp::Request& request, Moment now) {
  const tmp::Header& header = request.header;
  if (header.session_fcm_id != ids_.session_fcm_id) return kBadSessionFcmId;
  if (header.session_id != ids_.session_id) return kBadSessionId;
  // Older clients number their queries too.
  if (request.exec_type != tmp::ExecType::Query || header.msg_seq_num != 0) {
    if (last_inbound_seq_ && header.msg_seq_num != *last_inbound_seq_ + 1) return kBadMsgSeqNum;
    last_inbound_seq_ = header.msg_seq_num;
  }
  const bool can_go_stale = cancel_order_sec_ != 0 && request.exec_type != tmp::ExecType::Cancel;
  if (!can_go_stale) return kOk;
  return exchange_.clock(now) - header.msg_time.wall() > std::chrono::seconds(cancel_order_sec_) ? kStale : kOk;
}

// The warning that the request's MsgTime earns, or kOk.
std::uint8_t Session::check_clock(const tmp::Request& request, Moment now) const noexcept {
  if (!exchange_.config_.clock_warning) return kOk;
  return std::chrono::abs(exchange_.clock(now) - request.header.msg_time.wall()) > kClockTolerance ? kClockOff : kOk;
}

void Session::on_request(const tmp::Request& request, std::uint8_t flow_status, Moment now) {
  const std::uint8_t refusal = check_request(request, now);
  if (refusal != kOk && refusal != kStale) {
    exchange_.ledger_.push_back({.time = exchange_.clock(now), .request = request, .status = refusal});
    return restart_logon(refusal, exchange_status_text(refusal), now);
  }
  if (flow_status == kFlowExceeded) {
    exchange_.execute(*line_, request, kFlowExceeded, kOk, now);
    flow_ = {};
    if (line_->lock.count_flow_excess()) note_lock();
    return restart_logon(kFlowExceeded, "the flow limit was exceeded", now);
  }
  const Faults& faults = line_->config.faults;
  const bool counts = request.exec_type != tmp::ExecType::Query;
  if (counts) ++requests_;
  const auto reached = [&](std::uint32_t after) { return counts && requests_ == after; };

  // The line drops first, so that the request is carried out and its answer is lost.
  if (reached(faults.drop_after)) close("faults.drop_after", now);
  exchange_.execute(*line_, request, refusal, flow_status != kOk ? flow_status : check_clock(request, now), now);
  if (state_ != State::Trading) return;
  if (reached(faults.stall_after)) {
    stalled_until_ = now.steady + std::chrono::milliseconds(faults.stall_ms);
    note("not read for " + std::to_string(faults.stall_ms) + " ms: faults.stall_after");
  }
  if (reached(faults.restart_logon_after)) restart_logon(kOk, "faults.restart_logon_after", now);
}

void Session::on_timeout(Moment now) {
  if (state_ == State::Closing) return outbox_.clear();
  if (prompted_ || line_ == nullptr) {
    return abort(state_ == State::Trading ? "no answer to a heartbeat" : "the logon was not completed in time");
  }
  if (state_ == State::Trading) {
    send(tmp::R04{}, now);
    timeout_ = now.steady + kAnswerTime;
  } else {
    restart_logon(kOk, "a step took over 10 s", now);
  }
  prompted_ = true;
}

template <class Message>
void Session::send(Message message, Moment now, std::uint8_t status) {
  message.header = {.msg_time = tmp::MsgTime::from(exchange_.clock(now)),
                    .session_fcm_id = ids_.session_fcm_id,
                    .session_id = ids_.session_id,
                    .status_code = status};
  std::size_t size = std::max(tmp::kMaxLinkBytes, tmp::kR14OverheadBytes);
  if constexpr (requires { message.data; }) size += message.data.size();
  std::string frame(size, '\0');
  frame.resize(tmp::encode(frame, message));
  outbox_.add_link_message(std::move(frame));
}

void Session::await(State state, Moment now) {
  state_ = state;
  timeout_ = std::max(now.steady, stalled_until_) + kLogonStep;
  prompted_ = false;
}

void Session::restart_logon(std::uint8_t status, std::string_view why, Moment now) {
  if (!why.empty()) note("logon restarted: " + std::string(why));
  send(tmp::L10{}, now, status);
  await(State::AwaitL20, now);
}

void Session::refuse(std::uint8_t status, std::string_view why, Moment now) {
  send(tmp::L10{}, now, status);
  close(std::string(why) + " (status " + std::to_string(status) + ")", now);
}

// What is in the outbox still goes out, but nothing more is read, and the line is free for the next logon.
void Session::close(std::string_view why, Moment now) {
  note("closed: " + std::string(why));
  state_ = State::Closing;
  timeout_ = now.steady + kAnswerTime;
  release_line();
  if (std::exchange(has_logged_on_, false) && line_->lock.count_disconnection()) note_lock();
}

void Session::abort(std::string_view why) {
  if (state_ != State::Closing) close(why, {});
  outbox_.clear();
}

void Session::end_with_run(std::string_view why) {
  has_logged_on_ = false;
  abort(why);
}

void Session::release_line() noexcept {
  if (line_ != nullptr && line_->holder == this) line_->holder = nullptr;
}

void Session::note(std::string_view text) {
  std::string who = "connection";
  if (ids_.session_fcm_id != 0) {
    who = line_name(ids_);
    if (line_ == nullptr || line_->holder != this) who = "connection for " + who;
  }
  exchange_.notices_.push_back(who + " " + std::string(text));
}

void Session::note_lock() {
  exchange_.notices_.push_back(line_name(ids_) + " locked after " + line_->lock.cause() +
                               "; only a restart of the simulator unlocks it");
}

}  // namespace ordergate::sim
