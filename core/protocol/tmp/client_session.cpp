#include "core/protocol/tmp/client_session.hpp"

#include <utility>

#include "core/protocol/tmp/codec.hpp"

namespace ordergate::tmp {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kLogonStep = 10s;
// The exchange counts messages as they arrive, so the window is longer than its second by a margin for jitter.
constexpr Nanos kFlowWindow = 1050ms;
// It restarts a line that exceeds the limit over three seconds. A logon can, since only its end tells the limit.
constexpr int kWindowsJudged = 3;
constexpr int kMostRestarts = 3;  // of one logon

// Any message may carry a warning: of our clock, of the flow limit, or of a request's age.
constexpr bool is_refusal(std::uint8_t code) noexcept {
  constexpr std::uint8_t kRequestOld = 250;
  return code != status::kOk && code != status::kClockOff && (code < status::kFlowAt80 || code > kRequestOld);
}

}  // namespace

ClientSession::ClientSession(const Credentials& credentials, std::uint32_t& last_seq, ByteQueue& out)
    : credentials_(credentials), last_seq_(last_seq), out_(out), recent_(UINT16_MAX) {}

template <class Message>
void ClientSession::say(Message message, Moment at) noexcept {
  message.header.msg_time = MsgTime::from(at.wall);
  message.header.session_fcm_id = credentials_.fcm_id;
  message.header.session_id = credentials_.session_id;
  out_.commit(encode(out_.prepare(kMaxRequestBytes), message));
  if (at.steady - std::exchange(said_, at.steady) > exchange_time_out() && logged_on()) [[unlikely]] {
    was_mute_ = true;
    owes_probe_ = !std::is_same_v<Message, R04>;
  }
  if (flow_limit_ == 0 && logged_on()) return;
  if (recent_.full()) recent_.pop();
  recent_.push(at.steady);
}

void ClientSession::open(Moment at) noexcept {
  step_ = Step::AwaitL10;
  restarts_ = 0;
  heard_ = at.steady;
  say(L10{}, at);
}

ClientSession::News ClientSession::on_link(const LinkMessage& message, Moment at) noexcept {
  heard_ = at.steady;
  probed_ = owes_probe_ = false;
  return std::visit(
      [&](const auto& link) {
        const bool refused = !logged_on() && is_refusal(link.header.status_code);
        if (!refused) return on(link, at);
        return with_detail(spent_logon() ? News::LogonRefused : News::Refused, link.header.status_code);
      },
      message);
}

ClientSession::News ClientSession::on(const L10& message, Moment at) noexcept {
  if (step_ == Step::Closed) return News::OutOfTurn;
  // The exchange may restart a logon that is under way. One that does so for ever is given up.
  if (step_ != Step::AwaitL10 && !logged_on() && ++restarts_ > kMostRestarts) return News::OutOfTurn;
  const News news = logged_on() ? with_detail(News::Restarted, message.header.status_code) : News::None;
  step_ = Step::AwaitL30;
  awaits_skipped_until_ = kNever;
  owes_reply_ = false;
  say(L20{}, at);
  return news;
}

ClientSession::News ClientSession::on(const L30& message, Moment at) noexcept {
  if (step_ != Step::AwaitL30) return News::OutOfTurn;
  if (message.system_type != credentials_.system_type) return with_detail(News::WrongSystem, message.system_type);
  their_last_seq_ = message.end_out_bound_num;
  if (their_last_seq_ < last_seq_) return with_detail(News::Behind, their_last_seq_);
  // The exchange may skip the replay of a single report, so the one before it is asked for too.
  const bool one_missing = last_seq_ != 0 && their_last_seq_ == last_seq_ + 1;
  step_ = Step::AwaitL50;
  say(L40{.append_no = message.append_no,
          .fcm_id = credentials_.fcm_id,
          .session_id = credentials_.session_id,
          .system_type = credentials_.system_type,
          .ap_code = credentials_.ap_code,
          .key_value = key_value(message.append_no, credentials_.password),
          .request_start_seq = one_missing ? last_seq_ - 1 : last_seq_},
      at);
  return News::None;
}

ClientSession::News ClientSession::on(const L41& /*message*/, Moment at) noexcept {
  if (step_ != Step::AwaitL50) return News::OutOfTurn;
  say(L42{}, at);
  return News::None;
}

