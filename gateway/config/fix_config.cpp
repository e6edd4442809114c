#include <fmt/core.h>

#include "core/journal/format.hpp"
#include "gateway/config/trading_reader.hpp"

namespace ordergate::gateway {
namespace {

std::string read_comp_id(const Setting& setting) {
  std::string id = setting.text();
  if (!is_valid_user_name(id)) setting.fail(kNameRule);
  return id;
}

FixSessionConfig read_session(const Setting& item, const oms::Directory& directory) {
  const std::string comp_id = read_comp_id(item["comp_id"]);
  const auto user = directory.find_user(item["user"].text());
  if (!user) item["user"].fail(fmt::format("is '{}', who is not among the users", escaped(item["user"].text())));
  FixSessionConfig session{comp_id, journal::FixKey{journal::crc32c(comp_id)}, *user};
  session.leg_groups = item["leg_groups"].or_default("false").boolean();
  if (!item["account"].present()) return session;
  session.account = AccountId{item["account"].integer<std::uint32_t>(1, kMaxAccount)};
  if (const auto account = directory.find_account(session.account); !account || !directory[*user].has(*account)) {
    item["account"].fail(
        fmt::format("is {}, which is not an account of user {}", raw(session.account), directory.name_of(*user)));
  }
  return session;
}

}  // namespace

FixConfig read_fix_config(const Setting& section) {
  section.with_keys({"listen", "tls_listen", "comp_id", "sessions"});
  FixConfig fix{.comp_id = read_comp_id(section["comp_id"].or_default("ORDERGATE"))};
  for (const Setting& item : section["sessions"].items()) item.with_keys({"comp_id", "user", "account", "leg_groups"});
  const auto address_of = [&](const Setting& listen) -> std::optional<Address> {
    if (!listen.present()) return std::nullopt;
    if (section["sessions"].items().empty()) listen.fail("is set, but fix.sessions lists nobody who could log on");
    return listen.address();
  };
  fix.listen = address_of(section["listen"]);
  fix.tls_listen = address_of(section["tls_listen"]);
  return fix;
}

void read_fix_sessions(TradingReader& reader) {
  if (!reader.config.fix.is_on()) return;  // so that the shipped session doesn't outlive its user as an error
  const Setting list = reader.root["fix"]["sessions"];
  const oms::Directory& directory = reader.reference.directory;
  std::vector<FixSessionConfig>& sessions = reader.reference.fix_sessions;
  std::size_t drop_copies = 0;
  for (const Setting& item : list.items()) {
    const FixSessionConfig session = read_session(item, directory);
    if (const auto other = std::ranges::find(sessions, session.key, &FixSessionConfig::key); other != sessions.end()) {
      item["comp_id"].fail(
          other->comp_id == session.comp_id
              ? "is listed twice"
              : fmt::format("has the checksum of {}, so the log could not tell them apart; rename it", other->comp_id));
    }
    if (directory[session.user].drop_copy) ++drop_copies;
    sessions.push_back(session);
    if (sessions.size() > ReferenceData::kMaxFixSessions || drop_copies > FixConfig::kMaxDropCopies) {
      list.fail(fmt::format("may list {} sessions, {} of them for drop_copy users", ReferenceData::kMaxFixSessions,
                            FixConfig::kMaxDropCopies));
    }
  }
}

}  // namespace ordergate::gateway
