#include "gateway/config/config.hpp"

#include <gmock/gmock.h>

#include "gateway/app/layout.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace ordergate::gateway {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string shipped() { return test::read_file(test::source_dir() / "config/gateway.yaml"); }

Config read(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  const test::TempDir dir;
  test::write_file(dir / "g.yaml", yaml);
  return read_config({dir / "g.yaml", overrides});
}

std::string error_of(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  try {
    read(yaml, overrides);
    return "no error";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string line_of(std::string_view text) {
  return "g.yaml:" + std::to_string(test::count_of("\n", shipped().substr(0, shipped().find(text))) + 1) + ": ";
}

TEST(Config, Shipped_IsTheDocumentedOne) {
  const Config config = read(shipped());
  EXPECT_EQ(to_string(config.listen), "127.0.0.1:6601");
  ASSERT_EQ(config.lines.size(), 1U);
  EXPECT_EQ(to_string(config.lines[0].addresses.at(0)), "127.0.0.1:9000");
  EXPECT_EQ(config.lines[0].name(), "279/50");
  EXPECT_EQ(config.lines[0].credentials.system_type, 20);
  EXPECT_EQ(config.broker.view(), "8610");
  EXPECT_TRUE(config.trading.verifiers.at("demo").accepts("demo"));
  for (auto limit = raw(oms::Limit::OrderQty); limit <= raw(oms::Limit::MessageRate); ++limit) {
    EXPECT_TRUE(config.trading.reference->limits.defaults.has(oms::Limit{limit}));
  }
}

TEST(Config, AsWindowsSavesIt_ReadsTheSame) {
  std::string yaml = "\xEF\xBB\xBF\r\n";
  for (const char c : replaced(replaced(shipped(), "wait: block", "wait: Busy"), "qty: 10000", "qty: 0050")) {
    yaml += c == '\n' ? "\r\n" : std::string(1, c);
  }
  const Config config = read(yaml);
  EXPECT_EQ(config.core.wait, WaitPolicy::Busy);
  EXPECT_EQ(config.trading.reference->limits.defaults.value(oms::Limit::OrderQty), 50);
}

TEST(Config, InvisibleMistake_IsNamed) {
  std::string old_mac = shipped();
  std::ranges::replace(old_mac, '\n', '\r');
  EXPECT_THAT(error_of(old_mac), HasSubstr("g.yaml:1: lines end in CR alone"));
  EXPECT_THAT(error_of(replaced(shipped(), "log_dir: ", "log_dir:\u00A0")),
              HasSubstr(line_of("log_dir") + "a no-break space"));
}

TEST(Config, MistypedLimit_GivesFileLineAndKey) {
  constexpr std::string_view kLimit = "max_order_qty: 10000";
  for (const std::string value : {"1O0", ".nan", "-1", "1.5", "1e3", "10,000", "", "99999999999999999999"}) {
    EXPECT_THAT(error_of(replaced(shipped(), kLimit, "max_order_qty: " + value)),
                HasSubstr(line_of(kLimit) + "risk.max_order_qty is '" + value + "'"));
  }
  EXPECT_THAT(error_of(replaced(shipped(), kLimit, "max_ordr_qty: 1")),
              HasSubstr(line_of(kLimit) + "risk.max_ordr_qty is not a known key"));
  EXPECT_THAT(error_of(replaced(shipped(), "max_position: 1000000000", "max_order_qty: 5")),
              HasSubstr(line_of("max_position: 1000000000") + "risk.max_order_qty is given twice"));
}

TEST(Config, WrongValue_NamesTheKeyAndTheRemedy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"core.cpu=1023", "core.cpu is 1023, but this process may use CPUs"},
      {"core.wait=spin", "must be one of: block, busy"},
      {"listen=6601", "must be HOST:PORT"},
      {"listen=0.0.0.0:6601", "user demo has the demo password; run `oms-gateway passwd demo`"},
      {"journal.ring_dir=/no/such/folder", "must be a folder that exists"},
      {"capacity.orders=0", "capacity.orders is '0'"},
      {"order_numbers.prefix=A-", "one to four letters or digits"},
      {"journal.ring_mb=3", "power of two"},
      {"exchange.lines=[]", "must list 1 to 32 lines"},
      {"exchange.lines.1={address: '127.0.0.1:1', fcm_id: 279, session_id: 50, password: 1}", "is line 279/50 again"},
      {"instruments.1.symbol=XJFL9", "instruments.1.symbol is listed twice"},
      {"instruments.0.tick=0.001", "cannot carry with 2 decimals"},
      {"instruments.0.reference_price=0.5", "between limit_down and limit_up"},
      {"instruments.0.symbol=ABCDEFGHIJKLMNOPQRSTU", "long_symbols: true"},
      {"accounts.0.positions.NOSUCH=1", "is not among the instruments"},
      {"users.0.accounts=[10, 99]", "is 99, which is not among the accounts"},
      {"users.0.roles=[trader, drop_copy]", "cannot join drop_copy"},
      {"users.0.password=demo", "users.0.password is not a known key"},
  };
  for (const auto& [set, text] : cases) EXPECT_THAT(error_of(shipped(), {set}), HasSubstr(text)) << set;
}

