#include "client/console/trade_commands.hpp"

#include <fmt/core.h>

namespace ordergate::console {
namespace {

using Text = std::string_view;

template <class Value>
struct Keyword {
  Text word;
  Value value;
};

constexpr auto kMarketPrices =
    std::to_array<Keyword<PriceType>>({{"market", PriceType::Market}, {"protected", PriceType::ProtectedMarket}});
constexpr auto kTimesInForce = std::to_array<Keyword<TimeInForce>>(
    {{"rod", TimeInForce::Rod}, {"ioc", TimeInForce::Ioc}, {"fok", TimeInForce::Fok}});
constexpr auto kEffects = std::to_array<Keyword<char>>({{"open", 'O'}, {"close", 'C'}, {"daytrade", 'D'}});

template <class Value, std::size_t N>
std::optional<Value> meaning_of(Text word, const std::array<Keyword<Value>, N>& keywords) {
  for (const Keyword<Value>& keyword : keywords) {
    if (equal_ignoring_case(word, keyword.word)) return keyword.value;
  }
  return std::nullopt;
}

// What follows "key=", if the word begins so.
std::optional<Text> value_of(Text word, Text key_and_sign) {
  if (!equal_ignoring_case(word.substr(0, key_and_sign.size()), key_and_sign)) return std::nullopt;
  return word.substr(key_and_sign.size());
}

// Hands out a line's words in order. Its refusals end by showing how the command is written.
class WordReader {
 public:
  WordReader(Arguments words, std::string usage) : words_(words), usage_(std::move(usage)) {}

  bool at_end() const { return words_.empty(); }

