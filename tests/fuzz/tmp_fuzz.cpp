// TMP: the codec, the broker's session and the simulated exchange. Most inputs get their lengths and checksums
// repaired, so that a mutation reaches what lies behind the framing.
#include <numeric>

#include "core/protocol/tmp/client_session.hpp"
#include "tests/exchange-sim/broker.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ordergate::fuzz {
namespace {

using namespace tmp;
using namespace std::chrono_literals;

// The first byte of an input picks a part. In a session, each further step starts with a byte of its own.
constexpr char kCodec = 0, kBroker = 1, kExchange = 2, kParts = 3;
constexpr char kFrame = 0, kBytes = 1, kWait = 2, kReconnect = 3, kLogOn = 4, kRequest = 5, kSteps = 6;

std::string repaired(std::string_view piece) {
  std::string frame(piece);
  frame.resize(std::max(frame.size(), kMinFrameBytes));
  if (const std::size_t size = frame_bytes(decode_header(frame)->message_type)) frame.resize(size);
  frame[0] = 0;
  frame[1] = static_cast<char>(frame.size() - 3);
  frame.back() = static_cast<char>(std::accumulate(frame.begin(), frame.end() - 1, 0));
  return frame;
}

template <class Message>
std::string encoded(const Message& message) {
  std::string bytes(kMaxReportBytes, '\0');
  if constexpr (std::is_same_v<Message, L41>) bytes.resize(kL41OverheadBytes + message.data.size());
  bytes.resize(encode(bytes, message));
  return bytes;
}

// Encoding may zero what we don't keep, but changes nothing a second time. Returns 1 if the frame is a Message.
template <class Message>
int round_trip(std::string_view frame) {
  const auto message = decode<Message>(frame);
  if (!message) return 0;
  const std::string again = encoded(*message);
  assert(again.size() == frame.size() && next_frame(again).framing == Framing::Complete);
  assert(encoded(decode<Message>(again).value()) == again);
  if constexpr (!std::derived_from<Message, OrderFields>) assert(again == frame);
  return 1;
}

template <class... Messages>
int round_trips(std::string_view frame) {
  return (round_trip<Messages>(frame) + ...);
}

// Returns the bytes after the whole frames.
std::string_view check_frames(std::string_view stream) {
  for (Frame frame; (frame = next_frame(stream)).framing == Framing::Complete;) {
    assert(next_frame(frame.bytes.substr(0, frame.bytes.size() - 1)).framing == Framing::Incomplete);
    const int readings = round_trips<L10, L20, L30, L40, L41, L42, L50, L60, R04, R05, Request, Report>(frame.bytes);
    assert(readings == (frame_bytes(frame.type) != 0 || frame.type == MessageType::L41 ? 1 : 0));
    stream.remove_prefix(frame.bytes.size());
  }
  return stream;
}

template <class... Messages>
std::optional<LinkMessage> link_message(std::string_view frame) {
  std::optional<LinkMessage> found;
  const auto keep = [&](const auto& message) { found = message ? *message : found; };
  (keep(decode<Messages>(frame)), ...);
  return found;
}

// Whatever an exchange sends, numbered reports are taken once each and in order, and the broker writes whole frames.
void check_broker(Input input) {
  using News = ClientSession::News;
  std::uint32_t last_seq = 0;
  ByteQueue out(1024);
  ClientSession session({279, 50, 9999}, last_seq, out);
  Moment at{Stamp(1h), WallTime(500'000h)};
  session.open(at);
  for (std::uint32_t taken = 0; !input.empty(); out.clear()) {
    News news = News::None;
    const int step = input.byte() % kSteps;
    if (step == kWait) {
      at.steady += input.byte() * 250ms;
      news = session.on_time(at);
      assert(news != News::None || session.deadline() > at.steady);
    } else if (step == kRequest) {
      if (Request request; session.logged_on() && session.next_credit() <= at.steady) session.send(request, at);
    } else if (const std::string frame = repaired(input.piece()); const auto report = decode<Report>(frame)) {
      news = session.on_report(report->header, at.steady);
      if (news == News::None && report->header.msg_seq_num != 0) ++taken;
    } else if (const auto link = link_message<L10, L30, L41, L50, R04, R05>(frame)) {
      news = session.on_link(*link, at);
    }
    assert(last_seq == taken && check_frames(out.view()).empty());
    if (news < News::Refused) continue;
    session.close();
    session.open(at);
  }
}

// Whatever a broker sends, the exchange answers in whole frames, and its reports' quantities add up.
void check_answers(sim::Broker& broker) {
  broker.read();
  for (const std::string& frame : broker.frames) {
    assert(check_frames(frame).empty());
    const auto report = decode<Report>(frame);
    if (!report || report->header.message_type == MessageType::R03) continue;
    assert(report->leaves_qty <= report->before_qty && report->last_qty <= report->before_qty - report->leaves_qty);
  }
}

void check_exchange(Input input) {
  static const sim::Config kConfig = sim::Rig::config_with({});
  sim::Rig rig(kConfig);
  std::optional<sim::Broker> broker;
  while (!input.empty()) {
    const int step = input.byte() % kSteps;
    if (!broker || broker->session.finished() || step == kReconnect || step == kLogOn) broker.emplace(rig);
    if (step == kLogOn) broker->log_on();
    if (step == kWait) rig.pass(input.byte() * 250ms);
    if (step == kFrame || step == kBytes) {
      const std::string bytes = step == kFrame ? repaired(input.piece()) : std::string(input.piece());
      broker->session.receive(bytes.substr(0, broker->session.room(rig.now)), rig.now);
    }
    if (step == kRequest) {
      const auto request = decode<Request>(repaired(input.piece()));
      if (request && broker->session.room(rig.now) >= kMaxRequestBytes) broker->submit(*request);
    }
    check_answers(*broker);
  }
  for (const sim::LedgerRow& row : rig.exchange.ledger()) assert(row.accepted || !row.filled);
  for (const std::string& notice : rig.exchange.notices()) assert(is_printable(notice));
}

template <class Message>
std::string step(const Message& message, char kind = kFrame) {
  return kind + piece(encoded(message));
}

}  // namespace

std::vector<std::string> seeds() {
  const auto report = [](MessageType type, std::uint32_t seq) {
    return Report{.header = {.msg_seq_num = seq, .message_type = type}};
  };
  const Header ids{.session_fcm_id = 279, .session_id = 50};
  const auto asked = [](const Request& request) { return step(request, kRequest); };
  const std::string trading = std::string{kExchange, kLogOn} + asked(sim::buy(0, 5)) + asked(sim::sell(1, 2));
  return {kCodec + encoded(L40{}) + encoded(L41{.data = "abc"}) + encoded(sim::buy(0)),
          kCodec + encoded(report(MessageType::R32, 1)) + encoded(report(MessageType::R22, 2)),
          kBroker + step(L10{}) + step(L30{}) + step(report(MessageType::R03, 1)) + step(L41{}) + step(L50{{}, 1, 2}) +
              kRequest + step(R04{}) + kWait + '\x08' + step(report(MessageType::R02, 2)),
          kExchange + step(L10{ids}) + step(L20{ids}) + step(L40{ids, 0, 279, 50, 20, 4}),
          trading + asked(sim::as(ExecType::Cancel, sim::buy(0))) + kLogOn + step(R04{ids}),
          trading + asked(sim::as(ExecType::Query, sim::buy(0))) + kWait + '\xff'};
}

void check(Input input) {
  const int part = input.byte() % kParts;
  if (part == kBroker) return check_broker(input);
  if (part == kExchange) return check_exchange(input);
  check_frames(input.rest());
  check_frames(repaired(input.rest().substr(0, UINT8_MAX)));
}

}  // namespace ordergate::fuzz