TEST(Config, WrongSecret_IsNotRepeated) {
  for (const std::string key : {"exchange.lines.0.password", "users.0.verifier"}) {
    EXPECT_THAT(error_of(shipped(), {key + "=hunter2"}), AllOf(HasSubstr(key), Not(HasSubstr("hunter2"))));
  }
}

TEST(Config, PasswordGluedToItsKey_IsNotRepeated) {
  for (const std::string set : {"exchange.lines.0.password:73519", "exchange.lines.0={password:73519}",
                                "exchange.lines.0={password=73519}", "exchange.lines.0={password 73519}"}) {
    EXPECT_THAT(error_of(shipped(), {set}), AllOf(HasSubstr("0.password"), Not(HasSubstr("73519"))));
  }
}

std::string with_password(const std::string& key_and_value) {
  return replaced(shipped(), "password: 9999", key_and_value);
}

TEST(LinePassword, FileAsPeopleSaveIt_IsRead) {
  const test::TempDir dir;
  for (const char* content : {"0735", "735\n", "735\r\n", "\xEF\xBB\xBF 735 \r\n\r\n"}) {
    test::write_file(dir / "secret", content);
    EXPECT_EQ(read(with_password("password_file: " + (dir / "secret").string())).lines[0].credentials.password, 735U);
  }
}

TEST(LinePassword, WrongFile_IsNamedButNotShown) {
  const test::TempDir dir;
  const std::string yaml = with_password("password_file: " + (dir / "secret").string());
  EXPECT_THAT(error_of(yaml), HasSubstr("secret', which cannot be read: No such file or directory"));
  EXPECT_THAT(error_of(with_password("password_file: /")), HasSubstr("cannot be read: Is a directory"));
  EXPECT_THAT(error_of(with_password("password_file: /dev/zero")), HasSubstr("must hold one whole number"));
  for (const std::string& content : std::vector<std::string>{"", "PASSWORD=73519\n", "73519\n73519\n", "-73519",
                                                             "73519" + std::string(300, ' ') + "1"}) {
    test::write_file(dir / "secret", content);
    EXPECT_THAT(error_of(yaml), AllOf(HasSubstr("secret', which must hold one whole number"), Not(HasSubstr("73519"))));
  }
}

TEST(LinePassword, Variable_IsReadButNotShown) {
  const std::string yaml = with_password("password_env: TEST_LINE_PASSWORD");
  EXPECT_THAT(error_of(yaml), HasSubstr("'TEST_LINE_PASSWORD', which is not set"));
  ::setenv("TEST_LINE_PASSWORD", "73519\r", 1);
  EXPECT_EQ(read(yaml).lines[0].credentials.password, 73519U);
  ::setenv("TEST_LINE_PASSWORD", "73519x", 1);
  EXPECT_THAT(error_of(yaml), AllOf(HasSubstr("must hold a whole number"), Not(HasSubstr("73519"))));
  ::unsetenv("TEST_LINE_PASSWORD");
}

TEST(LinePassword, UnderTheWrongKey_IsNotShown) {
  for (const std::string given : {"password_file: 73519", "password_env: 73519", "password_env: LINE=73519"}) {
    EXPECT_THAT(error_of(with_password(given)), AllOf(HasSubstr("0.password_"), Not(HasSubstr("73519"))));
  }
}

TEST(LinePassword, NoneOrTwo_IsRefused) {
  EXPECT_THAT(error_of(with_password("")), HasSubstr("exchange.lines.0 must have exactly one of"));
  EXPECT_THAT(error_of(shipped(), {"exchange.lines.0.password_env=HOME"}), HasSubstr("must have exactly one of"));
}

test::Finished check(const std::string& file, const std::vector<std::string>& overrides = {}) {
  test::Launch launch{{test::program("oms-gateway"), "--check", "--config", file}};
  for (const std::string& each : overrides) launch.arguments.insert(launch.arguments.end(), {"--set", each});
  return test::run(launch);
}

TEST(Check, Output_HasDefaultsAndOverridesButNoSecrets) {
  const auto [status, output, errors] =
      check(test::source_dir() / "config/gateway.yaml", {"core.wait=busy", "exchange.lines.0.password=73519"});
  ASSERT_EQ(status, 0) << errors;
  const Setting printed = Setting::parse(output, "output");
  EXPECT_EQ(printed["core"]["wait"].text(), "busy");
  EXPECT_EQ(printed["clients"]["max_connections"].text(), "500");
  EXPECT_EQ(printed["exchange"]["lines"].items().at(0)["cm_id"].text(), "279");
  EXPECT_FALSE(printed["shm"].present());
  EXPECT_THAT(output + errors, AllOf(Not(HasSubstr("73519")), Not(HasSubstr("SCRAM"))));
}

