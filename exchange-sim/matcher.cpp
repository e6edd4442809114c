#include "exchange-sim/matcher.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "exchange-sim/request_checks.hpp"

namespace ordergate::sim {

using namespace tmp::status;
using tmp::ExecType;

namespace {

constexpr Order kBlankOrder;
constexpr std::uint32_t kOutsideAccount = kMaxAccount + 1;  // no line can trade for it

// Pseq1 and nothing else: a single product.
tmp::SymbolField numeric_symbol(std::uint16_t pseq) {
  return {static_cast<char>(pseq >> 8U), static_cast<char>(pseq & 0xffU)};
}

bool names(const tmp::Request& request, const tmp::SymbolField& symbol, std::size_t length) {
  if (request.long_symbol) return request.symbol == symbol;
  return length <= tmp::kShortSymbolBytes &&
         std::memcmp(request.symbol.data(), symbol.data(), tmp::kShortSymbolBytes) == 0;
}

std::uint8_t why_finished(const Order& order) {
  if (order.state == OrderState::Filled) return kAlreadyFilled;
  return order.time_in_force == tmp::to_wire(TimeInForce::Rod) ? kAlreadyCancelled : kNotInBook;
}

std::size_t drop_all(Book& book, Orders& orders) {
  std::size_t dropped = 0;
  for (const bool buys : {true, false}) {
    BookSide& side = book.side(buys);
    for (OrderIndex index = side.best(); index != kNoOrder; index = side.best()) {
      side.take(orders, index, orders[index].leaves);
      orders[index].state = OrderState::Cancelled;
      ++dropped;
    }
  }
  return dropped;
}

}  // namespace

Matcher::Matcher(const Config& config) : config_(config), combinations_(config.instruments) {
  for (const Instrument& instrument : config.instruments) {
    const auto index = static_cast<std::uint16_t>(listings_.size());
    listings_.push_back({tmp::text_symbol(instrument.symbol), numeric_symbol(instrument.pseq)});
    by_symbol_[instrument.symbol] = index;
    if (instrument.pseq != 0) by_pseq_[{instrument.market, listings_.back().numeric}] = index;
  }
}

std::size_t Matcher::drop_resting_orders(std::size_t instrument, TradingSession session) {
  Orders& orders = systems_[session][config_.instruments[instrument].market].orders;
  std::size_t dropped = drop_all(listings_[instrument].books[session], orders);
  for (const CombinationIndex index : combinations_.with_leg(instrument)) {
    dropped += drop_all(combinations_.book(index, session), orders);
  }
  return dropped;
}

void Matcher::end_run(TradingSession session) {
  for (Listing& listing : listings_) {
    listing.books[session] = {};
    listing.states[session] = {};
  }
  combinations_.clear_books(session);
  systems_[session] = {};
}

const Order* Matcher::find(const OrderKey& key) const {
  const Orders& orders = systems_[key.session][key.market].orders;
  const OrderIndex index = key.ord_no.valid() ? orders.find(key) : kNoOrder;
  return index == kNoOrder ? nullptr : &orders[index];
}

const Order& Matcher::order_of(const Event& event) const noexcept {
  const LineConfig& line = config_.lines[event.line];
  return systems_[line.session][line.market].orders[event.order];
}

std::int64_t Matcher::position(AccountId account, std::string_view symbol) const {
  const auto& positions = listings_[by_symbol_.at(symbol)].positions;
  const auto found = positions.find(raw(account));
  return found == positions.end() ? 0 : found->second;
}

[[gnu::flatten]] Outcome Matcher::execute(const tmp::Request& request, std::uint16_t line, tmp::MsgTime time,
                                          std::uint8_t refusal) {
  const LineConfig& from = config_.lines[line];
  Job job = start_job(request, line, time, from.market, from.session);
  if (request.fcm_id == 0) job.key.fcm_id = from.fcm_id;

  const bool listed = identify_instrument(job);
  if (refusal == kOk) refusal = check_common_fields(request);
  if (refusal == kOk && !listed) refusal = kBadSymbol;
  if (refusal == kOk) refusal = check_hours(job);
  if (refusal == kOk) refusal = request.exec_type == ExecType::New ? enter(job) : change(job);
  if (refusal != kOk) {
    // An R03 repeats the request, so the request is kept as an order that no OrdNo leads to.
    Event& reply = add_reply(job, add_order(job), {});
    reply.message_type = tmp::MessageType::R03;
    reply.status = refusal;
  }
  return {listed ? &terms_of(job) : nullptr, refusal == kOk, job.filled, events_, combinations_.at(job.combination)};
}

Outcome Matcher::trade_from_outside(TradingSession session, std::string_view symbol, Side side, Qty lots,
                                    std::int32_t price, tmp::MsgTime time) {
  const CombinationIndex index_of_combination =
      by_symbol_.contains(symbol) ? kOutright : combinations_.find_or_list(symbol, by_symbol_).value_or(kOutright);
  const Combination* combination = combinations_.at(index_of_combination);
  const std::uint16_t listed = combination != nullptr ? combination->legs[0].index : by_symbol_.at(symbol);
  const tmp::Request request{{.price = price,
                              .ivac_no = kOutsideAccount,
                              .qty = lots.lots,
                              .side = tmp::to_wire(side),
                              .pri_type = tmp::to_wire(PriceType::Limit),
                              .time_in_force = tmp::to_wire(TimeInForce::Ioc)}};
  Job job = start_job(request, kOutsideLine, time, config_.instruments[listed].market, session);
  job.instrument = listed;
  job.combination = index_of_combination;
  if (check_hours(job) != kOk) return {.instrument = &terms_of(job), .combination = combination};

  const OrderIndex index = add_order(job);
  job.orders[index].price = price;
  job.orders[index].leaves = lots;
  trade(job, index);
  return {&terms_of(job), true, job.filled, events_, combination};
}

Matcher::Job Matcher::start_job(const tmp::Request& request, std::uint16_t line, tmp::MsgTime time, Market market,
                                TradingSession session) {
  System& system = systems_[session][market];
  events_.clear();
  return {request, line, time, {market, request.fcm_id, request.ord_no, session}, system.orders, ++system.uniq_id};
}

std::uint8_t Matcher::check_hours(const Job& job) const noexcept {
  Phase phase = state(job.instrument, job.key.session).phase;
  if (job.combination != kOutright && phase != Phase::Closed) {
    const Phase second = state(combinations_.at(job.combination)->legs[1].index, job.key.session).phase;
    if (second != Phase::Open) phase = second;
  }
  if (phase == Phase::Open) return kOk;
  return phase == Phase::Closed ? kClosed : kNotOpen;
}

bool Matcher::identify_instrument(Job& job) {
  const tmp::Request& request = job.request;
  if (request.symbol_type == tmp::SymbolType::Unknown) return false;
  if (request.symbol_type == tmp::SymbolType::Numeric) {
    const auto found = by_pseq_.find({job.key.market, request.symbol});
    if (found == by_pseq_.end()) return false;
    latest_instrument_ = found->second;
  } else if (!names(request, listings_[latest_instrument_].text,
                    config_.instruments[latest_instrument_].symbol.size())) {
    const std::string_view symbol = tmp::symbol_text(request.symbol);
    const auto found = by_symbol_.find(symbol);
    if (found == by_symbol_.end()) return identify_combination(job, symbol);
    latest_instrument_ = found->second;
  }
  job.instrument = latest_instrument_;
  return config_.instruments[job.instrument].market == job.key.market;
}

bool Matcher::identify_combination(Job& job, std::string_view symbol) {
  const auto index = combinations_.find_or_list(symbol, by_symbol_);
  if (!index || combinations_.at(*index)->terms.market != job.key.market) return false;
  job.combination = *index;
  job.instrument = combinations_.at(*index)->legs[0].index;
  return true;
}

std::uint8_t Matcher::enter(Job& job) {
  // First, so that an order sent twice is always told so.
  OrderIndex& index = job.orders.slot(job.key);
  if (index != kNoOrder) return kDuplicateOrdNo;
  if (const auto fault = check_new_order(job.request, terms_of(job))) return fault;
  const auto price = price_for(job);
  if (!price) return kNoSameSideOrder;

  index = add_order(job);
  Order& order = job.orders[index];
  order.price = *price;
  order.leaves = order.qty;
  order.state = OrderState::Working;
  trade(job, index);
  if (events_.empty()) {
    add_reply(job, index, order.qty);
  } else {
    events_.front().exec_type = ExecType::NewAndMatch;
  }
  return kOk;
}

std::uint8_t Matcher::change(Job& job) {
  const tmp::Request& request = job.request;
  const OrderIndex index = job.orders.find(job.key);
  if (index == kNoOrder) return kUnknownOrdNo;
  Order& order = job.orders[index];
  if (request.side != order.side) return kSideDiffers;
  if (job.instrument != order.instrument || job.combination != order.combination) return kSymbolDiffers;
  if (request.exec_type == ExecType::Query) {
    add_reply(job, index, order.leaves).qty = order.qty;
    return kOk;
  }
  if (!order.leaves) return why_finished(order);
  if (request.exec_type == ExecType::Cancel) {
    reduce(job, index, order.leaves);
  } else if (request.exec_type == ExecType::Reduce) {
    if (request.qty == 0) return kBadQty;
    job.orders.keep_as_entered(index);
    order.user_define = request.user_define;
    reduce(job, index, Qty{request.qty});
  } else {
    return reprice(job, index);
  }
  return kOk;
}

void Matcher::reduce(const Job& job, OrderIndex index, Qty lots) {
  Order& order = job.orders[index];
  const Qty before = order.leaves;
  book_of(job).side(order.buys()).take(job.orders, index, std::min(lots, before));
  if (!order.leaves) order.state = OrderState::Cancelled;
  add_reply(job, index, before).status = lots > before ? kReducedToNothing : kOk;
}

std::uint8_t Matcher::reprice(Job& job, OrderIndex index) {
  const tmp::Request& request = job.request;
  const Instrument& instrument = terms_of(job);
  if (const auto fault = check_pricing(request, instrument)) return fault;
  if (const auto fault = check_size(request, job.orders[index].leaves, instrument)) return fault;
  const auto price = price_for(job);
  if (!price) return kNoSameSideOrder;

  job.orders.keep_as_entered(index);
  Order& order = job.orders[index];
  const Qty leaves = order.leaves;
  book_of(job).side(order.buys()).take(job.orders, index, leaves);
  order.leaves = leaves;
  order.price = *price;
  order.pri_type = request.pri_type;
  order.time_in_force = request.time_in_force;
  order.user_define = request.user_define;
  order.uniq_id = job.uniq_id;
  if (request.exec_type == ExecType::Reprice) order.fill_line = job.line;
  add_reply(job, index, leaves);
  trade(job, index);
  return kOk;
}

// A protected market order gets a limit from the best price on its own side, and so needs an order there.
std::optional<std::int32_t> Matcher::price_for(const Job& job) {
  if (job.request.pri_type != tmp::to_wire(PriceType::ProtectedMarket)) return job.request.price;
  const bool buys = job.request.side == tmp::to_wire(Side::Buy);
  const OrderIndex best = book_of(job).side(buys).best();
  if (best == kNoOrder) return std::nullopt;
  const Instrument& instrument = terms_of(job);
  const std::int32_t price = job.orders[best].price;
  return buys ? std::min(instrument.ticks.raised(price, instrument.protection_ticks), instrument.limit_up)
              : std::max(instrument.ticks.lowered(price, instrument.protection_ticks), instrument.limit_down);
}

// Matches an order that is not in the book, then rests or removes what is left of it.
void Matcher::trade(Job& job, OrderIndex index) {
  Order& order = job.orders[index];
  Book& book = book_of(job);
  BookSide& opposite = book.side(!order.buys());
  std::int32_t limit = order.price;
  if (order.pri_type == tmp::to_wire(PriceType::Market)) limit = order.buys() ? INT32_MAX : INT32_MIN;

  const bool killed = order.time_in_force == tmp::to_wire(TimeInForce::Fok) && !opposite.can_fill(order.leaves, limit);
  while (!killed && order.leaves) {
    const OrderIndex resting = opposite.best_within(limit);
    if (resting == kNoOrder) break;
    const std::int32_t price = job.orders[resting].price;
    const Qty lots = std::min(order.leaves, job.orders[resting].leaves);
    order.leaves -= lots;
    opposite.take(job.orders, resting, lots);
    record_fill(job, index, price, lots);
    record_fill(job, resting, price, lots);
    job.filled += lots;
  }
  if (!order.leaves) return;
  if (order.time_in_force == tmp::to_wire(TimeInForce::Rod)) return book.side(order.buys()).add(job.orders, index);

  const Qty before = std::exchange(order.leaves, {});
  order.state = OrderState::Cancelled;
  const std::uint8_t ioc_status = job.filled ? kIocPartlyFilled : kIocUnfilled;
  add_event(job, index, before).status = killed ? kFokUnfilled : ioc_status;
}

// The lots have left the order's `leaves` by now.
void Matcher::record_fill(const Job& job, OrderIndex index, std::int32_t price, Qty lots) {
  Order& order = job.orders[index];
  order.filled += lots;
  order.px_sub_total += std::int64_t{price} * lots.lots;
  order.state = order.leaves ? OrderState::PartlyFilled : OrderState::Filled;
  add_to_positions(order, lots);
  Event& event = add_event(job, index, order.leaves + lots);
  event.last_px = price;
  event.last_qty = lots;
}

void Matcher::add_to_positions(const Order& order, Qty lots) {
  const auto add = [&](std::uint16_t instrument, bool buys) {
    listings_[instrument].positions[order.ivac_no] += buys ? lots.lots : -lots.lots;
  };
  const Combination* combination = combination_of(order);
  if (combination == nullptr) return add(order.instrument, order.buys());
  for (std::size_t leg = 0; leg < combination->legs.size(); ++leg) {
    add(combination->legs[leg].index, combination->buys_leg(leg, order.buys()));
  }
}

OrderIndex Matcher::add_order(const Job& job) {
  const tmp::Request& request = job.request;
  const OrderIndex index = job.orders.add(kBlankOrder);
  // Built in place, here and in add_event(): copying a struct just after writing its small fields stalls the CPU.
  new (&job.orders[index]) Order{.user_define = request.user_define,
                                 .entered = job.time,
                                 .ivac_no = request.ivac_no,
                                 .ord_id = request.ord_id,
                                 .uniq_id = job.uniq_id,
                                 .combination = job.combination,
                                 .cm_id = request.cm_id,
                                 .fcm_id = request.fcm_id,
                                 .qty = {request.qty},
                                 .instrument = job.instrument,
                                 .fill_line = job.line,
                                 .ord_no = request.ord_no,
                                 .long_symbol = request.long_symbol,
                                 .symbol_type = request.symbol_type,
                                 .ivac_flag = request.ivac_flag,
                                 .pos_eff = request.pos_eff,
                                 .side = request.side,
                                 .pri_type = request.pri_type,
                                 .time_in_force = request.time_in_force};
  return index;
}

// The order as it now stands, as a fill report would show it.
Event& Matcher::add_event(const Job& job, OrderIndex index, Qty before) {
  const Order& order = job.orders[index];
  return *new (&events_.emplace_back())
      Event{.px_sub_total = order.px_sub_total,
            .user_define = order.user_define,
            .time = job.time,
            .order = index,
            .ord_id = order.ord_id,
            .uniq_id = order.uniq_id,
            .price = order.price,
            .qty = order.qty,
            .filled = order.filled,
            .leaves = order.leaves,
            .before = before,
            .line = order.fill_line,
            .message_type = order.long_symbol ? tmp::MessageType::R32 : tmp::MessageType::R02,
            .exec_type = ExecType::Fill,
            .pri_type = order.pri_type,
            .time_in_force = order.time_in_force};
}

Event& Matcher::add_reply(const Job& job, OrderIndex index, Qty before) {
  Event& event = add_event(job, index, before);
  event.line = job.line;
  event.exec_type = job.request.exec_type;
  event.ord_id = job.request.ord_id;
  event.user_define = job.request.user_define;
  event.qty = {job.request.qty};
  event.uniq_id = job.uniq_id;
  return event;
}

}  // namespace ordergate::sim
