// FIX: framing, fields, requests and the acceptor's session. Most inputs get a right BodyLength and CheckSum, and many
// a right header, so that a mutation reaches what lies behind them.
#include "tests/core/protocol/fix/acceptor.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ordergate::fuzz {
namespace {

using namespace fix;
using namespace std::chrono_literals;

// The first byte of an input picks a part. In a session, each further step starts with a byte of its own.
constexpr char kStream = 0, kBody = 1, kReport = 2, kSession = 3, kParts = 4;
constexpr char kNext = 0, kNumbered = 1, kAgain = 2, kFramed = 3, kBytes = 4, kWait = 5, kSteps = 6;

void check_reply(std::string_view reply) {
  const Frame frame = next_frame(reply);
  assert(frame.status == Frame::Status::Whole && frame.bytes.size() == reply.size());
  assert(!Message(reply).fault() && Message(reply)[Tag::Text].size() < 64);
  assert(is_printable(test::FixMessage(reply).text()));
}

// With the longest header that there can be.
void check_encoding(const Report& report, const ReportDetail& detail = {}) {
  const std::string comp_id(32, 'C');
  Space space;
  check_reply(encode(space, {comp_id, comp_id, UINT32_MAX, kMorning, kMorning + 1h}, report, detail));
}

std::string_view id_of(const Message& message) {
  if (message.type() == MsgType::OrderMassStatusRequest) return message[Tag::MassStatusReqId];
  return message[message.type() == MsgType::RequestForPositions ? Tag::PosReqId : Tag::ClOrdId];
}

void check_request(std::string_view frame) {
  const Message message(frame);
  Request request;
  if (message.fault() || !is_request(message.type()) || decode(message, request)) return;
  assert(!request.cl_ord_id.empty() && request.cl_ord_id.view() == id_of(message));
  assert(request.symbol.valid() && request.other_id.valid());
  assert(request.symbol.view() == message[Tag::Symbol] || message.has(Tag::SecurityId) ||
         message.has(Tag::MaturityMonthYear) || is_inquiry(request.type));
  const OrderTerms& terms = request.terms;
  if (request.type == MsgType::NewOrderSingle && request.unsupported == RejectCode::None) {
    assert(terms.qty.lots == std::stod(std::string(message[Tag::OrderQty])));
    assert(terms.side == (message[Tag::Side] == "1" ? Side::Buy : Side::Sell));
    assert(terms.time_in_force != TimeInForce{} && request.has_price == (terms.price_type == PriceType::Limit));
    assert(!request.has_price || terms.price == Price::parse(message[Tag::Price]));
  }
  check_encoding({.price = terms.price,
                  .reject_actual = raw(request.unsupported_tag),
                  .order_qty = terms.qty,
                  .reject = request.unsupported,
                  .exec_type = ExecType::Rejected,
                  .ord_status = OrdStatus::Rejected,
                  .side = request.side,
                  .cl_ord_id = request.cl_ord_id,
                  .symbol = request.symbol,
                  .other_id = request.other_id},
                 {.echo = request.echo});
}

// Any numbers, in a report whose texts are as long as they can be.
void check_report(Input input) {
  constexpr std::array kTypes{MsgType::ExecutionReport, MsgType::OrderCancelReject, MsgType::OrderMassCancelReport};
  constexpr std::array kExecTypes{ExecType::Rejected, ExecType::Restated, ExecType::OrderStatus, ExecType::Trade};
  auto report = input.take<Report>();
  report.type = kTypes[input.byte() % kTypes.size()];
  report.exec_type = kExecTypes[input.byte() % kExecTypes.size()];
  report.ord_status = OrdStatus::New;
  report.side = report.mass_cancel_type = '1';
  report.order_number = *OrderNumber::parse("A0000");
  report.cl_ord_id.bytes.fill('c');
  report.other_id.bytes.fill('o');
  report.symbol.bytes.fill('s');
  check_encoding(report);
}

std::vector<std::string_view> frames_of(std::string_view stream, std::size_t piece_bytes) {
  std::vector<std::string_view> frames;
  for (std::size_t begin = 0, end = 0; end < stream.size();) {
    end = std::min(end + piece_bytes, stream.size());
    for (Frame frame; (frame = next_frame(stream.substr(begin, end - begin))).status != Frame::Status::Incomplete;) {
      assert(!frame.bytes.empty() && frame.bytes.data() == stream.data() + begin);
      if (frame.status == Frame::Status::Whole) frames.push_back(frame.bytes);
      begin += frame.bytes.size();
    }
    assert(end - begin < kMaxBodyBytes + 64);  // or a connection's buffer could fill up for good
  }
  return frames;
}

// Until its end has come, a message with two others in it looks like one whose BodyLength is too large.
bool holds_messages(std::string_view frame) {
  const std::size_t next = frame.find("\0018=FIX");
  return next != std::string_view::npos && frame.find("\00110=") < next;
}

void check_stream(std::string_view stream, std::size_t piece_bytes) {
  const auto frames = frames_of(stream, stream.size());
  assert(frames_of(stream, piece_bytes) == frames || std::ranges::any_of(frames, holds_messages));
  for (const std::string_view frame : frames) check_request(std::string(frame));  // a copy, for the sanitizer's bounds
}

void play(Acceptor& acceptor, Input input, std::size_t piece_bytes) {
  const auto send = [&](std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += piece_bytes) acceptor.receive(bytes.substr(at, piece_bytes));
  };
  const auto message = [&](std::uint32_t seq, const std::string& fields) {
    send(test::client_message("DEMO", seq, acceptor.moment.wall, fields));
  };
  std::uint32_t last = 1 + input.byte() % 4U;
  message(last, "A|98=0|108=" + std::to_string(input.byte()));
  while (!input.empty() && !acceptor.session.ended()) {
    const int step = input.byte() % kSteps;
    if (step == kWait) {
      acceptor.pass(input.byte() * 250ms);
      continue;
    }
    const std::uint32_t seq = step == kNumbered || step == kAgain ? input.byte() % 32U : 0;
    const std::string piece(input.piece());
    if (step == kNext) message(++last, piece);
    if (step == kNumbered) message(last = seq, piece);
    if (step == kAgain) message(seq, test::sent_before(kMorning, piece));
    if (step == kFramed) send(test::fix_frame("35=" + piece + '|'));
    if (step == kBytes) send(piece);
  }
}