TEST(Check, OutputWithItsSecretsPutBack_GivesItselfAgain) {
  const test::TempDir dir;
  const std::string first = check(test::source_dir() / "config/gateway.yaml", {"risk=", "log_dir=a: #b"}).output;
  test::write_file(dir / "g.yaml", first);
  const std::string verifier = Setting::parse(shipped(), "")["users"].items().at(0)["verifier"].text();
  const auto second = check(dir / "g.yaml", {"exchange.lines.0.password=1", "users.0.verifier=" + verifier});
  EXPECT_EQ(second.status, 0) << second.errors;
  EXPECT_EQ(second.output, first);
}

TEST(Check, TakesNoPortAndMakesNoFolder) {
  const test::TempDir dir;
  const Descriptor taken = listen_on({"127.0.0.1", 0});
  const auto result = check(test::source_dir() / "config/gateway.yaml",
                            {"listen=" + to_string(local_address(taken)), "log_dir=" + (dir / "logs").string(),
                             "journal.ring_dir=" + dir.path().string()});
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

TEST(Check, WrongConfiguration_IsOneLineAndNoOutput) {
  const auto [status, output, errors] = check(test::source_dir() / "config/gateway.yaml", {"core.wait=spin"});
  EXPECT_EQ(status, 1);
  EXPECT_EQ(output, "");
  EXPECT_EQ(errors, "oms-gateway: --set: core.wait is 'spin', but must be one of: block, busy\n");
}

constexpr ThreadConfig kBlock{WaitPolicy::Block};
constexpr ThreadConfig kBusy{WaitPolicy::Busy};

std::string layout(ThreadConfig core, ThreadConfig receive, const CpuSet& launched_on, bool real_time) {
  const Layout plan = plan_layout(core, receive, launched_on, real_time);
  return to_string(plan.core) + " " + to_string(plan.receive) + " " + to_string(plan.background);
}

TEST(Layout, OtherThreads_KeepOffTheCoresCpu) {
  EXPECT_EQ(layout(kBlock, kBlock, {0, 1}, false), "0-1 0-1 0-1");
  EXPECT_EQ(layout({WaitPolicy::Block, 1}, kBlock, {0, 1}, false), "1 0 0");
  EXPECT_EQ(layout({WaitPolicy::Busy, 19}, {WaitPolicy::Busy, 18}, {0, 1}, true), "19 18 0-1");
  EXPECT_EQ(layout({WaitPolicy::Busy, 1}, {WaitPolicy::Block, 0}, {1}, true), "1 0 0");
  EXPECT_EQ(layout({WaitPolicy::Busy, 1}, {WaitPolicy::Busy, 0}, {0, 1}, false), "1 0 0");
}

TEST(Layout, UnderRealTime_ASpinnerGetsACpuToItself) {
  EXPECT_EQ(layout(kBusy, kBusy, {0, 1, 2, 3}, true), "3 2 0-1");
  EXPECT_EQ(layout(kBlock, kBusy, {0, 1}, true), "0 1 0");
  EXPECT_EQ(layout({WaitPolicy::Block, 1}, kBusy, {0, 1}, true), "1 0 1");
}

TEST(Layout, UnderRealTime_StarvationIsRefused) {
  EXPECT_THROW(layout(kBusy, kBlock, {0}, true), std::runtime_error);
  EXPECT_THROW(layout(kBusy, kBusy, {0, 1}, true), std::runtime_error);
  EXPECT_THROW(layout({WaitPolicy::Busy, 1}, {WaitPolicy::Block, 1}, {0, 1}, true), std::runtime_error);
  EXPECT_EQ(layout(kBlock, kBlock, {0}, true), "0 0 0");
  EXPECT_THAT(plan_layout(kBusy, kBlock, {0}, false).warning, HasSubstr("share CPU 0"));
}

TEST(IdleSettings, AreNamed_ButNotThoseThatCount) {
  const auto idle = [](const std::vector<std::string>& overrides) { return read(shipped(), overrides).warnings; };
  using testing::ElementsAre;
  using testing::StartsWith;
  EXPECT_THAT(idle({"core.mode=inline"}), ElementsAre());
  EXPECT_THAT(idle({"receive.wait=busy", "core.wait=busy", "core.keep_warm=true"}), ElementsAre());
  const std::string cpu = std::to_string(*current_cpus().begin());
  EXPECT_THAT(idle({"core.mode=inline", "receive.cpu=" + cpu, "receive.wait=busy", "core.keep_warm=true"}),
              ElementsAre(StartsWith("receive.cpu does nothing"), StartsWith("receive.wait does nothing"),
                          StartsWith("core.keep_warm does nothing")));
}

}  // namespace
}  // namespace ordergate::gateway
