// The key=value filters of a listing command, and which accounts its user may see.
#pragma once

#include "core/oms/order.hpp"
#include "gateway/admin/table.hpp"

namespace ordergate::gateway {

// Each throws what is wrong with the text.
oms::AccountIndex account_named(std::string_view text, oms::UserIndex asker, const oms::Directory& directory);
oms::InstrumentIndex instrument_named(std::string_view symbol, const oms::Directory& directory);
oms::UserIndex user_named(std::string_view name, const oms::Directory& directory);
std::size_t count_named(std::string_view key, std::string_view text);

// The call's words from that one on, each as one of `keys` and its value, which refers to the call. Throws for any
// other.
std::vector<std::pair<std::string_view, std::string_view>> filters_of(const CommandCall& call,
                                                                      const std::vector<std::string_view>& keys,
                                                                      std::size_t first_word = 1);

struct Selection {
  // What `symbol=` may name. Only orders are in a combination; positions and limits are in its legs.
  enum class Symbols : std::uint8_t { Instruments, AndCombinations };

  // Throws for a filter that is wrong, or not among `keys`.
  Selection(const CommandCall& call, const oms::Directory& directory, const std::vector<std::string_view>& keys,
            std::size_t first_word = 1, Symbols symbols = Symbols::Instruments);

  bool includes(oms::AccountIndex account_index) const noexcept {
    return asker.has(account_index) && account.value_or(account_index) == account_index;
  }

  bool includes(oms::AccountIndex account_index, oms::InstrumentIndex instrument_index) const noexcept {
    return includes(account_index) && instrument.value_or(instrument_index) == instrument_index;
  }

  bool includes(const oms::Order& order, oms::AccountIndex account_index) const noexcept {
    const oms::Legs legs = order.legs();
    return legs.any([&](oms::InstrumentIndex leg) { return includes(account_index, leg); }) &&
           combination.value_or(legs) == legs && user.value_or(order.user) == order.user &&
           state.value_or(order.state) == order.state && !(only_open && is_final(order.state)) &&
           (!only_unknown || order.fate_unknown);
  }

  oms::User asker;
  std::optional<oms::AccountIndex> account;
  std::optional<oms::InstrumentIndex> instrument;
  std::optional<oms::Legs> combination;
  std::optional<oms::ProductCode> product;  // includes() doesn't look at it
  std::optional<oms::UserIndex> user;
  std::optional<OrderState> state;
  bool only_open = false;
  bool only_unknown = false;
  bool only_cancelling = false;  // those that a halt or a mass cancel wants gone, which includes() can't tell
  std::optional<std::size_t> first;
  std::optional<std::size_t> last;
  std::optional<std::size_t> before;  // an order's serial, or a fill's number

 private:
  void set(std::string_view key, std::string_view value, oms::UserIndex asker_index, const oms::Directory& directory);
};

}  // namespace ordergate::gateway
