#include "gateway/state/reference_draft.hpp"

#include "core/base/text.hpp"

namespace ordergate::gateway {
namespace {

using journal::kListed;
using journal::RecordType;

[[noreturn]] void refuse(std::string_view name) {
  throw std::runtime_error("the log's reference data has an unusable entry for " + escaped(name));
}

template <class Value>
Value required(const std::optional<Value>& value, std::string_view name) {
  if (!value) refuse(name);
  return *value;
}

Product product_of(const journal::InstrumentEntry& entry, std::string_view symbol) {
  using std::chrono::seconds;
  Product product{product_code(symbol), entry.market};
  for (std::size_t i = 0; i < entry.closes.size(); ++i) {
    if (entry.closes[i] != 0) product.hours.spans[i] = Hours::Span{seconds(entry.opens[i]), seconds(entry.closes[i])};
  }
  if (entry.last_day_close != 0) product.hours.last_day_close = seconds(entry.last_day_close);
  if (entry.last_day != TradeDate{}) product.last_day = to_date(entry.last_day);
  return product;
}

}  // namespace

ReferenceDraft::ReferenceDraft(const ReferenceData& in_force, journal::Basis basis)
    : data_(basis == journal::Basis::Nothing ? ReferenceData() : in_force) {
  if (basis == journal::Basis::Names) keep_only_names();
}

void ReferenceDraft::keep_only_names() {
  oms::Directory& directory = data_.directory;
  for (std::size_t i = 0; i < directory.instruments().size(); ++i) {
    directory.edit(static_cast<oms::InstrumentIndex>(i)).listed = false;
    data_.limits.instruments[i].restricted = true;
    data_.limits.instruments[i].limits = {};
  }
  for (oms::Account account : directory.accounts()) {
    account.listed = false;
    account.restricted = true;
    data_.set_limits({data_.put(account)}, {});
  }
  for (const oms::User& user : directory.users()) {
    data_.set_limits({.user = data_.put(oms::User{.name = user.name, .listed = false})}, {});
  }
  for (FixSessionConfig& session : data_.fix_sessions) session.listed = false;
  data_.limits.defaults = {};
  data_.limits.pairs.clear();
}

void ReferenceDraft::apply(const journal::Record& record) {
  switch (record.type) {
    case RecordType::InstrumentEntry:
      return on(record.as<journal::InstrumentEntry>(), record.text);
    case RecordType::AccountEntry:
      return on(record.as<journal::AccountEntry>());
    case RecordType::UserEntry:
      return on(record.as<journal::UserEntry>(), record.text);
    case RecordType::RightEntry:
      return on(record.as<journal::RightEntry>(), record.text);
    case RecordType::FixSessionEntry:
      return on(record.as<journal::FixSessionEntry>(), record.text);
    case RecordType::LimitsEntry:
      return on(record.as<journal::LimitsEntry>(), record.text);
    default:
      return;
  }
}

// The instruments of a product share their steps, so that an order finds them in the cache.
oms::TickLadder ReferenceDraft::ladder_of(Price top, std::string_view steps) {
  if (steps.empty()) return {top};
  if (const auto known = ladders_.find(steps); known != ladders_.end()) return {top, known->second};
  std::vector<oms::TickStep> lower;
  for (std::size_t at = 0; at < steps.size(); at += sizeof(oms::TickStep)) {
    lower.push_back(fields_from<oms::TickStep>(steps.substr(at)));
  }
  return {top, ladders_[std::string(steps)] = std::make_shared<const std::vector<oms::TickStep>>(std::move(lower))};
}

void ReferenceDraft::on(const journal::InstrumentEntry& entry, std::string_view text) {
  using Entry = journal::InstrumentEntry;
  const auto [symbol, rest] = cut(text, '\t');
  const auto [group, steps] = cut(rest, '\t');
  oms::InstrumentRules rules{.ticks = ladder_of(entry.tick, steps),
                             .reference = entry.reference,
                             .limit_down = entry.limit_down,
                             .limit_up = entry.limit_up,
                             .restricted = (entry.flags & Entry::kRestricted) != 0,
                             .is_put = (entry.flags & Entry::kPut) != 0,
                             .has_margin = (entry.flags & Entry::kHasMargin) != 0,
                             .largest_order = entry.largest_order,
                             .largest_market_order = entry.largest_market_order,
                             .group = data_.directory.group_named(group),
                             .weight = entry.weight,
                             .margin = entry.margin};
  const auto has_tick = [](const oms::TickStep& step) { return step.tick > Price{}; };
  if (entry.tick <= Price{} || !std::ranges::all_of(rules.ticks.steps(), has_tick) ||
      entry.decimals > Price::kDecimals) {
    refuse(symbol);
  }
  data_.put({required(Symbol::from(symbol), symbol), entry.market, entry.decimals, entry.multiplier,
             (entry.flags & kListed) != 0},
            std::move(rules), product_of(entry, symbol));
}

void ReferenceDraft::on(const journal::AccountEntry& entry) {
  data_.put(oms::Account{entry.account, entry.account_flag, entry.fcm_id,
                         (entry.flags & journal::AccountEntry::kRestricted) != 0, (entry.flags & kListed) != 0});
}

void ReferenceDraft::on(const journal::UserEntry& entry, std::string_view name) {
  using Entry = journal::UserEntry;
  const auto has = [&](std::uint8_t flag) { return (entry.flags & flag) != 0; };
  const auto known = data_.directory.find_user(name);
  data_.put(oms::User{.name = std::string(name),
                      .trader = has(Entry::kTrader),
                      .risk_admin = has(Entry::kRiskAdmin),
                      .drop_copy = has(Entry::kDropCopy),
                      .cancel_on_disconnect = has(Entry::kCancelOnDisconnect),
                      .listed = has(kListed),
                      .password_mark = entry.password_mark,
                      .all_accounts = has(Entry::kAllAccounts),
                      .accounts = known && has(kListed) ? data_.directory[*known].accounts : std::vector<bool>()});
}

void ReferenceDraft::on(const journal::RightEntry& entry, std::string_view user) {
  oms::Directory& directory = data_.directory;
  directory.edit(required(directory.find_user(user), user))
      .set_right(required(directory.find_account(entry.account), user), entry.granted != 0);
}

void ReferenceDraft::on(const journal::FixSessionEntry& entry, std::string_view text) {
  const auto [comp_id, user] = cut(text, '\t');
  data_.put(FixSessionConfig{std::string(comp_id), entry.key, required(data_.directory.find_user(user), comp_id),
                             entry.account, (entry.flags & kListed) != 0,
                             (entry.flags & journal::FixSessionEntry::kLegGroups) != 0});
}

void ReferenceDraft::on(const journal::LimitsEntry& entry, std::string_view text) {
  const auto [name, values] = cut(cut(text, '\t').second, '\t');
  const PlaceName place{entry.account, name, entry.is_user != 0};
  data_.set_limits(required(place.in(data_.directory), name), entry.limits_in(values));
}

}  // namespace ordergate::gateway
