#include "gateway/access/native/replay.hpp"

#include "gateway/access/native/native_translation.hpp"
#include "gateway/state/state.hpp"

namespace ordergate::gateway {

using journal::RecordType;

Page Replay::next(std::uint64_t to) {
  Page page;
  try {
    if (history_.reach(to)) fill(page, to);
  } catch (const std::exception& error) {
    page.failure = std::string("the missed reports cannot be read: ") + error.what();
  }
  return page;
}

void Replay::fill(Page& page, std::uint64_t to) {
  if (!reader_) reader_.emplace(history_.reader_from(history_.offset_before(after_)));
  for (std::size_t steps = 0; steps < History::kRecordsPerStep && page.frames.size() < Page::kEnoughBytes; ++steps) {
    if (next_refused_ <= last_refused_) {
      const RequestId id{static_cast<std::uint32_t>(next_refused_++)};
      const out::Report refusal = out::unlogged_refusal({.session = subscriber_.session, .id = id}, {});
      add_frame(page, to_message(refusal, subscriber_, history_.directory()));
      continue;
    }
    page.last = reader_->offset() >= to;
    if (page.last) break;
    const auto record = reader_->next();
    if (!record) throw std::runtime_error(History::kChanged);
    if (record->type == RecordType::Event) add(*record, page);
    if (record->type != RecordType::Unlogged) continue;
    const auto unlogged = record->as<journal::Unlogged>();
    if (unlogged.session != subscriber_.session || unlogged.after < after_) continue;
    next_refused_ = raw(unlogged.first);
    last_refused_ = raw(unlogged.last);
  }
}

void Replay::add(const journal::Record& record, Page& page) const {
  const auto event = record.as<journal::Event>();
  if (event.number <= after_) return;
  const oms::Outcome& outcome = event.outcome;
  const Serial subject = outcome.order != Serial{} ? outcome.order : outcome.request;
  const History::Entry& order = history_[subject];
  const out::Audience audience{order.session, history_.user_of(order.session),
                               history_.directory().find_account(order.account), history_.was_carried(subject)};
  // The index is enough to tell who hears it; only then is the log read for the rest.
  const out::Report outline{
      .event = event, .asker = {.session = history_[outcome.request].session}, .audience = audience};
  if (!subscriber_.hears(outline, history_.directory())) return;

  const History::WholeRequest made = history_.read_request(subject);
  const History::WholeRequest asked = subject == outcome.request ? made : history_.read_request(outcome.request);
  const out::Report report{.event = event,
                           .asker = origin_of(asked.fields),
                           .kind = asked.fields.kind,
                           .terms = made.fields.terms,
                           .symbol = made.symbol,
                           .audience = audience,
                           .time = history_.time_of(event),
                           .exchange_time = fields_from<journal::ExchangeDetails>(record.text).time,
                           .fix_cl_ord_id = asked.fix_cl_ord_id};
  add_frame(page, to_message(report, subscriber_, history_.directory()), made.symbol.view());
}

}  // namespace ordergate::gateway
