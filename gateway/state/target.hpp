// Whom a halt or a mass cancel is for, and how the log says so.
#pragma once

#include "core/journal/records.hpp"
#include "core/oms/book.hpp"

namespace ordergate::gateway {

struct Target {
  // Nothing if the record names something that is unknown. `name` follows the tab in its text.
  static std::optional<Target> of(const journal::Control& control, std::string_view name,
                                  const oms::Directory& directory, const oms::Book& book) noexcept;

  // Whether it is for that order, whose account this is.
  bool takes_in(const oms::Order& order, oms::AccountIndex its_account, const oms::Directory& directory) const noexcept;
  bool operator==(const Target&) const = default;

  journal::Scope scope = journal::Scope::Everything;
  oms::UserIndex user = oms::kNobody;
  oms::AccountIndex account = oms::kAnyAccount;  // it may also narrow the mass cancel of an instrument or a product
  oms::InstrumentIndex instrument = oms::kAnyInstrument;  // it takes in the combinations that have it as a leg
  oms::Legs combination;                                  // in place of the instrument, for a mass cancel
  oms::ProductCode product;
  SessionId session{};
  const oms::Order* order = nullptr;
};

// An action on a target, as the log has it. The record's text is who ordered it, a tab, and `name`.
struct ControlRecord {
  ControlRecord(journal::Action action, const Target& target, const oms::Directory& directory, Stamp at) noexcept;

  journal::Control fields;
  Symbol name;  // or a user, or a product
};

}  // namespace ordergate::gateway
