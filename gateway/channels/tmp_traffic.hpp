// What passes between the two halves of venue/tmp: the receive thread reads a line, and the core writes to it.
#pragma once

#include "core/protocol/tmp/client_session.hpp"
#include "gateway/channels/ids.hpp"

namespace ordergate::gateway {
namespace in {

// The core owns `socket`, a dup() of the receive thread's, so neither can find its number reused by the other.
struct LineOpened {
  LineLink link;
  int socket = -1;
};

// Also when an attempt to connect fails.
struct LineClosed {
  LineLink link;
  bool by_exchange = false;  // it hung up, or refused the connection
  bool had_connected = false;
};

struct LineWritable {
  LineLink link;
};

struct TmpLinkMessage {
  LineLink link;
  tmp::LinkMessage message;
};

struct TmpReport {
  LineLink link;
  Stamp t3;
  bool replayed = false;
  tmp::Report message;
};

// The kernel has handed the connection's first `bytes` to the device. The count wraps.
struct BytesDeparted {
  LineLink link;
  std::uint32_t bytes = 0;
  Stamp at;
};

}  // namespace in

namespace out {

struct AwaitWritable {
  LineLink link;
};

}  // namespace out
}  // namespace ordergate::gateway
