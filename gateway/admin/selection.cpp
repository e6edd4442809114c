#include "gateway/admin/selection.hpp"

#include <fmt/core.h>

#include <span>

namespace ordergate::gateway {
namespace {

OrderState state_named(std::string_view name) {
  std::string names = "open, cancelling, unknown";
  for (auto number = raw(OrderState::Queued); number <= raw(OrderState::InDoubt); ++number) {
    const OrderState state{number};
    if (equal_ignoring_case(name, name_of(state))) return state;
    names += fmt::format(", {}", name_of(state));
  }
  throw std::runtime_error(fmt::format("state '{}' is not one of: {}", name, names));
}

oms::ProductCode product_named(std::string_view code, const oms::Directory& directory) {
  for (const oms::Instrument& instrument : directory.instruments()) {
    if (instrument.product().view() == code) return instrument.product();
  }
  throw std::runtime_error(
      fmt::format("there is no product '{}'; a product's code is a symbol's first three characters", code));
}

}  // namespace

oms::AccountIndex account_named(std::string_view text, oms::UserIndex asker, const oms::Directory& directory) {
  const auto account = directory.find_account(AccountId{parse_integer<std::uint32_t>(text).value_or(0)});
  if (account && directory[asker].has(*account)) return *account;
  throw std::runtime_error(fmt::format("account '{}' is not one of your accounts", text));
}

oms::InstrumentIndex instrument_named(std::string_view symbol, const oms::Directory& directory) {
  if (const auto instrument = directory.find_instrument(symbol)) return *instrument;
  if (const auto legs = oms::find_combination(symbol, directory)) {
    throw std::runtime_error(fmt::format("{} is a combination; name one of its legs, {} or {}", symbol,
                                         directory[legs->first].symbol.view(), directory[legs->second].symbol.view()));
  }
  throw std::runtime_error(fmt::format("symbol '{}' is not among the instruments", symbol));
}

oms::UserIndex user_named(std::string_view name, const oms::Directory& directory) {
  if (const auto user = directory.find_user(name)) return *user;
  throw std::runtime_error(fmt::format("there is no user '{}'", name));
}

std::size_t count_named(std::string_view key, std::string_view text) {
  if (const auto count = parse_integer<std::size_t>(text)) return *count;
  throw std::runtime_error(fmt::format("{} '{}' is not a count", key, text));
}

std::vector<std::pair<std::string_view, std::string_view>> filters_of(const CommandCall& call,
                                                                      const std::vector<std::string_view>& keys,
                                                                      std::size_t first_word) {
  std::vector<std::pair<std::string_view, std::string_view>> filters;
  const auto words = call.words();
  std::vector<std::string_view> unused = keys;
  for (const std::string_view word : std::span(words).subspan(first_word)) {
    const std::size_t equals = word.find('=');
    const auto key =
        std::ranges::find_if(unused, [&](auto each) { return equal_ignoring_case(each, word.substr(0, equals)); });
    if (equals == std::string_view::npos || key == unused.end()) {
      std::string usage;
      for (const std::string_view each : keys) usage += fmt::format(" {}=", each);
      throw std::runtime_error(fmt::format("'{}' is not a filter here; {} takes, each once:{}", word, words[0], usage));
    }
    filters.emplace_back(*key, word.substr(equals + 1));
    unused.erase(key);
  }
  return filters;
}

Selection::Selection(const CommandCall& call, const oms::Directory& directory,
                     const std::vector<std::string_view>& keys, std::size_t first_word, Symbols symbols)
    : asker(directory[call.user]) {
  for (const auto& [key, value] : filters_of(call, keys, first_word)) {
    const auto legs = key == "symbol" ? oms::find_legs(value, directory) : std::nullopt;
    if (symbols == Symbols::AndCombinations && legs && legs->is_combination()) {
      combination = legs;
    } else {
      set(key, value, call.user, directory);
    }
  }
}

void Selection::set(std::string_view key, std::string_view value, oms::UserIndex asker_index,
                    const oms::Directory& directory) {
  if (key == "account") {
    account = account_named(value, asker_index, directory);
  } else if (key == "user") {
    user = user_named(value, directory);
  } else if (key == "symbol") {
    instrument = instrument_named(value, directory);
  } else if (key == "first") {
    first = count_named(key, value);
  } else if (key == "last") {
    last = count_named(key, value);
  } else if (key == "before") {
    before = count_named(key, value);
  } else if (key == "product") {
    product = product_named(value, directory);
  } else {
    only_cancelling = equal_ignoring_case(value, "cancelling");
    only_open = only_cancelling || equal_ignoring_case(value, "open");
    only_unknown = equal_ignoring_case(value, "unknown");
    if (!only_open && !only_unknown) state = state_named(value);
  }
}

}  // namespace ordergate::gateway
