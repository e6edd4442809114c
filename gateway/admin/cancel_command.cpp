// `cancel all`, for one's own orders or for those of an account, a symbol or a product, and `cancel` of one order.
#include <fmt/core.h>

#include "gateway/admin/command_context.hpp"
#include "gateway/admin/selection.hpp"

namespace ordergate::gateway {
namespace {

using namespace std::chrono_literals;
using journal::Scope;

constexpr std::size_t kLookedAtPerPage = 1024;

// Finds the orders, has them cancelled, and then watches them go.
class CountedCancel {
 public:
  CountedCancel(CommandContext& context, CommandCall call, const Target& target)
      : context_(&context), call_(std::move(call)), target_(target) {}

  std::optional<std::string> operator()(Table& /*table*/) {
    if (!caveat_) {
      find_more();
      return std::nullopt;
    }
    if (watch_more()) return std::nullopt;
    std::string text = fmt::format("cancelled {} order{}", cancelled_, cancelled_ == 1 ? "" : "s");
    if (ended_otherwise_ != 0) text += fmt::format("; {} filled or ended first", ended_otherwise_);
    if (open_.empty()) return text;
    return fmt::format("{}; {} still being cancelled, see `orders state=cancelling`{}", text, open_.size(), *caveat_);
  }

 private:
  // The step that finds the last of them also gives the order, so that the count is of exactly what it covers.
  void find_more() {
    if (open_.capacity() - open_.size() < kLookedAtPerPage) open_.reserve(2 * open_.size() + kLookedAtPerPage);
    bool has_room = true;
    bool logged = false;
    context_->tell_core([&] {
      const State& state = context_->state();
      if (target_.order != nullptr) next_ = state.book().orders().index_of(*target_.order);
      for (std::size_t looked_at = 0; looked_at < kLookedAtPerPage; ++looked_at, ++next_) {
        next_ = state.book().open_orders().first_from(next_);
        if (next_ == IndexSet::kNone ||
            (target_.order != nullptr && next_ > state.book().orders().index_of(*target_.order))) {
          next_ = IndexSet::kNone;
          has_room = state.stops().has_room_for(target_);
          logged = has_room && context_->engine.controls.issue(journal::Action::CancelAll, target_,
                                                               state.directory().name_of(call_.user));
          return;
        }
        const oms::Order& order = state.book().orders().slots()[next_];
        if (target_.takes_in(order, state.account_of(order), state.directory())) open_.push_back(next_);
      }
    });
    if (!has_room)
      throw std::runtime_error("too many such cancels today; cancel all of an account or of a symbol instead");
    if (next_ != IndexSet::kNone) return;
    caveat_ = confirm_control(*context_, call_, logged);
    given_at_ = context_->host.now();
  }

  // Looks at a page of those that were open, in turn. False once they have gone, or after kPatience: under a flow
  // limit they may take minutes, in which the session could run no other command.
  bool watch_more() {
    constexpr Nanos kPatience = 2s;
    constexpr std::size_t kMostIdleLooks = 20'000;
    const std::size_t before = open_.size();
    context_->ask_core([&] {
      for (std::size_t looked_at = 0; looked_at < kLookedAtPerPage && watched_ < open_.size(); ++looked_at) {
        const oms::Order& order = context_->state().book().orders().slots()[open_[watched_]];
        if (order.open) {
          ++watched_;
          continue;
        }
        ++(order.state == OrderState::Cancelled ? cancelled_ : ended_otherwise_);
        open_[watched_] = open_.back();
        open_.pop_back();
      }
    });
    if (open_.size() != before) idle_looks_ = 0;
    if (watched_ < open_.size()) return true;
    watched_ = 0;
    context_->host.pause();
    return !open_.empty() && context_->host.now() - given_at_ < kPatience && ++idle_looks_ < kMostIdleLooks;
  }

  CommandContext* context_;
  CommandCall call_;
  Target target_;
  std::uint32_t next_ = 0;  // an index in the Book
  std::vector<std::uint32_t> open_;
  std::optional<std::string> caveat_;  // set once the order has been given
  std::size_t watched_ = 0;
  std::size_t cancelled_ = 0;
  std::size_t ended_otherwise_ = 0;
  std::size_t idle_looks_ = 0;
  Stamp given_at_;
};

Step cancel_own(CommandContext& context, const CommandCall& call) {
  if (!context.directory()[call.user].trader) throw std::runtime_error("cancel all needs the trader role");
  bool logged = false;
  context.tell_core([&] {
    logged = context.engine.controls.issue(journal::Action::CancelAll, {.scope = Scope::User, .user = call.user},
                                           context.directory().name_of(call.user));
  });
  return finished("your open orders are being cancelled" + confirm_control(context, call, logged));
}

Step cancel_one(CommandContext& context, const CommandCall& call, OrderNumber number) {
  if (!context.directory()[call.user].risk_admin) {
    // The console knows this refusal by its beginning, and then sends the TwfChg itself.
    throw std::runtime_error("cancel ORDNO needs the risk_admin role; to cancel one order of your own, send a TwfChg");
  }
  const oms::Order* order = nullptr;
  OrderState state{};
  context.ask_core([&] {
    order = context.state().book().find(number);
    if (order != nullptr && !context.directory()[call.user].has(context.state().account_of(*order))) order = nullptr;
    if (order != nullptr) state = order->state;
  });
  if (order == nullptr) throw std::runtime_error(fmt::format("your accounts have no order {}", number.view()));
  if (is_final(state)) throw std::runtime_error(fmt::format("order {} is {} already", number.view(), name_of(state)));
  return CountedCancel(context, call, {.scope = Scope::Order, .order = order});
}

}  // namespace

Step cancel_command(CommandContext& context, const CommandCall& call) {
  const auto words = call.words();
  if (const auto number = words.size() == 2 ? OrderNumber::parse(words[1]) : std::nullopt)
    return cancel_one(context, call, *number);
  if (words.size() < 2 || !equal_ignoring_case(words[1], "all")) {
    throw std::runtime_error("usage: cancel all [account=NUMBER] [symbol=SYMBOL | product=CODE], or cancel ORDNO");
  }
  if (words.size() == 2) return cancel_own(context, call);
  if (!context.directory()[call.user].risk_admin)
    throw std::runtime_error("cancel all with a filter needs the risk_admin role");

  const Selection selection(call, context.directory(), {"account", "symbol", "product"}, 2,
                            Selection::Symbols::AndCombinations);
  const bool has_symbol = selection.instrument || selection.combination;
  if (has_symbol && selection.product) throw std::runtime_error("cancel all takes a symbol or a product, not both");
  const Scope wider = selection.product ? Scope::Product : Scope::Account;
  return CountedCancel(context, call,
                       {.scope = has_symbol ? Scope::Instrument : wider,
                        .account = selection.account.value_or(oms::kAnyAccount),
                        .instrument = selection.instrument.value_or(oms::kAnyInstrument),
                        .combination = selection.combination.value_or(oms::Legs{}),
                        .product = selection.product.value_or(oms::ProductCode{})});
}

}  // namespace ordergate::gateway
