#include "gateway/venue/tmp/tmp_venue.hpp"

#include "gateway/venue/tmp/tmp_translation.hpp"

namespace ordergate::gateway {
namespace {

using News = tmp::ClientSession::News;
using By = LineLoss::By;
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
  if (!line.has_hung_up() && supervisor_.on_connected(line.index())) return;
  line.close();
  supervisor_.on_not_connected(line.index(), false);
}

void TmpVenue::on(const in::LineClosed& input) noexcept {
  const TmpLine& line = lines_[input.link.line];
  if (line.is_current(input.link) && line.has_hung_up()) {
    supervisor_.on_lost(line.index());
  } else if (line.is_current(input.link)) {
    supervisor_.drop(line.index(), Why::ConnectionEnded, {.by = input.by_exchange ? By::Exchange : By::Fault});
  } else if (!input.had_connected) {
    supervisor_.on_not_connected(line.index(), input.by_exchange);
  }
}

void TmpVenue::on(const in::LineWritable& input) noexcept {
  if (TmpLine& line = lines_[input.link.line]; line.is_current(input.link)) line.on_writable();
}

void TmpVenue::on(const in::TmpLinkMessage& input) noexcept {
  TmpLine& line = lines_[input.link.line];
  if (!line.is_current(input.link)) return;
  const auto* challenge = std::get_if<tmp::L30>(&input.message);
  if (challenge != nullptr && challenge->end_out_bound_num == 0 && line.received_seq() == 0 &&
      challenge->system_type == line.config().credentials.system_type && !line.spent_logon()) {
    supervisor_.on_no_reports(line.index());
    if (!line.is_current(input.link)) return;
  }
  react(line, line.session().on_link(input.message, context_.clock.moment()));
}

[[gnu::flatten, gnu::noinline]] void TmpVenue::on(const in::TmpReport& input) noexcept {
  TmpLine& line = lines_[input.link.line];
  if (!line.is_current(input.link) || !supervisor_.can_take_report(line.index())) return;
  const tmp::Report& message = input.message;
  if (const News news = line.session().on_report(message.header, context_.clock.latest()); news != News::None) {
    return react(line, news);
  }
  VenueReport report = to_venue_report(input);
  if (message.ord_no.valid()) report.order = context_.state.book().find(message.ord_no);
  if (report.order == nullptr) report.revealed = order_revealed_by(message, line.config());
  supervisor_.on_report(report);
  if (line.phase == LinePhase::LoggingOn && line.session().has_caught_up()) supervisor_.on_logged_on(line.index());
}

[[gnu::noinline]] void TmpVenue::react(TmpLine& line, News news) noexcept {
  switch (news) {
    case News::None:
    case News::Repeat:
      return;
    case News::LoggedOn:
      return supervisor_.on_logged_on(line.index());
    case News::Restarted:
      return on_restarted(line);
    case News::Refused:
    case News::LogonRefused:
      return on_refused(line, news == News::LogonRefused);
    case News::WrongSystem:
      context_.outbox.notify(notice::WrongSystem{line.index(), line.session().detail()});
      return supervisor_.on_lost(line.index(), {.hold = journal::LineHold::Credentials});
    case News::OutOfTurn:
      return supervisor_.drop(line.index(), Why::OutOfTurn);
    case News::Gap:
      context_.outbox.notify(notice::ReportsMissed{line.index(), line.session().detail(), line.received_seq()});
      return supervisor_.on_lost(line.index());
    case News::Behind:
      return supervisor_.on_new_run(line.index(), line.session().detail(), line.received_seq());
    case News::Silent:
      return supervisor_.drop(line.index(), Why::Silent);
    case News::LogonTimeout:
      return supervisor_.drop(line.index(), Why::LogonTimeout);
  }
}

void TmpVenue::on_restarted(TmpLine& line) noexcept {
  context_.outbox.notify(notice::LogonRestarted{line.index(), line.session().detail()});
  // A request that is half written can be neither finished nor taken back, so that takes a new connection.
  supervisor_.on_lost(line.index(), {.by = By::Exchange,
                                     .keeps_connection = !line.has_unsent_requests(),
                                     .flow_exceeded = line.session().detail() == tmp::status::kFlowExceeded});
}

// A logon that is refused for any passing reason, such as our old connection still holding the line, is tried again
// only when the exchange has had the time to drop that connection.
void TmpVenue::on_refused(const TmpLine& line, bool spent_logon) noexcept {
  using std::chrono::seconds;
  const std::uint32_t status = line.session().detail();
  const bool lasting = is_lasting_refusal(status);
  const auto wait =
      spent_logon && !lasting ? floor<seconds>(line.session().exchange_time_out()) + seconds(1) : seconds{};
  context_.outbox.notify(notice::LogonRefused{line.index(), status, lasting, wait});
  supervisor_.on_lost(line.index(), {.flow_exceeded = status == tmp::status::kFlowExceeded,
                                     .logon_refused = spent_logon,
                                     .retry_after = wait,
                                     .hold = lasting ? journal::LineHold::Credentials : journal::LineHold::None});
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
    if (!line.flush()) supervisor_.drop(line.index(), Why::ConnectionEnded);
  }
}

}  // namespace ordergate::gateway
