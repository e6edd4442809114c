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
constexpr Nanos kLookUpTimeout = 15s;
constexpr std::size_t kMostProblemsTold = 64;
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

}  // namespace

LineReader::LineReader(LineIndex index, const ReceiveContext& context, Meters& meters)
    : context_(context),
      config_(context.config.lines[index]),
      link_{index},
      from_core_(meters.core.lines[index]),
      dialler_(config_.addresses, context.background),
      bulletins_(config_, context.background, meters.line_news[index]),
      back_off_(kFirstBackOff),
      in_(kReadBytes),
      replay_(kReadBytes) {}

void LineReader::on_tick(Stamp now) {
  if (connected_) return;
  if (socket_ || looking_up_) {
    if (now >= act_at_) return fail("cannot connect to " + to_string(dialler_.as_configured()) + ": timed out");
    if (looking_up_) dial(now);
  } else if (now < from_core_.dial_from.get()) {
    back_off_ = kFirstBackOff;
    act_at_ = {};
  } else if (now >= act_at_) {
    ++link_.generation;
    act_at_ = now + kLookUpTimeout;
    dial(now);
  }
}

void LineReader::on_up() {
  back_off_ = kFirstBackOff;
  told_.clear();
  came_up_ = connected_;
  if (came_up_) last_up_on_ = dialler_.place();
}

void LineReader::on(const out::AwaitWritable& request) {
  if (connected_ && request.link.generation == link_.generation) socket_->await_writable();
}

void LineReader::dial(Stamp now) {
  try {
    const std::optional<Address> address = dialler_.address();
    looking_up_ = !address;
    if (!address) return;
    socket_.emplace(
        context_.reactor, context_.host.dial(*address, config_.bind), [this] { on_readable(); },
        [this] { on_writable(); });
  } catch (const std::system_error& error) {
    return fail(error.what(), error.code() == std::errc::connection_refused);
  } catch (const std::runtime_error& error) {
    return fail(error.what());
  }
  act_at_ = now + kConnectTimeout;
  socket_->await_writable();
}

void LineReader::on_writable() {
  if (connected_) return context_.feeder.put_event(in::LineWritable{link_});
  int error = connect_error(socket_->descriptor());
  const int duplicate = error == 0 ? ::fcntl(socket_->descriptor(), F_DUPFD_CLOEXEC, 0) : -1;
  if (duplicate < 0) {
    error = error == 0 ? errno : error;
    return fail(fmt::format("cannot connect to {}: {}", to_string(dialler_.as_configured()),
                            std::generic_category().message(error)),
                error == ECONNREFUSED);
  }
  connected_ = true;
  if (context_.kernel_stamps.wanted() && !stamp_arrivals_and_departures(duplicate)) {
    context_.background.log(Severity::Warning, fmt::format("line {}: stamps.kernel has no effect: {}", config_.name(),
                                                           std::generic_category().message(errno)));
  }
  context_.feeder.put_event(in::LineOpened{link_, duplicate});
  socket_->await_readable();
}

void LineReader::on_readable() {
  errno = 0;  // which the end of the stream leaves as it is
  WallTime arrived;
  const auto count = context_.kernel_stamps.receive(socket_->descriptor(), in_.prepare(tmp::kMaxFrameBytes), arrived);
  if (!count) return close((errno == 0 || errno == ECONNRESET) && in_.empty());
  read_at_ = context_.host.now();
  in_.commit(*count);
  if (!context_.kernel_stamps.wanted()) return decode_input();
  const std::uint64_t reports_before = context_.feeder.position().reports;
  decode_input();
  if (context_.feeder.position().reports != reports_before) context_.kernel_stamps.on_read(read_at_, arrived);
}

[[gnu::flatten, gnu::noinline]] void LineReader::decode_input() {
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
  context_.kernel_stamps.take_departures(socket_->descriptor(), link_);
  if (!held_up_) socket_->await_readable();
}

bool LineReader::forward(std::string_view frame, MessageType type) {
  if (type == MessageType::L41) return forward_replay(tmp::decode<tmp::L41>(frame).value_or(tmp::L41{}));
  if (!context_.feeder.takes_line_message()) return false;
  if (const auto message = decode_link(frame, type)) {
    bulletins_.note(std::visit([](const auto& each) { return each.header; }, *message), frame, read_at_);
    context_.feeder.put_in_order(in::TmpLinkMessage{link_, *message});
  } else {
    forward_report(frame, false);
  }
  return true;
}

void LineReader::forward_report(std::string_view frame, bool replayed) {
  const auto make = [&] {
    in::TmpReport report{link_, read_at_, replayed, tmp::decode_report(frame)};
    bulletins_.note(report.message.header, frame, read_at_);
    return report;
  };
  replayed ? context_.feeder.put_in_order(make()) : context_.feeder.put_report(make);
}

// The exchange may cut its replay into blocks anywhere, so the reports are gathered in a queue of their own.
[[gnu::noinline]] bool LineReader::forward_replay(const tmp::L41& block) {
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
    forward_report(frame.bytes, true);
    replay_.consume(frame.bytes.size());
  }
  context_.feeder.put_in_order(in::TmpLinkMessage{link_, tmp::L41{block.header}});
  block_taken_ = false;
  return true;
}

[[gnu::noinline]] void LineReader::fail(const std::string& problem, bool refused) {
  // Outside the hours it is no cause for alarm, though it may be a first sign of a mistake.
  const bool closed = from_core_.phase.get() == LinePhase::Closed;
  std::string text =
      fmt::format("line {}: {}; {}", config_.name(), problem, closed ? "its system is closed" : "trying again");
  if (told_.size() < kMostProblemsTold && std::ranges::find(told_, text) == told_.end()) {
    context_.background.log(closed ? Severity::Info : Severity::Warning, text);
    told_.push_back(std::move(text));
  }
  close(refused);
}

// The pause comes after the last address, so that a backup is tried as soon as the primary has failed.
void LineReader::close(bool by_exchange) {
  const std::size_t place = dialler_.place();
  if (came_up_) dialler_.back_to_primary();
  const bool has_another = !came_up_ && dialler_.move_on();
  // An address that is not in use may not answer at all, which says nothing of whether the exchange is running. After
  // a roll it isn't known which one was in use, and a refusal by any of them will do.
  turned_away_ = turned_away_ || by_exchange;
  const bool says_nothing = !connected_ && (last_up_on_ ? place != *last_up_on_ : has_another || turned_away_);
  context_.feeder.put_event(in::LineClosed{link_, by_exchange || says_nothing, connected_});
  if (!has_another) turned_away_ = false;
  act_at_ = context_.host.now() + (has_another ? (connected_ ? kFirstBackOff : Nanos{}) : back_off_);
  if (!has_another) back_off_ = std::min(2 * back_off_, kLongestBackOff);
  socket_.reset();
  in_.clear();
  replay_.clear();
  connected_ = held_up_ = block_taken_ = looking_up_ = came_up_ = false;
}

}  // namespace ordergate::gateway
