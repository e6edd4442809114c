// The client protocol from both ends: what a gateway makes of a client's bytes, and a client of a gateway's.
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <set>

#include "client/session.hpp"
#include "core/oms/validation.hpp"
#include "tests/client/mock_gateway.hpp"
#include "tests/fuzz/fuzz.hpp"

// Takes the place of OpenSSL's, whose thousands of rounds would leave no time for parsing.
extern "C" int PKCS5_PBKDF2_HMAC(const char* pass, int passlen, const unsigned char* salt, int saltlen, int /*iter*/,
                                 const EVP_MD* digest, int /*keylen*/, unsigned char* out) {
  return HMAC(digest, pass, passlen, salt, static_cast<std::size_t>(saltlen), out, nullptr) != nullptr ? 1 : 0;
}

namespace ordergate::fuzz {
namespace {

using namespace native;
using namespace std::chrono_literals;
using test::frame_of;

// The first byte of an input picks a part. In a session, each further step starts with a byte of its own.
constexpr char kRequests = 0, kScram = 1, kSession = 2, kParts = 3;
constexpr char kBytes = 0, kLogOn = 1, kConnect = 2, kDisconnect = 3, kSubmit = 4, kChange = 5, kCommand = 6, kWait = 7,
               kSteps = 8;

const oms::Instrument kInstrument{.decimals = 2};

void check_terms(const OrderTerms& terms) {
  if (const Reject reject = oms::validate(terms, kInstrument)) {
    assert(touched_no_order(reject.code) && is_printable(describe(reject)));
    return;
  }
  assert(terms.qty && (terms.side == Side::Buy || terms.side == Side::Sell));
  if (terms.price_type == PriceType::Limit) {
    assert(Price::from_scaled(terms.price.scaled(2).value(), 2) == terms.price);
  } else {
    assert(terms.price == Price{} && terms.time_in_force != TimeInForce::Rod);
  }
}

void check_change(const Change& asked) {
  const oms::Order order{.terms = {.price = Price::from_scaled(1, 0), .qty = {10}},
                         .pending_reduction = {2},
                         .open = {7},
                         .filled = {3},
                         .state = OrderState::Sent};
  oms::Change change;
  const oms::Amendment amendment{asked.kind, asked.qty, asked.price, asked.price_type, asked.time_in_force};
  if (oms::resolve(amendment, order, kInstrument, change)) return;
  const bool takes_all = asked.kind == RequestKind::Reduce && (asked.qty <= -5 || (asked.qty > 0 && asked.qty <= 3));
  assert(change.kind == (takes_all ? RequestKind::Cancel : asked.kind) && change.kind != RequestKind::New);
  if (change.kind == RequestKind::Reduce) assert(change.qty.lots == (asked.qty < 0 ? -asked.qty : 8 - asked.qty));
  assert(change.price == (asked.kind == RequestKind::Reprice ? asked.price : order.terms.price));
  assert(change.price.scaled(2));
}

// Returns the bytes after the whole frames.
std::string_view check_requests(std::string_view stream) {
  for (Frame frame{}; (frame = next_frame(stream, kMaxClientFrameBytes)).status == Frame::Status::Whole;) {
    assert(frame.size_bytes == sizeof(FrameHeader) + frame.fields.size() + frame.text.size());
    assert(frame.size_bytes <= std::min(stream.size(), kMaxClientFrameBytes));
    assert(next_frame(stream.substr(0, frame.size_bytes - 1), kMaxClientFrameBytes).status ==
           Frame::Status::Incomplete);
    if (const auto order = frame.as<NewOrder>(); order && frame.type == NewOrder::kType) {
      assert(frame.fields.starts_with(bytes_of(*order)));
      check_terms(order->terms);
    }
    if (const auto change = frame.as<Change>(); change && frame.type == Change::kType) check_change(*change);
    stream.remove_prefix(frame.size_bytes);
  }
  return stream;
}

// One honest logon, with fixed nonces.
struct Transcript {
  Verifier verifier = Verifier::from_password("secret", "salt");
  ScramClient client{"demo", "secret", "abc"};
  std::string client_first = client.first_message();
  ScramServer server = ScramServer::begin(client_first).value();
  std::string server_first = server.first_message(verifier, "def");
  std::string client_final = client.final_message(server_first).value();
  std::string server_final = server.final_message(client_final).value();
};

// The text takes the place of each message in turn, and only the honest one may lead to a logon.
void check_scram(std::string_view text) {
  static const Transcript kHonest;
  if (const auto verifier = Verifier::parse(text)) assert(Verifier::parse(to_string(*verifier)) == verifier);
  if (auto server = ScramServer::begin(text)) {
    server->first_message(kHonest.verifier, "def");
    assert(server->final_message(kHonest.client_final).has_value() == (text == kHonest.client_first));
  }
  if (const auto proof = ScramClient(kHonest.client).final_message(text)) {
    assert(kHonest.server.final_message(*proof).has_value() == (text == kHonest.server_first));
  }
  assert(kHonest.server.final_message(text).has_value() == (text == kHonest.client_final));
  assert(kHonest.client.trusts(text) == (text == kHonest.server_final));
}

// Whatever a gateway sends, each request and command is answered exactly once, and the client writes whole frames.
class Conversation final : client::Handler, test::MockGateway {
 public:
  void step(Input& input) {
    switch (input.byte() % kSteps) {
      case kBytes:
        write(input.piece());
        break;
      case kLogOn:
        reconnect();
        log_on(input.take<Welcome>());
        break;
      case kConnect:
        reconnect();
        break;
      case kDisconnect:
        session_.disconnected("gone", now_);
        break;
      case kSubmit:
        remember(session_.submit({}, "XJFL9", now_), requests_);
        break;
      case kChange:
        remember(session_.change({}, now_), requests_);
        break;
      case kCommand:
        remember(session_.command("orders", now_), commands_);
        break;
      default:
        now_ += input.byte() * 100ms;
        session_.poll(now_);
        assert(session_.deadline() > now_);
    }
    assert(check_requests(read()).empty());
    assert(session_.in_flight() == requests_.size());
    assert(session_.has_connection() || commands_.empty());
    assert(!closed() || requests_.empty());
  }

