// Rebuilds the day's state from the records of its log. It applies what was recorded and decides nothing again,
// so neither new limits nor a later release can rewrite the day.
#pragma once

#include <map>

#include "core/journal/format.hpp"
#include "gateway/engine/day_state.hpp"

namespace ordergate::gateway {

// An account and a symbol.
using PairName = std::pair<AccountId, std::string>;

class Recovery {
 public:
  Recovery(const Config& config, DayState& state) : config_(config), state_(state) {}

  // Throws if the configuration lacks something that the log needs.
  void apply(const journal::Record& record);

  // The latest Position record of each pair.
  const std::map<PairName, journal::Position>& openings() const { return openings_; }

 private:
  void on(const journal::Start& start);
  void on(const journal::Request& request, std::string_view symbol);
  void on(const journal::Event& event);
  void on(const journal::Dispatch& dispatch);
  void on(const journal::Line& line);
  void on(const journal::Control& control, std::string_view text);
  void on(const journal::Position& position, std::string_view symbol);
  void on_fix(const journal::Record& record);
  void take_queued_as_sent();
  oms::Order& order_named(OrderNumber number);
  oms::Change* change_of(const oms::Order& order, Serial serial);

  const Config& config_;
  DayState& state_;
  std::map<PairName, journal::Position> openings_;
};

}  // namespace ordergate::gateway
