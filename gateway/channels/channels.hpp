// The rings, mailboxes and flags between the gateway's threads.
#pragma once

#include "core/platform/mapping.hpp"
#include "gateway/channels/fix_traffic.hpp"
#include "gateway/channels/mailbox.hpp"
#include "gateway/channels/meters.hpp"
#include "gateway/channels/notices.hpp"
#include "gateway/channels/reports.hpp"
#include "gateway/channels/requests.hpp"
#include "gateway/channels/tmp_traffic.hpp"

namespace ordergate::gateway {

// From the receive thread to the core, in one total order.
using Input =
    std::variant<in::NewOrder, in::Change, in::Logon, in::Logoff, in::TmpReport, in::TmpLinkMessage, in::LineOpened,
                 in::LineClosed, in::LineWritable, in::FixLogon, in::FixRequest, in::FixNotice>;

// From the core to the receive thread. Nothing is published before its records are committed.
using Output = std::variant<out::Report, out::Admitted, out::SlowDown, notice::Notice, out::AwaitWritable,
                            out::FixAdmitted, out::FixReport, out::FixNotice>;

// From the main thread's watch to the core, which alone appends to the log.
using Observation = std::variant<journal::Stall, journal::Usage>;

struct Channels {
  static constexpr std::size_t kRingSlots = 16384;
  // Requests may fill this much of the inbound ring. The rest is for the exchange, so its reports always get through.
  static constexpr std::size_t kRequestSlots = kRingSlots / 2;

  explicit Channels(bool core_inline) : core(core_inline ? receive_doorbell : core_doorbell) {}

  Doorbell core_doorbell;
  Doorbell receive_doorbell{Doorbell::Kind::EventFd};
  Doorbell service_doorbell;
  SpscRing<Input> inbound{kRingSlots, huge_page_memory()};
  SpscRing<Output> outbound{kRingSlots, huge_page_memory()};
  SpscRing<Observation> observations{64};
  Mailbox core;
  Mailbox receive{receive_doorbell};
  Mailbox service{service_doorbell};
  Meters meters;

  // Set by the core while the exchange isn't taking what we send. The receive thread then takes no more requests.
  alignas(kNoFalseSharing) std::atomic<bool> congested{false};
  // Set by the receive thread while it has input that didn't fit. The core then wakes it when it has made room.
  alignas(kNoFalseSharing) std::atomic<bool> receiver_held_up{false};
};

}  // namespace ordergate::gateway
