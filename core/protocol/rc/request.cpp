#include "core/protocol/rc/request.hpp"

namespace ordergate::rc {
namespace {

using Text = std::string_view;
using enum RejectCode;

// A request, and which of the fields whose blank is no value were given.
struct Draft {
  Request& request;
  bool has_account = false;
  bool has_price = false;
  bool has_price_type = false;
  bool has_time_in_force = false;
};

struct Field {
  Text type;
  Fault fault;
  bool (*read)(Text value, Draft& draft) noexcept;
};

template <class T>
bool store(const std::optional<T>& value, T& target) noexcept {
  if (value) target = *value;
  return value.has_value();
}

template <class T>
bool read_number(Text value, std::int64_t least, std::int64_t most, T& target) noexcept {
  const auto number = parse_integer<std::int64_t>(value);
  if (!number || *number < least || *number > most || (*number == 0 && value.starts_with('-'))) return false;
  target = static_cast<T>(*number);
  return true;
}

// The other letter case will do unless it is a value of its own, as M and m are.
template <class T>
bool read_letter(Text value, Text letters, T& target) noexcept {
  if (value.size() != 1) return false;
  const auto* found = std::ranges::find(letters, value[0]);
  if (found == letters.end()) {
    found = std::ranges::find_if(letters, [&](char letter) { return equal_ignoring_case(value, {&letter, 1}); });
  }
  if (found != letters.end()) target = static_cast<T>(*found);
  return found != letters.end();
}

constexpr Field kMarket{"C1", {BadMarket, "Market", "takes f (futures) or o (options)"}, [](Text v, Draft& d) noexcept {
                          return read_letter(v, "fo", d.request.market);
                        }};
constexpr Field kSessionId{"C1",
                           {BadSession, "SessionId", "takes N (day) or A (after hours)"},
                           [](Text v, Draft& d) noexcept { return read_letter(v, "NA", d.request.terms.session); }};
constexpr Field kUsrDef{"C16", {BadText, "UsrDef", "takes up to 16 ASCII characters"}, [](Text v, Draft& d) noexcept {
                          return d.request.tags.user_data.assign(v);
                        }};
constexpr Field kClOrdId{"C16", {BadText, "ClOrdId", "takes up to 16 ASCII characters"}, [](Text v, Draft& d) noexcept {
                           return d.request.tags.client_order_id.assign(v);
                         }};
constexpr Field kBrkId{"C7", {BadText, "BrkId", "takes up to 7 ASCII characters"}, [](Text v, Draft& d) noexcept {
                         return d.request.broker.assign(v);
                       }};
constexpr Field kOrdNo{"C5", {BadOrderNumber, "OrdNo", "takes 5 letters or digits"}, [](Text v, Draft& d) noexcept {
                         return store(OrderNumber::parse(v), d.request.order_number);
                       }};
constexpr Field kPriType{
    "C1",
    {BadPriceType, "PriType", "takes L (limit), M (market) or m (market with protection)"},
    [](Text v, Draft& d) noexcept { return d.has_price_type = read_letter(v, "LMm", d.request.terms.price_type); }};
constexpr Field kPri{
    "S8.9",
    {BadPrice, "Pri", "takes a plain decimal such as 8000 or 109.25, up to 2147483647 and 6 decimals"},
    [](Text v, Draft& d) noexcept { return d.has_price = store(Price::parse(v), d.request.terms.price); }};
constexpr Field kTimeInForce{
    "C1", {BadTimeInForce, "TimeInForce", "takes R (rest of day), I (IOC) or F (FOK)"}, [](Text v, Draft& d) noexcept {
      return d.has_time_in_force = read_letter(v, "RIF", d.request.terms.time_in_force);
    }};

// In the order of f9omstw's forms. The fields that it has added since 2019 come last, so older programs can omit them.
constexpr auto kNewFields = std::to_array<Field>({
    {"C1",
     {BadKind, "Kind", "takes N (new)"},
     [](Text v, Draft& d) noexcept { return read_letter(v, "N", d.request.kind); }},
    kMarket,
    kSessionId,
    kUsrDef,
    kClOrdId,
    kBrkId,
    kOrdNo,
    {"C40",
     {BadText, "Symbol", "takes up to 40 ASCII characters"},
     [](Text v, Draft& d) noexcept { return d.request.symbol.assign(v); }},
    {"U4",
     {UnknownAccount, "IvacNo", "takes an account number of up to 7 digits"},
     [](Text v, Draft& d) noexcept { return d.has_account = read_number(v, 0, kMaxAccount, d.request.terms.account); }},
    {"C10",
     {BadText, "SubacNo", "takes up to 10 ASCII characters"},
     [](Text v, Draft& d) noexcept { return d.request.sub_account.assign(v); }},
    {"C1",
     {BadAccountFlag, "IvacNoFlag", "takes one digit or capital letter"},
     [](Text v, Draft& d) noexcept {
       d.request.terms.account_flag = v[0];
       return v.size() == 1 && is_account_flag(v[0]);
     }},
    {"C1",
     {BadSide, "Side", "takes B (buy) or S (sell)"},
     [](Text v, Draft& d) noexcept { return read_letter(v, "BS", d.request.terms.side); }},
    {"C1",
     {BadPositionEffect, "PosEff", "takes O (open), C (close), D (day trade), A, 7 or 9"},
     [](Text v, Draft& d) noexcept { return read_letter(v, kPositionEffects, d.request.terms.position_effect); }},
    kPriType,
    kPri,
    {"U2",
     {BadQty, "Qty", "takes a whole number from 1 to 65535"},
     [](Text v, Draft& d) noexcept { return read_number(v, 1, Qty::kMaxLots, d.request.terms.qty.lots); }},
    kTimeInForce,
    {"C1",
     {BadSource, "OrderSource", "takes D, A, M, W, P, V or G"},
     [](Text v, Draft& d) noexcept { return read_letter(v, kOrderSources, d.request.terms.order_source); }},
    {"C3",
     {BadSource, "InfoSource", "takes 3 ASCII characters"},
     [](Text v, Draft& d) noexcept { return v.size() == 3 && d.request.terms.info_source.assign(v); }},
    {"U4",
     {BadText, "VaTimeMS", "takes a whole number of milliseconds, up to 4294967295"},
     [](Text v, Draft& d) noexcept { return read_number(v, 0, UINT32_MAX, d.request.valid_ms); }},
});

constexpr auto kChangeFields = std::to_array<Field>({
    {"C1",
     {BadKind, "Kind", "takes D (cancel), C (reduce), P (reprice) or Q (query)"},
     [](Text v, Draft& d) noexcept { return read_letter(v, "DCPQ", d.request.kind); }},
    {"S4",
     {BadQty, "Qty", "takes 0 (cancel), -N (remove N lots) or N (the wanted total), with N up to 65535"},
     [](Text v, Draft& d) noexcept { return read_number(v, -Qty::kMaxLots, Qty::kMaxLots, d.request.change_qty); }},
    kPri,
    kPriType,
    kTimeInForce,
    kMarket,
    kSessionId,
    kUsrDef,
    kClOrdId,
    kBrkId,
    kOrdNo,
    {"U8",
     {UnknownOrder, "IniSNO", "takes the serial of a new order's report"},
     [](Text v, Draft& d) noexcept { return read_number(v, 0, INT64_MAX, d.request.order_serial); }},
});

std::span<const Field> fields_of(RequestForm form) noexcept {
  return form == RequestForm::TwfNew ? std::span<const Field>(kNewFields) : kChangeFields;
}

Fault read_fields(const RequestText& text, Draft& draft) noexcept {
  Fault first;
  const auto* at = text.cells.begin();
  const auto* const end = text.cells.end();
  for (const Field& field : fields_of(text.form)) {
    const auto* const from = at;
    while (at != end && *at != kCellEnd) ++at;
    if (at != from && !field.read({from, at}, draft) && !first) first = field.fault;
    if (at == end) break;
    ++at;
  }
  return first || at == end ? first : Fault{BadText, "the request", "has more fields than its form"};
}

Fault check_price(const Draft& draft) noexcept {
  const OrderTerms& terms = draft.request.terms;
  if (terms.price_type == PriceType::Limit) {
    return draft.has_price ? Fault{} : Fault{BadPrice, "Pri", "is blank, and a limit price needs one"};
  }
  return terms.price == Price{} ? Fault{} : Fault{BadPrice, "Pri", "must be blank with PriType M or m"};
}

Fault check_new(const Draft& draft) noexcept {
  const Request& request = draft.request;
  if (request.symbol.empty()) return {UnknownSymbol, "Symbol", "is blank"};
  if (request.terms.side == Side{}) return {BadSide, "Side", "is blank"};
  if (!request.terms.qty) return {BadQty, "Qty", "is blank"};
  if (!draft.has_account) return {UnknownAccount, "IvacNo", "is blank"};
  return check_price(draft);
}

// Infers the kind, if it is blank. Whoever gives a price or a quantity doesn't mean to cancel.
Fault complete_change(Draft& draft) noexcept {
  Request& request = draft.request;
  const bool reprices = draft.has_price || draft.has_price_type;
  const bool reduces = request.change_qty != 0;
  if (!draft.has_time_in_force) request.terms.time_in_force = {};
  if (request.kind == RequestKind{}) {
    if (!reprices && !reduces && draft.has_time_in_force)
      return {BadTimeInForce, "TimeInForce", "changes only with Pri"};
    request.kind = reduces ? RequestKind::Reduce : RequestKind::Cancel;
    if (reprices) request.kind = RequestKind::Reprice;
  }
  if (request.order_serial == 0 && request.order_number.empty()) {
    return {UnknownOrder, "TwfChg", "names no order; give OrdNo or IniSNO"};
  }
  if (request.kind == RequestKind::Query) return {};
  if (request.kind == RequestKind::Cancel) {
    return reprices || reduces ? Fault{BadKind, "Kind", "D cancels the whole order, and takes no Pri or Qty"} : Fault{};
  }
  if (request.kind == RequestKind::Reduce ? reprices : reduces)
    return {PriceAndQty, "Pri", "and Qty can't change together"};
  if (request.kind == RequestKind::Reprice) return check_price(draft);
  return reduces ? Fault{} : Fault{BadQty, "Qty", "must not be 0 with Kind C; Kind D cancels"};
}

}  // namespace

Fault read_request(const RequestText& text, Request& request) noexcept {
  const bool is_new = text.form == RequestForm::TwfNew;
  if (is_new) request.kind = RequestKind::New;
  Draft draft{request};
  if (const Fault fault = read_fields(text, draft)) return fault;
  return is_new ? check_new(draft) : complete_change(draft);
}

std::optional<WallTime> time_of_sending(const Tags& tags) noexcept {
  // Sixteen digits of microseconds begin in 2001. The year 2200 is well within what a WallTime holds.
  constexpr std::int64_t kEarliest = 1'000'000'000'000'000;
  constexpr std::int64_t kLatest = 7'258'118'400'000'000;
  const std::size_t colon = tags.client_order_id.view().find(':');
  if (colon == 0 || colon == Text::npos) return std::nullopt;
  const auto micros = parse_integer<std::int64_t>(tags.user_data.view());
  if (!micros || *micros < kEarliest || *micros > kLatest) return std::nullopt;
  return WallTime(std::chrono::microseconds(*micros));
}

std::string request_layouts() {
  std::string text;
  for (const RequestForm form : {RequestForm::TwfNew, RequestForm::TwfChg}) {
    text += form == RequestForm::TwfNew ? "REQ.TwfNew{\n" : "REQ.TwfChg{\n";
    for (const Field& field : fields_of(form)) text.append(field.type).append("\t").append(field.fault.field) += '\n';
    text += "}\n";
  }
  return text;
}

}  // namespace ordergate::rc
