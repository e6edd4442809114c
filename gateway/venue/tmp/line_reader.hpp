// The receive thread's end of one exchange line: it connects when the core allows, with back-off, and reads and decodes
// what comes. The core writes to the line. Owned by the receive thread.
#pragma once

#include "gateway/channels/commands.hpp"
#include "gateway/venue/tmp/bulletins.hpp"
#include "gateway/venue/tmp/dialler.hpp"

namespace ordergate::gateway {

class LineReader {
 public:
  LineReader(LineIndex index, const ReceiveContext& context, Meters& meters);

  void on_tick(Stamp now);
  void on_up();
  void on(const out::AwaitWritable& request);

  // It has stopped reading, because the inbound ring was full.
  bool held_up() const noexcept { return held_up_; }
  void resume() { decode_input(); }

  LineView view() const { return {to_string(dialler_.as_configured()), bulletins_.latest()}; }

 private:
  void dial(Stamp now);
  void on_writable();
  void on_readable();
  void decode_input();
  // False if it has to wait for room in the ring.
  bool forward(std::string_view frame, tmp::MessageType type);
  bool forward_replay(const tmp::L41& block);
  void forward_report(std::string_view frame, bool replayed);
  void fail(const std::string& problem, bool refused = false);
  void close(bool by_exchange);

  ReceiveContext context_;
  const LineConfig& config_;
  LineLink link_;
  std::optional<Watch> socket_;
  const LineMeters& from_core_;
  Dialler dialler_;
  Bulletins bulletins_;
  bool looking_up_ = false;
  std::optional<std::size_t> last_up_on_;  // a place among the configured addresses
  bool turned_away_ = false;               // by an address of this round
  bool came_up_ = false;                   // on this connection
  bool connected_ = false;
  bool held_up_ = false;
  Stamp act_at_;  // when to dial, or to give up on dialling
  Nanos back_off_;
  std::vector<std::string> told_;  // the problems that have been logged since the line was last up
  ByteQueue in_;
  Stamp read_at_;
  ByteQueue replay_;
  bool block_taken_ = false;  // the data of the L41 at the front of in_ is in replay_
};

}  // namespace ordergate::gateway