  bool closed() const { return session_.link() == client::Link::Closed; }

 private:
  static void remember(client::Submission submission, std::set<RequestId>& open) {
    if (!submission) return;
    const bool is_new = open.insert(submission.id).second;
    assert(is_new);
  }
  static void forget(RequestId id, std::set<RequestId>& open) {
    assert(open.contains(id));
    open.erase(id);
  }

  void reconnect() {
    session_.disconnected("gone", now_);
    session_.connected(now_);
  }

  void write(std::string_view bytes) override {
    if (session_.input().append(bytes)) session_.poll(now_);
  }
  std::string read() override {
    std::string bytes(session_.output().view());
    session_.output().clear();
    return bytes;
  }

  void on_answer(const Report& report, std::string_view, client::RoundTrip) override { forget(report.id, requests_); }
  void on_rows(RequestId command, std::string_view) override { assert(commands_.contains(command)); }
  void on_done(RequestId command, bool, std::string_view) override { forget(command, commands_); }

  Stamp now_{1h};
  client::Session session_{{.user = "demo", .password = "secret", .max_in_flight = 4}, *this};
  std::set<RequestId> requests_;
  std::set<RequestId> commands_;
};

}  // namespace

std::vector<std::string> seeds() {
  const NewOrder order{.terms = {.price = Price::from_scaled(8000, 0),
                                 .qty = {33},
                                 .side = Side::Buy,
                                 .account_flag = '1',
                                 .session = TradingSession::Day}};
  const Report answer{.number = ReportNumber{1}, .session = SessionId{5}, .id = RequestId{1}, .flags = Report::kAnswer};
  const std::string busy =
      std::string{kSession, kLogOn}.append(bytes_of(test::kWelcome)) + kSubmit + kChange + kCommand;
  const Transcript honest;
  return {kRequests + frame_of(order, "XJFL9") + frame_of(Heartbeat{}),
          kRequests + frame_of(Change{.qty = -2, .kind = RequestKind::Reduce}),
          kRequests + frame_of(Change{.price = Price::from_scaled(1, 0), .kind = RequestKind::Reprice}),
          kScram + to_string(honest.verifier),
          kScram + honest.client_first,
          kScram + honest.server_first,
          kScram + honest.client_final,
          kScram + honest.server_final,
          busy + kBytes + piece(frame_of(answer, "XJFL9") + frame_of(Rows{1}, "a\tb\n") + frame_of(Done{1}, "ok")),
          busy + kWait + '\x30' + kLogOn + std::string(bytes_of(test::welcome_after(RequestId{1}))),
          busy + kBytes + piece(frame_of(Logout{Logout::kFinal}, "no")),
          std::string{kSession, kConnect, kBytes} + piece(frame_of(Challenge{}, honest.server_first))};
}

void check(Input input) {
  const int part = input.byte() % kParts;
  if (part == kRequests) check_requests(input.rest());
  if (part == kScram) check_scram(input.rest());
  if (part != kSession) return;
  for (Conversation conversation; !input.empty() && !conversation.closed();) conversation.step(input);
}

}  // namespace ordergate::fuzz
