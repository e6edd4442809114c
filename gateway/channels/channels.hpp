// The rings, mailboxes and flags between the gateway's threads.
#pragma once

#include "gateway/channels/inbound.hpp"
#include "gateway/channels/mailbox.hpp"
#include "gateway/channels/meters.hpp"
#include "gateway/channels/notices.hpp"
#include "gateway/channels/reports.hpp"
#include "gateway/channels/standby_gate.hpp"

namespace ordergate::gateway {

// From the core to the receive thread. Nothing is published before its records are committed.
using Output = std::variant<out::Report, out::Admitted, out::SlowDown, notice::Notice, out::AwaitWritable,
                            out::FixAdmitted, out::FixReportInRing, out::FixNotice, out::Taken>;
static_assert(sizeof(Output) <= 5 * 64, "every report pays for the size of a slot");

// From the main thread's watch to the core, which alone appends to the log.
using Observation = std::variant<journal::Stall, journal::Usage>;

// From the receive thread to the core, with stamps.kernel.
using KernelStamp = std::variant<journal::Arrived, in::BytesDeparted>;

class Cluster;

struct Channels {
  static constexpr std::size_t kRingSlots = Inbound::kSlots;

  explicit Channels(bool core_inline) : core(core_inline ? receive_doorbell : core_doorbell) {}

  Doorbell core_doorbell;
  Doorbell receive_doorbell{Doorbell::Kind::EventFd};
  Doorbell service_doorbell;
  Inbound inbound;
  SpscRing<Output> outbound{kRingSlots, huge_page_memory()};
  SpscRing<Observation> observations{64};
  SpscRing<KernelStamp> kernel_stamps{4096};
  Mailbox core;
  Mailbox receive{receive_doorbell};
  Mailbox service{service_doorbell};
  Meters meters;
  // Both are null in a single gateway.
  Cluster* cluster = nullptr;
  std::unique_ptr<StandbyGate> gate;

  // Set by the core while the exchange isn't taking what we send. The receive thread then takes no more requests.
  alignas(kNoFalseSharing) std::atomic<bool> congested{false};
  // Set by the receive thread before it sleeps on input that didn't fit, and cleared by the core when it has made room.
  // Both exchange it, so either the receive thread sees the room or the core sees the flag and wakes it.
  alignas(kNoFalseSharing) std::atomic<bool> receiver_held_up{false};
};

}  // namespace ordergate::gateway
