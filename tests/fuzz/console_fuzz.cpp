// The console's grammar, templates, bursts and completion. An input is a script.
#include "client/console/burst.hpp"
#include "client/console/completion.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ordergate::fuzz {
namespace {

using namespace console;

// A refusal is one line, which can't steer a terminal.
bool succeeds(const auto& action) {
  try {
    action();
    return true;
  } catch (const InputError& error) {
    assert(*error.what() != '\0' && is_printable(error.what()));
    return false;
  }
}

void check_set(const Set& set, Template& form) {
  const std::string before = form.text();
  if (!succeeds([&] { form.set(set.assignments); })) {
    assert(form.text() == before);
    return;
  }
  // What is shown can be typed again. Kind goes last, since Pri and Qty may be left over under Kind=D but not set.
  Template retyped(set.form);
  std::vector<Assignment> shown = std::get<Set>(parse_command("set " + form.text())).assignments;
  const bool has_kind = std::erase_if(shown, [](const Assignment& each) { return each.field == "Kind"; }) != 0;
  retyped.set(shown);
  if (has_kind) retyped.set({{"Kind", std::string(form.get("Kind"))}});
  for (const FieldHelp& field : fields_of(set.form)) assert(retyped.get(field.name) == form.get(field.name));
}

// Nothing was clamped, cut or defaulted on the way from the text to the message.
void check_as_typed(const Request& request, const Template& form) {
  const auto qty = parse_integer<std::int64_t>(form.get("Qty"));
  const Price price = Price::parse(form.get("Pri")).value_or(Price{});
  if (const auto* order = std::get_if<client::NewOrder>(&request.message)) {
    assert(order->terms.qty && qty == order->terms.qty.lots && price == order->terms.price);
    assert(!request.symbol.empty() && request.symbol.view() == form.get("Symbol"));
    return;
  }
  const auto& change = std::get<client::Change>(request.message);
  if (change.kind == RequestKind::Reduce) assert(change.qty != 0 && qty == change.qty);
  if (change.kind == RequestKind::Reprice) assert(price == change.price);
  if (change.kind == RequestKind::Cancel && form.get("Kind").empty()) {
    assert(qty.value_or(0) == 0 && form.get("Pri").empty());
  }
}

void check_send(const Send& send, const Template& form) {
  assert(send.count >= 1 && send.count <= Send::kMaxCount && send.interval >= Nanos{});
  std::optional<Burst> burst;
  if (!succeeds([&] { burst.emplace(send, form); })) return;
  for (const std::uint32_t index : {0U, send.count / 2, send.count - 1}) {
    Template meant = form;
    std::vector<Assignment> values;
    values.reserve(send.cycles.size());
    for (const Cycle& cycle : send.cycles) values.push_back({cycle.field, cycle.values[index % cycle.values.size()]});
    meant.set(values);
    const Request& request = burst->at(index, {});
    check_as_typed(request, meant);
    const auto check_numbers = [&](const auto& message) {
      assert(send.group.empty() || message.tags.client_order_id.view() == send.group + ':' + std::to_string(index + 1));
      assert(message.tags.client_order_id.valid());
      assert(!send.step_order_number ||
             message.order_number.rank() == OrderNumber::parse(form.get("OrdNo"))->rank() + index + 1);
    };
    std::visit(check_numbers, request.message);
  }
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (const std::string_view part : split(trimmed(without_byte_order_mark(line)), ' ')) {
    for (const std::string_view word : split(part, '\t')) words.push_back(word);
  }
  std::erase(words, "");
  return words;
}

// A market order is asked for by its word, and a limit order has the price that was typed.
void check_price(std::string_view word, PriceType type, Price price) {
  assert(type == PriceType::Limit ? Price::parse(word) == price : equal_ignoring_case(word, word_for(type)));
}

void check_everyday(const Command& command, std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  if (const auto* place = std::get_if<PlaceOrder>(&command)) {
    const OrderTerms& terms = place->order.terms;
    assert(equal_ignoring_case(words.at(0), word_for(terms.side)) && words.at(2) == place->symbol.view());
    assert(terms.qty && parse_integer<std::int64_t>(words.at(1)) == terms.qty.lots);
    assert(terms.account == AccountId{});
    check_price(words.at(3), terms.price_type, terms.price);
  } else if (const auto* reprice = std::get_if<Reprice>(&command)) {
    assert(reprice->change.kind == RequestKind::Reprice && words.at(1) == reprice->change.order_number.view());
    check_price(words.at(2), reprice->change.price_type, reprice->change.price);
  } else if (const auto* reduce = std::get_if<Reduce>(&command)) {
    const client::Change& change = reduce->change;
    assert(change.kind == RequestKind::Reduce && change.qty != 0 && words.at(1) == change.order_number.view());
    assert(equal_ignoring_case(words.at(2), change.qty < 0 ? "by" : "to"));
    assert(parse_integer<std::int64_t>(words.at(3)) == std::abs(change.qty));
  }
}

// Tab only ever asks the gateway for a listing, in a line that the library takes.
void check_completion(std::string_view line) {
  const auto ask = [](const std::string& command) {
    assert(is_printable(command) && command.size() < 100);
    const std::string_view verb = cut(command, ' ').first;
    assert(verb == "instruments" || verb == "products" || verb == "orders" || verb == "accounts");
    return std::optional<Listing>();
  };
  const Completion completion = complete(line, ask);
  assert(completion.typed <= line.size());
}

}  // namespace

