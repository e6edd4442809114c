// `position` and `expire`.
#include <fmt/format.h>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using Result = Reconciler::Result;

constexpr std::int64_t kMaxLots = 1'000'000'000'000;

// The three arguments of `position`, each given in its place or as key=value.
std::array<std::string_view, 3> position_arguments(const CommandCall& call) {
  constexpr std::array<std::string_view, 3> kKeys{"account", "symbol", "lots"};
  const auto words = call.words();
  std::array<std::string_view, 3> values;
  for (std::size_t i = 0; i < kKeys.size() && words.size() == 1 + kKeys.size(); ++i) {
    const auto [key, value] = cut(words[i + 1], '=');
    const auto* named =
        std::ranges::find_if(kKeys, [name = key](auto each) { return equal_ignoring_case(each, name); });
    if (value.empty()) values[i] = key;
    if (!value.empty() && named != kKeys.end()) values[static_cast<std::size_t>(named - kKeys.begin())] = value;
  }
  if (std::ranges::count(values, "") != 0) {
    throw std::runtime_error(
        "usage: position ACCOUNT SYMBOL LOTS, as in: position 10 TXFA7 -3. To list, use `positions`");
  }
  return values;
}

}  // namespace

Step position_command(CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  const auto [account_text, symbol, lots_text] = position_arguments(call);
  const oms::Directory& directory = context.directory();
  const oms::AccountIndex account = account_named(account_text, call.user, directory);
  const oms::InstrumentIndex instrument = instrument_named(symbol, directory);
  const std::int64_t lots = parse_integer<std::int64_t>(lots_text).value_or(INT64_MAX);
  if (lots > kMaxLots || lots < -kMaxLots) {
    throw std::runtime_error(fmt::format("'{}' is not a number of lots; a short position is negative", lots_text));
  }

  const std::string_view who = directory.name_of(call.user);
  Result result{};
  std::int64_t before = 0;
  context.tell_core([&] {
    if (const oms::Holding* holding = context.state().exposure().find(account, instrument)) before = holding->position;
    result = context.engine.reconciler.set_position(account, instrument, lots, who);
  });
  if (result == Result::NoRoomForPair)
    throw std::runtime_error("there is no room for another pair of account and symbol");
  if (result != Result::Done) throw std::runtime_error(kNoRoomInLog);
  const std::string done = fmt::format("the position of account {} in {} is now {}; it was {}",
                                       raw(directory[account].id), symbol, lots, before);
  context.log.write(Severity::Warning, fmt::format("{}: {}", who, done));
  return finished(done);
}

Step expire_command(CommandContext& context, const CommandCall& call) {
  require_admin(context, call);
  const auto words = call.words();
  const auto parsed = words.size() == 2 ? OrderNumber::parse(words[1]) : std::nullopt;
  if (!parsed) throw std::runtime_error("expire takes one order number of five letters or digits, as in: expire A0001");
  const OrderNumber number = *parsed;

  const std::string_view who = context.directory().name_of(call.user);
  std::optional<Result> result;
  context.tell_core([&] {
    const State& state = context.state();
    const oms::Order* order = state.book().find(number);
    if (order == nullptr || !state.directory()[call.user].has(state.account_of(*order))) return;
    result = context.engine.reconciler.expire(*order, who);
  });
  if (!result) throw std::runtime_error(fmt::format("your accounts have no order {}", number.view()));
  if (result == Result::OverAlready) return finished(fmt::format("order {} is over already", number.view()));
  if (result == Result::MayBeAlive) {
    throw std::runtime_error(fmt::format(
        "order {} may be alive, and its line is up: cancel it. If that fails, halt its account and expire it then",
        number.view()));
  }
  if (result != Result::Done) throw std::runtime_error(kNoRoomInLog);
  context.log.write(Severity::Warning, fmt::format("{}: expire {}", who, number.view()));
  return finished(fmt::format("order {} is expired here; nothing was sent to the exchange", number.view()));
}

}  // namespace ordergate::gateway
