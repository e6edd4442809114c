#include "gateway/venue/tmp/line_reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <system_error>

#include "core/protocol/tmp/codec.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using tmp::MessageType;

constexpr Nanos kFirstBackOff = 100ms;
constexpr Nanos kLongestBackOff = 3s;
constexpr Nanos kConnectTimeout = 3s;
constexpr std::size_t kReadBytes = 2 * tmp::kMaxFrameBytes;

template <class Message>
std::optional<tmp::LinkMessage> decode_as(std::string_view frame) noexcept {
  const auto message = tmp::decode<Message>(frame);
  return message ? std::optional<tmp::LinkMessage>(*message) : std::nullopt;
}

std::optional<tmp::LinkMessage> decode_link(std::string_view frame, MessageType type) noexcept {
  switch (type) {
    case MessageType::L10:
      return decode_as<tmp::L10>(frame);
    case MessageType::L30:
      return decode_as<tmp::L30>(frame);
    case MessageType::L50:
      return decode_as<tmp::L50>(frame);
    case MessageType::R04:
      return decode_as<tmp::R04>(frame);
    case MessageType::R05:
      return decode_as<tmp::R05>(frame);
    default:
      return std::nullopt;
  }
}

// A message of a type that we don't know is passed on as an empty report, so that its MsgSeqNum still counts.
tmp::Report decode_report(std::string_view frame) noexcept {
  if (const auto report = tmp::decode<tmp::Report>(frame)) return *report;
  tmp::Report nothing;
  nothing.header = tmp::decode_header(frame).value_or(tmp::Header{});
  return nothing;
}

}  // namespace

LineReader::LineReader(LineIndex index, const ReceiveContext& context, Published<std::size_t>& dialled)
    : context_(context),
      config_(context.config.lines[index]),
      link_{index},
      dialled_(dialled),
      back_off_(kFirstBackOff),
      in_(kReadBytes),
      replay_(kReadBytes) {}

void LineReader::on_tick(Stamp now) {
  if (connected_ || now < act_at_) return;
  socket_ ? fail("cannot connect to " + to_string(address()) + ": timed out") : dial();
}

void LineReader::on_up() {
  back_off_ = kFirstBackOff;
  last_problem_.clear();
}

void LineReader::stop() {
  close();
  act_at_ = kNever;
}

void LineReader::on(const out::AwaitWritable& request) {
  if (connected_ && request.link.generation == link_.generation) socket_->await_writable();
}

const Address& LineReader::address() const { return config_.addresses[dialled_.get()]; }

void LineReader::dial() {
  ++link_.generation;
  try {
    socket_.emplace(
        context_.reactor, context_.host.dial(address()), [this] { on_readable(); }, [this] { on_writable(); });
  } catch (const std::runtime_error& error) {
    return fail(error.what());
  }
  act_at_ = context_.host.now() + kConnectTimeout;
  socket_->await_writable();
}

void LineReader::on_writable() {
  if (connected_) return context_.feeder.put_event(in::LineWritable{link_});
  int error = connect_error(socket_->descriptor());
  const int duplicate = error == 0 ? ::fcntl(socket_->descriptor(), F_DUPFD_CLOEXEC, 0) : -1;
  if (duplicate < 0) {
    error = error == 0 ? errno : error;
    return fail(fmt::format("cannot connect to {}: {}", to_string(address()), std::generic_category().message(error)));
  }
  connected_ = true;
  context_.feeder.put_event(in::LineOpened{link_, duplicate});
  socket_->await_readable();
}

void LineReader::on_readable() {
  const auto count = receive_some(socket_->descriptor(), in_.prepare(tmp::kMaxFrameBytes));
  read_at_ = context_.host.now();
  if (!count) return close();
  in_.commit(*count);
  decode_input();
}

void LineReader::decode_input() {
  tmp::Frame frame = tmp::next_frame(in_.view());
  for (; frame.framing == tmp::Framing::Complete && forward(frame.bytes, frame.type);
       frame = tmp::next_frame(in_.view())) {
    in_.consume(frame.bytes.size());
  }
  context_.feeder.publish();
  if (!connected_) return;
  held_up_ = frame.framing == tmp::Framing::Complete;
  if (frame.framing == tmp::Framing::BadChecksum) return fail("the exchange sent a message with a wrong checksum");
  if (frame.framing == tmp::Framing::BadLength) return fail("the exchange sent a message with a wrong length");
  if (!held_up_) socket_->await_readable();
}

bool LineReader::forward(std::string_view frame, MessageType type) {
  if (type == MessageType::L41) return forward_replay(tmp::decode<tmp::L41>(frame).value_or(tmp::L41{}));
  if (!context_.feeder.takes_line_message()) return false;
  if (const auto message = decode_link(frame, type)) {
    context_.feeder.put(in::TmpLinkMessage{link_, *message});
  } else {
    context_.feeder.put(in::TmpReport{link_, read_at_, false, decode_report(frame)});
  }
  return true;
}

// The exchange may cut its replay into blocks anywhere, so the reports are gathered in a queue of their own.
bool LineReader::forward_replay(const tmp::L41& block) {
  // There is room: at most a part of one message is left from the block before.
  if (!std::exchange(block_taken_, true)) std::ignore = replay_.append(block.data);
  for (;;) {
    if (!context_.feeder.takes_line_message()) return false;
    const tmp::Frame frame = tmp::next_frame(replay_.view());
    if (frame.framing == tmp::Framing::Incomplete) break;
    if (frame.framing != tmp::Framing::Complete) {
      fail("the exchange's replay holds a garbled message");
      return false;
    }
    context_.feeder.put(in::TmpReport{link_, read_at_, true, decode_report(frame.bytes)});
    replay_.consume(frame.bytes.size());
  }
  context_.feeder.put(in::TmpLinkMessage{link_, tmp::L41{block.header}});
  block_taken_ = false;
  return true;
}

void LineReader::fail(const std::string& problem) {
  if (problem != std::exchange(last_problem_, problem)) {
    context_.background.log(Severity::Warning, fmt::format("line {}: {}; trying again", config_.name(), problem));
  }
  if (!connected_) dialled_.set((dialled_.get() + 1) % config_.addresses.size());
  close();
}

void LineReader::close() {
  socket_.reset();
  in_.clear();
  replay_.clear();
  connected_ = held_up_ = block_taken_ = false;
  context_.feeder.put_event(in::LineClosed{link_});
  act_at_ = context_.host.now() + back_off_;
  back_off_ = std::min(2 * back_off_, kLongestBackOff);
}

}  // namespace ordergate::gateway
