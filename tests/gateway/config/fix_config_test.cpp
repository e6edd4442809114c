// The `fix` section.
#include <gmock/gmock.h>

#include "gateway/config/config.hpp"
#include "tests/support/files.hpp"

namespace ordergate::gateway {
namespace {

using testing::HasSubstr;

const std::string kListen = "fix.listen=127.0.0.1:6602";

struct Fix : FixConfig {
  std::vector<FixSessionConfig> sessions;
};

// The shipped file with another `fix` section, and with a drop-copy user `auditor` of account 11.
Fix read(const std::string& section, const std::vector<std::string>& overrides = {kListen}) {
  std::string yaml = test::read_file(test::source_dir() / "config/gateway.yaml");
  const std::size_t begin = yaml.find("\nfix:\n") + 1;
  yaml.replace(begin, yaml.find("\n\n", begin) - begin, section);
  const std::size_t verifier = yaml.find("verifier: ");
  const std::string auditor = "  - name: auditor\n    roles: drop_copy\n    accounts: [11]\n    " +
                              yaml.substr(verifier, yaml.find('\n', verifier) + 1 - verifier);
  yaml.insert(yaml.find("\nusers:\n") + 8, auditor);
  const test::TempDir dir;
  test::write_file(dir / "g.yaml", yaml);
  const Config config = read_config({dir / "g.yaml", overrides});
  return {config.fix, config.trading.reference->fix_sessions};
}

std::string with_sessions(const std::string& list) { return "fix: { sessions: [" + list + "] }"; }

std::string error_of(const std::string& section, const std::vector<std::string>& overrides = {kListen}) {
  try {
    read(section, overrides);
    return "no error";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string many_sessions(int count, const std::string& user) {
  std::string list;
  for (int i = 0; i < count; ++i) list += "{ comp_id: C" + std::to_string(i) + ", user: " + user + " },";
  return with_sessions(list);
}

const std::string kDemo = with_sessions("{ comp_id: DEMO, user: demo }");

TEST(FixConfig, Shipped_IsOffUntilListenIsSet) {
  const std::filesystem::path shipped = test::source_dir() / "config/gateway.yaml";
  EXPECT_FALSE(read_config({shipped}).fix.listen);
  EXPECT_TRUE(read_config({shipped}).trading.reference->fix_sessions.empty());

  const Config config = read_config({shipped, {kListen}});
  EXPECT_EQ(to_string(config.fix.listen.value()), "127.0.0.1:6602");
  EXPECT_EQ(config.fix.comp_id, "ORDERGATE");
  ASSERT_EQ(config.trading.reference->fix_sessions.size(), 1U);
  EXPECT_EQ(config.trading.reference->fix_sessions[0].comp_id, "DEMO");
  EXPECT_EQ(config.trading.reference->directory.name_of(config.trading.reference->fix_sessions[0].user), "demo");
  EXPECT_EQ(config.trading.reference->fix_sessions[0].account, AccountId{10});
}

TEST(FixConfig, WhatIsLeftOut_HasItsDefault) {
  EXPECT_FALSE(read("", {}).listen);
  EXPECT_EQ(read(kDemo).comp_id, "ORDERGATE");
  EXPECT_EQ(read(kDemo).sessions.at(0).account, AccountId{});
}

TEST(FixConfig, CompIdThatLooksLikeANumber_IsKeptAsTyped) {
  const Fix fix = read("fix: { comp_id: 0050, sessions: [{ comp_id: 1e3, user: demo }] }");
  EXPECT_EQ(fix.comp_id, "0050");
  EXPECT_EQ(fix.sessions.at(0).comp_id, "1e3");
}

TEST(FixConfig, KeyInTheLog_IsTheChecksumOfTheCompId) {
  // The published check value of CRC-32C. Another key would orphan the sessions of a day's log.
  EXPECT_EQ(raw(read(with_sessions("{ comp_id: 123456789, user: demo }")).sessions.at(0).key), 0xE3069283U);
}

TEST(FixConfig, WrongSession_IsNamedWithItsKey) {
  for (const auto& [list, error] : {
           std::pair("{ user: demo }", "fix.sessions.0.comp_id"),
           {"{ comp_id: A }", "fix.sessions.0.user"},
           {"{ comp_id: A B, user: demo }", "fix.sessions.0.comp_id must be 1 to 32 letters"},
           {"{ comp_id: A23456789012345678901234567890123, user: demo }", "comp_id must be 1 to 32 letters"},
           {"{ comp_id: A, user: Demo }", "fix.sessions.0.user is 'Demo', who is not among the users"},
           {"{ comp_id: A, user: demo, account: 12 }", "account is 12, which is not an account of user demo"},
           {"{ comp_id: A, user: auditor, account: 10 }", "account is 10, which is not an account of user auditor"},
           {"{ comp_id: A, user: demo, account: 0 }", "fix.sessions.0.account"},
           {"{ comp_id: A, user: demo, password: x }", "password"},
           {"{ comp_id: A, user: demo }, { comp_id: A, user: auditor }", "fix.sessions.1.comp_id is listed twice"},
           {"{ comp_id: VRSVXKQP, user: demo }, { comp_id: EDKNXURB, user: demo }", "has the checksum of VRSVXKQP"},
           {"", "fix.listen is set, but fix.sessions lists nobody"},
       }) {
    EXPECT_THAT(error_of(with_sessions(list)), HasSubstr(error)) << list;
  }
}

TEST(FixConfig, WrongSection_IsNamedWithItsKey) {
  EXPECT_THAT(error_of("fix: { port: 6602 }", {}), HasSubstr("port"));
  EXPECT_THAT(error_of(kDemo, {kListen, "fix.comp_id=ORDER|GATE"}), HasSubstr("fix.comp_id must be 1 to 32"));
  EXPECT_THAT(error_of(kDemo, {"fix.listen=127.0.0.1:66020"}), HasSubstr("fix.listen"));
}

TEST(FixConfig, WhileItIsOff_AUserMayBeGoneButAKeyMayNotBeMisspelt) {
  EXPECT_EQ(error_of(with_sessions("{ comp_id: A, user: gone }"), {}), "no error");
  EXPECT_THAT(error_of(with_sessions("{ compid: A, user: demo }"), {}), HasSubstr("compid"));
}

TEST(FixConfig, BeyondLoopback_IsRefusedWithTheDemoPassword) {
  EXPECT_THAT(error_of(kDemo, {"fix.listen=0.0.0.0:6602"}), HasSubstr("fix.listen is beyond loopback"));
}

TEST(FixConfig, Sessions_AreLimited) {
  EXPECT_EQ(read(many_sessions(250, "demo")).sessions.size(), 250U);
  EXPECT_EQ(read(many_sessions(8, "auditor")).sessions.size(), 8U);
  EXPECT_THAT(error_of(many_sessions(251, "demo")), HasSubstr("fix.sessions may list 250 sessions"));
  EXPECT_THAT(error_of(many_sessions(9, "auditor")), HasSubstr("8 of them for drop_copy users"));
}

}  // namespace
}  // namespace ordergate::gateway
