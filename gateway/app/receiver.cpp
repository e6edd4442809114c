#include "gateway/app/receiver.hpp"

#include "gateway/access/rc/rc_clients.hpp"

namespace ordergate::gateway {
namespace {

constexpr Nanos kTick = std::chrono::milliseconds(50);
constexpr std::size_t kOutputsPerTurn = 2048;
constexpr std::uint32_t kTurnsPerSocketLook = 16;

Transport transport_of(Access access) {
  if (access == Access::NativeTls || access == Access::FixTls) return Transport::Tls;
  return access == Access::SharedMemory ? Transport::SharedMemory : Transport::Tcp;
}

}  // namespace

Receiver::Receiver(const Config& config, SharedRoster roster, Channels& channels, const Services& services, Host& host)
    : channels_(channels),
      notices_(services.notices),
      roster_(std::move(roster)),
      reactor_(channels.receive.doorbell, kTick),
      feeder_(channels),
      kernel_stamps_(config.kernel_stamps, channels.kernel_stamps, host),
      context_{config, roster_, host, reactor_, feeder_, kernel_stamps_, services.background},
      fix_clients_(context_, services.history),
      native_clients_(context_, services.history, services.commands,
                      [this](CommandCall& call) { describe_for_status(call); }),
      gate_(context_) {
  for (std::size_t line = 0; line < config.lines.size(); ++line) {
    lines_.emplace_back(static_cast<LineIndex>(line), context_, channels.meters);
  }
  if (config.rc_listen) {
    rc_clients_ = std::make_unique<RcClients>(context_, services.history);
    protocols_.push_back(rc_clients_.get());
  }
}

Receiver::~Receiver() = default;

ClientProtocol& Receiver::protocol_of(Access access) noexcept {
  if (access == Access::Fix || access == Access::FixTls) return fix_clients_;
  if (access == Access::Rc) return *rc_clients_;
  return native_clients_;
}

void Receiver::use(SharedRoster roster) {
  const SharedRoster before = std::exchange(roster_, std::move(roster));
  for (ClientProtocol* protocol : protocols_) protocol->on_new_roster(*before);
}

void Receiver::listen(Descriptor listener, Access access) {
  gate_.listen(std::move(listener), transport_of(access), protocol_of(access));
}

void Receiver::admit(Accepted accepted, Access access) {
  gate_.admit(std::move(accepted), transport_of(access), protocol_of(access));
}

std::size_t Receiver::poll() {
  std::size_t work = native_clients_.poll_rings();
  work += take_outputs();
  work += channels_.receive.poll();
  work += feeder_.poll();
  work += resume_lines();
  work += poll_clients();
  // A look at the sockets is a system call, which an order in shared memory would have to wait for.
  if (work == 0 && native_clients_.has_rings() && ++turns_ % kTurnsPerSocketLook != 0) return 0;
  work += reactor_.poll();
  if (const Stamp now = context_.host.now(); now >= next_tick_) on_tick(now);
  return work;
}

void Receiver::on_tick(Stamp now) {
  next_tick_ = now + kTick / 2;
  for (LineReader& line : lines_) line.on_tick(now);
  gate_.on_tick(now);
  std::size_t logged_on = 0;
  for (ClientProtocol* protocol : protocols_) {
    protocol->on_tick(now);
    logged_on += protocol->logged_on();
  }
  channels_.meters.clients.set(logged_on);
  channels_.meters.receive_turn.set(now);
}

std::size_t Receiver::take_outputs() {
  std::size_t taken = 0;
  for (; taken < kOutputsPerTurn; ++taken, channels_.outbound.pop()) {
    const Output* output = channels_.outbound.front();
    if (output == nullptr) break;
    std::visit(
        [&]<class Kind>(const Kind& each) {
          if constexpr (std::is_same_v<Kind, notice::Notice> || std::is_same_v<Kind, out::Admitted>) {
            on(each);
          } else if constexpr (std::is_same_v<Kind, out::SlowDown>) {
            for (ClientProtocol* protocol : protocols_) protocol->on(each);
          } else if constexpr (std::is_same_v<Kind, out::AwaitWritable>) {
            lines_[each.link.line].on(each);
          } else if constexpr (std::is_same_v<Kind, out::Report>) {
            native_clients_.on(each);
            if (rc_clients_) rc_clients_->on(each);
          } else if constexpr (std::is_same_v<Kind, out::Taken>) {
            rc_clients_->on(each);
          } else {
            fix_clients_.on(each);
          }
        },
        *output);
  }
  if (taken != 0) channels_.outbound.release();
  return taken;
}

void Receiver::on(const notice::Notice& notice) {
  if (const auto* up = std::get_if<notice::LineUp>(&notice)) lines_[up->line].on_up();
  notices_.write(notice);
}

void Receiver::on(const out::Admitted& admitted) {
  rc_clients_ && rc_clients_->has(admitted.connection) ? rc_clients_->on(admitted) : native_clients_.on(admitted);
}

// The protocol that is polled first gets the room in a nearly full ring, so the protocols take turns at being first.
std::size_t Receiver::poll_clients() {
  const auto after = [&](std::size_t place) { return place + 1 < protocols_.size() ? place + 1 : 0; };
  const std::size_t first = first_protocol_;
  std::size_t work = protocols_[first]->poll();
  if (work != 0) first_protocol_ = after(first);
  for (std::size_t place = after(first); place != first; place = after(place)) work += protocols_[place]->poll();
  return work;
}

void Receiver::describe_for_status(CommandCall& call) {
  call.inbound_depth = channels_.inbound.depth();
  for (const ClientProtocol* protocol : protocols_) protocol->describe(call.sessions);
  for (const LineReader& line : lines_) call.lines.push_back(line.view());
}

std::size_t Receiver::resume_lines() {
  std::size_t resumed = 0;
  for (LineReader& line : lines_) {
    if (!line.held_up() || !feeder_.takes_line_message()) continue;
    line.resume();
    ++resumed;
  }
  return resumed;
}

void Receiver::shut_down(const std::string& reason) {
  while (take_outputs() != 0) poll_clients();
  native_clients_.close_all(reason);
  if (rc_clients_) rc_clients_->close_all(reason);
}

std::vector<KeptRcClient> Receiver::keep_rc_clients() {
  if (!rc_clients_) return {};
  while (take_outputs() != 0) poll_clients();
  return rc_clients_->keep_for_next_day();
}

void Receiver::take_over(std::vector<KeptRcClient> clients) {
  for (KeptRcClient& client : clients) {
    rc_clients_->expect(std::move(client.logon));
    admit(std::move(client.link), Access::Rc);
  }
}

void Receiver::sleep_until(Stamp deadline) {
  feeder_.fetch_ahead();
  Doorbell& doorbell = channels_.receive.doorbell;
  doorbell.prepare_to_sleep();
  const bool line_waits = std::ranges::any_of(lines_, &LineReader::held_up);
  if (line_waits || feeder_.holds_events() || std::ranges::any_of(protocols_, &ClientProtocol::any_held_up)) {
    channels_.receiver_held_up.exchange(true, std::memory_order_acq_rel);
  }
  const bool has_work =
      channels_.outbound.front() != nullptr || channels_.receive.waiting() || feeder_.can_move_events() ||
      std::ranges::any_of(protocols_, &ClientProtocol::has_work) || (line_waits && feeder_.takes_line_message()) ||
      (context_.config.core_inline && channels_.core.waiting()) || !native_clients_.prepare_to_sleep();
  has_work ? doorbell.stay_awake() : reactor_.sleep_until(deadline);
  native_clients_.stay_awake();
  turns_ = kTurnsPerSocketLook - 1;
}

}  // namespace ordergate::gateway
