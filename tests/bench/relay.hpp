// What the floor and the peer share: a line to the simulator that takes limit orders, and stamps kept in memory.
#pragma once

#include <poll.h>

#include "core/journal/log_file.hpp"
#include "core/platform/clock.hpp"
#include "core/platform/socket_stamps.hpp"
#include "core/platform/waiting.hpp"
#include "core/protocol/tmp/client_session.hpp"
#include "core/protocol/tmp/codec.hpp"

namespace ordergate::bench {

constexpr std::size_t kMaxOrders = 1'200'000;
constexpr std::size_t kBufferBytes = 1 << 20;
constexpr std::size_t kReadBytes = 65536;

inline void await(const Descriptor& socket, short event) {
  pollfd wanted{.fd = socket.get(), .events = event};
  ::poll(&wanted, 1, -1);
}

inline void write_all(const Descriptor& socket, ByteQueue& out) {
  while (!out.empty()) {
    out.consume(send_some(socket.get(), out.view()).value());
    if (!out.empty()) await(socket, POLLOUT);
  }
}

inline bool read_some(const Descriptor& socket, ByteQueue& in) {
  const auto count = receive_some(socket.get(), in.prepare(kReadBytes).first(kReadBytes));
  in.commit(count.value_or(0));
  return count.has_value();
}

struct Stamps {
  Stamp t0, t1, presend, t2, t3;
};

// They are kept apart, so that a relay which takes none of them doesn't touch their memory.
struct KernelStamps {
  WallTime arrived, departed;
};

// After log_on(), one thread may add() and flush() while another calls read_answers().
class RelayLine {
 public:
  void log_on(std::uint16_t port) {
    socket_ = connect_to({"127.0.0.1", port}, std::chrono::seconds(5));
    session_.open(moment());
    hear<tmp::L10>();
    hear<tmp::L30>();
    hear<tmp::L50>();
    write_all(socket_, out_);
  }

  // After log_on(). A departure is matched to its order by the count of bytes.
  void take_kernel_stamps() {
    if (!stamp_arrivals_and_departures(socket_.get())) throw std::runtime_error("the kernel gives no stamps");
    kernel_stamps_.resize(kMaxOrders);
  }
  KernelStamps& kernel_stamps(std::size_t index) { return kernel_stamps_.at(index); }

  // Before any order, in a relay that waits for a standby.
  void take_held_stamps() { held_.resize(kMaxOrders); }
  // The orders added since the last flush() begin that wait now.
  void hold() { std::ranges::fill(std::span(held_).subspan(sent_, added_ - sent_), monotonic_now()); }

  const Descriptor& socket() const { return socket_; }
  // Of the order that is added as number `index`, from 0. T0 and T1 are the caller's to set.
  Stamps& stamps(std::size_t index) { return stamps_.at(index); }

  void add(std::int32_t scaled_price, std::uint16_t lots) {
    request_.ord_id = static_cast<std::uint32_t>(++added_);
    request_.ord_no = OrderNumber::from_rank(request_.ord_id);
    request_.price = scaled_price;
    request_.qty = lots;
    session_.send(request_, began_);
  }

  void flush() {
    const Stamp presend = monotonic_now();
    write_all(socket_, out_);
    const Stamp t2 = monotonic_now();
    for (; sent_ < added_; ++sent_) {
      stamps_[sent_].presend = presend;
      stamps_[sent_].t2 = t2;
    }
  }

  // Calls on_accepted(index) for each answer. False once the connection has ended.
  bool read_answers(const auto& on_accepted) {
    const bool open = read_some(socket_, in_);
    const Stamp t3 = monotonic_now();
    for (tmp::Frame frame; (frame = tmp::next_frame(in_.view())).framing == tmp::Framing::Complete;) {
      if (frame.type != tmp::MessageType::R02) throw std::runtime_error("the exchange did not accept an order");
      stamps_[answered_].t3 = t3;
      on_accepted(answered_++);
      in_.consume(frame.bytes.size());
    }
    if (!kernel_stamps_.empty()) read_departures();
    return open;
  }

  // In the gateway's format, as far as the benchmark reads it.
  void write_log(const std::string& path) const {
    journal::Batch batch;
    std::ignore = moment();  // so that the next reading of the two clocks is quick
    const Moment now = moment();
    for (std::size_t i = 0; i < sent_; ++i) {
      const Stamps& each = stamps_[i];
      const Serial serial{static_cast<std::uint32_t>(i + 1)};
      const Stamp held = held_.empty() ? Stamp{} : held_[i];
      const Stamp dequeued = held_.empty() ? each.presend : held;
      batch.add(journal::Request{.t0 = each.t0, .t1 = each.t1, .dequeued = dequeued, .serial = serial})
          .add(journal::Sent{.presend = each.presend, .t2 = each.t2, .held = held}, bytes_of(serial))
          .add(journal::Event{.at = each.t3, .outcome = {.request = serial, .flags = oms::Outcome::kAnswer}});
      if (kernel_stamps_.empty()) continue;
      batch.add(journal::Arrived{each.t1, now.steady - (now.wall - kernel_stamps_[i].arrived)})
          .add(journal::Departed{each.presend, now.steady - (now.wall - kernel_stamps_[i].departed)});
    }
    journal::LogFile::create(path, 0, batch);
  }

 private:
  static Moment moment() { return {monotonic_now(), wall_now()}; }

  void read_departures() {
    while (const auto departure = next_departure(socket_.get())) {
      const std::size_t orders = departure->bytes / tmp::frame_bytes(tmp::MessageType::R01);
      for (; departed_ < orders; ++departed_) kernel_stamps_[departed_].departed = departure->at;
    }
  }

  template <class Message>
  void hear() {
    write_all(socket_, out_);
    while (tmp::next_frame(in_.view()).framing != tmp::Framing::Complete) {
      await(socket_, POLLIN);
      if (!read_some(socket_, in_)) throw std::runtime_error("the exchange hung up");
    }
    const std::string_view frame = tmp::next_frame(in_.view()).bytes;
    session_.on_link(tmp::decode<Message>(frame).value(), moment());
    in_.consume(frame.size());
  }

  Descriptor socket_;
  std::vector<Stamps> stamps_{kMaxOrders};
  std::vector<KernelStamps> kernel_stamps_;
  std::vector<Stamp> held_;

  alignas(kNoFalseSharing) ByteQueue in_{kBufferBytes};
  std::size_t answered_ = 0;
  std::size_t departed_ = 0;

  alignas(kNoFalseSharing) std::size_t added_ = 0;
  std::size_t sent_ = 0;
  ByteQueue out_{kBufferBytes};
  std::uint32_t last_seq_ = 0;
  tmp::ClientSession session_{{279, 50, 9999, 20}, last_seq_, out_};
  Moment began_ = moment();
  tmp::Request request_{{.ivac_no = 10,
                         .cm_id = 279,
                         .fcm_id = 279,
                         .exec_type = tmp::ExecType::New,
                         .symbol = tmp::text_symbol("XJFL9"),
                         .side = tmp::to_wire(Side::Buy),
                         .pri_type = tmp::to_wire(PriceType::Limit),
                         .pos_eff = 'O'}};
};

}  // namespace ordergate::bench
