#include "tests/gateway/simulation/rig/trader.hpp"

#include <stdexcept>

#include "core/platform/clock.hpp"

namespace ordergate::simulation {

client::NewOrder buy(std::uint16_t lots, std::int32_t price) {
  return {.terms = {.price = Price::from_scaled(price, 0), .account = kBuyer, .qty = {lots}, .side = Side::Buy}};
}

client::NewOrder sell(std::uint16_t lots, std::int32_t price) {
  client::NewOrder order = buy(lots, price);
  order.terms.account = kSeller;
  order.terms.side = Side::Sell;
  return order;
}

Trader::Trader(std::string name, const Stamp& now, const std::string& user, const std::string& password)
    : session({.user = user, .password = password, .boot = boot_id(), .max_in_flight = 1024}, *this),
      name_(std::move(name)),
      now_(now) {}

template <class Message, class Submit>
const Asked& Trader::note(Message& message, RequestKind kind, Submit submit) {
  const std::string label = name_ + std::to_string(asked.size());
  message.tags.client_order_id = FixedText<16>::from(label).value();
  const client::Submission submission = submit();
  if (!submission) throw std::runtime_error("the library did not take request " + label);
  by_id_[submission.id] = &asked.emplace_back(Asked{label, kind});
  return asked.back();
}

const Asked& Trader::ask(client::NewOrder order, std::string_view symbol) {
  return note(order, RequestKind::New, [&] { return session.submit(order, symbol, now_); });
}

const Asked& Trader::ask(client::Change change) {
  return note(change, change.kind, [&] { return session.change(change, now_); });
}

void Trader::command(std::string_view line) {
  if (!session.command(line, now_)) throw std::runtime_error("the library did not take a command");
}

Descriptor Trader::connect() {
  session.connected(now_);
  return wire.open();
}

std::size_t Trader::send(std::size_t most) {
  const std::size_t count = wire.write(session.output().view().substr(0, most));
  session.output().consume(count);
  return count;
}

std::size_t Trader::receive(std::size_t most) {
  if (!session.has_connection()) return 0;
  const std::string bytes = wire.read(most);
  if (!session.input().append(bytes)) throw std::runtime_error("the library's input is full");
  overhear();
  session.poll(now_);
  if (wire.ended()) session.disconnected("the wire has ended", now_);
  if (!session.has_connection()) wire.cut();
  return bytes.size();
}

void Trader::overhear() {
  for (std::string_view rest = session.input().view();;) {
    const native::Frame frame = native::next_frame(rest, native::kMaxGatewayFrameBytes);
    if (frame.status != native::Frame::Status::Whole) return;
    if (frame.type == native::MessageType::Welcome) epoch = frame.as<native::Welcome>().value().epoch;
    if (frame.type == native::MessageType::Report) heard.emplace_back(epoch, frame.as<client::Report>().value());
    rest.remove_prefix(frame.size_bytes);
  }
}

void Trader::on_answer(const client::Report& report, std::string_view /*symbol*/, client::RoundTrip /*trip*/) {
  by_id_.at(report.id)->answers.push_back(report);
}

void Trader::on_done(RequestId /*command*/, bool /*failed*/, std::string_view text) {
  commands_done.emplace_back(text);
}

}  // namespace ordergate::simulation
