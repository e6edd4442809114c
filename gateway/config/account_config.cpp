// The accounts, from the configuration and from accounts_file, and the users who have them.
#include <fmt/core.h>

#include <set>

#include "core/journal/checksum.hpp"
#include "gateway/config/trading_reader.hpp"

namespace ordergate::gateway {
namespace {

constexpr std::size_t kMaxAccounts = 1'000'000;
constexpr std::int64_t kMaxOpeningLots = 1'000'000'000'000;

// `absent` gathers the symbols that are named and not listed.
void add_account(const Setting& item, TradingReader& reader, std::set<std::string>& absent) {
  ReferenceData& reference = reader.reference;
  const Setting flag = item["flag"].or_default("1");
  if (flag.text().size() != 1 || !is_account_flag(flag.text()[0])) flag.fail("must be one digit or capital letter");
  const oms::Account account{AccountId{item["id"].integer<std::uint32_t>(1, kMaxAccount)}, flag.text()[0],
                             item["fcm_id"].present() ? item["fcm_id"].integer<std::uint16_t>(1) : std::uint16_t{0},
                             item["restricted"].present() && item["restricted"].boolean()};
  if (reference.directory.find_account(account.id)) item["id"].fail("is listed twice");
  if (reference.limits.accounts.size() == kMaxAccounts)
    item["id"].fail(fmt::format("is beyond the limit of {} accounts", kMaxAccounts));
  const oms::AccountIndex index = reference.put(account);
  reference.set_limits({index}, read_limits(item["risk"], LimitLevel::Account));

  const auto instrument_named = [&](const std::string& symbol, const Setting& where) {
    const auto instrument = reference.directory.find_instrument(symbol);
    if (!instrument && !reader.has_product_files()) where.fail("is not among the instruments");
    if (!instrument) absent.insert(symbol);
    return instrument;
  };
  for (const auto& [symbol, section] : item["instrument_risk"].entries()) {
    const oms::LimitSet limits = read_limits(section, LimitLevel::Instrument);
    if (const auto instrument = instrument_named(symbol, section)) reference.set_limits({index, *instrument}, limits);
  }
  for (const auto& [symbol, setting] : item["positions"].entries()) {
    const std::int64_t lots = setting.integer(-kMaxOpeningLots, kMaxOpeningLots);
    if (instrument_named(symbol, setting)) reader.trading.positions.push_back({account.id, symbol, lots});
  }
}

std::vector<Setting> one_or_more(const Setting& setting) {
  return setting.is_list() ? setting.items() : std::vector{setting};
}

void read_rights(const Setting& setting, const oms::Directory& directory, oms::User& user) {
  for (const Setting& each : one_or_more(setting)) {
    if (equal_ignoring_case(each.text(), "all")) {
      user.all_accounts = true;
      continue;
    }
    const auto account = directory.find_account(AccountId{each.integer<std::uint32_t>(1, kMaxAccount)});
    if (!account) each.fail(fmt::format("is {}, which is not among the accounts", each.text()));
    user.set_right(*account, true);
  }
}

}  // namespace

void read_accounts(TradingReader& reader) {
  std::set<std::string> absent;
  reader.for_each_item("accounts", {"id", "flag", "fcm_id", "restricted", "risk", "instrument_risk", "positions"},
                       LimitLevel::Account, [&](const Setting& item) { add_account(item, reader, absent); });
  if (reader.reference.limits.accounts.empty()) {
    reader.root["accounts"].fail(fmt::format("must list 1 to {} items, here or in accounts_file", kMaxAccounts));
  }
  if (absent.empty()) return;
  reader.trading.warnings.push_back(fmt::format(
      "accounts have limits or positions in {} symbol(s) that are not listed, such as {}; those don't count",
      absent.size(), escaped(*absent.begin())));
}

void read_users(TradingReader& reader) {
  for (const Setting& item : reader.root["users"].items()) {
    oms::User user{.name = item["name"].text(),
                   .cancel_on_disconnect = item["cancel_on_disconnect"].or_default("false").boolean()};
    // Each verifier has a new random salt, which every client that asks is told.
    user.password_mark = journal::crc32c(reader.trading.verifiers.at(user.name).salt);
    read_rights(item["accounts"], reader.reference.directory, user);
    for (const Setting& role : one_or_more(item["roles"])) {
      *role.choice<bool*>(
          {{"trader", &user.trader}, {"risk_admin", &user.risk_admin}, {"drop_copy", &user.drop_copy}}) = true;
    }
    if (user.drop_copy && (user.trader || user.risk_admin))
      item["roles"].fail("cannot join drop_copy with another role");
    reader.reference.set_limits({.user = reader.reference.put(user)}, read_limits(item["risk"], LimitLevel::User));
  }
}

}  // namespace ordergate::gateway
