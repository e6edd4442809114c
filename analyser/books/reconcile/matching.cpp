#include "analyser/books/reconcile/matching.hpp"

#include <fmt/format.h>

#include <bitset>
#include <cctype>
#include <map>

#include "analyser/books/log_shelf.hpp"

namespace ordergate::analyser {
namespace {

enum Field : std::uint8_t { kDate, kOrdNo, kAccount, kSymbol, kSide, kPrice, kQty, kFieldCount };
using FieldSet = std::bitset<kFieldCount>;

FieldSet but(FieldSet fields, std::initializer_list<Field> left_out) {
  for (const Field field : left_out) fields.reset(field);
  return fields;
}

FieldSet fields_of(Compared compared) {
  return FieldSet().set().set(kDate, compared.dates).set(kOrdNo, compared.order_numbers);
}

// Letter case counts in an order number, but a file may have lost it. Two that differ only so are taken together.
auto key_of(const TradeLine& trade, FieldSet fields) {
  auto order_number = trade.order_number.chars;
  for (char& c : order_number) c = static_cast<char>(fields[kOrdNo] ? std::toupper(c) : 0);
  return std::tuple(fields[kDate] ? trade.trade_date : TradeDate{}, order_number,
                    fields[kAccount] ? trade.account : AccountId{}, (fields[kSymbol] ? trade.symbol : Symbol{}).bytes,
                    fields[kSide] ? trade.side : Side{}, fields[kPrice] ? trade.price : std::nullopt,
                    fields[kQty] ? trade.lots : 0);
}
using Key = decltype(key_of({}, {}));

// The lines of each record that agree in all but their lots, added up into the first of them.
std::map<Key, Difference> totals_of(const std::vector<TradeLine>& ours, const std::vector<TradeLine>& theirs,
                                    FieldSet fields) {
  std::map<Key, Difference> totals;
  const auto add = [&](const std::vector<TradeLine>& trades, std::optional<TradeLine> Difference::* side) {
    for (const TradeLine& trade : trades) {
      std::optional<TradeLine>& total = totals[key_of(trade, but(fields, {kQty}))].*side;
      if (total) total->lots += trade.lots;
      if (!total) total = trade;
    }
  };
  add(ours, &Difference::ours);
  add(theirs, &Difference::theirs);
  return totals;
}

// Joins what only one record has to what only the other has, if they agree in these fields.
void pair_up(std::vector<Difference>& differences, FieldSet fields) {
  std::multimap<Key, Difference*> only_ours;
  for (Difference& each : differences) {
    if (!each.theirs) only_ours.emplace(key_of(*each.ours, fields), &each);
  }
  for (Difference& each : differences) {
    if (each.ours) continue;
    const auto found = only_ours.find(key_of(*each.theirs, fields));
    if (found == only_ours.end()) continue;
    found->second->theirs = std::exchange(each.theirs, {});
    only_ours.erase(found);
  }
  std::erase_if(differences, [](const Difference& each) { return !each.ours && !each.theirs; });
}

std::string text_of(const TradeLine& trade, Field field) {
  const std::array<std::string, kFieldCount> texts{
      date_text(trade.trade_date),        std::string(trade.order_number.view()),
      std::to_string(raw(trade.account)), std::string(trade.symbol.view()),
      std::string(word_for(trade.side)),  trade.price ? to_string(*trade.price) : "unknown",
      std::to_string(trade.lots)};
  return texts[field];
}

}  // namespace

std::vector<Difference> differences_between(const std::vector<TradeLine>& ours, const std::vector<TradeLine>& theirs,
                                            Compared compared) {
  const FieldSet fields = fields_of(compared);
  std::vector<Difference> differences;
  for (const auto& [key, total] : totals_of(ours, theirs, fields)) {
    if (!total.ours || !total.theirs || total.ours->lots != total.theirs->lots) differences.push_back(total);
  }
  // An order number alone says that two lines are of the same order. Without it, they may differ in one field.
  for (const Field field : {kPrice, kSide, kAccount, kSymbol, kDate}) pair_up(differences, but(fields, {field}));
  if (compared.order_numbers) pair_up(differences, but(fields, {kAccount, kSymbol, kSide, kPrice, kQty}));
  if (compared.order_numbers) pair_up(differences, but(fields, {kOrdNo}));
  return differences;
}

std::string explain(const Difference& difference, Compared compared) {
  if (!difference.theirs) return "in the log, but not in the file";
  if (!difference.ours) return "in the file, but not in the log";
  constexpr std::array<std::string_view, kFieldCount> kNames{"trade_date", "ordno", "account", "symbol",
                                                             "side",       "price", "qty"};
  std::vector<std::string> parts;
  for (std::uint8_t place = 0; place < kFieldCount; ++place) {
    const FieldSet one = fields_of(compared) & FieldSet().set(place);
    if (key_of(*difference.ours, one) == key_of(*difference.theirs, one)) continue;
    const auto field = static_cast<Field>(place);
    parts.push_back(fmt::format("{} {} in the file, {} in the log", kNames[place], text_of(*difference.theirs, field),
                                text_of(*difference.ours, field)));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace ordergate::analyser
