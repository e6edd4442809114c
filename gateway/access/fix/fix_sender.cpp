#include "gateway/access/fix/fix_sender.hpp"

namespace ordergate::gateway {

FixSender::FixSender(EngineContext& context) : context_(context) {
  peers_.reserve(ReferenceData::kMaxFixSessions);
  follow_reference();
}

void FixSender::follow_reference() noexcept {
  const std::vector<FixSessionConfig>& sessions = context_.state.reference().fix_sessions;
  for (std::size_t i = 0; i < sessions.size(); ++i) {
    if (i == peers_.size()) peers_.push_back({nullptr, context_.state.fix()->sessions()[i], static_cast<FixIndex>(i)});
    peers_[i].config = &sessions[i];
    assert(peers_[i].state.key == sessions[i].key);
  }
}

void FixSender::send(const FixPeer& peer, const fix::Report& report) noexcept {
  if ((report.flags & fix::Report::kCombination) == 0 || !peer.config->leg_groups) return log_and_post(peer, report);
  fix::Report with_group = report;
  with_group.flags |= fix::Report::kLegGroup;
  log_and_post(peer, with_group);
}

void FixSender::log_and_post(const FixPeer& peer, const fix::Report& report) noexcept {
  const journal::FixReport record{{context_.clock.moment().wall, peer.config->key, peer.state.next_out},
                                  std::bit_cast<decltype(record.message)>(report)};
  context_.journal.write(record);
  if (peer.connection == ConnectionId{}) return;
  context_.outbox.put(out::FixReport{{peer.connection, peer.index}, context_.journal.end(), record.envelope, report});
}

void FixSender::send(FixPeer& peer, const fix::Notice& notice, std::uint32_t next_in) noexcept {
  assert(peer.connection != ConnectionId{});
  const std::uint32_t seq = fix::resets_sequence(notice) ? 1 : peer.state.next_out;
  const journal::FixNotice record{
      .envelope = {context_.clock.moment().wall, peer.config->key, fix::is_message(notice) ? seq : 0},
      .next_in = next_in,
      .message = fix::store(notice)};
  context_.journal.write(record,
                         std::holds_alternative<fix::Logon>(notice) ? peer.config->comp_id : std::string_view());
  context_.outbox.put(out::FixNotice{{peer.connection, peer.index}, context_.journal.end(), record.envelope, notice});
  if (std::holds_alternative<fix::Logout>(notice)) peer.connection = {};
}

}  // namespace ordergate::gateway