ClientSession::News ClientSession::on(const L50& message, Moment at) noexcept {
  if (step_ != Step::AwaitL50) return News::OutOfTurn;
  heartbeat_ = message.heart_bt_int == 0 ? kDefaultHeartbeat : std::chrono::seconds(message.heart_bt_int);
  flow_limit_ = message.max_flow_ctrl_cnt;
  say(L60{}, at);
  step_ = Step::LoggedOn;
  was_mute_ = false;
  restarts_ = 0;
  if (last_seq_ >= their_last_seq_) return News::LoggedOn;
  awaits_skipped_until_ = at.steady + kLogonStep;
  provoke_report(at);
  return News::None;
}

// The skipped report is the line's first, so no earlier one could be asked for. This cancel names no order, and so
// changes nothing. Its refusal is report 2, which shows the gap, and the next logon has two reports to replay.
void ClientSession::provoke_report(Moment at) noexcept {
  Request request;
  request.exec_type = ExecType::Cancel;
  request.ord_no.chars.fill(' ');
  request.user_define.fill(' ');
  request.symbol = text_symbol("");
  request.fcm_id = request.cm_id = credentials_.fcm_id;
  send(request, at);
}

ClientSession::News ClientSession::on(const R04& /*message*/, Moment at) noexcept {
  if (!logged_on()) return News::None;
  owes_reply_ = true;
  return on_time(at);
}

ClientSession::News ClientSession::on(const R05& /*message*/, Moment /*at*/) noexcept {
  was_mute_ = false;
  return News::None;
}

ClientSession::News ClientSession::on_report(const Header& header, Stamp now) noexcept {
  if (step_ < Step::AwaitL50) return News::OutOfTurn;
  heard_ = now;
  probed_ = owes_probe_ = false;
  const std::uint32_t seq = header.msg_seq_num;
  if (seq == 0) return News::None;
  if (seq <= last_seq_) return News::Repeat;
  if (seq != last_seq_ + 1) return with_detail(News::Gap, seq);
  last_seq_ = seq;
  return News::None;
}

bool ClientSession::has_caught_up() noexcept {
  if (awaits_skipped_until_ == kNever || last_seq_ < their_last_seq_) return false;
  awaits_skipped_until_ = kNever;
  return true;
}

ClientSession::News ClientSession::on_time(Moment at) noexcept {
  if (logged_on() && at.steady >= awaits_skipped_until_) return News::LogonTimeout;
  if (at.steady >= silence_deadline()) {
    if (!logged_on()) return News::LogonTimeout;
    if (probed_) return News::Silent;
    probed_ = owes_probe_ = true;
    heard_ = at.steady;
  }
  if (owes_reply_ && at.steady >= next_slot()) {
    owes_reply_ = false;
    say(R05{}, at);
  }
  if (owes_probe_ && at.steady >= next_slot()) {
    owes_probe_ = false;
    say(R04{}, at);
  }
  return News::None;
}

Stamp ClientSession::silence_deadline() const noexcept {
  if (step_ == Step::Closed) return kNever;
  return heard_ + (!logged_on() ? kLogonStep : probed_ ? kHeartbeatAnswer : heartbeat_);
}

Stamp ClientSession::deadline() const noexcept {
  const bool owes = logged_on() && (owes_probe_ || owes_reply_);
  return std::min({silence_deadline(), owes ? next_slot() : kNever, logged_on() ? awaits_skipped_until_ : kNever});
}

Stamp ClientSession::next_slot() const noexcept {
  if (flow_limit_ == 0) return {};
  const auto room_in = [&](int windows) {
    const std::size_t allowed = static_cast<std::size_t>(windows) * flow_limit_;
    return recent_.size() < allowed ? Stamp{} : recent_[recent_.size() - allowed] + windows * kFlowWindow;
  };
  return std::max(room_in(1), room_in(kWindowsJudged));
}

// A heartbeat that is owed takes the next slot.
Stamp ClientSession::next_credit() const noexcept { return owes_probe_ || owes_reply_ ? kNever : next_slot(); }

void ClientSession::send(Request& request, Moment at) noexcept {
  request.header.msg_seq_num = request.exec_type == ExecType::Query ? 0 : ++sent_seq_;
  say(request, at);
}

void ClientSession::on_sent_late(Stamp since, Stamp now) noexcept {
  for (std::size_t place = recent_.size(); place != 0 && recent_[place - 1] >= since; --place) recent_[place - 1] = now;
}

ClientSession::News ClientSession::with_detail(News news, std::uint32_t detail) noexcept {
  detail_ = detail;
  return news;
}

}  // namespace ordergate::tmp
