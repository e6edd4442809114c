#include "client/console/completion.hpp"

#include <fmt/core.h>

#include <set>

#include "client/console/command.hpp"
#include "core/base/limit_names.hpp"

namespace ordergate::console {
namespace {

using Words = std::vector<std::string>;

Words form_words(bool is_set, const std::vector<std::string_view>& words, std::string_view before) {
  Words choices;
  if (words.size() == 1) {
    for (const Form form : kForms) choices.push_back(std::string(name_of(form)) + ' ');
  } else if (const auto form = form_named(words[1]); form && (before.ends_with('|') || (is_set && words.size() == 2))) {
    for (const FieldHelp& field : fields_of(*form)) choices.push_back(std::string(field.name) + '=');
  }
  return choices;
}

Words filter_words(std::string_view typed) {
  if (typed.find('=') == std::string_view::npos) return {"state=", "account=", "symbol=", "user=", "last=", "before="};
  Words choices{"state=open ", "state=cancelling "};
  for (auto state = raw(OrderState::Queued); state <= raw(OrderState::InDoubt); ++state) {
    choices.push_back("state=" + std::string(name_of(OrderState{state})) + ' ');
  }
  return choices;
}

Words instrument_words(std::string_view typed) {
  if (typed.find('=') == std::string_view::npos) return {"symbol=", "product=", "group=", "market=", "state=", "last="};
  return {"market=futures ",   "market=options ", "state=open ",   "state=halted ",
          "state=restricted ", "state=expired ",  "state=dropped "};
}

Words limit_words(std::string_view typed) {
  const bool has_key = typed.find('=') != std::string_view::npos;
  Words choices = has_key ? Words{} : Words{"account=", "symbol=", "user="};
  for (const std::string_view name : oms::kLimitNames)
    choices.push_back(std::string(name) + (has_key ? "=clear " : "="));
  return choices;
}

// For `buy` and `sell`, whose price is the fourth word.
Words order_words(std::size_t words_before) {
  if (words_before < 3) return {};
  if (words_before == 3) return {"market ", "protected "};
  return {"account=", "ioc ", "fok ", "close ", "daytrade ", "clordid="};
}

Words words_after(const std::vector<std::string_view>& words, std::string_view before, std::string_view typed) {
  if (words.empty()) {
    Words names;
    for (const CommandHelp& command : commands()) names.push_back(std::string(command.name) + ' ');
    return names;
  }
  const auto is = [&](std::string_view name) { return equal_ignoring_case(words[0], name); };
  if (is("set") || is("send")) return form_words(is("set"), words, trimmed(before));
  // Where a price is due, Tab alone must not make a market order.
  if ((is("buy") || is("sell")) && (words.size() != 3 || !typed.empty())) return order_words(words.size());
  if (is("reprice") && words.size() == 2 && !typed.empty()) return {"market ", "protected "};
  if (is("reprice") && words.size() == 3) return {"ioc ", "fok "};
  if (is("reduce") && words.size() == 2) return {"by ", "to "};
  if (is("accounts")) return {"account=", "first="};
  if (words.size() == 1 && is("latency")) return {"history "};
  if (is("orders")) return filter_words(typed);
  if (is("fills")) return {"account=", "symbol=", "user=", "last=", "before="};
  if (is("instruments")) return instrument_words(typed);
  if (is("limit")) return limit_words(typed);
  if (is("positions") || is("limits")) return {"account=", "symbol="};
  if (words.size() == 1 && (is("halt") || is("resume"))) return {"user ", "account ", "symbol ", "firm"};
  if (words.size() == 1 && is("close-only")) return {"account "};
  // Whoever types `cancel A` is beginning an order number, and must not be given `all`.
  if (words.size() == 1 && is("cancel")) return typed.starts_with('A') ? Words{} : Words{"all "};
  if (is("cancel") && equal_ignoring_case(words[1], "all")) return {"account=", "symbol=", "product="};
  return {};
}

// Names that only the gateway knows, and how to ask for them.
struct NameSource {
  std::string command;
  std::string_view column;
  bool ignores_case = true;
};

// One more than is offered is asked for, which shows whether there are others.
constexpr std::size_t kNamesAsked = Completion::kMaxNames + 1;

NameSource symbols(std::string_view beginning, std::string_view filter = {}) {
  return {fmt::format("instruments symbol={}{} last={}", beginning, filter, kNamesAsked), "symbol"};
}
NameSource accounts() { return {fmt::format("accounts first={}", kNamesAsked), "account"}; }
NameSource open_orders() { return {fmt::format("orders state=open last={}", kNamesAsked), "ordno", false}; }

// `key` is what the word being typed has up to its =, if it has one, and `value` is the rest.
std::optional<NameSource> source_for(const std::vector<std::string_view>& words, std::string_view key,
                                     std::string_view value) {
  if (words.empty() || value.size() > sizeof(Symbol) || !is_printable(value)) return std::nullopt;
  if (equal_ignoring_case(key, "symbol=")) return symbols(value);
  if (equal_ignoring_case(key, "account=") || equal_ignoring_case(key, "IvacNo=")) return accounts();
  if (!key.empty()) return std::nullopt;
  const auto is = [&](std::string_view name) { return equal_ignoring_case(words[0], name); };
  if (words.size() == 2 && (is("buy") || is("sell"))) return symbols(value, " state=open");
  if (words.size() == 2 && equal_ignoring_case(words[1], "symbol")) return symbols(value);
  if (words.size() <= 2 && equal_ignoring_case(words.back(), "account")) return accounts();
  // `cancel a` becomes `cancel all` at once, however slow the gateway is and however many orders are open.
  if (is("cancel") && !value.empty() && std::string_view("all").starts_with(value)) return std::nullopt;
  if (words.size() == 1 && (is("cancel") || is("reprice") || is("reduce") || is("order"))) return open_orders();
  return std::nullopt;
}

bool begins_like(std::string_view word, std::string_view typed) {
  return equal_ignoring_case(word.substr(0, typed.size()), typed);
}

// Where too many symbols begin so, the first step is to choose a product. Empty if that doesn't narrow it down.
Words products_beginning(std::string_view typed, const AskGateway& ask) {
  constexpr std::size_t kCodeSize = 3;  // a product's code is the beginning of its symbols
  const auto listing = typed.size() < kCodeSize ? ask("products") : std::nullopt;
  if (!listing) return {};
  std::set<std::string> codes;  // a product has a row for each session
  for (const std::string& code : listing->column("product")) {
    if (begins_like(code, typed)) codes.insert(code);
  }
  return codes.size() > Completion::kMaxNames ? Words{} : Words(codes.begin(), codes.end());
}

void add_names(Completion& completion, const std::vector<std::string_view>& words, std::string_view typed,
               const AskGateway& ask) {
  const std::string_view key = typed.substr(0, typed.find('=') + 1);
  const std::string_view value = typed.substr(key.size());
  const auto source = source_for(words, key, value);
  if (!source) return;
  if (!key.empty()) completion.choices.clear();  // the key itself, which has been typed
  const auto listing = ask(source->command);
  if (!listing || listing->failed) {
    completion.caveat = "the gateway gave no list";
    return;
  }
  Words names = listing->column(source->column);
  if (names.size() > Completion::kMaxNames && source->column == "symbol") {
    for (const std::string& code : products_beginning(value, ask))
      completion.choices.push_back(std::string(key) + code);
    if (!completion.choices.empty()) return;
  }
  if (names.size() > Completion::kMaxNames) {
    names.resize(Completion::kMaxNames);
    completion.caveat = fmt::format("the gateway has over {}, so there may be others", Completion::kMaxNames);
  }
  std::ranges::sort(names);
  // In a form a | follows, and not a blank.
  const bool in_form = equal_ignoring_case(words[0], "set") || equal_ignoring_case(words[0], "send");
  for (const std::string& name : names) {
    if (source->ignores_case ? begins_like(name, value) : name.starts_with(value)) {
      completion.choices.push_back(fmt::format("{}{}{}", key, name, in_form ? "" : " "));
    }
  }
}

}  // namespace

Completion complete(std::string_view before_cursor, const AskGateway& ask) {
  const std::size_t start = before_cursor.find_last_of(" |") + 1;
  const std::string_view before = before_cursor.substr(0, start);
  const std::string_view typed = before_cursor.substr(start);
  std::vector<std::string_view> words = split(before, ' ');
  std::erase(words, "");
  Completion completion{typed.size(), words_after(words, before, typed)};
  std::erase_if(completion.choices, [&](std::string_view word) { return !begins_like(word, typed); });
  if (ask) add_names(completion, words, typed, ask);
  return completion;
}

}  // namespace ordergate::console
