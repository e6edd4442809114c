#include "client/console/forms.hpp"

#include <fmt/core.h>

#include <cctype>
#include <set>
#include <span>

namespace ordergate::console {
namespace {

using Text = std::string_view;

// Both forms are read into this, so that they can share fields.
struct Draft {
  client::NewOrder order;
  client::Change change;
  Symbol symbol;
};

struct Field {
  FieldHelp help;
  bool (*read)(Text value, Draft& draft);
};

template <class T>
bool store(const std::optional<T>& value, T& target) {
  if (value) target = *value;
  return value.has_value();
}

template <std::size_t N>
bool read_text(Text value, FixedText<N>& target) {
  return store(FixedText<N>::from(value), target);
}

template <class T>
bool read_number(Text value, std::int64_t least, std::int64_t most, T& target) {
  const auto number = parse_integer<std::int64_t>(value);
  if (!number || *number < least || *number > most || (*number == 0 && value.starts_with('-'))) return false;
  target = static_cast<T>(*number);
  return true;
}

// The other letter case will do unless it is a value of its own, as M and m are.
template <class T>
bool read_letter(Text value, Text letters, T& target) {
  const auto alike = [&](char letter) { return equal_ignoring_case(value, {&letter, 1}); };
  const auto* found = std::ranges::find_if(letters, alike);
  if (found == letters.end()) return false;
  target = static_cast<T>(letters.find(value) != Text::npos ? value[0] : *found);
  return true;
}

constexpr std::int64_t kMaxU32 = std::numeric_limits<std::uint32_t>::max();

constexpr Field kBrkId{{"BrkId", "up to 7 ASCII characters"},
                       [](Text v, Draft& d) { return read_text(v, d.order.broker); }};
constexpr Field kMarket{{"Market", "f (futures) or o (options)"},
                        [](Text v, Draft& d) { return read_letter(v, "fo", d.order.market); }};
constexpr Field kSessionId{{"SessionId", "N (day) or A (after hours)"},
                           [](Text v, Draft& d) { return read_letter(v, "NA", d.order.terms.session); }};
constexpr Field kOrdNo{{"OrdNo", "5 letters or digits"},
                       [](Text v, Draft& d) { return store(OrderNumber::parse(v), d.order.order_number); }};
constexpr Field kPriType{{"PriType", "L (limit), M (market) or m (market with protection)"},
                         [](Text v, Draft& d) { return read_letter(v, "LMm", d.order.terms.price_type); }};
constexpr Field kPri{{"Pri", "a plain decimal such as 8000 or 109.25, up to 2147483647 and 6 decimals"},
                     [](Text v, Draft& d) { return store(Price::parse(v), d.order.terms.price); }};
constexpr Field kTimeInForce{{"TimeInForce", "R (rest of day), I (IOC) or F (FOK)"},
                             [](Text v, Draft& d) { return read_letter(v, "RIF", d.order.terms.time_in_force); }};
constexpr Field kClOrdId{{"ClOrdId", "up to 16 ASCII characters"},
                         [](Text v, Draft& d) { return read_text(v, d.order.tags.client_order_id); }};
constexpr Field kUsrDef{{"UsrDef", "up to 16 ASCII characters"},
                        [](Text v, Draft& d) { return read_text(v, d.order.tags.user_data); }};

constexpr auto kNewFields = std::to_array<Field>({
    {{"Kind", "N (new)"}, [](Text v, Draft& d) { return read_letter(v, "N", d.change.kind); }},
    kMarket,
    kSessionId,
    kBrkId,
    kOrdNo,
    {{"IvacNo", "an account number of up to 7 digits"},
     [](Text v, Draft& d) { return read_number(v, 0, kMaxAccount, d.order.terms.account); }},
    {{"IvacNoFlag", "one digit or capital letter"},
     [](Text v, Draft& d) {
       d.order.terms.account_flag = v[0];
       return v.size() == 1 && is_account_flag(v[0]);
     }},
    {{"SubacNo", "up to 10 ASCII characters"}, [](Text v, Draft& d) { return read_text(v, d.order.sub_account); }},
    {{"Symbol", "up to 40 ASCII characters"}, [](Text v, Draft& d) { return read_text(v, d.symbol); }},
    {{"Side", "B (buy) or S (sell)"}, [](Text v, Draft& d) { return read_letter(v, "BS", d.order.terms.side); }},
    {{"PosEff", "O (open), C (close), D (day trade), A, 7 or 9"},
     [](Text v, Draft& d) { return read_letter(v, kPositionEffects, d.order.terms.position_effect); }},
    kPriType,
    kPri,
    {{"Qty", "a whole number from 1 to 65535"},
     [](Text v, Draft& d) { return read_number(v, 1, Qty::kMaxLots, d.order.terms.qty.lots); }},
    kTimeInForce,
    {{"OrderSource", "D, A, M, W, P, V or G"},
     [](Text v, Draft& d) { return read_letter(v, kOrderSources, d.order.terms.order_source); }},
    {{"InfoSource", "3 ASCII characters"},
     [](Text v, Draft& d) { return v.size() == 3 && read_text(v, d.order.terms.info_source); }},
    {{"VaTimeMS", "a whole number of milliseconds, up to 4294967295"},
     [](Text v, Draft& d) { return read_number(v, 0, kMaxU32, d.order.valid_ms); }},
    kClOrdId,
    kUsrDef,
});

constexpr auto kChangeFields = std::to_array<Field>({
    {{"Kind", "D (cancel), C (reduce), P (reprice) or Q (query)"},
     [](Text v, Draft& d) { return read_letter(v, "DCPQ", d.change.kind); }},
    {{"IniSNO", "an order's serial, from 1 to 4294967295"},
     [](Text v, Draft& d) { return read_number(v, 1, kMaxU32, d.change.order); }},
    kMarket,
    kSessionId,
    kBrkId,
    kOrdNo,
    kPriType,
    kPri,
    {{"Qty", "0 (cancel), -N (remove N lots) or N (the wanted total), with N up to 65535"},
     [](Text v, Draft& d) { return read_number(v, -Qty::kMaxLots, Qty::kMaxLots, d.change.qty); }},
    kTimeInForce,
    kClOrdId,
    kUsrDef,
});

std::span<const Field> table_of(Form form) {
  return form == Form::TwfNew ? std::span<const Field>(kNewFields) : kChangeFields;
}

const Field& field_named(Form form, Text name) {
  for (const Field& field : table_of(form)) {
    if (equal_ignoring_case(field.help.name, name)) return field;
  }
  throw InputError(fmt::format("{} has no field '{}'; cfg lists the fields", name_of(form), escaped(name)));
}

void check_price(const Template& form, const OrderTerms& terms) {
  if (terms.price_type == PriceType::Limit && form.get("Pri").empty()) {
    throw InputError("Pri is blank, and a limit price needs one; set it, or PriType");
  }
  if (terms.price_type != PriceType::Limit && terms.price != Price{}) {
    throw InputError(fmt::format("PriType={} takes no price; clear one of them with Pri= or PriType=",  //
                                 form.get("PriType")));
  }
}

RequestKind inferred_kind(const Template& form, const client::Change& change) {
  if (!form.get("Pri").empty() || !form.get("PriType").empty()) return RequestKind::Reprice;
  if (change.qty != 0) return RequestKind::Reduce;
  if (!form.get("TimeInForce").empty()) {
    throw InputError("TimeInForce changes only with a price; set Pri, or clear it with TimeInForce= to cancel");
  }
  return RequestKind::Cancel;
}

client::Change change_of(const Template& form, const Draft& draft) {
  const client::NewOrder& shared = draft.order;
  client::Change change{.tags = shared.tags,
                        .order = draft.change.order,
                        .order_number = shared.order_number,
                        .broker = shared.broker,
                        .kind = form.get("Kind").empty() ? inferred_kind(form, draft.change) : draft.change.kind,
                        .market = shared.market,
                        .session = shared.terms.session};
  if (change.order == Serial{} && change.order_number.empty()) {
    throw InputError("TwfChg names no order; set OrdNo or IniSNO");
  }
  if (change.kind == RequestKind::Reduce) {
    if (draft.change.qty == 0) throw InputError("Kind=C needs a Qty other than 0; Kind=D cancels");
    change.qty = draft.change.qty;
  } else if (change.kind == RequestKind::Reprice) {
    if (draft.change.qty != 0) throw InputError("Pri and Qty can't change together; clear one with Qty= or Pri=");
    check_price(form, shared.terms);
    change.price = shared.terms.price;
    change.price_type = shared.terms.price_type;
    if (!form.get("TimeInForce").empty()) change.time_in_force = shared.terms.time_in_force;
  }
  return change;
}

std::string quoted_if_needed(const std::string& value) {
  if (value.find_first_of(" |=#'\"") == std::string::npos) return value;
  const char quote = value.find('"') == std::string::npos ? '"' : '\'';
  return quote + value + quote;
}

}  // namespace

std::string_view name_of(Form form) { return form == Form::TwfNew ? "TwfNew" : "TwfChg"; }

std::optional<Form> form_named(std::string_view name) {
  for (const Form form : kForms) {
    if (equal_ignoring_case(name, name_of(form))) return form;
  }
  return std::nullopt;
}

std::vector<FieldHelp> fields_of(Form form) {
  std::vector<FieldHelp> fields;
  for (const Field& field : table_of(form)) fields.push_back(field.help);
  return fields;
}

void Template::set(const std::vector<Assignment>& assignments) {
  Template next = *this;
  Draft given;
  std::set<Text> seen;
  for (const auto& [name, value] : assignments) {
    const auto& [help, read] = field_named(form_, name);
    if (!seen.insert(help.name).second) throw InputError(fmt::format("{} is given twice", help.name));
    if (!value.empty() && !read(value, given)) {
      throw InputError(fmt::format("{} is '{}', but takes {}", help.name, escaped(value), help.takes));
    }
    next.values_[help.name] = value;
  }
  // Whoever types a price or a quantity doesn't mean to cancel. Values left from earlier requests do no harm.
  const bool amends = given.change.qty != 0 || (seen.contains("Pri") && !next.get("Pri").empty()) ||
                      (seen.contains("PriType") && !next.get("PriType").empty());
  if (amends && equal_ignoring_case(next.get("Kind"), "D")) {
    throw InputError("Kind=D cancels the whole order, whatever Pri and Qty say; clear it with Kind=");
  }
  *this = std::move(next);
}

std::string_view Template::get(std::string_view field) const {
  const auto found = values_.find(field);
  return found == values_.end() ? Text{} : found->second;
}

Request Template::request() const {
  Draft draft;
  for (const auto& [name, value] : values_) {
    if (!value.empty()) field_named(form_, name).read(value, draft);
  }
  if (form_ == Form::TwfChg) return {change_of(*this, draft)};
  for (const Text needed : {"Symbol", "Side", "Qty", "IvacNo"}) {
    if (get(needed).empty()) throw InputError(fmt::format("{0} is blank; give it with: set TwfNew {0}=...", needed));
  }
  check_price(*this, draft.order.terms);
  return {draft.order, draft.symbol};
}

std::string Template::text() const {
  std::string text(name_of(form_));
  char separator = ' ';
  for (const Field& field : table_of(form_)) {
    const std::string value(get(field.help.name));
    if (value.empty()) continue;
    text += fmt::format("{}{}={}", std::exchange(separator, '|'), field.help.name, quoted_if_needed(value));
  }
  return text;
}

}  // namespace ordergate::console
