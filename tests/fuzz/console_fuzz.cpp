// The console's grammar, templates and bursts. An input is a script.
#include "client/console/burst.hpp"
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

}  // namespace

std::vector<std::string> seeds() {
  const std::string order = "set TwfNew BrkId=8610|Symbol=XJFL9|PosEff=O|Pri=8000.5|Qty=33|Side=B|IvacNo=10\n";
  return {order + "send TwfNew 60/0.5 s1",
          order + "set twfnew UsrDef='a|b'|PriType=m|Pri=|TimeInForce=I # note\r\nsend TwfNew 6 g |Qty=1,2|Side=B,S",
          "set TwfChg Qty=0|Market=f|SessionId=N|OrdNo=A0000\nsend TwfChg 100 d3 +",
          "set TwfChg IniSNO=7|Kind=C|Qty=-3|ClOrdId=\"x y\"\nsend TwfChg\nset TwfChg Kind=|Qty=|Pri=-1\nsend TwfChg",
          "lf f log.txt\nbatch 64\nwait 1.5\norders state=open\ncancel all\nhalt\ncfg\nhelp\n?\nquit",
          "cancel A000a\ncancel ALL account=10 product=TXF\nlimit account=10 max_margin=Clear\nclose-only account 10",
          "dn=localhost:6601|ClosedReopen=5\n[::1]:6601"};
}

void check(Input input) {
  std::array forms{Template(Form::TwfNew), Template(Form::TwfChg)};
  for (const std::string_view line : split(input.rest(), '\n')) {
    succeeds([&] { parse_address(line); });
    Command command;
    if (!succeeds([&] { command = parse_command(line); })) continue;
    if (const auto* set = std::get_if<Set>(&command)) check_set(*set, forms.at(raw(set->form)));
    if (const auto* send = std::get_if<Send>(&command)) check_send(*send, forms.at(raw(send->form)));
    if (const auto* batch = std::get_if<Batch>(&command)) assert(batch->size >= 1 && batch->size <= Batch::kMaxSize);
    if (const auto* wait = std::get_if<Wait>(&command)) assert(wait->timeout >= Nanos{});
  }
}

}  // namespace ordergate::fuzz
