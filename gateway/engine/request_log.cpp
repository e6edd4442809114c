#include "gateway/engine/request_log.hpp"

namespace ordergate::gateway {

const oms::Order& RequestLog::add_order(journal::Request& request, std::string_view symbol,
                                        const Subject& subject) noexcept {
  const oms::Book& book = context_.state.book();
  assert(request.kind == RequestKind::New && !book.orders().full());
  request.order = after(context_.state.last_serial());
  add(request, symbol, &subject);
  assert(book.orders().slots().back().origin.serial == request.serial);
  return book.orders().slots().back();
}

const oms::Change& RequestLog::add_change(journal::Request& request, const oms::Order& order) noexcept {
  const oms::Book& book = context_.state.book();
  assert(request.order == order.origin.serial && !book.changes().full());
  add(request, context_.state.symbol_of(order).view());
  const oms::Change* change = book.find_change(order, oms::short_id(request.serial));
  assert(change != nullptr);
  return *change;
}

void RequestLog::add(journal::Request& request, std::string_view symbol, const Subject* subject) noexcept {
  const State& state = context_.state;
  // A client that resumes is told that every request up to the last logged one has arrived. So the log must also name
  // those before it that were refused without a record.
  const Session* session = state.sessions().find(request.session);
  if (session != nullptr) {
    if (const RequestId last = sessions_[*session].last_unlogged; last > session->last_request) {
      context_.journal.write(journal::Unlogged{session->id, after(session->last_request), last, state.last_report()});
    }
  }
  request.serial = after(state.last_serial());
  context_.journal.write(request, symbol, subject);
  if (request.disposition != journal::Disposition::Adopted) context_.meters.requests[request.kind].add(1);
  if (context_.config.rc_listen) put_out(request, symbol, session != nullptr ? session->user : oms::kNobody);
}

[[gnu::noinline]] void RequestLog::put_out(const journal::Request& request, std::string_view symbol,
                                           oms::UserIndex user) noexcept {
  context_.outbox.put_made_by([&] {
    out::Taken taken{.request = request, .user = user, .log_end = context_.journal.end()};
    symbol.copy(taken.symbol.bytes.data(), taken.symbol.bytes.size());
    return taken;
  });
}

}  // namespace ordergate::gateway