// Each request is a message that the client sent under that number, and the numbers rise until they are reset.
void check_taken(const Acceptor& acceptor) {
  std::pair<int, std::uint32_t> last;
  for (const Acceptor::Taken& taken : acceptor.taken) {
    const std::pair place(taken.resets, taken.seq);
    assert(place > last);
    last = place;
    assert(std::ranges::any_of(acceptor.frames, [&](const std::string& frame) {
      const Message message(frame);
      return parse_integer<std::uint32_t>(message[Tag::MsgSeqNum]) == taken.seq && !message.fault() &&
             id_of(message) == taken.request.cl_ord_id.view() && message[Tag::SenderCompId] == "DEMO";
    }));
  }
}

void check_session(Input input, std::size_t piece_bytes) {
  Acceptor whole;
  play(whole, input, kMaxBodyBytes);
  check_taken(whole);
  for (const std::string& frame : whole.frames) check_request(frame);
  for (const std::string& reply : whole.sent) {
    check_reply(reply);
    assert((Message(reply).type() == MsgType::Logout) == (whole.session.ended() && &reply == &whole.sent.back()));
  }
  if (std::ranges::any_of(whole.frames, holds_messages)) return;
  Acceptor split;
  play(split, input, piece_bytes);
  assert(split.frames == whole.frames && split.sent == whole.sent && split.resends == whole.resends);
  assert(split.taken.size() == whole.taken.size() && split.session.expected() == whole.session.expected());
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string order = "D|11=a|1=10|55=TXFA7|54=1|38=2|40=2|44=23000.5|59=0|77=O|60=20270104-01:00:00|20001=5";
  const std::string replace = "G|11=b|41=a|38=1|40=K|453=2|448=x|452=1|448=y|354=3|355=a|b|93=1|89=s";
  const auto next = [](const std::string& fields) { return kNext + piece(fields); };
  const auto at = [](char step, char seq, const std::string& fields) { return std::string{step, seq} + piece(fields); };
  const std::string logon{kSession, 7, 0, 30};
  const std::string header = "|49=DEMO|56=ORDERGATE|34=2|52=20270104-01:00:00";
  return {std::string{kStream, 1} + test::fix_frame("35=" + order + '|') + "8=FI" + test::fix_frame("35=0|"),
          std::string{kBody, 1} + order,
          std::string{kBody, 1} + replace,
          std::string{kBody, 1} +
              "D|50=ann|11=a|55=TXO|167=OPT|200=202701w2|201=0|202=23000|54=1|38=1|40=1|386=2|336=DAY|336=A",
          logon + next("AF|584=a|585=1|48=TXFA7|1028=N") + next("AN|710=p|724=0|453=1|448=10|452=24|802=1|523=x"),
          std::string{kReport, 1} + std::string(sizeof(Report) + 2, '\1'),
          logon + next(order) + next(replace) + next("F|11=c|41=b") + next("H|11=a|790=s") + next("q|11=d|530=1|55=X"),
          logon + next("1|112=t") + next("2|7=1|16=0") + next("3|45=1") + next("4|36=9") + next("AE") + next("5|58=x"),
          logon + at(kNumbered, 5, order) + next("2|7=1|16=2") + at(kAgain, 2, order) + at(kAgain, 3, "4|123=Y|36=5"),
          logon + at(kNumbered, 1, "A|98=0|108=1|141=Y") + next(order) + kWait + '\5' + kWait + '\5',
          logon + kBytes + piece("8=FIX.4.4\0019=90\00135=0\00110=000\001") + kFramed + piece("0" + header + "|97=Y")};
}

void check(Input input) {
  const int part = input.byte() % kParts;
  const std::size_t piece_bytes = std::size_t{1} + input.byte();
  if (part == kStream) check_stream(input.rest(), piece_bytes);
  if (part == kBody) check_stream(test::fix_frame("35=" + std::string(input.rest()) + '|'), piece_bytes);
  if (part == kReport) check_report(input);
  if (part == kSession) check_session(input, piece_bytes);
}

}  // namespace ordergate::fuzz
