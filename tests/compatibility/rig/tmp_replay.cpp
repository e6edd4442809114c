#include "tests/compatibility/rig/tmp_replay.hpp"

#include <poll.h>
#include <sys/socket.h>

#include "core/platform/clock.hpp"
#include "core/platform/socket.hpp"
#include "core/protocol/tmp/codec.hpp"

namespace ordergate::test {
namespace {

constexpr std::uint16_t kFcmId = 279;
constexpr std::uint16_t kSessionId = 50;
constexpr std::uint32_t kLinePassword = 9999;
constexpr std::uint8_t kDayFutures = 20;

class TmpLine {
 public:
  explicit TmpLine(std::uint16_t port) : socket_(connect_to({"127.0.0.1", port}, Process::kPatience)) {}

  void write(std::string_view bytes) {
    if (send_some(socket_.get(), bytes) != bytes.size()) throw std::runtime_error("the exchange takes no more");
  }

  template <class Message>
  void send(Message message) {
    message.header.msg_time = tmp::MsgTime::from(wall_now());
    message.header.session_fcm_id = kFcmId;
    message.header.session_id = kSessionId;
    std::array<char, tmp::kMaxLinkBytes> bytes{};
    write({bytes.data(), tmp::encode(bytes, message)});
  }

  // Skips all other messages.
  template <class Message>
  Message read() {
    for (;;) {
      const tmp::Frame frame = tmp::next_frame(in_);
      if (frame.framing != tmp::Framing::Complete) {
        if (!receive()) throw std::runtime_error("the exchange closed the line");
        continue;
      }
      const auto message = tmp::decode<Message>(frame.bytes);
      in_.erase(0, frame.bytes.size());
      if (message) return *message;
    }
  }

  // Returns once the exchange has closed its end too.
  void hang_up() {
    ::shutdown(socket_.get(), SHUT_WR);
    while (receive()) in_.clear();
  }

 private:
  bool receive() {
    pollfd wanted{.fd = socket_.get(), .events = POLLIN};
    const auto patience_ms = static_cast<int>(std::chrono::milliseconds(Process::kPatience).count());
    if (::poll(&wanted, 1, patience_ms) != 1) throw std::runtime_error("the exchange stayed silent");
    std::array<char, 4096> bytes{};
    const auto count = receive_some(socket_.get(), bytes);
    in_.append(bytes.data(), count.value_or(0));
    return count.has_value();
  }

  Descriptor socket_;
  std::string in_;
};

}  // namespace

void replay_to_exchange(const Rig& rig, std::string_view requests) {
  TmpLine line(rig.exchange_port);
  line.send(tmp::L10{});
  line.read<tmp::L10>();
  line.send(tmp::L20{});
  const std::uint16_t append_no = line.read<tmp::L30>().append_no;
  line.send(tmp::L40{.append_no = append_no,
                     .fcm_id = kFcmId,
                     .session_id = kSessionId,
                     .system_type = kDayFutures,
                     .ap_code = tmp::kApCodeFullReports,
                     .key_value = tmp::key_value(append_no, kLinePassword)});
  line.read<tmp::L50>();
  line.send(tmp::L60{});
  line.write(requests);
  line.send(tmp::R04{});  // its answer comes behind the reports
  line.read<tmp::R05>();
  line.hang_up();
}

}  // namespace ordergate::test