std::vector<std::string> seeds() {
  const std::string order = "set TwfNew BrkId=8610|Symbol=XJFL9|PosEff=O|Pri=8000.5|Qty=33|Side=B|IvacNo=10\n";
  return {order + "send TwfNew 60/0.5 s1",
          order + "set twfnew UsrDef='a|b'|PriType=m|Pri=|TimeInForce=I # note\r\nsend TwfNew 6 g |Qty=1,2|Side=B,S",
          "set TwfChg Qty=0|Market=f|SessionId=N|OrdNo=A0000\nsend TwfChg 100 d3 +",
          "set TwfChg IniSNO=7|Kind=C|Qty=-3|ClOrdId=\"x y\"\nsend TwfChg\nset TwfChg Kind=|Qty=|Pri=-1\nsend TwfChg",
          "lf f log.txt\nbatch 64\nwait 1.5\norders state=open\ncancel all\nhalt\ncfg\nhelp\n?\nquit",
          "cancel A000a\ncancel ALL account=10 product=TXF\nlimit account=10 max_margin=Clear\nclose-only account 10",
          "account 10\nbuy 2 TXFA7 23000\nSell 1 TXFA7/B7 -12.5 account=11 fok close clordid=x\nbuy 1 MXFA7 market",
          "reprice A0000 22990 ioc\nreprice A0000 protected\nreduce A0000 by 2\nreduce A0000 to 3\norders symbol=TX",
          "dn=localhost:6601|ClosedReopen=5\n[::1]:6601"};
}

void check(Input input) {
  std::array forms{Template(Form::TwfNew), Template(Form::TwfChg)};
  for (const std::string_view line : split(input.rest(), '\n')) {
    succeeds([&] { parse_address(line); });
    check_completion(line);
    Command command;
    if (!succeeds([&] { command = parse_command(line); })) continue;
    check_everyday(command, line);
    if (const auto* set = std::get_if<Set>(&command)) check_set(*set, forms.at(raw(set->form)));
    if (const auto* send = std::get_if<Send>(&command)) check_send(*send, forms.at(raw(send->form)));
    if (const auto* batch = std::get_if<Batch>(&command)) assert(batch->size >= 1 && batch->size <= Batch::kMaxSize);
    if (const auto* wait = std::get_if<Wait>(&command)) assert(wait->timeout >= Nanos{});
  }
}

}  // namespace ordergate::fuzz
