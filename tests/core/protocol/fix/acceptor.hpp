// A Session with the least owner that it needs: one that feeds it a stream, and numbers and encodes its answers.
#pragma once

#include "core/protocol/fix/encode.hpp"
#include "core/protocol/fix/frame.hpp"
#include "core/protocol/fix/session.hpp"
#include "tests/core/protocol/fix/text.hpp"

namespace ordergate::fix {

inline constexpr WallTime kMorning = std::chrono::sys_days(std::chrono::January / 4 / 2027) + std::chrono::hours(1);

class Acceptor : Session::Owner {
 public:
  struct Taken {
    std::uint32_t seq;
    Request request;
    int resets;  // of the sequence, before it
  };

  explicit Acceptor(std::uint32_t expected = 1) : session("ORDERGATE", "DEMO", expected, *this) {}

  void receive(std::string_view bytes) {
    input_ += bytes;
    while (!session.ended()) {
      if (session.has_due()) {
        session.take_due(moment);
        continue;
      }
      const Frame frame = next_frame(input_);
      if (frame.status == Frame::Status::Incomplete) return;
      if (frame.status == Frame::Status::Whole) session.take(frames.emplace_back(frame.bytes), moment);
      input_.erase(0, frame.bytes.size());
    }
  }

  void pass(Nanos time) {
    moment = {moment.steady + time, moment.wall + time};
    session.on_time(moment.steady);
  }

  Session session;
  Moment moment{Stamp(std::chrono::hours(1)), kMorning};
  std::vector<std::string> frames;  // the whole ones
  std::vector<Taken> taken;
  std::vector<std::string> sent;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> resends;  // that the client has asked for

 private:
  void on_request(const Request& request) override { taken.push_back({session.expected() - 1, request, resets_}); }

  void on_notice(const Notice& notice) override {
    if (const auto* wanted = std::get_if<ResendWanted>(&notice)) {
      resends.emplace_back(wanted->begin_seq, wanted->end_seq);
      return;
    }
    if (resets_sequence(notice)) ++resets_;
    seq_ = resets_sequence(notice) ? 1 : seq_ + 1;
    Space space;
    sent.emplace_back(encode(space, {"ORDERGATE", "DEMO", seq_, moment.wall}, notice));
    session.on_sent(moment.steady);
  }

  std::string input_;
  std::uint32_t seq_ = 0;
  int resets_ = 0;
};

}  // namespace ordergate::fix
