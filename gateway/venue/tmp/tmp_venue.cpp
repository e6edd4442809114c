#include "gateway/venue/tmp/tmp_venue.hpp"

#include "gateway/venue/tmp/tmp_translation.hpp"

namespace ordergate::gateway {
namespace {

using News = tmp::ClientSession::News;
using Why = notice::LineDown::Why;

// Trying again with the same credentials can't succeed, and three failures lock the line.
bool is_lasting_refusal(std::uint32_t status) noexcept {
  return status == tmp::status::kBadKeyValue || status == tmp::status::kBadSessionFcmId ||
         status == tmp::status::kBadApCode || status == tmp::status::kBadSystemType;
}

}  // namespace

TmpLines::TmpLines(EngineContext& context, Host& host) {
  while (size() < context.config.lines.size()) emplace_back(static_cast<LineIndex>(size()), context, host);
}

VenueLines TmpLines::ports() {
  VenueLines ports;
  for (TmpLine& line : *this) ports.push_back(&line);
  return ports;
}

void TmpVenue::on(const in::LineOpened& input) noexcept {
  TmpLine& line = lines_[input.link.line];
  line.open(Descriptor(input.socket), input.link.generation);
  if (!supervisor_.on_connected(line.index())) line.close();
}

void TmpVenue::on(const in::LineClosed& input) noexcept {
  const TmpLine& line = lines_[input.link.line];
  line.is_current(input.link) ? drop(line, Why::ConnectionEnded) : supervisor_.on_attempt_ended(line.index());
}

void TmpVenue::on(const in::LineWritable& input) noexcept {
  if (TmpLine& line = lines_[input.link.line]; line.is_current(input.link)) line.on_writable();
}

void TmpVenue::on(const in::TmpLinkMessage& input) noexcept {
  TmpLine& line = lines_[input.link.line];
  if (line.is_current(input.link)) react(line, line.session().on_link(input.message, context_.clock.moment()));
}

void TmpVenue::on(const in::TmpReport& input) noexcept {
  TmpLine& line = lines_[input.link.line];
  if (!line.is_current(input.link) || !supervisor_.can_take_report(line.index())) return;
  const tmp::Report& message = input.message;
  if (const News news = line.session().on_report(message.header, context_.clock.latest()); news != News::None) {
    return react(line, news);
  }
  VenueReport report = to_venue_report(input);
  if (message.ord_no.valid() && context_.state.book().find(message.ord_no) == nullptr) {
    report.revealed = order_revealed_by(message, line.config());
  }
  supervisor_.on_report(report);
}

void TmpVenue::react(TmpLine& line, News news) noexcept {
  switch (news) {
    case News::None:
    case News::Repeat:
      return;
    case News::LoggedOn:
      return supervisor_.on_logged_on(line.index());
    case News::Restarted:
      return on_restarted(line);
    case News::Refused:
      return on_refused(line);
    case News::OutOfTurn:
      return drop(line, Why::OutOfTurn);
    case News::Gap:
      context_.outbox.notify(notice::ReportsMissed{line.index(), line.session().detail(), line.received_seq()});
      return supervisor_.on_lost(line.index());
    case News::Behind:
      return supervisor_.on_exchange_reset(line.index(), line.session().detail(), line.received_seq());
    case News::Silent:
      return drop(line, Why::Silent);
    case News::LogonTimeout:
      return drop(line, Why::LogonTimeout);
  }
}

void TmpVenue::on_restarted(TmpLine& line) noexcept {
  context_.outbox.notify(notice::LogonRestarted{line.index(), line.session().detail()});
  // A request that is half written can be neither finished nor taken back, so that takes a new connection.
  line.has_unsent_requests() ? supervisor_.on_lost(line.index()) : supervisor_.on_logon_restarted(line.index());
}

void TmpVenue::on_refused(const TmpLine& line) noexcept {
  const std::uint32_t status = line.session().detail();
  const bool for_good = is_lasting_refusal(status);
  context_.outbox.notify(notice::LogonRefused{line.index(), status, for_good});
  for_good ? supervisor_.on_refused_for_good(line.index()) : supervisor_.on_lost(line.index());
}

void TmpVenue::drop(const TmpLine& line, Why why) noexcept {
  context_.outbox.notify(notice::LineDown{line.index(), why});
  supervisor_.on_lost(line.index());
}

void TmpVenue::poll() noexcept {
  for (TmpLine& line : lines_) {
    if (context_.clock.latest() < line.session().deadline() || !context_.room.for_outputs()) continue;
    react(line, line.session().on_time(context_.clock.moment()));
  }
}

Stamp TmpVenue::deadline() const noexcept {
  Stamp deadline = kNever;
  for (const TmpLine& line : lines_) deadline = std::min(deadline, line.session().deadline());
  return deadline;
}

void TmpVenue::flush() noexcept {
  for (TmpLine& line : lines_) {
    if (!line.flush()) drop(line, Why::ConnectionEnded);
  }
}

}  // namespace ordergate::gateway
