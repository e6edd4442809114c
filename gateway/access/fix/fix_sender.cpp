#include "gateway/access/fix/fix_sender.hpp"

#include "core/protocol/fix/echo.hpp"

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

void FixSender::send(const FixPeer& peer, const fix::Report& report, const fix::ReportDetail& detail) noexcept {
  static_assert(sizeof detail == journal::FixReport::kMostTextBytes);
  fix::DetailedReport message{report, detail};
  fix::Echo& echo = message.detail.echo;
  if (peer.config->leg_groups) {
    if ((report.flags & fix::Report::kCombination) != 0) message.report.flags |= fix::Report::kLegGroup;
  } else if (!echo.empty()) {
    const fix::EchoParts parts = fix::EchoParts::of(detail.echo.view());
    if (parts.repeats_a_tag()) echo = fix::EchoParts{parts.address, parts.session}.joined();
  }
  const journal::FixReport record{{context_.clock.moment().wall, peer.config->key, peer.state.next_out},
                                  std::bit_cast<decltype(record.message)>(message.report)};
  context_.journal.write(record,
                         bytes_of(message.detail).substr(0, offsetof(fix::ReportDetail, echo) + echo.view().size()));
  if (peer.connection == ConnectionId{}) return;
  const out::FixReport output{{peer.connection, peer.index}, context_.journal.end(), record.envelope, message};
  context_.outbox.put_made_by([&] { return out::FixReportInRing(output, echoes_); });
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
