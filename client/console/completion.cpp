#include "client/console/completion.hpp"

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
  if (typed.find('=') == std::string_view::npos) return {"state=", "account=", "symbol=", "user=", "last="};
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

Words words_after(std::string_view before, std::string_view typed) {
  std::vector<std::string_view> words = split(before, ' ');
  std::erase(words, "");
  if (words.empty()) {
    Words names;
    for (const CommandHelp& command : commands()) names.push_back(std::string(command.name) + ' ');
    return names;
  }
  const auto is = [&](std::string_view name) { return equal_ignoring_case(words[0], name); };
  if (is("set") || is("send")) return form_words(is("set"), words, trimmed(before));
  if (is("orders")) return filter_words(typed);
  if (is("fills")) return {"account=", "symbol=", "user=", "last="};
  if (is("instruments")) return instrument_words(typed);
  if (is("limit")) return limit_words(typed);
  if (is("positions") || is("limits")) return {"account=", "symbol="};
  if (words.size() == 1 && (is("halt") || is("resume"))) return {"user ", "account ", "symbol ", "firm"};
  if (words.size() == 1 && is("close-only")) return {"account "};
  if (words.size() == 1 && is("cancel")) return {"all "};
  if (is("cancel") && equal_ignoring_case(words[1], "all")) return {"account=", "symbol=", "product="};
  return {};
}

}  // namespace

Completion complete(std::string_view before_cursor) {
  const std::size_t start = before_cursor.find_last_of(" |") + 1;
  const std::string_view typed = before_cursor.substr(start);
  Words choices = words_after(before_cursor.substr(0, start), typed);
  std::erase_if(choices,
                [&](std::string_view word) { return !equal_ignoring_case(word.substr(0, typed.size()), typed); });
  return {typed.size(), std::move(choices)};
}

}  // namespace ordergate::console
