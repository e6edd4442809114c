#include "client/console/wording.hpp"

#include <fmt/core.h>

namespace ordergate::console {
namespace {

void add(std::string& line, std::string_view word, std::string_view label = {}) {
  if (!word.empty()) line += fmt::format(" {}{}", label, escaped(word));
}

void add_tags(std::string& line, std::string_view client_order_id, const Tags& tags) {
  add(line, client_order_id, "ClOrdId=");
  add(line, tags.user_data.view(), "UsrDef=");
}

void add_user_and_times(std::string& line, const client::Report& report, const Zone& zone) {
  add(line, report.user.view(), "User=");
  if (report.time != WallTime{}) add(line, zone.iso_time(report.time), "Time=");
  if (report.exchange_time != WallTime{}) add(line, zone.iso_time(report.exchange_time), "ExchangeTime=");
}

std::string price_text(PriceType type, Price price) {
  return type == PriceType::Market || type == PriceType::ProtectedMarket ? std::string(word_for(type))
                                                                         : to_string(price);
}

std::string leg_text(const client::LegFill& leg) {
  return fmt::format("{} {} @ {}", word_for(leg.side), escaped(leg.symbol.view()), to_string(leg.price));
}

void add_terms(std::string& line, const client::NewOrder& order, const Symbol& symbol) {
  const OrderTerms& terms = order.terms;
  line +=
      fmt::format(" new {} {} {} @ {} TimeInForce={} IvacNo={}", word_for(terms.side), terms.qty.lots, symbol.view(),
                  price_text(terms.price_type, terms.price), raw(terms.time_in_force), raw(terms.account));
}

void add_terms(std::string& line, const client::Change& change, const Symbol& /*symbol*/) {
  add(line, name_of(change.kind));
  if (change.kind == RequestKind::Reduce) add(line, std::to_string(change.qty), "Qty=");
  if (change.kind == RequestKind::Reprice) add(line, price_text(change.price_type, change.price), "@ ");
  if (change.order != Serial{}) add(line, std::to_string(raw(change.order)), "IniSNO=");
}

}  // namespace

std::string line_for(const Request& request, RequestId id) {
  std::string line = fmt::format("request {}:", raw(id));
  const auto add_message = [&](const auto& message) {
    add_terms(line, message, request.symbol);
    add(line, message.order_number.view(), "OrdNo=");
    add_tags(line, message.tags.client_order_id.view(), message.tags);
  };
  std::visit(add_message, request.message);
  return line;
}

std::string line_for(const client::Report& report, std::string_view symbol, const Zone* zone) {
  std::string line = report.order_number.empty() ? "-----" : escaped(report.order_number.view());
  const bool waits_or_failed =
      report.event == EventKind::Rejected || report.event == EventKind::Queued || report.event == EventKind::InDoubt;
  if (waits_or_failed && report.request_kind != RequestKind::New) add(line, name_of(report.request_kind));
  add(line, report.reject == RejectCode::OutcomeUnknown ? "unanswered" : name_of(report.event));
  if (report.ordered) {
    add(line, word_for(report.side));
    line += fmt::format(" {} {}", report.ordered.lots, escaped(symbol));
    const bool has_price = report.price_type == PriceType::Limit || report.price != Price{};
    if (has_price) add(line, to_string(report.price), "@ ");
  }
  if (report.fill_qty) line += fmt::format(", traded {} @ {}", report.fill_qty.lots, to_string(report.fill_price));
  if (report.has_legs()) line += fmt::format(" ({}, {})", leg_text(report.legs[0]), leg_text(report.legs[1]));
  if (report.removed_qty) line += fmt::format(", removed {}", report.removed_qty.lots);
  if (report.state != OrderState::None) {
    line += fmt::format(" [{} open={} filled={}]", name_of(report.state), report.open.lots, report.filled.lots);
  }
  if (report.account != AccountId{}) add(line, std::to_string(raw(report.account)), "IvacNo=");
  if (report.order != Serial{}) add(line, std::to_string(raw(report.order)), "IniSNO=");
  add_tags(line, report.client_order_id(), report.tags);
  if (zone != nullptr) add_user_and_times(line, report, *zone);
  if (report.reject != RejectCode::None) return line + ": " + reject_text(report);
  if (report.exchange_status == 0) return line;
  return fmt::format("{}: exchange status {}, {}", line, report.exchange_status,
                     exchange_status_text(report.exchange_status));
}

std::string reject_text(const client::Report& report) {
  return describe({report.reject, report.reject_limit, report.reject_actual});
}

std::string TableAligner::gather(std::string_view page) {
  gathered_ += page;
  return gathered_.size() < kGatheredBytes ? "" : rest();
}

std::string TableAligner::align(std::string_view page) {
  std::string text;
  std::vector<std::string_view> rows;
  if (page.empty()) return text;
  if (page.ends_with('\n')) page.remove_suffix(1);
  for (const std::string_view row : split(page, '\n')) {
    if (!row.empty()) {
      rows.push_back(row);
      continue;
    }
    text += align_table(std::exchange(rows, {})) + '\n';
    widths_.clear();
  }
  return text + align_table(rows);
}

std::string TableAligner::align_table(const std::vector<std::string_view>& rows) {
  constexpr std::size_t kGap = 2;
  std::vector<std::vector<std::string>> table;
  for (const std::string_view row : rows) {
    auto& cells = table.emplace_back();
    for (const std::string_view cell : split(row, '\t')) cells.push_back(escaped(cell));
    widths_.resize(std::max(widths_.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], cells[i].size());
  }
  std::string text;
  for (const auto& cells : table) {
    std::size_t padding = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].empty()) text.append(std::exchange(padding, 0), ' ').append(cells[i]);
      padding += widths_[i] - cells[i].size() + kGap;
    }
    text += '\n';
  }
  return text;
}

}  // namespace ordergate::console
