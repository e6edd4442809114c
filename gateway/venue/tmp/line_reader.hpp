// The receive thread's end of one exchange line: it connects, with back-off, and reads and decodes what comes.
// The core writes to the line. Owned by the receive thread.
#pragma once

#include "gateway/net/context.hpp"

namespace ordergate::gateway {

class LineReader {
 public:
  LineReader(LineIndex index, const ReceiveContext& context, Published<std::size_t>& dialled);

  void on_tick(Stamp now);
  void on_up();
  // The core has stopped the line for good.
  void stop();
  void on(const out::AwaitWritable& request);

  // It has stopped reading, because the inbound ring was full.
  bool held_up() const noexcept { return held_up_; }
  void resume() { decode_input(); }

 private:
  const Address& address() const;
  void dial();
  void on_writable();
  void on_readable();
  void decode_input();
  // False if it has to wait for room in the ring.
  bool forward(std::string_view frame, tmp::MessageType type);
  bool forward_replay(const tmp::L41& block);
  void fail(const std::string& problem);
  void close();

  ReceiveContext context_;
  const LineConfig& config_;
  LineLink link_;
  std::optional<Watch> socket_;
  Published<std::size_t>& dialled_;  // a dial that fails moves on to the host's next address
  bool connected_ = false;
  bool held_up_ = false;
  Stamp act_at_;  // when to dial, or to give up on dialling
  Nanos back_off_;
  std::string last_problem_;
  ByteQueue in_;
  Stamp read_at_;
  ByteQueue replay_;
  bool block_taken_ = false;  // the data of the L41 at the front of in_ is in replay_
};

}  // namespace ordergate::gateway
