#include "core/platform/setting.hpp"

#include <gtest/gtest.h>

#include "core/platform/trading_calendar.hpp"
#include "tests/support/files.hpp"

namespace ordergate {
namespace {

using namespace std::chrono;

using Overrides = std::vector<std::string>;

// What the action gives, or what it throws.
std::string outcome_of(const auto& action) {
  try {
    return std::to_string(action());
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::string limit_in(const std::string& yaml, const Overrides& overrides = {}) {
  return outcome_of([&] {
    const Setting risk = Setting::parse(yaml, "a.yaml", overrides).with_keys({"risk"})["risk"];
    return risk.with_keys({"max_qty"})["max_qty"].or_default("7").integer<int>(1, 100);
  });
}

TEST(Setting, LeadingZeros_AreDecimal) { EXPECT_EQ(limit_in("risk:\n  max_qty: 0050\n"), "50"); }

TEST(Setting, KeyGivenTwice_IsRefusedWithBothLines) {
  EXPECT_EQ(limit_in("risk:\n  max_qty: 1\n  max_qty: 2\n"),
            "a.yaml:3: risk.max_qty is given twice; the first is at a.yaml:2");
}

TEST(Setting, MisspeltKey_IsRefusedWithTheKnownOnes) {
  EXPECT_EQ(limit_in("risk:\n  max_qyt: 1\n"), "a.yaml:2: risk.max_qyt is not a known key; the keys here are max_qty");
}

TEST(Setting, BadNumber_IsRefusedAndNeverDefaulted) {
  for (const std::string value : {"1O0", ".nan", ".inf", "1e1", "0x10", "1.5", "1,0", "0", "101", ""}) {
    EXPECT_EQ(limit_in("risk:\n  max_qty: " + value + "\n"),
              "a.yaml:2: risk.max_qty is '" + value + "', but must be a whole number from 1 to 100");
  }
  EXPECT_EQ(outcome_of([] { return Setting::parse("tick: .nan", "a.yaml")["tick"].price().millionths; }),
            "a.yaml:1: tick is '.nan', but must be a plain decimal number such as 109.25");
}

TEST(Setting, AbsentKey_TakesItsDefaultOrIsMissing) {
  EXPECT_EQ(limit_in("# nothing\n"), "7");
  EXPECT_EQ(outcome_of([] { return Setting::parse("\na: {}", "a.yaml")["a"]["b"].integer<int>(); }),
            "a.yaml:2: a.b is missing");
}

TEST(Setting, CrlfBomCommentsAndBlankLines_ChangeNothing) {
  const std::string saved = "\xEF\xBB\xBFrisk:\r\n\r\n  # lots\r\n  max_qty: ";
  EXPECT_EQ(limit_in(saved + "50\r\n"), "50");
  EXPECT_TRUE(limit_in(saved + "x\r\n").starts_with("a.yaml:4: risk.max_qty is 'x',"));
}

TEST(Setting, WrongShapeOrSyntax_IsRefusedWithTheLine) {
  EXPECT_EQ(limit_in("risk: 5"), "a.yaml:1: risk must be a section of 'key: value' lines");
  EXPECT_EQ(limit_in("risk:\n  max_qty: [1]"), "a.yaml:2: risk.max_qty must be one value, not a list or a section");
  EXPECT_TRUE(limit_in("risk:\n  max_qty: 1: 2\n").starts_with("a.yaml:2: not valid YAML: "));
  EXPECT_TRUE(limit_in("risk: {}\n---\nrisk: {}\n").ends_with("a second document; remove the '---'"));
  EXPECT_EQ(limit_in("risk: {{a}}"), "a.yaml:1: not valid YAML: a list or a section in the place of a key");
}

TEST(Setting, StrayComma_IsRefusedWithItsLine) {
  const std::string problem = "not valid YAML: a stray comma or other sign; a list needs [ and ]";
  EXPECT_EQ(limit_in(",risk: {}"), "a.yaml:1: " + problem);
  EXPECT_EQ(limit_in("# a comment\n{risk: {}},\n"), "a.yaml:2: " + problem);
  EXPECT_EQ(limit_in("", {"accounts={id: 10},{id: 11}"}), "--set: accounts is " + problem);
}

TEST(Setting, EmptyDocuments_AreIgnored) { EXPECT_EQ(limit_in("---\n---\nrisk: {max_qty: 3}\n...\n---\n"), "3"); }

TEST(Setting, Alias_IsACopyThatCanBeOverriddenAlone) {
  const Setting root =
      Setting::parse("a: &a {&k x: &v 1, y: 2}\nb: &b [*a, *v]\nc: *b\nd: {*k : 4}", "a.yaml", {"c.0.y=3"});
  EXPECT_EQ(root["b"].items().at(0)["y"].text(), "2");
  EXPECT_EQ(root["c"].items().at(0)["y"].text(), "3");
  EXPECT_EQ(root["c"].items().at(1).text(), "1");
  EXPECT_EQ(root["d"]["x"].text(), "4");
  EXPECT_EQ(outcome_of([&] { return root["c"].items().at(0)["x"].integer<int>(5, 6); }),
            "a.yaml:1: c.0.x is '1', but must be a whole number from 5 to 6");
}

TEST(Setting, AliasesThatMultiply_AreRefusedWithTheLine) {
  std::string yaml = "a: &a [1,1,1,1,1,1,1,1,1]\n";
  for (char name = 'b'; name <= 'k'; ++name) {
    yaml += std::string{name, ':', ' ', '&', name, ' ', '['};
    for (int i = 0; i < 9; ++i) yaml += std::string{'*', static_cast<char>(name - 1), ','};
    yaml += "]\n";
  }
  EXPECT_EQ(limit_in(yaml),
            "a.yaml:7: g.5 goes past the limit of 4000000 values or 64 MB in all, counting what aliases repeat");
  EXPECT_EQ(limit_in("risk: &self [*self]"), "a.yaml:1: not valid YAML: an alias inside the value that it stands for");
}

TEST(Setting, Nesting_EndsAt32Levels) {
  const auto nested = [](std::size_t levels) { return std::string(levels, '[') + "1" + std::string(levels, ']'); };
  EXPECT_TRUE(Setting::parse(nested(32), "a.yaml").is_list());
  for (const std::string& yaml : {nested(33), nested(1'000'000), "- &a " + nested(31) + "\n- [*a]"}) {
    EXPECT_TRUE(limit_in(yaml).ends_with("is nested more than 32 levels deep")) << yaml.size();
  }
}

TEST(Setting, KeptText_ParsesAfterItsFileHasGone) {
  const test::TempDir folder;
  const std::string path = folder / "a.yaml";
  test::write_file(path, "risk:\n  max_qty: x\n");
  const std::string text = Setting::read_text(path);
  std::filesystem::remove(path);
  const Setting risk = Setting::parse(text, path)["risk"];
  EXPECT_TRUE(risk.is_section());
  EXPECT_FALSE(risk["max_qty"].is_section());
  EXPECT_TRUE(outcome_of([&] { return risk["max_qty"].integer<int>(); }).starts_with(path + ":2: risk.max_qty is 'x'"));
}

TEST(Setting, Choice_IgnoresLetterCase) {
  const auto wait_in = [](const std::string& yaml) {
    return outcome_of([&] { return Setting::parse(yaml, "a.yaml")["wait"].choice<int>({{"block", 0}, {"busy", 1}}); });
  };
  EXPECT_EQ(wait_in("wait: Busy"), "1");
  EXPECT_EQ(wait_in(R"(wait: "spin\e")"), R"(a.yaml:1: wait is 'spin\x1b', but must be one of: block, busy)");
}

TEST(Setting, Override_ReplacesOrAddsAndIsCheckedLikeTheFile) {
  EXPECT_EQ(limit_in("risk: {max_qty: 1}", {"risk.max_qty=2", "risk.max_qty = 3"}), "3");
  EXPECT_EQ(limit_in("", {"risk={max_qty: 4}"}), "4");
  EXPECT_EQ(limit_in("", {"risk.max_qyt=4"}), "--set: risk.max_qyt is not a known key; the keys here are max_qty");
  EXPECT_EQ(limit_in("", {"risk"}), "--set takes key=value, not 'risk'");
  EXPECT_EQ(limit_in("risk: 1", {"risk.max_qty=4"}), "--set: risk.max_qty cannot be set, because risk is one value");
}

TEST(Setting, Override_ReachesIntoLists) {
  const std::string yaml = "lines:\n  - {id: 1, address: 'a:1'}\n";
  const auto lines = Setting::parse(yaml, "a.yaml", {"lines.0.address=[::1]:9", "lines.1.id=2"})["lines"].items();
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0]["id"].text(), "1");
  EXPECT_EQ(lines[0]["address"].address().host, "::1");
  EXPECT_EQ(lines[1]["id"].text(), "2");
  EXPECT_EQ(limit_in(yaml, {"lines.2.id=2"}), "--set: lines.2 is not in the list, whose next item is number 1");
}

TEST(Setting, UnreadableFile_IsNamed) {
  const test::TempDir folder;
  const auto load = [](const std::string& path) { return outcome_of([&] { return Setting::load(path).present(); }); };
  const std::string absent = folder / "a.yaml";
  EXPECT_EQ(load(absent), "cannot read " + absent + ": No such file or directory");
  EXPECT_EQ(load(folder.path()), folder.path().string() + " is a folder, not a file");
  test::write_file(absent, "");
  std::filesystem::resize_file(absent, Setting::kMaxFileBytes + 1);
  EXPECT_EQ(load(absent), absent + " is larger than the limit of 64 MB");
}

TradingDay trading_day(const std::string& section, WallTime time) {
  return TradingCalendar(Setting::parse(section, "a.yaml")).day_at(time);
}

TEST(TradingCalendar, Date_IsReadOnlyWithTheYearFirst) {
  for (const char* text : {"2027-01-20", "2027/1/20", "20270120"}) {
    EXPECT_EQ(parse_date(text), Date(January / 20 / 2027)) << text;
  }
  for (const char* text : {"1/20/2027", "20/01/27", "2027-02-30", "46407"}) EXPECT_FALSE(parse_date(text)) << text;
}

TEST(TradingCalendar, NightSession_BelongsToTheNextDateAcrossMidnight) {
  const WallTime roll = sys_days(December / 31 / 2026) + 6h + 30min;  // 14:30 in Taipei
  EXPECT_EQ(trading_day("", roll - 1ns).yyyymmdd, 20261231U);
  EXPECT_EQ(trading_day("", roll - 1ns).end, roll);
  for (const Nanos later : std::array<Nanos, 4>{0h, 9h, 10h, 24h - 1ns}) {
    EXPECT_EQ(trading_day("", roll + later).yyyymmdd, 20270101U);
    EXPECT_EQ(trading_day("", roll + later).end, roll + 24h);
  }
}

TEST(TradingCalendar, MorningRoll_NamesTheDayAfterItsStart) {
  EXPECT_EQ(trading_day("{roll: '06:00', zone: UTC}", sys_days(March / 1 / 2027) + 5h).yyyymmdd, 20270228U);
  EXPECT_EQ(trading_day("{roll: '00:00', zone: UTC}", sys_days(March / 1 / 2027)).yyyymmdd, 20270301U);
}

TEST(TradingCalendar, DaylightSaving_ShortensAndLengthensADay) {
  const std::string chicago = "{roll: '17:00', zone: America/Chicago}";
  const WallTime spring = sys_days(March / 13 / 2027) + 23h;
  const WallTime autumn = sys_days(November / 6 / 2027) + 22h;
  EXPECT_EQ(trading_day(chicago, spring).end, spring + 23h);
  EXPECT_EQ(trading_day(chicago, autumn).end, autumn + 25h);
}

TEST(TradingCalendar, RollInASkippedOrRepeatedHour_HappensOnce) {
  for (const auto& [roll, start] : {std::pair{"02:30", March / 13 / 2027}, {"01:30", November / 6 / 2027}}) {
    const std::string section = std::string("zone: America/Chicago\nroll: ") + roll;
    TradingDay current = trading_day(section, sys_days(start));
    for (WallTime time = sys_days(start); time < sys_days(start) + 72h; time += 15min) {
      const TradingDay found = trading_day(section, time);
      ASSERT_EQ(found.yyyymmdd, current.yyyymmdd + (time >= current.end ? 1 : 0)) << roll;
      ASSERT_GT(found.end, time);
      current = found;
    }
  }
}

TEST(TradingCalendar, BadRollOrZone_IsRefused) {
  const auto refusal = [](const char* section) {
    return outcome_of([&] { return trading_day(section, {}).yyyymmdd; });
  };
  EXPECT_EQ(refusal("roll: '24:00'"), "a.yaml:1: roll is '24:00', but must be a 24-hour time such as 07:00");
  EXPECT_TRUE(refusal("zone: Asia/Taipeh").starts_with("a.yaml:1: zone is 'Asia/Taipeh', but must be a zone"));
}

}  // namespace
}  // namespace ordergate
