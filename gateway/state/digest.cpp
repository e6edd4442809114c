#include "gateway/state/digest.hpp"

#include "gateway/state/reference_entries.hpp"

namespace ordergate::gateway {
namespace {

// FNV-1a, over fields one at a time, so that padding and pointers stay out of it.
class Hash {
 public:
  template <class... Values>
  void add(const Values&... values) noexcept {
    (add_one(values), ...);
  }
  std::uint64_t value() const noexcept { return value_; }

 private:
  template <class Value>
  void add_one(const Value& value) noexcept {
    static_assert(std::has_unique_object_representations_v<Value> && !std::is_pointer_v<Value>);
    add_bytes(bytes_of(value));
  }
  void add_one(std::string_view text) noexcept {
    add_one(text.size());
    add_bytes(text);
  }
  void add_one(oms::Value wide) noexcept {
    add(static_cast<std::uint64_t>(wide), static_cast<std::int64_t>(wide >> 64));
  }
  void add_bytes(std::string_view bytes) noexcept {
    for (const char byte : bytes) value_ = (value_ ^ static_cast<std::uint8_t>(byte)) * 0x100'0000'01B3;
  }

  std::uint64_t value_ = 0xCBF2'9CE4'8422'2325;
};

void add_order(Hash& hash, const oms::Order& order) noexcept {
  hash.add(order.terms, order.origin, order.lot_value, order.holding, order.priced_by, order.pending_changes,
           order.pending_cancels, order.pending_reduction, order.open, order.filled, order.explained_to,
           order.written_off, order.legs().key(), order.user, order.number, order.state, order.route,
           order.change_route, order.ends_filled, order.fate_unknown, order.fill_routes, order.trade_date);
}

void add_holding(Hash& hash, const oms::Holding& holding, const oms::Exposure& exposure) noexcept {
  const oms::AccountUse& use = exposure.use_of(holding.account);
  hash.add(holding.account, holding.instrument, holding.position, holding.open_buy, holding.open_sell, use.open_value,
           use.open_orders);
}

void add_counters(Hash& hash, const State& state) noexcept {
  hash.add(state.epoch(), state.last_serial(), state.last_report(), state.cancel_below(), state.line_unknown_below());
  hash.add(state.order_numbers().next_rank(), state.order_numbers().leased_to());
}

void add_book(Hash& hash, const oms::Book& book) noexcept {
  hash.add(book.orders().size(), book.unanswered());
  for (const oms::Order& order : book.orders().slots()) add_order(hash, order);
  book.open_orders().for_each([&](std::uint32_t index) { hash.add(index); });
  book.pending_changes().for_each([&](std::uint32_t index) {
    const oms::Change& change = book.changes().slots()[index];
    hash.add(change.price, change.origin, change.order, change.qty, change.kind, change.price_type,
             change.time_in_force, change.stage, change.route);
  });
  for (const oms::Book::EarlyEvent& event : book.early_events().slots())
    hash.add(event.order, event.before, event.after);
}

void add_exposure(Hash& hash, const State& state) noexcept {
  const oms::Exposure& exposure = state.exposure();
  for (const oms::Holding& holding : exposure.holdings().slots()) add_holding(hash, holding, exposure);
  for (const auto& [pair, position] : state.openings().records()) hash.add(std::string_view(pair.second), position);
}

void add_reference(Hash& hash, const State& state) {
  hash.add(std::string_view(changes_between({}, state.reference(), {}).entries.bytes()));
  for (const oms::Instrument& instrument : state.directory().instruments()) hash.add(instrument.symbol);
  for (const oms::Account& account : state.directory().accounts()) hash.add(account.id);
  for (const oms::User& user : state.directory().users()) hash.add(std::string_view(user.name));
  for (const oms::Overrides::Entry& entry : state.overrides().slots())
    hash.add(entry.place, entry.limits.values, entry.by);
}

void add_marks(Hash& hash, const CancelMarks& marks) noexcept {
  for (const CancelMarks::Mark& mark : marks.marks()) hash.add(mark.subject, mark.below);
}

void add_stops(Hash& hash, const State& state) noexcept {
  const oms::Halts& halts = state.halts();
  const oms::Directory& directory = state.directory();
  for (const auto scopes : {std::span(&halts.everything, 1), std::span(halts.users).first(directory.users().size()),
                            std::span(halts.accounts).first(directory.accounts().size()),
                            std::span(halts.instruments).first(directory.instruments().size())}) {
    for (const oms::HaltStatus& status : scopes) hash.add(status.halted, status.close_only, status.cancel_below);
  }
  for (const Stops::Stop& stop : state.stops().in_force()) hash.add(stop.by);
  add_marks(hash, state.stops().marks());
}

void add_fix(Hash& hash, const FixState& fix, std::size_t orders) noexcept {
  hash.add(fix.last_loss().value_or(WallTime::min()), fix.taken_ids(), fix.other_ids());
  for (const FixSessionState& session : fix.sessions()) hash.add(session);
  add_marks(hash, fix.cancel_marks());
  for (const ClOrdIdEntry& entry : fix.cl_ord_ids().slots().first(fix.cl_ord_ids().size())) {
    hash.add(entry.id.view(), entry.serial, entry.order_number, entry.session, entry.kind, entry.side);
    hash.add(fix.echo_of(entry));
    if (const FixRejection* rejection = fix.rejection_of(entry.serial)) {
      const Reject& why = rejection->reject;
      hash.add(why.code, why.limit, why.actual, rejection->terms, rejection->symbol.view());
    }
  }
  for (std::uint32_t index = 0; index < orders; ++index) {
    const FixOrder& order = fix[index];
    hash.add(order.filled_value, order.cl_ord_id != nullptr ? fix.request_id(*order.cl_ord_id) : RequestId{},
             order.pending_request, order.reduced, order.pending_kind, order.ending);
  }
}

}  // namespace

std::uint64_t digest_of(const State& state) {
  Hash hash;
  add_counters(hash, state);
  hash.add(state.order_numbers().used(false), state.rolled_at());
  for (std::size_t i = 0; i < state.last_seq().size(); ++i) {
    const auto line = static_cast<LineIndex>(i);
    hash.add(state.last_seq()[line], state.lines().standing(line), state.book().open_on(line));
  }
  for (const Session& session : state.sessions().slots()) {
    hash.add(session.id, session.user, session.has_unlogged, session.last_request, session.cancel_below);
  }
  add_book(hash, state.book());
  add_exposure(hash, state);
  add_reference(hash, state);
  add_stops(hash, state);
  if (state.fix() != nullptr) add_fix(hash, *state.fix(), state.book().orders().size());
  return hash.value();
}

std::uint64_t partial_digest_of(const State& state, std::uint64_t part) noexcept {
  Hash hash;
  add_counters(hash, state);
  const auto orders = state.book().orders().slots();
  const auto holdings = state.exposure().holdings().slots();
  hash.add(orders.size(), state.book().unanswered(), holdings.size(), state.stops().in_force().size());
  for (const std::uint32_t last_seq : state.last_seq()) hash.add(last_seq);
  if (!orders.empty()) {
    add_order(hash, orders[part % orders.size()]);
    add_order(hash, orders.back());
  }
  if (!holdings.empty()) add_holding(hash, holdings[part % holdings.size()], state.exposure());
  return hash.value();
}

}  // namespace ordergate::gateway
