#include "tests/gateway/simulation/rig/fix_trader.hpp"

#include "tests/gateway/simulation/rig/trader.hpp"

namespace ordergate::simulation {
namespace {

using std::to_string;

// Of fields that begin with MsgType's value. Types of two letters are all '*'.
char type_of(const std::string& fields) { return fields.size() == 1 || fields[1] == '|' ? fields.front() : '*'; }

bool is_gap_filled(char type) { return std::string_view("01245A").find(type) != std::string_view::npos; }

// What a resend must leave as it was: the type, the time of the first sending, and the body.
std::string essence_of(const FixMessage& message) {
  const std::string& text = message.text();
  const bool resent = message[43] == "Y";
  const std::size_t time = text.find('=', text.find(resent ? "|122=" : "|52="));
  return message[35] + text.substr(time, text.rfind("|10=") - time);
}

}  // namespace

std::string fix_order(const std::string& id, int lots, int price, Side side, std::string_view symbol) {
  return "D|11=" + id + "|55=" + std::string(symbol) + (side == Side::Buy ? "|54=1" : "|54=2|1=11") +
         "|38=" + to_string(lots) + "|40=2|44=" + to_string(price);
}

Descriptor FixTrader::connect(const std::string& first) {
  input_.clear();
  output_.clear();
  connected_ = true;
  logged_on_ = asked_ = false;
  if (first.find("|141=Y") != std::string::npos) {
    sent.clear();
    originals_.clear();
    next_in_ = 1;
    highest_in_ = 0;
  }
  post(first);
  put(static_cast<std::uint32_t>(sent.size()), first);
  return wire.open();
}

void FixTrader::post(const std::string& fields) {
  sent.push_back({fields, clock_.wall()});
  if (logged_on_) put(static_cast<std::uint32_t>(sent.size()), fields);
}

void FixTrader::put(std::uint32_t seq, const std::string& fields) {
  output_ += test::client_message(comp_id_, seq, clock_.wall(), fields);
}

std::size_t FixTrader::send(std::size_t most) {
  const std::size_t count = wire.write(std::string_view(output_).substr(0, most));
  output_.erase(0, count);
  return count;
}

std::size_t FixTrader::receive(std::size_t most) {
  if (!connected_ || !reads) return 0;
  const std::string bytes = wire.read(most);
  input_ += bytes;
  constexpr std::size_t kTrailerBytes = 8;
  std::size_t begin = 0;
  for (std::size_t at; (at = input_.find("\00110=", begin)) < input_.size() && at + kTrailerBytes <= input_.size();) {
    take(news.emplace_back(std::string_view(input_).substr(begin, at + kTrailerBytes - begin)));
    begin = at + kTrailerBytes;
  }
  input_.erase(0, begin);
  if (wire.ended()) connected_ = logged_on_ = false;
  return bytes.size();
}

void FixTrader::take(const FixMessage& message) {
  check(message);
  const char type = type_of(message[35]);
  const std::uint32_t seq = message.number(34);
  const std::uint32_t next = type == '4' ? message.number(36) : seq + 1;
  highest_in_ = std::max(highest_in_, next - 1);
  if (type == 'A') logged_on_ = true;
  if (type == '1') post("0|112=" + message[112]);
  if (type == '2') serve_resend(message.number(7));
  if (seq == next_in_) {
    next_in_ = next;
    if (!is_gap_filled(type)) delivered.push_back(message);
  }
  if (has_gap() && !asked_ && asks_for_gaps && type != '5') post("2|7=" + to_string(next_in_) + "|16=0");
  asked_ = has_gap();
}

void FixTrader::check(const FixMessage& message) {
  const auto require = [&](bool holds, const std::string& breach) {
    if (!holds) breaches += comp_id_ + ": " + breach + ": " + message.text() + '\n';
  };
  const std::uint32_t seq = message.number(34);
  const char type = type_of(message[35]);
  require(message[58].size() < 64, "its Text is too long for some engines");
  require(message[56] == comp_id_, "another's message");
  if (message[43] != "Y") {
    require(seq > highest_in_ && seq >= next_in_, "a MsgSeqNum was used twice");
    require(!logged_on_ || seq == std::max(highest_in_ + 1, next_in_), "a MsgSeqNum was left out");
  }
  if (type == '4') {
    for (auto covered = originals_.lower_bound(seq); covered != originals_.lower_bound(message.number(36)); ++covered) {
      const auto has_it = [&](Span span) { return covered->first >= span.first && covered->first < span.end; };
      require(std::ranges::any_of(lost, has_it), "a gap fill hides a report");
    }
  } else if (!is_gap_filled(type)) {
    const std::string essence = essence_of(message);
    require(originals_.try_emplace(seq, essence).first->second == essence, "it differs from its original");
  }
}

void FixTrader::serve_resend(std::uint32_t first) {
  for (std::uint32_t seq = first, next = 0; seq <= sent.size(); seq = next) {
    const Sent& kept = sent[seq - 1];
    next = seq;
    while (next <= sent.size() && is_gap_filled(type_of(sent[next - 1].fields))) ++next;
    put(seq, test::sent_before(kept.time, next == seq ? kept.fields : "4|123=Y|36=" + to_string(next)));
    next = std::max(next, seq + 1);
  }
}

}  // namespace ordergate::simulation
