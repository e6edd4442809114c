// What passes between the two halves of access/fix: the receive thread reads and writes the text, and the core numbers
// and logs every message.
#pragma once

#include "core/protocol/fix/notice.hpp"
#include "core/protocol/fix/request.hpp"
#include "gateway/channels/echo_aside.hpp"
#include "gateway/channels/ids.hpp"
#include "gateway/config/config.hpp"

namespace ordergate::gateway {

// One connection of a FIX session.
struct FixLink {
  ConnectionId connection{};
  FixIndex index = 0;
};

namespace in {

// The password has been checked. The connection ends with a Logoff.
struct FixLogon {
  FixLink link;
  bool other_clock = false;
  FixedText<64> peer;
};

struct FixRequest {
  static auto& echo_in(auto& self) noexcept { return self.request.echo; }

  FixLink link;
  Stamp t1;
  std::uint32_t next_in = 0;  // the client's next MsgSeqNum
  std::uint16_t ahead = 0;
  bool coarse_t0 = false;
  fix::Request request;
};
using FixRequestInRing = EchoAside<FixRequest, offsetof(FixRequest, request.echo)>;

// The core numbers it, logs it and hands it back.
struct FixNotice {
  FixLink link;
  std::uint32_t next_in = 0;
  fix::Notice notice;
};

}  // namespace in

namespace out {

// A session of zero refuses the logon, or later ends the connection, because the log is full.
struct FixAdmitted {
  FixLink link;
  SessionId session{};
  std::uint32_t next_in = 0;
  std::uint32_t next_out = 0;
};

template <class Message>
struct FixMessage {
  static auto& echo_in(auto& self) noexcept { return self.message.detail.echo; }

  FixLink link;
  std::uint64_t log_end = 0;  // just past its record
  journal::FixEnvelope envelope;
  Message message;
};
using FixReport = FixMessage<fix::DetailedReport>;
using FixReportInRing = EchoAside<FixReport, offsetof(FixReport, message.detail.echo)>;
using FixNotice = FixMessage<fix::Notice>;

}  // namespace out
}  // namespace ordergate::gateway
