#include "tests/e2e/rig/raw_fix.hpp"

#include <poll.h>

#include <numeric>

#include "core/base/text.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"
#include "tests/support/process.hpp"

namespace ordergate::test {
namespace {

constexpr char kSoh = '\x01';
constexpr std::string_view kBegin = "8=FIX.4.4\0019=";
constexpr std::size_t kTrailerBytes = 7;
constexpr std::size_t kReadBytes = 65536;

std::string three_digits(std::uint64_t number) { return std::to_string(1000 + number % 1000).substr(1); }

// 0 unless the bytes begin with a whole message.
std::size_t message_size(std::string_view bytes) {
  const std::size_t end = bytes.find(kSoh, kBegin.size());
  if (end == std::string_view::npos) return 0;
  const auto length = parse_integer<std::size_t>(bytes.substr(kBegin.size(), end - kBegin.size()));
  if (!bytes.starts_with(kBegin) || !length) throw std::runtime_error("not FIX: " + escaped(bytes.substr(0, 80)));
  const std::size_t size = end + 1 + *length + kTrailerBytes;
  return size <= bytes.size() ? size : 0;
}

}  // namespace

std::string_view fix_field(std::string_view message, int tag) {
  const std::string name = kSoh + std::to_string(tag) + '=';
  const std::size_t at = message.find(name);
  if (at == std::string_view::npos) return {};
  message.remove_prefix(at + name.size());
  return message.substr(0, message.find(kSoh));
}

RawFix::RawFix(std::uint16_t port, std::string comp_id)
    : socket_(connect_to({"127.0.0.1", port}, Process::kPatience)), comp_id_(std::move(comp_id)) {}

std::string_view RawFix::frame(std::string_view type, std::string_view fields) {
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(wall_now()).time_since_epoch().count();
  if (std::exchange(second_, ms / 1000) != ms / 1000) {
    std::tm utc{};
    second_text_.resize(32);
    second_text_.resize(std::strftime(second_text_.data(), 32, "%Y%m%d-%H:%M:%S.", ::gmtime_r(&second_, &utc)));
  }
  body_.clear();
  body_.append("35=").append(type).append("|49=").append(comp_id_).append("|56=ORDERGATE|34=");
  body_.append(std::to_string(next_seq++)).append("|52=").append(second_text_);
  body_.append(three_digits(static_cast<std::uint64_t>(ms))).append("|").append(fields);
  message_.clear();
  message_.append(kBegin).append(std::to_string(body_.size())).append("|").append(body_);
  std::ranges::replace(message_, '|', kSoh);
  const auto sum = static_cast<std::uint8_t>(std::accumulate(message_.begin(), message_.end(), 0));
  return message_.append("10=").append(three_digits(sum)).append(1, kSoh);
}

void RawFix::write(std::string_view bytes) {
  for (;;) {
    const auto count = send_some(socket_.get(), bytes);
    if (!count) throw std::runtime_error("the FIX connection has ended");
    bytes.remove_prefix(*count);
    if (bytes.empty()) return;
    if (!await(in_.room() >= kReadBytes ? POLLIN | POLLOUT : POLLOUT, Process::kPatience)) {
      throw std::runtime_error("the FIX connection takes no more");
    }
    if (in_.room() >= kReadBytes) receive();
  }
}

std::optional<std::string_view> RawFix::poll(Nanos patience) {
  std::size_t size = 0;
  while ((size = message_size(in_.view())) == 0) {
    if (ended_ || !await(POLLIN, patience)) return std::nullopt;
    receive();
  }
  const std::string_view message = in_.view().substr(0, size);
  in_.consume(size);
  return message;
}

std::string RawFix::read() {
  const auto message = poll(Process::kPatience);
  if (!message) throw std::runtime_error(ended_ ? "the FIX connection has ended" : "no FIX message came");
  return std::string(*message);
}

bool RawFix::await(short events, Nanos patience) const {
  pollfd wanted{.fd = socket_.get(), .events = events};
  const timespec limit{patience.count() / 1'000'000'000, patience.count() % 1'000'000'000};
  return ::ppoll(&wanted, 1, &limit, nullptr) == 1;
}

void RawFix::receive() {
  const auto count = receive_some(socket_.get(), in_.prepare(kReadBytes).first(kReadBytes));
  in_.commit(count.value_or(0));
  ended_ = !count;
}

}  // namespace ordergate::test