  Text take(Text what) {
    if (at_end()) refuse(fmt::format("{} is missing", what));
    const Text word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  [[noreturn]] void refuse(Text cause) const { throw InputError(fmt::format("{}; write {}", cause, usage_)); }
  [[noreturn]] void refuse_value(Text what, Text value, Text takes) const {
    refuse(fmt::format("{} is '{}', but takes {}", what, escaped(value), takes));
  }
  [[noreturn]] void refuse_extra(Text word) const { refuse(fmt::format("unexpected '{}'", escaped(word))); }

 private:
  Arguments words_;
  std::string usage_;
};

template <class Value>
void set_once(std::optional<Value>& option, const Value& value, Text what) {
  if (option) throw InputError(fmt::format("{} is given twice", what));
  option = value;
}

// Quotes are refused, as they would become part of the text here, and don't in a form.
template <class Fixed>
Fixed parse_text(const WordReader& line, Text what, Text word) {
  const auto text = Fixed::from(word);
  if (!text || word.empty() || word.find_first_of("\"'=|") != Text::npos) {
    line.refuse_value(what, word, fmt::format("1 to {} ASCII characters, without quotes, = or |", sizeof(Fixed)));
  }
  return *text;
}

std::uint16_t take_lots(WordReader& line) {
  const Text word = line.take("the quantity");
  const std::uint16_t lots = parse_integer<std::uint16_t>(word).value_or(0);
  if (lots == 0) line.refuse_value("the quantity", word, "a whole number from 1 to 65535");
  return lots;
}

Symbol take_symbol(WordReader& line) {
  const Text word = line.take("the symbol");
  if (Price::parse(word) || meaning_of(word, kMarketPrices)) {
    line.refuse(fmt::format("the symbol is '{}', which is a price", word));
  }
  return parse_text<Symbol>(line, "the symbol", word);
}

OrderNumber take_order_number(WordReader& line) {
  const Text word = line.take("the order number");
  const auto number = OrderNumber::parse(word);
  if (!number) line.refuse_value("the order number", word, "5 letters or digits");
  return *number;
}

std::pair<PriceType, Price> take_price(WordReader& line) {
  const Text word = line.take("the price");
  if (const auto type = meaning_of(word, kMarketPrices)) return {*type, Price{}};
  const auto price = Price::parse(word);
  if (!price) line.refuse_value("the price", word, "a plain decimal such as 23000 or 109.25, or the word market");
  return {PriceType::Limit, *price};
}

// The exchange lets no market order rest, so one is IOC unless the line says FOK.
TimeInForce time_in_force_for(PriceType type, std::optional<TimeInForce> given, TimeInForce usual) {
  if (type == PriceType::Limit) return given.value_or(usual);
  if (given == TimeInForce::Rod) throw InputError("a market order can't rest; write ioc or fok instead of rod");
  return given.value_or(TimeInForce::Ioc);
}

}  // namespace

PlaceOrder parse_order(Side side, Arguments words) {
  WordReader line(words, fmt::format("{} QTY SYMBOL PRICE|market [account=N] [ioc|fok] [close|daytrade] [clordid=ID]",
                                     word_for(side)));
  PlaceOrder place;
  OrderTerms& terms = place.order.terms;
  terms.side = side;
  terms.qty.lots = take_lots(line);
  place.symbol = take_symbol(line);
  std::tie(terms.price_type, terms.price) = take_price(line);

  using ClOrdId = decltype(Tags::client_order_id);
  std::optional<TimeInForce> time_in_force;
  std::optional<char> position_effect;
  std::optional<ClOrdId> client_order_id;
  while (!line.at_end()) {
    const Text word = line.take("an option");
    if (const auto time = meaning_of(word, kTimesInForce)) {
      set_once(time_in_force, *time, "the time in force");
    } else if (const auto effect = meaning_of(word, kEffects)) {
      set_once(position_effect, *effect, "the position effect");
    } else if (const auto account = value_of(word, "account=")) {
      set_once(place.account, parse_account(*account), "the account");
    } else if (const auto id = value_of(word, "clordid=")) {
      set_once(client_order_id, parse_text<ClOrdId>(line, "clordid", *id), "clordid");
    } else {
      line.refuse_extra(word);
    }
  }
  terms.time_in_force = time_in_force_for(terms.price_type, time_in_force, TimeInForce::Rod);
  terms.position_effect = position_effect.value_or(terms.position_effect);
  place.order.tags.client_order_id = client_order_id.value_or(ClOrdId{});
  return place;
}

Reprice parse_reprice(Arguments words) {
  WordReader line(words, "reprice ORDNO PRICE|market [ioc|fok]");
  client::Change change{.order_number = take_order_number(line), .kind = RequestKind::Reprice};
  std::tie(change.price_type, change.price) = take_price(line);
  std::optional<TimeInForce> time_in_force;
  while (!line.at_end()) {
    const Text word = line.take("an option");
    const auto time = meaning_of(word, kTimesInForce);
    if (!time) line.refuse_extra(word);
    set_once(time_in_force, *time, "the time in force");
  }
  constexpr TimeInForce kKeepsTheOrders{};
  change.time_in_force = time_in_force_for(change.price_type, time_in_force, kKeepsTheOrders);
  return {change};
}

Reduce parse_reduce(Arguments words) {
  WordReader line(words, "reduce ORDNO by LOTS to take lots off, or reduce ORDNO to LOTS to set the total");
  client::Change change{.order_number = take_order_number(line), .kind = RequestKind::Reduce};
  const Text way = line.take("'by' or 'to'");
  const bool is_by = equal_ignoring_case(way, "by");
  if (!is_by && !equal_ignoring_case(way, "to"))
    line.refuse(fmt::format("'{}' is neither 'by' nor 'to'", escaped(way)));
  const std::int32_t lots = take_lots(line);
  if (!line.at_end()) line.refuse_extra(line.take("a word"));
  change.qty = is_by ? -lots : lots;
  return {change};
}

AccountId parse_account(std::string_view text) {
  const auto number = parse_integer<std::uint32_t>(text);
  if (!number || *number > kMaxAccount) {
    throw InputError(fmt::format("the account is '{}', but takes a number of up to 7 digits", escaped(text)));
  }
  return AccountId{*number};
}

}  // namespace ordergate::console
