// A broker's end of a TMP line, wired straight to an Exchange in the same process, with a clock that tests move.
#pragma once

#include <string>
#include <vector>

#include "exchange-sim/exchange.hpp"
#include "tests/support/files.hpp"

namespace ordergate::sim {

// The shipped configuration, a second futures line 51, no locks, and the overrides.
// It is 08:00 in Taipei on Monday 4 January 2027.
struct Rig {
  explicit Rig(std::vector<std::string> overrides = {}) : exchange(config_with(std::move(overrides)), now) {}
  explicit Rig(const Config& config) : exchange(config, now) {}

  static Config config_with(std::vector<std::string> overrides) {
    overrides.insert(overrides.begin(), {"lines.1.fcm_id=279", "lines.1.session_id=51", "lines.1.password=9999",
                                         "locks={logons: 0, flow_excesses: 0, disconnections: 0}"});
    return Config::read(Setting::load(test::source_dir() / "config/exchange.yaml", overrides));
  }

  void pass(Nanos time) {
    now = {now.steady + time, now.wall + time};
    exchange.poll(now);
  }

  // To a time in Taipei on a day of January 2027, in one step.
  void pass_to(int day, Nanos time_of_day) {
    pass(std::chrono::sys_days(std::chrono::January / day / 2027) + time_of_day - std::chrono::hours(8) - now.wall);
  }

  Moment now{Stamp(std::chrono::hours(1)), std::chrono::sys_days(std::chrono::January / 4 / 2027)};
  Exchange exchange;
};

template <class Message>
std::string frame_of(Message message, std::uint16_t session_id = 50) {
  message.header.session_fcm_id = 279;
  message.header.session_id = session_id;
  std::string bytes(tmp::kMaxRequestBytes, '\0');
  bytes.resize(tmp::encode(bytes, message));
  return bytes;
}

// A day order for TXFA7 numbered A0000 + `number`. Buyers are account 10, sellers account 20.
inline tmp::Request order(std::uint32_t number, Side side, std::uint16_t qty, std::int32_t price) {
  return {{.ord_id = number + 1,
           .price = price,
           .ivac_no = side == Side::Buy ? 10U : 20U,
           .fcm_id = 279,
           .qty = qty,
           .exec_type = tmp::ExecType::New,
           .ord_no = OrderNumber::from_rank(OrderNumber::parse("A0000")->rank() + number),
           .symbol = tmp::text_symbol("TXFA7"),
           .side = tmp::to_wire(side),
           .pri_type = tmp::to_wire(PriceType::Limit),
           .pos_eff = 'O'}};
}

inline tmp::Request buy(std::uint32_t number, std::uint16_t qty = 1, std::int32_t price = 23000) {
  return order(number, Side::Buy, qty, price);
}

inline tmp::Request sell(std::uint32_t number, std::uint16_t qty = 1, std::int32_t price = 23000) {
  return order(number, Side::Sell, qty, price);
}

inline tmp::Request as(tmp::ExecType type, tmp::Request request) {
  request.exec_type = type;
  return request;
}

using Texts = std::vector<std::string>;

// "L10", "R04", "A0000 F 7>5 2@23000" (before, leaves, fill), "A0000 4 rejected"; any status follows as " #52".
inline std::string describe(std::string_view frame) {
  using std::to_string;
  const tmp::Header header = tmp::decode_header(frame).value();
  const int type = raw(header.message_type);
  std::string text = type < 100 ? "L" + to_string(type) : "R" + to_string(type).substr(1);
  if (const auto report = tmp::decode<tmp::Report>(frame)) {
    text = std::string(report->ord_no.view()) + ' ' + raw(report->exec_type) + ' ';
    const bool rejected = header.message_type == tmp::MessageType::R03;
    text += rejected ? "rejected" : to_string(report->before_qty) + '>' + to_string(report->leaves_qty);
    if (report->last_qty != 0) text += ' ' + to_string(report->last_qty) + '@' + to_string(report->last_px);
  }
  return header.status_code == 0 ? text : text + " #" + to_string(header.status_code);
}

// Moves the whole frames at the start of `stream` to the end of `frames`.
inline void take_frames(std::string& stream, Texts& frames) {
  std::string_view rest = stream;
  for (tmp::Frame frame; (frame = tmp::next_frame(rest)).framing == tmp::Framing::Complete;) {
    frames.emplace_back(frame.bytes);
    rest.remove_prefix(frame.bytes.size());
  }
  stream.erase(0, stream.size() - rest.size());
}

class Broker {
 public:
  explicit Broker(Rig& rig, std::uint16_t session_id = 50, const Address& listened_on = {}, const Address& peer = {})
      : session(rig.exchange.connect(rig.now, listened_on, peer)),
        logon{{}, 0, 279, session_id, 20, 4},
        rig_(rig),
        id_(session_id) {}
  Broker(const Broker&) = delete;
  Broker& operator=(const Broker&) = delete;
  ~Broker() { rig_.exchange.disconnect(session); }

  template <class Message>
  void write(const Message& message) {
    session.receive(frame_of(message, id_), rig_.now);
  }

  // Numbers the request, unless it is a query.
  void submit(tmp::Request request) {
    if (request.exec_type != tmp::ExecType::Query) request.header.msg_seq_num = ++seq;
    write(request);
  }

  // Describes what has arrived since the last call, and leaves its bytes in `frames`.
  Texts read() {
    for (std::string_view bytes; !(bytes = session.output(rig_.now)).empty(); session.sent(bytes.size(), rig_.now)) {
      stream_ += bytes;
    }
    frames.clear();
    take_frames(stream_, frames);
    Texts texts;
    for (const std::string& frame : frames) texts.push_back(describe(frame));
    return texts;
  }

  Texts ask(const tmp::Request& request) {
    submit(request);
    return read();
  }

  // A frame of the latest read().
  template <class Message = tmp::Report>
  Message got(std::size_t index = 0) const {
    return tmp::decode<Message>(frames.at(index)).value();
  }

  // From L20 to L40; gives the exchange's answer.
  Texts offer_credentials(std::uint32_t password = 9999) {
    exchange_link(tmp::L20{});
    const std::uint16_t append_no = got<tmp::L30>().append_no;
    tmp::L40 message = logon;
    message.append_no += append_no;
    message.key_value = tmp::key_value(append_no, password);
    return exchange_link(message);
  }

  // The whole logon; gives the replayed frames.
  Texts log_on() {
    exchange_link(tmp::L10{});
    Texts replayed;
    for (Texts answer = offer_credentials(); answer == Texts{"L41"}; answer = exchange_link(tmp::L42{})) {
      std::string block(got<tmp::L41>().data);
      take_frames(block, replayed);
    }
    terms = got<tmp::L50>();
    write(tmp::L60{});
    return replayed;
  }

  // Waits, for limited bandwidth, until an answer is whole.
  template <class Message>
  Texts exchange_link(const Message& message) {
    write(message);
    Texts answer = read();
    for (int i = 0; answer.empty() && i < 1000; ++i, answer = read()) rig_.pass(std::chrono::milliseconds(1));
    return answer;
  }

  Session& session;
  tmp::L40 logon;  // its append_no is added to the right one
  tmp::L50 terms;
  std::uint32_t seq = 0;
  Texts frames;

 private:
  Rig& rig_;
  std::uint16_t id_;
  std::string stream_;
};

}  // namespace ordergate::sim
