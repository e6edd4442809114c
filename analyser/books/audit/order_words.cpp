#include "analyser/books/audit/order_words.hpp"

#include <fmt/core.h>

#include "core/journal/trades.hpp"

namespace ordergate::analyser {
namespace {

using journal::Disposition;
using journal::RecordType;

std::string lots(Qty qty) { return fmt::format("{} lot{}", qty.lots, qty.lots == 1 ? "" : "s"); }

std::string price_words(PriceType type, Price price) {
  if (type == PriceType::Market) return "at market";
  return type == PriceType::ProtectedMarket && price == Price{} ? "at market with protection"
                                                                : "at " + to_string(price);
}

// "buy 3 TXFA7 at 23000, ROD".
std::string terms_words(const DayReader& day, const Asked& order) {
  const OrderTerms& terms = order.terms;
  return fmt::format("{} {} {} {}, {}", word_for(terms.side).empty() ? "trade" : word_for(terms.side), terms.qty.lots,
                     day.symbol_of(order), price_words(terms.price_type, terms.price), word_for(terms.time_in_force));
}

std::string request_words(const DayReader& day, const Asked& request) {
  switch (request.kind) {
    case RequestKind::New:
      return terms_words(day, request);
    case RequestKind::Cancel:
      return "cancel the order";
    case RequestKind::Reduce:
      return request.terms.qty ? "reduce the order by " + lots(request.terms.qty) : "reduce the order";
    case RequestKind::Reprice:
      return "reprice the order, " + price_words(request.terms.price_type, request.terms.price);
    case RequestKind::Query:
      return "learn the order's status";
  }
  return "do something unknown";
}

// `order` is the request itself if it made or found none.
Happening about(const DayReader& day, const Asked& request, const Asked& order) {
  return {.trade_date = order.trade_date,
          .account = order.terms.account,
          .user = std::string(day.user_of(request).empty() ? day.user_of(order) : day.user_of(request)),
          .about_user = std::string(day.user_of(order)),
          .symbol = std::string(day.symbol_of(order)),
          .order_number = order.order_number};
}

Happening of_request(const DayReader& day, const journal::Request& record) {
  const Asked& request = day[record.serial];
  Happening happening = about(day, request, record.order == Serial{} ? request : day[record.order]);
  happening.time = request.time;
  if (request.disposition == Disposition::Carried) {
    happening.kind = "carried";
    happening.text = "an open order came over from the day before: " + terms_words(day, request);
  } else if (request.disposition == Disposition::Adopted) {
    happening.kind = "adopted";
    happening.text = "the exchange has an order that the log lacked: " + terms_words(day, request);
  } else {
    happening.kind = "request";
    happening.text = fmt::format("{} asked to {}", record.session == SessionId{} ? "the gateway" : day.user_of(request),
                                 request_words(day, request));
  }
  if (const std::string_view id = day.labels_of(request).client_order_id; !id.empty()) {
    happening.text += fmt::format(" (ClOrdId {})", id);
  }
  return happening;
}

std::string trade_words(const DayReader& day, const journal::Event& event, const Asked& order) {
  std::string words;
  for_each_trade(event, day.symbol_of(order), order.terms.side, order.flags, [&](const journal::Trade& trade) {
    words += fmt::format("{}{} {} {} at {}", words.empty() ? "" : " and ", trade.side == Side::Buy ? "bought" : "sold",
                         event.outcome.fill_qty.lots, trade.symbol,
                         trade.price ? to_string(*trade.price) : "an unknown price");
  });
  return words;
}

std::string outcome_words(const DayReader& day, const journal::Event& event) {
  const oms::Outcome& outcome = event.outcome;
  const std::string request = request_words(day, day[outcome.request]);
  switch (outcome.kind) {
    case EventKind::Accepted:
      return outcome.reinstates() ? "the exchange has the order after all" : "the exchange accepted the order";
    case EventKind::Fill:
      return {};
    case EventKind::Reduced:
      return "reduced";
    case EventKind::Repriced:
      return "repriced, " + price_words(outcome.price_type, outcome.price);
    case EventKind::Cancelled:
      return outcome.request == outcome.order && outcome.reject == RejectCode::None ? "removed by the exchange"
                                                                                    : "cancelled";
    case EventKind::Status:
      return "the order's status is known";
    case EventKind::Rejected:
      return fmt::format("the {} refused to {}", outcome.reject == RejectCode::Exchange ? "exchange" : "gateway",
                         request);
    case EventKind::Queued:
      return "waiting for a line to " + request;
    case EventKind::InDoubt:
      return "the line dropped with no answer to the request to " + request;
    case EventKind::Expired:
      return "expired";
  }
  return "something unknown happened";
}

Happening of_event(const DayReader& day, const journal::Event& event, std::string_view details) {
  const oms::Outcome& outcome = event.outcome;
  const Asked& order = day[outcome.order == Serial{} ? outcome.request : outcome.order];
  Happening happening = about(day, day[outcome.request], order);
  happening.kind = name_of(outcome.fill_qty ? EventKind::Fill : outcome.kind);
  happening.time = day.time_of(event.at);
  happening.exchange_time = fields_from<journal::ExchangeDetails>(details).time;
  std::string& text = happening.text = outcome_words(day, event);
  const auto add = [&](const std::string& clause) { text += (text.empty() ? "" : "; ") + clause; };
  if (outcome.reject != RejectCode::None) text += ": " + describe(reject_of(event));
  if (outcome.fill_qty) add(trade_words(day, event, order));
  if (outcome.removed_qty && outcome.kind != EventKind::Rejected) add(lots(outcome.removed_qty) + " removed");
  if (outcome.order != Serial{}) add(fmt::format("{} open, {} filled", outcome.open.lots, outcome.filled.lots));
  return happening;
}

Happening of_dispatch(const DayReader& day, const journal::Dispatch& dispatch) {
  const Asked& request = day[dispatch.serial];
  Happening happening = about(day, request, request);
  happening.kind = "sent";
  happening.time = day.time_of(dispatch.at);
  happening.text =
      fmt::format("line {} took the waiting request to {}", day.line_name(dispatch.line), request_words(day, request));
  return happening;
}

}  // namespace

void tell_of_orders(const DayReader& day, const journal::Record& record, const Tell& tell) {
  if (record.type == RecordType::Request) tell(of_request(day, record.as<journal::Request>()));
  if (record.type == RecordType::Event) tell(of_event(day, record.as<journal::Event>(), record.text));
  if (record.type == RecordType::Dispatch) tell(of_dispatch(day, record.as<journal::Dispatch>()));
}

}  // namespace ordergate::analyser
