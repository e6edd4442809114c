// Who may trade what, when, and within which limits. Reference data that is in force never changes, so any thread may
// read it; a reload makes a new whole. Within a day every index keeps its meaning, and the lists only grow.
#pragma once

#include <map>
#include <memory>

#include "core/journal/fix_records.hpp"
#include "core/oms/overrides.hpp"
#include "gateway/config/products.hpp"

namespace ordergate::gateway {

// A place in ReferenceData::fix_sessions.
using FixIndex = std::uint8_t;

struct FixSessionConfig {
  std::string comp_id;  // the client's
  journal::FixKey key{};
  oms::UserIndex user{};
  AccountId account{};  // for orders that name none
  bool listed = true;
  bool leg_groups = false;  // its engine can read a repeating group, which one without a dictionary rejects
};

struct ReferenceData {
  // Instruments and users have 16-bit indexes. The rest of them is for those that a day has dropped.
  static constexpr std::size_t kMaxListed = 60'000;
  static constexpr std::size_t kMaxIndexes = UINT16_MAX;
  static constexpr std::size_t kMaxFixSessions = 250;

  // Each adds its subject or replaces it, and leaves its limits as they are. They throw if the indexes are used up.
  oms::InstrumentIndex put(const oms::Instrument& instrument, oms::InstrumentRules rules, const Product& product);
  oms::AccountIndex put(const oms::Account& account);
  oms::UserIndex put(const oms::User& user);
  void put(const FixSessionConfig& session);
  // An instrument of which little more than the symbol is known. It takes no orders.
  void put_unknown(std::string_view symbol, Market market);

  const Product& product(oms::InstrumentIndex instrument) const noexcept {
    return products[product_of[raw(instrument)]];
  }
  bool is_in_use(std::size_t product_place) const noexcept { return instruments_in_[product_place] != 0; }
  bool any_has_hours() const noexcept { return with_hours_ != 0; }
  bool any_has_last_day() const noexcept { return with_last_day_ != 0; }

  // What is configured at exactly that place.
  oms::LimitSet limits_at(const oms::LimitPlace& place) const noexcept;
  void set_limits(const oms::LimitPlace& place, const oms::LimitSet& set);

  oms::Directory directory;
  oms::LimitTable limits;
  std::vector<Product> products;
  std::vector<std::uint16_t> product_of;  // by InstrumentIndex: a place in `products`
  std::vector<FixSessionConfig> fix_sessions;
  std::uint32_t instruments_version = 0;  // rises with each instrument that is put
  std::uint32_t products_version = 0;     // rises whenever a product comes into use

 private:
  void count_in(std::uint16_t product_place, int sign) noexcept;

  std::map<Product, std::uint16_t> product_places_;
  std::vector<int> instruments_in_;  // by product
  int with_hours_ = 0;
  int with_last_day_ = 0;
};

// False for kAnyInstrument.
inline bool has_expired(const ReferenceData& reference, oms::InstrumentIndex instrument, WallTime time,
                        const TradingCalendar& calendar) noexcept {
  return instrument != oms::kAnyInstrument && has_expired(reference.product(instrument), time, calendar);
}

// How the log and the console name a place at which limits are set.
struct PlaceName {
  AccountId account{};
  std::string_view name;  // a symbol, a user, or empty
  bool is_user = false;

  static PlaceName of(const oms::LimitPlace& place, const oms::Directory& directory) noexcept;
  // Nothing if the directory lacks one of the names.
  std::optional<oms::LimitPlace> in(const oms::Directory& directory) const noexcept;
  // "account 10 in TXFA7", "user bob", "everything".
  std::string text() const;
};

}  // namespace ordergate::gateway
