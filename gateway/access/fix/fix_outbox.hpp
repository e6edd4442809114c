// What goes out on one FIX connection, in order: the messages that the core has numbered, and between them the resends,
// at the pace at which the client reads. Owned by the receive thread.
#pragma once

#include "gateway/access/fix/fix_resend.hpp"
#include "gateway/net/connection.hpp"

namespace ordergate::gateway {

class FixOutbox : public std::enable_shared_from_this<FixOutbox> {
 public:
  FixOutbox(Connection& connection, const FixSessionConfig& session, const ReceiveContext& context, History& history);

  template <class Message>
  void send(const journal::FixEnvelope& envelope, const Message& message, std::uint64_t log_end) {
    header_.seq = envelope.seq;
    header_.sent = envelope.sent;
    log_end_ = log_end;
    fix::Space space;
    put(fix::encode(space, header_, message));
  }

  // As the client asked for it; a `last` of zero is the latest.
  void resend(SeqRange range);
  // The sequence has been reset.
  void forget_resends();
  bool resending() const noexcept { return resend_ != nullptr; }
  void flush();

 private:
  void put(std::string_view message);
  void want(SeqRange range);
  void want_held();
  void go_on();
  void on_page(const Page& page);

  Connection& connection_;
  journal::FixKey key_;
  ReceiveContext context_;
  History& history_;
  fix::Header header_;  // of the latest message
  std::uint64_t log_end_ = 0;

  std::shared_ptr<FixResend> resend_;
  bool page_asked_ = false;
  std::optional<SeqRange> wanted_;  // to be resent after that one
  // During a resend, new messages wait here. If they overflow or grow old, they are resent from the log instead.
  ByteQueue held_{std::size_t{256} << 10U};
  std::uint32_t first_held_ = 0;
  WallTime held_since_;
};

}  // namespace ordergate::gateway
