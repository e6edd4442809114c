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
      add_frame(page, to_message(out::unlogged_refusal({.session = subscriber_.session, .id = id}, {})));
      continue;
    }
    page.last = reader_->offset() >= to;
    if (page.last) break;
    const auto record = reader_->next();
    if (!record) throw std::runtime_error(History::kChanged);
    if (record->type == RecordType::Event) add(record->as<journal::Event>(), page);
    if (record->type != RecordType::Unlogged) continue;
    const auto unlogged = record->as<journal::Unlogged>();
    if (unlogged.session != subscriber_.session || unlogged.after < after_) continue;
    next_refused_ = raw(unlogged.first);
    last_refused_ = raw(unlogged.last);
  }
}

void Replay::add(const journal::Event& event, Page& page) const {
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

  const auto [made, symbol] = history_.read_request(subject);
  const journal::Request asked = subject == outcome.request ? made : history_.read_request(outcome.request).first;
  add_frame(page,
            to_message({event, origin_of(asked), asked.kind, made.terms, Symbol::from(symbol).value_or(Symbol{})}),
            symbol);
}

}  // namespace ordergate::gateway
